/* The table of each kind of result, for as_table.c. */
#ifndef CLI_RESULTS_TABLES_H
#define CLI_RESULTS_TABLES_H

#include "cli/results/formats.h"

void table_of_command(struct printer *printer, const struct result *result);
void table_of_paths(struct printer *printer, const struct result *result);
void table_of_sensors(struct printer *printer, const struct result *result);

#endif
