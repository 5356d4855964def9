#include "cli/support/table.h"

#include "cli/support/text.h"

#include <stdarg.h>
#include <stdlib.h>

enum { GAP = 2 };

struct cli_table {
    enum cli_alignment *alignments;
    size_t columns;
    char **cells; /* the first row is the headings */
    size_t count, room;
};

struct cli_table *cli_table_new(void)
{
    return cli_allocate(1, sizeof(struct cli_table));
}

void cli_table_free(struct cli_table *table)
{
    for (size_t i = 0; i < table->count; i++)
        free(table->cells[i]);
    free(table->cells);
    free(table->alignments);
    free(table);
}

void cli_table_column(struct cli_table *table, const char *heading, enum cli_alignment alignment)
{
    table->alignments = cli_resize(table->alignments, table->columns + 1, sizeof alignment);
    table->alignments[table->columns++] = alignment;
    cli_table_cell(table, "%s", heading);
}

void cli_table_cell(struct cli_table *table, const char *format, ...)
{
    if (table->count == table->room) {
        table->room = 2 * table->room + 16;
        table->cells = cli_resize(table->cells, table->room, sizeof(char *));
    }
    va_list arguments;
    va_start(arguments, format);
    table->cells[table->count++] = cli_print_list(format, arguments);
    va_end(arguments);
}

static size_t cell_width(const char *cell)
{
    char *safe = cli_terminal_text(cell);
    size_t width = cli_text_width(safe);
    free(safe);
    return width;
}

/* 0 for a column that is left out. */
static size_t column_width(const struct cli_table *table, size_t column)
{
    size_t widest = 0;
    for (size_t i = table->columns + column; i < table->count; i += table->columns) {
        size_t width = cell_width(table->cells[i]);
        widest = width > widest ? width : widest;
    }
    size_t heading = cell_width(table->cells[column]);
    return widest && heading > widest ? heading : widest;
}

static void print_row(const struct cli_table *table, char **row, const size_t *widths, FILE *out)
{
    /* Blanks wait for the text that follows them, so that no line ends in any. */
    size_t blanks = 0;
    for (size_t i = 0; i < table->columns; i++) {
        if (!widths[i])
            continue;
        size_t padding = widths[i] - cell_width(row[i]);
        size_t before = table->alignments[i] == CLI_RIGHT ? padding : 0;
        blanks += before;
        if (*row[i]) {
            fprintf(out, "%*s", (int)blanks, "");
            cli_put_text(out, row[i]);
            blanks = 0;
        }
        blanks += padding - before + GAP;
    }
    fputc('\n', out);
}

void cli_table_print(const struct cli_table *table, FILE *out)
{
    if (table->count == table->columns)
        return;
    size_t *widths = cli_allocate(table->columns, sizeof *widths);
    for (size_t i = 0; i < table->columns; i++)
        widths[i] = column_width(table, i);
    for (size_t i = 0; i + table->columns <= table->count; i += table->columns)
        print_row(table, &table->cells[i], widths, out);
    free(widths);
}

void cli_table_print_csv(const struct cli_table *table, FILE *out)
{
    for (size_t i = 0; i + table->columns <= table->count; i += table->columns)
        cli_csv_row(out, (const char *const *)&table->cells[i], table->columns);
}
