/* The machine's clocks: the host's, or virtual ones that move with the work done. */
#include "hal/system.h"
#include "machine/node.h"
#include "machine/wrap.h"

/* Virtual time begins a second after boot, since callers take 0 for "never", on 1 January 2020. */
#define VIRTUAL_UPTIME_NS PPL_NS_PER_SECOND
#define VIRTUAL_DATE_NS (UINT64_C(1577836800) * PPL_NS_PER_SECOND)

bool ppl_hal_has_thread_clocks(void)
{
    const struct ppl_sim_node *node = ppl_sim_node();
    return node->source->birth_ns && !__atomic_load_n(&node->needs_one_clock, __ATOMIC_RELAXED);
}

void ppl_hal_need_one_clock(void)
{
    __atomic_store_n(&ppl_sim_node()->needs_one_clock, true, __ATOMIC_RELAXED);
}

uint64_t ppl_sim_clock_of(const struct ppl_sim_task *task)
{
    return ppl_hal_has_thread_clocks() ? task->clock_ns : ppl_sim_node()->virtual_ns;
}

void ppl_sim_move_clock(struct ppl_sim_task *task, uint64_t nanoseconds)
{
    struct ppl_sim_node *node = ppl_sim_node();
    task->clock_ns += nanoseconds;
    if (!ppl_hal_has_thread_clocks())
        node->virtual_ns += nanoseconds;
    else if (node->virtual_ns < task->clock_ns)
        node->virtual_ns = task->clock_ns;
}

void ppl_sim_start_clock(struct ppl_sim_task *task)
{
    struct ppl_sim_node *node = ppl_sim_node();
    if (!ppl_hal_has_thread_clocks() || task->is_family)
        return;
    uint64_t now =
        node->source->birth_ns(task) + ppl_sim_both_modes(&task->sampled, PAPILLON_SIM_NANOSECONDS);
    if (node->task_count == 1)
        node->origin_ns = now;
    ppl_sim_move_clock(task, now > node->origin_ns ? now - node->origin_ns : 0);
}

uint64_t ppl_sim_now_ns(void)
{
    struct ppl_sim_node *node = ppl_sim_node();
    if (!node->source->virtual_time)
        return __real_ppl_hal_steady_ns() - node->start_ns;
    ppl_sim_lock();
    if (node->source->sample)
        ppl_sim_catch_up();
    uint64_t now = node->source->birth_ns ? ppl_sim_clock_of(ppl_sim_self()) : node->virtual_ns;
    ppl_sim_unlock();
    return now;
}

uint64_t __wrap_ppl_hal_real_ns(void)
{
    return ppl_sim_source()->virtual_time ? VIRTUAL_DATE_NS + ppl_sim_now_ns()
                                          : __real_ppl_hal_real_ns();
}

uint64_t __wrap_ppl_hal_steady_ns(void)
{
    return ppl_sim_source()->virtual_time ? VIRTUAL_UPTIME_NS + ppl_sim_now_ns()
                                          : __real_ppl_hal_steady_ns();
}

void papillon_sim_suspend(uint64_t nanoseconds)
{
    __atomic_add_fetch(&ppl_sim_node()->suspended_ns, nanoseconds, __ATOMIC_RELAXED);
}

uint64_t __wrap_ppl_hal_uptime_ns(void)
{
    return __wrap_ppl_hal_steady_ns() +
           __atomic_load_n(&ppl_sim_node()->suspended_ns, __ATOMIC_RELAXED);
}

uint64_t __wrap_ppl_hal_cycles(void)
{
    return ppl_sim_scale(__wrap_ppl_hal_steady_ns(), ppl_sim_machine()->mhz, 1000);
}

uint64_t __wrap_ppl_hal_cpu_ns(long task)
{
    if (!ppl_sim_source()->virtual_time)
        return __real_ppl_hal_cpu_ns(task);
    struct ppl_sim_totals totals;
    if (!task || task == ppl_hal_task_id())
        ppl_sim_thread_totals(&totals);
    else if (!ppl_sim_task_totals(task, &totals))
        return 0;
    return ppl_sim_both_modes(&totals, PAPILLON_SIM_NANOSECONDS);
}

uint64_t __wrap_ppl_hal_process_cpu_ns(void)
{
    if (!ppl_sim_source()->virtual_time)
        return __real_ppl_hal_process_cpu_ns();
    long pid = ppl_hal_process_id();
    struct ppl_sim_totals totals = {0};
    ppl_sim_lock();
    /* Such a source knows threads that the machine has never met, but not from child processes. */
    if (ppl_sim_source()->lumps_families)
        ppl_sim_source()->sample(&(struct ppl_sim_task){.tid = pid, .is_family = true}, &totals);
    else
        PPL_SIM_EACH_TASK (task)
            if (task->pid == pid)
                ppl_sim_add_totals(&totals, &task->totals);
    ppl_sim_unlock();
    return ppl_sim_both_modes(&totals, PAPILLON_SIM_NANOSECONDS);
}
