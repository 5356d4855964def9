/* Totals for a saved series that has none. */
#ifndef CLI_REPORT_SERIES_SUMS_H
#define CLI_REPORT_SERIES_SUMS_H

#include "cli/results/result.h"

/** For each place, and within it each quantity. NULL before the first interval; for free(). */
struct series_sum;

/** Adds the interval that @p result holds. */
void series_sums_add(struct series_sum **sums, const struct result *result);

/** Gives it the sums of its counts, and the metrics of those. Levels and ratios are absent. */
void series_sums_put(const struct series_sum *sums, struct result *result);

#endif
