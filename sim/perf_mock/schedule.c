/*
 * Who gets the counters. As in the kernel: pinned groups before flexible ones, those of the CPU
 * before those of the task, and otherwise the oldest first, even if it was enabled last.
 */
#include "perf_mock/kernel.h"

/* Whether the event is on the PMU's lists while @p task runs, on whatever CPU. */
static bool belongs_to(const struct ppl_sim_event *event, const struct ppl_sim_task *task)
{
    if (ppl_sim_source()->lumps_families)
        return event->tid == task->tid;
    return event->task_id == task->id ||
           (event->attr.inherit && event->leader->lost_child != task->id &&
            ppl_sim_descends(task, event->task_id, event->gets_new_threads ? event->pid : 0,
                             event->serial));
}

bool ppl_sim_event_follows(const struct ppl_sim_event *event, const struct ppl_sim_task *task)
{
    if (event->state != PPL_SIM_ON || event->leader->state != PPL_SIM_ON)
        return false;
    if (!event->task)
        return ppl_sim_counts_for_node(task) &&
               ppl_sim_unit_sees(&event->unit, event->cpu, task->cpu);
    return ppl_sim_source()->lumps_families ? event->task_id == task->id : belongs_to(event, task);
}

struct pmu {
    const struct ppl_sim_task *task;
    int cpu;
    struct ppl_sim_load load;
    bool is_exclusive; /* a group has it to itself */
    bool is_shut;      /* a flexible group did not fit, and the kernel tries no others */
};

/* A group waits, enabled, while its task is on another kind of core. */
static bool can_run_on(const struct ppl_sim_event *leader, unsigned cpu)
{
    PPL_SIM_EACH_MEMBER (member, leader)
        if (!ppl_sim_unit_serves(&member->unit, cpu) ||
            (member->core && member->state == PPL_SIM_ON && ppl_sim_kernel->is_other_kind[cpu]))
            return false;
    return true;
}

static bool is_waiting(const struct ppl_sim_event *event, const struct pmu *pmu, bool pinned,
                       bool of_task)
{
    return event->leader == event && event->state == PPL_SIM_ON && event->attr.pinned == pinned &&
           (event->task != NULL) == of_task &&
           ppl_sim_unit_sees(&event->unit, event->cpu, (unsigned)pmu->cpu) &&
           (!of_task || (pmu->task && belongs_to(event, pmu->task))) &&
           can_run_on(event, (unsigned)pmu->cpu);
}

static bool takes_counter(const struct ppl_sim_event *event)
{
    return event->state == PPL_SIM_ON && ppl_sim_needs_counter(event) && ppl_sim_limits_counters();
}

static int counters_for(const struct ppl_sim_event *leader)
{
    int counters = 0;
    PPL_SIM_EACH_MEMBER (member, leader)
        counters += takes_counter(member);
    return counters;
}

/* The events that are there may move to other counters to make room. */
static bool take_counters(const struct ppl_sim_event *leader, struct pmu *pmu)
{
    size_t before = pmu->load.count;
    if (pmu->is_shut || pmu->is_exclusive || (leader->attr.exclusive && before))
        return false;
    PPL_SIM_EACH_MEMBER (member, leader)
        if (member->state == PPL_SIM_ON && member->core)
            ppl_sim_add_demand(&pmu->load, member->demand);
    if (!ppl_sim_assign(&pmu->load)) {
        pmu->load.count = before;
        return false;
    }
    pmu->is_exclusive = leader->attr.exclusive;
    return true;
}

/* For now, an event's counter is its place in the load. */
static void place(struct ppl_sim_event *leader, struct pmu *pmu)
{
    int next = (int)pmu->load.count;
    if (counters_for(leader) && !take_counters(leader, pmu)) {
        /* A child has a copy of the event, whose error state no read shows. */
        if (!leader->attr.pinned)
            pmu->is_shut = true;
        else if (leader->task && !ppl_sim_source()->lumps_families &&
                 leader->task_id != pmu->task->id)
            leader->lost_child = pmu->task->id;
        else
            leader->state = PPL_SIM_ERROR;
        return;
    }
    PPL_SIM_EACH_MEMBER (member, leader) {
        member->is_placed = member->state == PPL_SIM_ON;
        if (takes_counter(member))
            member->counter = next++;
    }
}

/* The list has been rotated once for each slice of the task's time. */
static void place_flexible(struct pmu *pmu, bool of_task, uint64_t rotations)
{
    uint64_t groups = 0;
    PPL_SIM_EACH_EVENT (event)
        groups += is_waiting(event, pmu, false, of_task) && counters_for(event);
    uint64_t first = groups ? rotations % groups : 0;
    for (int lap = 0; lap < 2; lap++) {
        uint64_t position = 0;
        PPL_SIM_EACH_EVENT (event) {
            if (!is_waiting(event, pmu, false, of_task))
                continue;
            if ((position < first) == lap)
                place(event, pmu);
            position += counters_for(event) > 0;
        }
    }
}

static void add_other_users(const struct ppl_sim_core_pmu *core, struct ppl_sim_load *load)
{
    for (unsigned i = 0; i < ppl_sim_kernel->counters_taken && i < core->general_counters; i++)
        ppl_sim_add_demand(load, ppl_sim_plain_demand(core->general_counters));
    if (ppl_sim_cpu()->has_watchdog)
        ppl_sim_add_demand(
            load, ppl_sim_demand_of(core, core->generic->hardware[PERF_COUNT_HW_CPU_CYCLES]));
}

static void number_counters(const struct ppl_sim_core_pmu *core, struct ppl_sim_load *load)
{
    ppl_sim_assign(load);
    PPL_SIM_EACH_EVENT (event)
        if (event->counter != PPL_SIM_NO_COUNTER)
            event->counter = (int)ppl_sim_user_number(core, load->counter[event->counter]);
}

bool ppl_sim_schedule(const struct ppl_sim_task *task, unsigned cpu)
{
    struct pmu pmu = {.task = task, .cpu = (int)cpu};
    add_other_users(ppl_sim_core_pmu_on(cpu), &pmu.load);
    PPL_SIM_EACH_EVENT (event) {
        event->is_placed = false;
        event->counter = PPL_SIM_NO_COUNTER;
    }
    for (int of_task = 0; of_task < 2; of_task++)
        PPL_SIM_EACH_EVENT (event)
            if (is_waiting(event, &pmu, true, of_task))
                place(event, &pmu);

    uint64_t cpu_ns = task ? ppl_sim_both_modes(&task->totals, PAPILLON_SIM_NANOSECONDS) : 0;
    for (int of_task = 0; of_task < 2; of_task++)
        place_flexible(&pmu, of_task, cpu_ns / PPL_SIM_SLICE_NS);
    number_counters(ppl_sim_core_pmu_on(cpu), &pmu.load);
    return pmu.is_shut;
}
