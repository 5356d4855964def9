/* Exact order statistics of a log, without sorting or copying it. */
#ifndef PPL_LIBSDE_QUANTILES_H
#define PPL_LIBSDE_QUANTILES_H

#include "libsde/log.h"
#include "libsde/ordering.h"

/**
 * In a section: finds the element at @p quarter quarters of the sorted log, from 0 for the least to
 * 4 for the greatest; NULL if the log is empty. @return false without memory.
 */
bool ppl_sde_quantile(struct sde_log *log, sde_compare_fn compare, unsigned quarter,
                      const void **element);

/** NULL is ignored. */
void ppl_sde_quantiles_free(struct sde_quantiles *quantiles);

#endif
