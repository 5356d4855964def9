#include "cli/support/table.h"

#include "cli/support/text.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { GAP = 2 };

struct column {
    enum cli_alignment alignment;
    size_t width;
    bool is_filled;
};

struct cli_table {
    struct column *columns;
    size_t column_count, cell_count;
    char *cells; /* one text after another, the headings first */
    size_t length, room;
};

struct cli_table *cli_table_new(const char *columns)
{
    struct cli_table *table = cli_allocate(1, sizeof *table);
    char *list = cli_copy(columns), *rest;
    for (char *item = strtok_r(list, "|", &rest); item; item = strtok_r(NULL, "|", &rest))
        cli_table_column(table, item + 1, (enum cli_alignment)item[0]);
    free(list);
    return table;
}

void cli_table_column(struct cli_table *table, const char *heading, enum cli_alignment alignment)
{
    table->columns = cli_grow(table->columns, table->column_count, sizeof *table->columns);
    table->columns[table->column_count++] = (struct column){.alignment = alignment};
    cli_table_cell(table, "%s", heading);
}

void cli_table_cell(struct cli_table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    cli_table_take(table, cli_print_list(format, arguments));
    va_end(arguments);
}

void cli_table_take(struct cli_table *table, char *text)
{
    char *safe = cli_terminal_text(text);
    size_t size = strlen(safe) + 1, width = cli_text_width(safe);
    if (table->length + size > table->room) {
        table->room = 2 * (table->length + size);
        table->cells = cli_resize(table->cells, table->room, 1);
    }
    memcpy(table->cells + table->length, safe, size);
    table->length += size;

    struct column *column = &table->columns[table->cell_count % table->column_count];
    column->width = width > column->width ? width : column->width;
    column->is_filled |= table->cell_count++ >= table->column_count && width > 0;
    free(safe);
    free(text);
}

size_t cli_table_width(const struct cli_table *table)
{
    size_t width = 0;
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].is_filled)
            width += (width ? GAP : 0) + table->columns[i].width;
    return width;
}

/* Gives the first cell of the next row. */
static const char *print_row(const struct cli_table *table, const char *cell, FILE *out)
{
    /* Blanks wait for the text that follows them, so that no line ends in any. */
    size_t blanks = 0;
    for (size_t i = 0; i < table->column_count; i++, cell += strlen(cell) + 1) {
        if (!table->columns[i].is_filled)
            continue;
        size_t padding = table->columns[i].width - cli_text_width(cell);
        size_t before = table->columns[i].alignment == CLI_RIGHT ? padding : 0;
        blanks += before;
        if (*cell) {
            fprintf(out, "%*s%s", (int)blanks, "", cell);
            blanks = 0;
        }
        blanks += padding - before + GAP;
    }
    fputc('\n', out);
    return cell;
}

void cli_table_finish(struct cli_table *table, FILE *out)
{
    size_t rows = table->cell_count / table->column_count;
    const char *cell = table->cells;
    for (size_t i = 0; rows > 1 && i < rows; i++)
        cell = print_row(table, cell, out);
    cli_table_free(table);
}

/* Words and numbers, which Markdown leaves as they are. */
static bool is_plain(const char *cell)
{
    return fnmatch("*[!A-Za-z0-9 ,.%+-]*", cell, 0) && fnmatch("*.[!0-9]*", cell, 0) &&
           !strcasestr(cell, "www.");
}

static const char *print_markdown_row(const struct cli_table *table, const char *cell, FILE *out,
                                      size_t names)
{
    for (size_t i = 0; i < table->column_count; i++, cell += strlen(cell) + 1) {
        if (!table->columns[i].is_filled)
            continue;
        fputs("| ", out);
        if (*cell && (i < names || !is_plain(cell)))
            cli_put_code_span(out, cell, true);
        else
            fputs(cell, out);
        fputc(' ', out);
    }
    fputs("|\n", out);
    return cell;
}

void cli_table_finish_markdown(struct cli_table *table, FILE *out, size_t names)
{
    size_t rows = table->cell_count / table->column_count;
    const char *cell = table->cells;
    for (size_t row = 0; rows > 1 && row < rows; row++) {
        cell = print_markdown_row(table, cell, out, row ? names : 0);
        for (size_t i = 0; !row && i < table->column_count; i++)
            if (table->columns[i].is_filled)
                fputs(table->columns[i].alignment == CLI_RIGHT ? "|--:" : "|---", out);
        fputs(row ? "" : "|\n", out);
    }
    cli_table_free(table);
}

void cli_table_free(struct cli_table *table)
{
    free(table->cells);
    free(table->columns);
    free(table);
}
