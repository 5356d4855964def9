/* Which events the counters can hold at once, and bundles: those that take their turns together. */
#ifndef PPL_CORE_SETS_FITTING_H
#define PPL_CORE_SETS_FITTING_H

#include "core/sets/set.h"

/** As papillon_which_fit(). Needs the lock, as does the next. */
int ppl_set_which_fit(const struct ppl_set *set, const int *codes, int count, int *verdicts);

/** As papillon_keep_together(), for a stopped set. */
int ppl_set_keep_together(struct ppl_set *set, const int *codes, int count);

#endif
