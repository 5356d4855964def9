/* Which events the counters can hold at once, and bundles: those that take their turns together. */
#ifndef PPL_CORE_SETS_FITTING_H
#define PPL_CORE_SETS_FITTING_H

/* As papillon_which_fit() and papillon_keep_together(). */
int ppl_set_which_fit(int handle, const int *codes, int count, int *verdicts);
int ppl_set_keep_together(int handle, const int *codes, int count);

#endif
