/* Arming events, and reading overflow vectors. */
#ifndef PPL_CORE_SIGNALS_OVERFLOW_H
#define PPL_CORE_SIGNALS_OVERFLOW_H

#include "core/sets/plan.h"

/** A threshold of 0 disarms. @p handler is for triggers that do not profile. */
int ppl_overflow_arm(int handle, int code, const struct ppl_trigger *trigger,
                     PAPI_overflow_handler_t handler, bool is_profile);

/** Stores the positions of the events behind @p vector, up to @p capacity. @return how many. */
int ppl_overflow_positions(int handle, uint64_t vector, int *positions, int capacity);

#endif
