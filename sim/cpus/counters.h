/* Which event gets which counter. */
#ifndef PPL_SIM_CPUS_COUNTERS_H
#define PPL_SIM_CPUS_COUNTERS_H

#include "cpus/cpu.h"

/** What one event asks of its PMU. */
struct ppl_sim_demand {
    uint64_t counters; /* any one of them */
    bool takes_pair;
    uint64_t response; /* its value for one of Intel's two offcore registers, or 0 */
};

/* More than any PMU has counters. */
enum { PPL_SIM_MAX_DEMANDS = 32 };

/** The events on one PMU. */
struct ppl_sim_load {
    size_t count;
    struct ppl_sim_demand demands[PPL_SIM_MAX_DEMANDS];
    uint8_t counter[PPL_SIM_MAX_DEMANDS]; /* set by ppl_sim_assign() */
};

struct ppl_sim_demand ppl_sim_demand_of(const struct ppl_sim_core_pmu *pmu, uint64_t config);

/** An event that any of so many general counters can take. */
static inline struct ppl_sim_demand ppl_sim_plain_demand(unsigned counters)
{
    return (struct ppl_sim_demand){.counters = (UINT64_C(1) << counters) - 1};
}

void ppl_sim_add_demand(struct ppl_sim_load *load, struct ppl_sim_demand demand);

/** Gives every event a counter, as the kernel would. False if it finds no way. */
bool ppl_sim_assign(struct ppl_sim_load *load);

/** The number by which user space reads @p counter. */
uint32_t ppl_sim_user_number(const struct ppl_sim_core_pmu *pmu, unsigned counter);

#endif
