/* Which PMU an event belongs to, and what it measures there. */
#include "perf_mock/pmus.h"

#include "common/cpu_list.h"
#include "perf_mock/natives.h"

#include <errno.h>

enum { PMU_TYPE_SHIFT = 32 };

bool ppl_sim_find_unit(uint32_t type, struct ppl_sim_unit *unit)
{
    for (const struct ppl_sim_pmu *pmu = ppl_sim_pmus()->pmus; pmu && pmu->name; pmu++) {
        /* The first core PMU also takes what names no PMU. */
        bool is_default = type == PERF_TYPE_RAW && pmu->role == PPL_SIM_CORE_PMU;
        if (is_default || type == pmu->type || type - pmu->type < pmu->boxes) {
            *unit = (struct ppl_sim_unit){pmu, .box = is_default ? 0 : type - pmu->type};
            return true;
        }
    }
    return false;
}

static int find_code(struct ppl_sim_unit *unit, const struct perf_event_attr *attr,
                     struct ppl_sim_meter *meter)
{
    for (const struct ppl_sim_code *code = unit->pmu->codes; code && code->name; code++) {
        if (code->config == attr->config && code->config1 == attr->config1 &&
            code->config2 == attr->config2) {
            unit->energy = code->rail ? code : NULL;
            *meter = code->meter;
            meter->excludes[PPL_SIM_USER] |= attr->exclude_user;
            meter->excludes[PPL_SIM_KERNEL] |= attr->exclude_kernel;
            return 0;
        }
    }
    return -EINVAL;
}

/* The kernel never looks at exclude_user here, and charges system calls to their caller. */
static int find_tracepoint(const struct perf_event_attr *attr, struct ppl_sim_meter *meter)
{
    static const char system_calls[] = "syscalls/";
    const struct ppl_sim_tracepoint *point = ppl_sim_pmus()->tracepoints;
    for (uint64_t id = 1; point && point->name; point++, id++) {
        if (id != attr->config)
            continue;
        *meter = point->meter;
        if (attr->exclude_kernel && strncmp(point->name, system_calls, strlen(system_calls)) != 0)
            meter->excludes[PPL_SIM_USER] = meter->excludes[PPL_SIM_KERNEL] = true;
        return 0;
    }
    return -EINVAL;
}

static int find_generic(struct perf_event_attr attr, struct ppl_sim_unit *unit,
                        struct ppl_sim_meter *meter)
{
    uint32_t type = (uint32_t)(attr.config >> PMU_TYPE_SHIFT);
    attr.config &= UINT32_MAX;
    ppl_sim_find_unit(type ? type : PERF_TYPE_RAW, unit);
    if (!ppl_sim_has_role(unit, PPL_SIM_CORE_PMU))
        return type ? -ENOENT : ppl_sim_event_meter(&attr, meter);
    bool lacks = attr.type == PERF_TYPE_HARDWARE && attr.config < PERF_COUNT_HW_MAX &&
                 unit->pmu->lacks_generic >> attr.config & 1;
    return lacks ? -ENOENT : ppl_sim_event_meter(&attr, meter);
}

int ppl_sim_find_event(const struct perf_event_attr *attr, long task, struct ppl_sim_unit *unit,
                       struct ppl_sim_meter *meter)
{
    if (attr->type == PERF_TYPE_TRACEPOINT)
        return find_tracepoint(attr, meter);
    if (attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE)
        return find_generic(*attr, unit, meter);
    if (attr->type == PERF_TYPE_SOFTWARE || !ppl_sim_find_unit(attr->type, unit))
        return ppl_sim_event_meter(attr, meter);

    if (unit->pmu->role == PPL_SIM_CORE_PMU) {
        struct perf_event_attr raw = *attr;
        raw.type = PERF_TYPE_RAW;
        return unit->pmu->codes ? find_code(unit, attr, meter) : ppl_sim_event_meter(&raw, meter);
    }
    bool leaves_out = attr->exclude_user || attr->exclude_kernel || attr->exclude_hv ||
                      attr->exclude_idle || attr->exclude_host || attr->exclude_guest;
    if (leaves_out || attr->sample_period || (unit->pmu->role == PPL_SIM_UNCORE_PMU && task != -1))
        return -EINVAL;
    return find_code(unit, attr, meter);
}

bool ppl_sim_unit_sees(const struct ppl_sim_unit *unit, int opened_on, unsigned cpu)
{
    if (ppl_sim_has_role(unit, PPL_SIM_UNCORE_PMU))
        return ppl_sim_socket_of((unsigned)opened_on) == ppl_sim_socket_of(cpu);
    return opened_on == -1 || opened_on == (int)cpu;
}

bool ppl_sim_unit_serves(const struct ppl_sim_unit *unit, unsigned cpu)
{
    return !ppl_sim_has_role(unit, PPL_SIM_CORE_PMU) || !unit->pmu->cpus ||
           ppl_cpu_list_after(unit->pmu->cpus, (long)cpu - 1) == (long)cpu;
}
