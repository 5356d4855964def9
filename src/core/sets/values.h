/* From a plan's samples to the values of its members: baselines, scaling and formulas. */
#ifndef PPL_CORE_SETS_VALUES_H
#define PPL_CORE_SETS_VALUES_H

#include "core/sets/plan.h"

/** Sets each member's value from the latest samples. */
void ppl_values_compute(struct ppl_plan *plan);

/** Makes the latest samples the point that values count from. */
void ppl_values_rebase(struct ppl_plan *plan);

/** Of the value that was last computed from the samples. */
papillon_quality_t ppl_values_quality(const struct ppl_plan *plan, const struct ppl_member *member);

static inline bool ppl_values_is_double(const struct ppl_plan *plan,
                                        const struct ppl_member *member)
{
    return !ppl_is_derived(member->definition) && plan->samples[ppl_member_slot(member)].is_double;
}

#endif
