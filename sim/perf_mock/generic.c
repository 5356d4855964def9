/* The kernel's generic events, in terms of the PMU's own and of activity. */
#include "perf_mock/natives.h"

#include <errno.h>

static const char *const hardware_events[PERF_COUNT_HW_MAX] = {
    [PERF_COUNT_HW_CPU_CYCLES] = "CYCLES",
    [PERF_COUNT_HW_INSTRUCTIONS] = "INSTRUCTIONS",
    [PERF_COUNT_HW_CACHE_REFERENCES] = "L2_MISSES",
    [PERF_COUNT_HW_CACHE_MISSES] = "L3_MISSES",
    [PERF_COUNT_HW_BRANCH_INSTRUCTIONS] = "BRANCHES",
    [PERF_COUNT_HW_BRANCH_MISSES] = "MISPREDICTS",
    [PERF_COUNT_HW_BUS_CYCLES] = "REF_CYCLES",
    [PERF_COUNT_HW_STALLED_CYCLES_FRONTEND] = "STALLS:FRONTEND",
    [PERF_COUNT_HW_STALLED_CYCLES_BACKEND] = "STALLS:BACKEND",
    [PERF_COUNT_HW_REF_CPU_CYCLES] = "REF_CYCLES",
};

/* By cache; by read, write and prefetch; by access and miss. */
static const char
    *const cache_events[PERF_COUNT_HW_CACHE_MAX][PERF_COUNT_HW_CACHE_OP_MAX]
                       [PERF_COUNT_HW_CACHE_RESULT_MAX] = {
                           [PERF_COUNT_HW_CACHE_L1D] = {{"LOADS", "L1_MISSES:LOAD"},
                                                        {"STORES", "L1_MISSES:STORE"},
                                                        {"PREFETCHES"}},
                           [PERF_COUNT_HW_CACHE_L1I] = {{"INSTRUCTIONS", "L1_MISSES:FETCH"}},
                           [PERF_COUNT_HW_CACHE_LL] = {{"L2_MISSES:LOAD", "L3_MISSES:LOAD"},
                                                       {"L2_MISSES:STORE", "L3_MISSES:STORE"}},
                           [PERF_COUNT_HW_CACHE_DTLB] = {{"LOADS", "TLB_MISSES:LOAD"},
                                                         {"STORES", "TLB_MISSES:STORE"}},
                           [PERF_COUNT_HW_CACHE_ITLB] = {{"INSTRUCTIONS", "TLB_MISSES:FETCH"}},
                           [PERF_COUNT_HW_CACHE_BPU] = {{"BRANCHES", "MISPREDICTS"}},
};

/* Where the kernel takes a software event to happen. */
enum place { AS_SCRIPTED, IN_KERNEL, EVERYWHERE };

/* Those without a row, such as alignment faults, never happen. */
static const struct software_event {
    papillon_sim_activity_t first;
    int activities;
    enum place place;
} software_events[PERF_COUNT_SW_MAX] = {
    [PERF_COUNT_SW_CPU_CLOCK] = {PAPILLON_SIM_NANOSECONDS, 1, EVERYWHERE},
    [PERF_COUNT_SW_TASK_CLOCK] = {PAPILLON_SIM_NANOSECONDS, 1, EVERYWHERE},
    [PERF_COUNT_SW_PAGE_FAULTS] = {PAPILLON_SIM_MINOR_FAULTS, 2, AS_SCRIPTED},
    [PERF_COUNT_SW_PAGE_FAULTS_MIN] = {PAPILLON_SIM_MINOR_FAULTS, 1, AS_SCRIPTED},
    [PERF_COUNT_SW_PAGE_FAULTS_MAJ] = {PAPILLON_SIM_MAJOR_FAULTS, 1, AS_SCRIPTED},
    [PERF_COUNT_SW_CONTEXT_SWITCHES] = {PAPILLON_SIM_VOLUNTARY_SWITCHES, 2, IN_KERNEL},
    [PERF_COUNT_SW_CPU_MIGRATIONS] = {PAPILLON_SIM_MIGRATIONS, 1, IN_KERNEL},
};

static int software_meter(const struct perf_event_attr *attr, struct ppl_sim_meter *meter)
{
    if (attr->config >= PERF_COUNT_SW_MAX)
        return -ENOENT;
    const struct software_event *event = &software_events[attr->config];
    memset(&meter->weight[event->first], 1, (size_t)event->activities);
    if (event->place != AS_SCRIPTED)
        meter->excludes[PPL_SIM_USER] = meter->excludes[PPL_SIM_KERNEL] =
            event->place == IN_KERNEL && attr->exclude_kernel;
    return 0;
}

static int named_meter(const char *name, struct ppl_sim_meter *meter)
{
    uint64_t config = 0;
    if (!name || ppl_sim_native_config(name, &config))
        return -ENOENT;
    return ppl_sim_native_meter(config, meter);
}

static int cache_meter(uint64_t config, struct ppl_sim_meter *meter)
{
    uint64_t cache = config & 0xff, operation = config >> 8 & 0xff, result = config >> 16;
    if (cache >= PERF_COUNT_HW_CACHE_MAX || operation >= PERF_COUNT_HW_CACHE_OP_MAX ||
        result >= PERF_COUNT_HW_CACHE_RESULT_MAX)
        return -EINVAL;
    return named_meter(cache_events[cache][operation][result], meter);
}

int ppl_sim_event_meter(const struct perf_event_attr *attr, struct ppl_sim_meter *meter)
{
    meter->excludes[PPL_SIM_USER] = attr->exclude_user;
    meter->excludes[PPL_SIM_KERNEL] = attr->exclude_kernel;
    switch (attr->type) {
    case PERF_TYPE_SOFTWARE:
        return software_meter(attr, meter);
    case PERF_TYPE_HARDWARE:
        return attr->config < PERF_COUNT_HW_MAX ? named_meter(hardware_events[attr->config], meter)
                                                : -EINVAL;
    case PERF_TYPE_HW_CACHE:
        return cache_meter(attr->config, meter);
    case PERF_TYPE_RAW:
        return ppl_sim_native_meter(attr->config, meter);
    default:
        return -ENOENT;
    }
}
