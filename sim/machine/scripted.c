/* The scripted source: a thread does what the program says that it does, and nothing else. */
#include "machine/node.h"

#include <errno.h>

const struct ppl_sim_source ppl_sim_scripted_source = {
    .name = "scripted", .origin = PAPILLON_SIMULATED, .virtual_time = true};

static int run(const papillon_sim_work_t *work, const void *caller)
{
    if (ppl_sim_source() != &ppl_sim_scripted_source)
        return -ENOTSUP;
    struct ppl_sim_totals totals = {0};
    uint64_t *count = totals.count[work->in_kernel ? PPL_SIM_KERNEL : PPL_SIM_USER];
    memcpy(count, work->count, sizeof work->count);
    count[PAPILLON_SIM_WRITE_BACKS] = count[PAPILLON_SIM_STORES_FROM_MEMORY];
    unsigned mhz = ppl_sim_machine()->mhz;
    if (!count[PAPILLON_SIM_CYCLES])
        count[PAPILLON_SIM_CYCLES] = ppl_sim_scale(count[PAPILLON_SIM_NANOSECONDS], mhz, 1000);
    else if (!count[PAPILLON_SIM_NANOSECONDS])
        count[PAPILLON_SIM_NANOSECONDS] = ppl_sim_scale(count[PAPILLON_SIM_CYCLES], 1000, mhz);

    ppl_sim_lock();
    ppl_sim_perform(&totals, work->address ? work->address : caller);
    ppl_sim_unlock();
    return 0;
}

int papillon_sim_run(const papillon_sim_work_t *work)
{
    return work ? run(work, __builtin_return_address(0)) : -EINVAL;
}

int papillon_sim_do(papillon_sim_activity_t activity, uint64_t count)
{
    if ((unsigned)activity >= PAPILLON_SIM_ACTIVITIES)
        return -EINVAL;
    papillon_sim_work_t work = {0};
    work.count[activity] = count;
    return run(&work, __builtin_return_address(0));
}

int papillon_sim_sleep(uint64_t nanoseconds)
{
    if (ppl_sim_source() != &ppl_sim_scripted_source)
        return -ENOTSUP;
    ppl_sim_lock();
    ppl_sim_idle(nanoseconds, __builtin_return_address(0));
    ppl_sim_unlock();
    return 0;
}
