#include "regions/allowance.h"

#include "common/error.h"
#include "core/runtime/lock.h"
#include "hal/process.h"

#include <papi.h>

enum { MEMORY_PARTS = 8, DESCRIPTOR_PARTS = 4 };

bool ppl_allowance_take_memory(size_t bytes)
{
    static size_t taken;
    if (__atomic_load_n(&taken, __ATOMIC_RELAXED) + bytes > ppl_hal_memory_limit() / MEMORY_PARTS)
        return false;
    __atomic_add_fetch(&taken, bytes, __ATOMIC_RELAXED);
    return true;
}

/* Under the library's lock. */
static size_t descriptors_taken, limit_raised_by;
static PPL_THREAD_LOCAL size_t own_descriptors;

void ppl_allowance_return_descriptors(size_t count)
{
    ppl_lock();
    count = count < own_descriptors ? count : own_descriptors;
    descriptors_taken -= count;
    own_descriptors -= count;
    ppl_unlock();
}

static void return_all(void)
{
    ppl_allowance_return_descriptors(own_descriptors);
}

static bool make_room(size_t count)
{
    size_t limit = ppl_hal_descriptor_limit();
    size_t raised = limit_raised_by < limit ? limit_raised_by : 0; /* the program may lower it */
    size_t programs = limit - raised;
    size_t allowed = raised + (programs > PPL_FEW_DESCRIPTORS ? programs / DESCRIPTOR_PARTS : 0);
    /* Time alone would be of little use, so one thread may take more. */
    if (descriptors_taken + count <= allowed ||
        (descriptors_taken == 0 && count + PPL_FEW_DESCRIPTORS <= limit))
        return true;
    size_t lack = descriptors_taken + count - allowed;
    if (ppl_hal_set_descriptor_limit(limit + lack) < 0)
        return false;
    limit_raised_by = raised + lack;
    return true;
}

int ppl_allowance_take_descriptors(size_t count)
{
    static struct ppl_hook leaves = {PPL_THREAD_LEAVES, .run = return_all};
    ppl_lock();
    ppl_hook_add(&leaves);
    if (count && !make_room(count))
        return ppl_unlock_with(
            ppl_fail(PAPI_ECOUNT, "regions may take a quarter of the file "
                                  "descriptors, and the rest are the program's; raise 'ulimit -n' "
                                  "or count fewer events"));
    descriptors_taken += count;
    own_descriptors += count;
    return ppl_unlock_with(PAPI_OK);
}
