/* What the kernel accounts to a task. Where time is virtual, so is the account. */
#include "machine/faults.h"
#include "machine/node.h"
#include "machine/wrap.h"

#include <errno.h>

enum { BYTES_PER_FAULT = 4096 };

static void add_usage(struct ppl_hal_usage *usage, const struct ppl_sim_totals *totals)
{
    usage->user_ns += totals->count[PPL_SIM_USER][PAPILLON_SIM_NANOSECONDS];
    usage->system_ns += totals->count[PPL_SIM_KERNEL][PAPILLON_SIM_NANOSECONDS];
    usage->minor_faults += ppl_sim_both_modes(totals, PAPILLON_SIM_MINOR_FAULTS);
    usage->major_faults += ppl_sim_both_modes(totals, PAPILLON_SIM_MAJOR_FAULTS);
    usage->voluntary_switches += ppl_sim_both_modes(totals, PAPILLON_SIM_VOLUNTARY_SWITCHES);
    usage->forced_switches += ppl_sim_both_modes(totals, PAPILLON_SIM_FORCED_SWITCHES);
    usage->peak_resident_bytes = (usage->minor_faults + usage->major_faults) * BYTES_PER_FAULT;
}

static bool is_of_process(const struct ppl_sim_task *task, long pid)
{
    for (size_t i = 0; i < PPL_SIM_LINEAGE && task->lineage[i].when; i++)
        if (task->lineage[i].process == pid)
            return true;
    return false;
}

static void add_family(struct ppl_hal_usage *usage, const struct ppl_sim_task *head)
{
    PPL_SIM_EACH_TASK (task) {
        if (task == head || !is_of_process(task, head->pid))
            continue;
        ppl_sim_catch_up_with(task);
        /* A child joins the account when it is reaped. */
        if (task->pid == head->pid || __real_ppl_hal_task_check(task->pid))
            add_usage(usage, &task->totals);
    }
}

int __wrap_ppl_hal_task_usage(long tid, bool family, struct ppl_hal_usage *usage)
{
    int fault = ppl_sim_fault(PAPILLON_SIM_TASK_USAGE);
    if (fault || !ppl_sim_source()->virtual_time)
        return fault ? fault : __real_ppl_hal_task_usage(tid, family, usage);

    *usage = (struct ppl_hal_usage){0};
    ppl_sim_lock();
    ppl_sim_catch_up();
    struct ppl_sim_task *task = ppl_sim_task_of(tid);
    if (task) {
        ppl_sim_catch_up_with(task);
        add_usage(usage, &task->totals);
        if (family)
            add_family(usage, task);
    }
    ppl_sim_unlock();
    return task ? 0 : -ESRCH;
}
