/* Histograms of the addresses at which an event overflows. */
#ifndef PPL_CORE_SIGNALS_PROFILE_H
#define PPL_CORE_SIGNALS_PROFILE_H

#include "core/sets/plan.h"

int ppl_profile_check(const struct ppl_trigger *trigger, const PAPI_component_info_t *component);

/** @p excess is how far the count was past its deadline. @p random is the generator's state. */
void ppl_profile_sample(const struct ppl_trigger *trigger, uintptr_t address, long long excess,
                        uint32_t *random);

#endif
