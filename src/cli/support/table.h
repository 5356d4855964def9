/* A table for people, which is filled cell by cell, row after row. */
#ifndef CLI_SUPPORT_TABLE_H
#define CLI_SUPPORT_TABLE_H

#include "cli/support/base.h"

enum cli_alignment { CLI_LEFT = '<', CLI_RIGHT = '>' };

struct cli_table;

/** A table with columns such as "<name|>value". Add any others before the first cell. */
struct cli_table *cli_table_new(const char *columns);

void cli_table_column(struct cli_table *table, const char *heading, enum cli_alignment alignment);

/** Fills the next cell. Pass users' text as it is: the table makes it safe. */
CLI_PRINTF(2) void cli_table_cell(struct cli_table *table, const char *format, ...);

/** The same with a text for free(), which it takes over. */
void cli_table_take(struct cli_table *table, char *text);

/** Of its lines so far. */
size_t cli_table_width(const struct cli_table *table);

void cli_table_free(struct cli_table *table);

/** Prints aligned columns, without those whose cells are all empty, and frees the table. */
void cli_table_finish(struct cli_table *table, FILE *out);

/** The same as Markdown. Cells of the first @p names columns are code, as is any that needs it. */
void cli_table_finish_markdown(struct cli_table *table, FILE *out, size_t names);

#endif
