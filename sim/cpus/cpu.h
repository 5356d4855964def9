/* A machine's processor, as the kernel's driver and libpfm4 know it. */
#ifndef PPL_SIM_CPUS_CPU_H
#define PPL_SIM_CPUS_CPU_H

#include "cpus/events.h"

#include <linux/perf_event.h>

/** A set of counters has the general ones from bit 0, then fixed ones, then Intel's metrics. */
enum { PPL_SIM_FIRST_FIXED = 32, PPL_SIM_FIRST_METRIC = 48 };

/** The types that the kernel has given to PMUs as they came. */
enum {
    PPL_SIM_ARM_TYPE = 8,
    PPL_SIM_ATOM_TYPE = 10,
    PPL_SIM_FIRST_MEMORY_TYPE = 20,
    PPL_SIM_POWER_TYPE = 60
};

/** The counters that can take an event whose config, in the bits of `field`, is in a range. */
struct ppl_sim_constraint {
    uint64_t field, first, last;
    uint64_t counters;
    bool takes_pair; /* it takes the next counter too */
};

struct ppl_sim_encoding {
    uint64_t config, config1;
};

/** The driver's codes for generic events: 0 if it has none, or this if it calls the event absurd.
 */
#define PPL_SIM_ABSURD UINT64_MAX

struct ppl_sim_generic_map {
    uint64_t hardware[PERF_COUNT_HW_MAX];
    /* By cache; by read, write and prefetch; by access and miss. */
    struct ppl_sim_encoding cache[PERF_COUNT_HW_CACHE_MAX][PERF_COUNT_HW_CACHE_OP_MAX]
                                 [PERF_COUNT_HW_CACHE_RESULT_MAX];
};

enum ppl_sim_driver { PPL_SIM_OWN_DRIVER, PPL_SIM_X86_DRIVER, PPL_SIM_ARM_DRIVER };

/** The PMU of one kind of core. The `sim` PMU has its own driver, and none of the tables. */
struct ppl_sim_core_pmu {
    uint32_t type;
    enum ppl_sim_driver driver;
    unsigned general_counters;
    /* The first that fits holds, up to one without counters; otherwise any general counter will do.
     */
    const struct ppl_sim_constraint *constraints;
    uint64_t config_bits; /* the driver drops the others */
    const struct ppl_sim_catalog *catalog;
    const struct ppl_sim_generic_map *generic;
};

struct ppl_sim_libpfm_pmu {
    const char *name;
    const struct ppl_sim_catalog *catalog;
    uint32_t type;
    int counters; /* general and fixed */
    bool is_core;
};

struct ppl_sim_cpu {
    const struct ppl_sim_core_pmu *core;
    const struct ppl_sim_core_pmu *efficiency_core; /* NULL unless it is a hybrid */
    bool has_watchdog;
    const struct ppl_sim_libpfm_pmu *libpfm; /* up to one without a name; NULL for the `sim` PMU */
};

/** That of the current machine. */
const struct ppl_sim_cpu *ppl_sim_cpu(void);

const struct ppl_sim_core_pmu *ppl_sim_core_pmu_on(unsigned cpu);

#endif
