/* Arming events, and reading overflow vectors. */
#ifndef PPL_CORE_SIGNALS_OVERFLOW_H
#define PPL_CORE_SIGNALS_OVERFLOW_H

#include "core/sets/set.h"

/** A threshold of 0 disarms. @p handler is for triggers that do not profile. */
int ppl_overflow_arm(struct ppl_set *set, int code, const struct ppl_trigger *trigger,
                     PAPI_overflow_handler_t handler, bool is_profile);

/** Stores the positions of the events behind @p vector, up to *count, and how many there are. */
int ppl_overflow_positions(const struct ppl_set *set, uint64_t vector, int *positions, int *count);

#endif
