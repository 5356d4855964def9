/* The table of each kind of result, for as_table.c. */
#ifndef CLI_RESULTS_TABLES_H
#define CLI_RESULTS_TABLES_H

#include "cli/results/rows.h"
#include "cli/support/terminal.h"

void table_of_command(struct printer *printer, const struct result *result);
void table_of_paths(struct printer *printer, const struct result *result);
void table_of_sensors(struct printer *printer, const struct result *result);
void table_of_code(struct printer *printer, const struct result *result);
void table_of_changes(FILE *out, const struct comparison *comparison);

/** What table_of_sensors() shows of a node that is no POWER9. */
void table_of_meters(const struct printer *printer, const struct result *result, FILE *out);

void table_begin_intervals(struct printer *printer, const struct result *result);
void table_of_interval(struct printer *printer, const struct result *result);

/** Such as "scaled from 50.0% of the time", for free(). */
char *table_quality(const struct place *place, const struct quantity *quantity);

/** The command, the method, the totals and the notes of a profile. */
void table_heading_of_code(FILE *out, const struct result *result, size_t width);

/** The places that the printer's view chooses, and a word on the others. */
void table_of_rows(struct printer *printer, const struct result *result, struct cli_screen screen);

/** The two ways to show those, on a page of @p width columns. */
void table_in_brief(FILE *out, const struct rows *rows, size_t width);
void table_in_full(FILE *out, const struct rows *rows, size_t width);

/** What it shows instead for the merged results of stat. */
void table_of_ranks(FILE *out, const struct result *result, size_t width);

#endif
