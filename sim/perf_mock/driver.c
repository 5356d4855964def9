/* The drivers of the core PMUs: what they make of an event, and which groups they take. */
#include "perf_mock/kernel.h"

#include <errno.h>

enum { PMU_TYPE_SHIFT = 32, INTEL_SLOTS = 0x0400 };

static bool is_generic(const struct perf_event_attr *attr)
{
    return attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE;
}

/* The PMU of a real processor that is to have the event, or NULL. */
static const struct ppl_sim_core_pmu *real_core_for(const struct ppl_sim_event *event)
{
    const struct ppl_sim_cpu *cpu = ppl_sim_cpu();
    const struct perf_event_attr *attr = &event->attr;
    uint32_t type = is_generic(attr) ? (uint32_t)(attr->config >> PMU_TYPE_SHIFT) : attr->type;
    if (cpu->core->driver == PPL_SIM_OWN_DRIVER)
        return NULL;
    if (is_generic(attr) && !type)
        return event->cpu < 0 ? cpu->core : ppl_sim_core_pmu_on((unsigned)event->cpu);
    if (type == PERF_TYPE_RAW || type == cpu->core->type)
        return cpu->core;
    return cpu->efficiency_core && type == cpu->efficiency_core->type ? cpu->efficiency_core : NULL;
}

static int map_generic(const struct ppl_sim_generic_map *map, const struct perf_event_attr *attr,
                       struct ppl_sim_encoding *code)
{
    uint32_t config = (uint32_t)attr->config;
    uint32_t cache = config & 0xff, operation = config >> 8 & 0xff, result = config >> 16;
    if (attr->type == PERF_TYPE_HARDWARE && config < PERF_COUNT_HW_MAX)
        *code = (struct ppl_sim_encoding){.config = map->hardware[config]};
    else if (attr->type == PERF_TYPE_HW_CACHE && cache < PERF_COUNT_HW_CACHE_MAX &&
             operation < PERF_COUNT_HW_CACHE_OP_MAX && result < PERF_COUNT_HW_CACHE_RESULT_MAX)
        *code = map->cache[cache][operation][result];
    else
        return -EINVAL;
    return code->config == PPL_SIM_ABSURD ? -EINVAL : code->config ? 0 : -ENOENT;
}

static int find_on_real_core(struct ppl_sim_event *event)
{
    const struct perf_event_attr *attr = &event->attr;
    const struct ppl_sim_core_pmu *core = event->core;
    if (event->cpu >= 0 && ppl_sim_core_pmu_on((unsigned)event->cpu) != core)
        return -ENOENT;
    struct ppl_sim_encoding code = {attr->config & core->config_bits, attr->config1};
    int refusal = is_generic(attr) ? map_generic(core->generic, attr, &code) : 0;
    if (refusal)
        return refusal;
    struct ppl_sim_counting counting = {0};
    if (!ppl_sim_decode(core->catalog, code.config, code.config1, &counting))
        return -ENOENT;
    for (int mode = 0; mode < PPL_SIM_MODES; mode++)
        counting.meter.excludes[mode] = counting.less.excludes[mode] =
            mode == PPL_SIM_USER ? attr->exclude_user : attr->exclude_kernel;

    ppl_sim_find_unit(core->type, &event->unit);
    event->meter = counting.meter;
    event->less = counting.less;
    event->never_happens = counting.never;
    event->demand = ppl_sim_demand_of(core, code.config);
    event->demand.response = counting.is_offcore ? code.config1 : 0;
    return 0;
}

int ppl_sim_identify(struct ppl_sim_event *event, long task)
{
    if (event->cpu < -1 || event->cpu >= (int)ppl_sim_cpu_count(ppl_sim_machine()))
        return -EINVAL;
    if ((event->core = real_core_for(event)))
        return task == -1 && ppl_sim_asks_for_user_reads(event) ? -EINVAL
                                                                : find_on_real_core(event);
    int refusal = ppl_sim_find_event(&event->attr, task, &event->unit, &event->meter);
    if (!refusal && ppl_sim_needs_counter(event)) {
        event->core = ppl_sim_cpu()->core;
        event->demand = ppl_sim_plain_demand(event->core->general_counters);
    }
    return refusal;
}

static bool is_hardware(const struct ppl_sim_event *event)
{
    return event->core || ppl_sim_has_role(&event->unit, PPL_SIM_UNCORE_PMU);
}

/* The metrics register holds shares of the slots since both were last cleared. */
static bool suits_metrics(const struct ppl_sim_event *event, const struct ppl_sim_event *leader)
{
    if (!(event->demand.counters >> PPL_SIM_FIRST_METRIC))
        return true;
    return leader && leader->attr.type == PERF_TYPE_RAW && leader->attr.config == INTEL_SLOTS &&
           !leader->attr.sample_period && !event->attr.sample_period;
}

/* A driver leaves out the members that are disabled; and but for x86's, such a leader too. */
static bool is_checked(const struct ppl_sim_event *member)
{
    if (member->core->driver == PPL_SIM_X86_DRIVER)
        return member->state == PPL_SIM_ON || member->leader == member;
    return member->state == PPL_SIM_ON || member->attr.enable_on_exec;
}

bool ppl_sim_can_join(const struct ppl_sim_event *event, const struct ppl_sim_event *leader)
{
    if (!leader || !is_hardware(event))
        return suits_metrics(event, leader);
    struct ppl_sim_load load = {0};
    PPL_SIM_EACH_MEMBER (member, leader) {
        if (is_hardware(member) &&
            (member->unit.pmu != event->unit.pmu || member->unit.box != event->unit.box))
            return false;
        if (member->core && is_checked(member))
            ppl_sim_add_demand(&load, member->demand);
    }
    if (event->core)
        ppl_sim_add_demand(&load, event->demand);
    return suits_metrics(event, leader) && (!ppl_sim_limits_counters() || ppl_sim_assign(&load));
}
