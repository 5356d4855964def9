/* Flops and bytes from a CPU's counters, by the formulas of the metric groups. */
#ifndef CLI_ROOFLINE_COUNTERS_H
#define CLI_ROOFLINE_COUNTERS_H

#include "cli/roofline/roofline.h"

/**
 * Appends to @p events what a roofline needs, to be sampled or counted in regions.
 * @return the metrics' definitions; or NULL, and then @p why_not. Each is for free().
 */
char *counters_plan(bool are_sampled, char **events, char **why_not);

/** Records what the counts in @p result cannot tell. */
void counters_describe(struct roofline *roofline, const struct result *result);

/** As work_traced(). Flops of no known width are taken for vectors, and of no precision for double.
 */
struct work counters_work(const struct result *result, const struct place *place);

#endif
