/* Starting, reading and stopping a set. Nothing here allocates, or takes the library's lock, but
 * for a start that must build its plan again. */
#ifndef PPL_CORE_SETS_COUNTING_H
#define PPL_CORE_SETS_COUNTING_H

#include "core/sets/set.h"

int ppl_set_start(int handle);
int ppl_set_read(int handle, long long *values);
int ppl_set_accumulate(int handle, long long *values);
int ppl_set_reset(int handle);

/** A read that sets *is_plain if the values are known to be exact integers, at almost no cost. */
int ppl_set_read_plain(int handle, long long *values, bool *is_plain);

/** @p values may be NULL. The set stops even if this fails. */
int ppl_set_stop(int handle, long long *values);

int ppl_set_replan_and_start(struct ppl_set *set, bool on_exec);
int ppl_set_qualities(const struct ppl_set *set, papillon_quality_t *qualities);
int ppl_set_write(struct ppl_set *set, const long long *values);

/** Stops a claimed set that is running, and keeps its values. */
int ppl_set_halt(struct ppl_set *set, unsigned reasons);

/** Reads every group of a claimed set that is running. */
int ppl_set_sample(struct ppl_set *set, unsigned reasons);

#endif
