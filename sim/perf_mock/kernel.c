/* The simulated kernel's settings. */
#include "perf_mock/kernel.h"

#include "machine/node.h"
#include "machine/part.h"

#include <errno.h>

struct ppl_sim_kernel *ppl_sim_kernel;

static void boot(void)
{
    static char room[PPL_SIM_ROOM_FOR(struct ppl_sim_kernel)];
    ppl_sim_kernel = ppl_sim_share(room, sizeof room);
    ppl_sim_kernel->paranoid = ppl_sim_node()->first_paranoid;
}

static long read_paranoid(const struct ppl_sim_file *file, void *bytes, size_t size,
                          uint64_t offset)
{
    (void)file;
    static const char *const levels[] = {"-1\n", "0\n", "1\n", "2\n", "3\n", "4\n"};
    const char *text = levels[ppl_sim_kernel->paranoid + 1];
    return ppl_sim_copy_out(bytes, size, offset, text, strlen(text));
}

static const struct ppl_sim_file *file_at(size_t index)
{
    static const struct ppl_sim_file paranoid = {"/proc/sys/kernel/perf_event_paranoid",
                                                 .read = read_paranoid};
    return index == 0 ? &paranoid : NULL;
}

static const struct ppl_sim_part kernel_part = {.reset = boot, .file = file_at};
PPL_SIM_JOIN(kernel_part);

/* Work done so far counts under the old settings. The caller ends with ppl_sim_unlock_events(). */
static struct ppl_sim_kernel *lock_settings(void)
{
    ppl_sim_lock();
    ppl_sim_catch_up();
    return ppl_sim_kernel;
}

void papillon_sim_set_paranoid(int level)
{
    enum { LOWEST = -1, HIGHEST = 4 };
    lock_settings()->paranoid = level < LOWEST ? LOWEST : level > HIGHEST ? HIGHEST : level;
    ppl_sim_unlock_events();
}

void papillon_sim_set_pmu(int present)
{
    lock_settings()->lacks_pmu = !present;
    ppl_sim_unlock_events();
}

int papillon_sim_remove_pmu(unsigned cpu)
{
    if (cpu >= ppl_sim_cpu_count(ppl_sim_machine()))
        return -EINVAL;
    lock_settings()->is_other_kind[cpu] = true;
    ppl_sim_unlock_events();
    return 0;
}

void papillon_sim_set_user_reads(int allowed)
{
    lock_settings()->forbids_user_reads = !allowed;
    ppl_sim_unlock_events();
}

void papillon_sim_throttle(unsigned overflows)
{
    lock_settings()->most_overflows = overflows;
    ppl_sim_unlock_events();
}

int papillon_sim_take_counters(unsigned count)
{
    if (count > ppl_sim_cpu()->core->general_counters)
        return -EINVAL;
    lock_settings()->counters_taken = count;
    ppl_sim_unlock_events();
    return 0;
}
