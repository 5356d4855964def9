/* The table of each kind of result, for as_table.c. */
#ifndef CLI_RESULTS_TABLES_H
#define CLI_RESULTS_TABLES_H

#include "cli/results/rows.h"

void table_of_command(struct printer *printer, const struct result *result);
void table_of_paths(struct printer *printer, const struct result *result);
void table_of_sensors(struct printer *printer, const struct result *result);

/** The two ways to show the rows of table_of_paths(), on a page of @p width columns. */
void table_in_brief(FILE *out, const struct rows *rows, size_t width);
void table_in_full(FILE *out, const struct rows *rows, size_t width);

/** What it shows instead for the merged results of stat. */
void table_of_ranks(FILE *out, const struct result *result, size_t width);

#endif
