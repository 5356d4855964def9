/* A sensor's latest values as a line of bars. */
#ifndef CLI_RESULTS_TREND_H
#define CLI_RESULTS_TREND_H

#include "cli/results/formats.h"

/** Fills the next cell, which stays empty unless the printer has a series. */
void table_add_trend(struct cli_table *table, const struct printer *printer,
                     const struct result *result, const struct quantity *sensor);

#endif
