/* Totals of activity, and the weighted sums of them that events count. */
#ifndef PPL_SIM_ACTIVITY_H
#define PPL_SIM_ACTIVITY_H

#include "common/base.h"

#include <papillon_sim.h>

enum ppl_sim_mode { PPL_SIM_USER, PPL_SIM_KERNEL, PPL_SIM_MODES };

struct ppl_sim_totals {
    uint64_t count[PPL_SIM_MODES][PAPILLON_SIM_TOTALS];
};

/** A weighted sum of activity. No weight is negative, so a sum never goes down. */
struct ppl_sim_meter {
    uint8_t weight[PAPILLON_SIM_TOTALS];
    bool excludes[PPL_SIM_MODES];
};

/* Runs of activities, for initializers: {.weight = {[PPL_SIM_ALL_BRANCHES] = 1}}. */
// clang-format off
#define PPL_SIM_RUN(first, last) PAPILLON_SIM_##first ... PAPILLON_SIM_##last
// clang-format on
#define PPL_SIM_ALL_INSTRUCTIONS PPL_SIM_RUN(OTHER_INSTRUCTIONS, LAST_FP)
#define PPL_SIM_ALL_BRANCHES PPL_SIM_RUN(BRANCHES_TAKEN, RETURNS)

/** CPU time in nanoseconds. */
extern const struct ppl_sim_meter ppl_sim_cpu_time;

uint64_t ppl_sim_measure(const struct ppl_sim_meter *meter, const struct ppl_sim_totals *totals);

/** One activity in both modes. */
static inline uint64_t ppl_sim_both_modes(const struct ppl_sim_totals *totals,
                                          papillon_sim_activity_t activity)
{
    return totals->count[PPL_SIM_USER][activity] + totals->count[PPL_SIM_KERNEL][activity];
}

void ppl_sim_add_totals(struct ppl_sim_totals *sum, const struct ppl_sim_totals *more);

/** @p value x @p times / @p over, rounded down, with no overflow on the way. */
static inline uint64_t ppl_sim_scale(uint64_t value, uint64_t times, uint64_t over)
{
    return (uint64_t)((unsigned __int128)value * times / over);
}

#endif
