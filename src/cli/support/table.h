/* A table that is filled cell by cell, row after row, and printed for people or as CSV. */
#ifndef CLI_SUPPORT_TABLE_H
#define CLI_SUPPORT_TABLE_H

#include "cli/support/base.h"

enum cli_alignment { CLI_LEFT, CLI_RIGHT };

struct cli_table;

/** An empty table, for cli_table_free(). Add all of its columns before the first cell. */
struct cli_table *cli_table_new(void);
void cli_table_free(struct cli_table *table);

void cli_table_column(struct cli_table *table, const char *heading, enum cli_alignment alignment);

/** Fills the next cell. Pass users' text as it is: printing makes it safe. */
CLI_PRINTF(2) void cli_table_cell(struct cli_table *table, const char *format, ...);

/** Prints aligned columns, and leaves out those whose cells are all empty. */
void cli_table_print(const struct cli_table *table, FILE *out);

void cli_table_print_csv(const struct cli_table *table, FILE *out);

#endif
