/* The PMUs of the CPU's cores: one, or one for each kind of core. Callers hold the library's lock.
 */
#ifndef PPL_BACKENDS_PERF_CORES_H
#define PPL_BACKENDS_PERF_CORES_H

#include "backends/perf/event.h"
#include "backends/perf/names/sysfs.h"

struct ppl_perf_core_pmu {
    char name[PPL_PERF_NAME_SIZE]; /* such as "cpu", "cpu_atom" or "armv8_pmuv3_0" */
    uint32_t type;
    int first_cpu;
};

/**
 * The core PMUs, by their first CPUs, until shutdown. Only the first call reads sysfs.
 * @return how many, which is over 1 on a hybrid CPU and 0 if sysfs shows none; or a PAPI error.
 */
int ppl_perf_core_pmus(const struct ppl_perf_core_pmu **pmus);

/**
 * The last step in resolving any event. A core event without a list of codes gets one for each kind
 * of core; in a list, each code has the type of its PMU. Then the codes that a PMU lacks are
 * dropped, and core_kind, needs_slots, lacks_core_kind and why_lacking are set.
 */
int ppl_perf_fit_to_cores(struct ppl_perf_event *event);

/** 1 if @p cpu is of the kind whose core PMU has this @p type, or else 0; or a PAPI error. */
int ppl_perf_kind_has_cpu(uint32_t type, int cpu);

void ppl_perf_forget_cores(void);

#endif
