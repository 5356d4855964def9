/* Totals, as the mocks and the tests ask for them. */
#include "machine/host.h"
#include "machine/node.h"
#include "machine/wrap.h"

void ppl_sim_thread_totals(struct ppl_sim_totals *totals)
{
    ppl_sim_lock();
    ppl_sim_catch_up();
    *totals = ppl_sim_self()->totals;
    ppl_sim_unlock();
}

bool ppl_sim_task_totals(long tid, struct ppl_sim_totals *totals)
{
    ppl_sim_lock();
    struct ppl_sim_task *task = tid == ppl_hal_task_id() ? ppl_sim_self() : ppl_sim_task_of(tid);
    if (task) {
        ppl_sim_catch_up_with(task);
        *totals = task->totals;
    }
    ppl_sim_unlock();
    return task != NULL;
}

void ppl_sim_core_totals(unsigned core, struct ppl_sim_totals *totals)
{
    ppl_sim_lock();
    *totals = ppl_sim_node()->cores[core];
    ppl_sim_unlock();
}

void ppl_sim_node_totals(struct ppl_sim_totals *totals)
{
    const struct ppl_sim_machine *machine = ppl_sim_machine();
    memset(totals, 0, sizeof *totals);
    ppl_sim_lock();
    if (!ppl_sim_lock_is_nested()) {
        ppl_sim_catch_up();
        PPL_SIM_EACH_TASK (task)
            ppl_sim_catch_up_with(task);
    }
    for (unsigned core = 0; core < ppl_sim_core_of(machine, ppl_sim_cpu_count(machine)); core++)
        ppl_sim_add_totals(totals, &ppl_sim_node()->cores[core]);
    ppl_sim_unlock();
}

uint64_t ppl_sim_busy_ns(void)
{
    if (!ppl_sim_source()->virtual_time) {
        /* A forked child's account starts again from 0. */
        uint64_t busy = ppl_sim_host_busy_ns(), start = ppl_sim_node()->start_busy_ns;
        return busy > start ? busy - start : 0;
    }
    struct ppl_sim_totals totals;
    ppl_sim_node_totals(&totals);
    return ppl_sim_both_modes(&totals, PAPILLON_SIM_NANOSECONDS);
}

uint64_t papillon_sim_total(papillon_sim_activity_t activity)
{
    struct ppl_sim_totals totals;
    ppl_sim_thread_totals(&totals);
    return (unsigned)activity < PAPILLON_SIM_TOTALS ? ppl_sim_both_modes(&totals, activity) : 0;
}
