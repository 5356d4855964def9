/* Exact order statistics of a log, by quickselect. They are kept until the log grows. */
#ifndef PPL_LIBSDE_QUANTILES_H
#define PPL_LIBSDE_QUANTILES_H

#include "libsde/log.h"
#include "libsde/ordering.h"

/**
 * In a section: *element gets a heap copy of the one at @p quarter quarters of the sorted log, from
 * 0 for the least to 4 for the greatest, unless the log is empty. @return SDE_OK or SDE_ENOMEM.
 */
int ppl_sde_quantile(struct sde_log *log, const struct sde_ordering *ordering, unsigned quarter,
                     void **element);

#endif
