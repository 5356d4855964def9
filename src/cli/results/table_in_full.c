/* Call paths as a table for each kind of figure. */
#include "cli/results/tables.h"
#include "cli/support/text.h"

#include <math.h>
#include <stdlib.h>

enum { WIDEST_TITLE = 96, NUMBER_WIDTH = 13 };

enum section { INCLUSIVE, EXCLUSIVE, DERIVED };

/* ---- Totals. A column is a quantity, or NULL for the visits. ---- */

static char *heading(const struct quantity *column)
{
    return column ? cli_print("%s%s", column->label, column->is_level ? " (mean)" : "")
                  : cli_copy("visits");
}

static size_t column_width(const struct quantity *column)
{
    char *title = heading(column);
    size_t width = strlen(title);
    free(title);
    if (!column || column->role == ROLE_CLOCK)
        return strlen("  999.9 ms");
    return 2 + (width > NUMBER_WIDTH ? width : NUMBER_WIDTH);
}

static const char *const titles[] = {"<Inclusive", "<Exclusive", "<Derived"};

static void print_columns(FILE *out, const struct rows *rows, enum section section,
                          const struct quantity *const *columns, size_t count)
{
    struct cli_table *table = cli_table_new(titles[section]);
    bool is_own = section == EXCLUSIVE || (section == DERIVED && rows_show_self(rows));
    for (size_t i = 0; i < count; i++) {
        char *text = heading(columns[i]);
        cli_table_column(table, text, CLI_RIGHT);
        free(text);
    }
    for (size_t row = 0; row < rows->count; row++) {
        const struct place *place = rows->places[row];
        cli_table_take(table, rows_title(place, WIDEST_TITLE));
        for (size_t i = 0; i < count; i++) {
            const struct value *value = columns[i] ? place_value(place, columns[i]) : NULL;
            if (!value)
                format_quantity_cell(table, place->visits, "");
            else
                format_quantity_cell(table, is_own ? value_parts(value)->exclusive : value->amount,
                                     columns[i]->unit);
        }
    }
    fputc('\n', out);
    cli_table_finish(table, out);
}

/* In as many tables as the page's width needs. */
static void print_section(FILE *out, const struct rows *rows, enum section section, size_t page)
{
    const struct result *result = rows->result;
    const struct quantity **columns = cli_allocate(result->quantity_count + 1, sizeof(void *));
    size_t count = section == INCLUSIVE && !result->by, margin = strlen(titles[section] + 1);
    bool is_nested = result->is_flat;
    for (size_t row = 0; row < rows->count; row++) {
        char *text = rows_title(rows->places[row], WIDEST_TITLE);
        margin = cli_text_width(text) > margin ? cli_text_width(text) : margin;
        is_nested = is_nested || rows->places[row]->parent;
        free(text);
    }
    EACH_QUANTITY (quantity, result) {
        if (rows_pass_over(result, quantity))
            continue;
        if (section == DERIVED ? quantity->role == ROLE_METRIC
                               : rows_can_show(quantity) &&
                                     (section == INCLUSIVE || (is_nested && !quantity->is_level)))
            columns[count++] = quantity;
    }
    for (size_t first = 0, end; first < count; first = end) {
        size_t width = margin + column_width(columns[first]);
        for (end = first + 1; end < count; end++)
            if ((width += column_width(columns[end])) > page)
                break;
        print_columns(out, rows, section, &columns[first], end - first);
    }
    free(columns);
}

/* ---- Spreads ---- */

static void put_spread(struct cli_table *table, const struct result *result,
                       const struct series *series, const char *unit, bool of_threads)
{
    struct summary summary = series_summary(series);
    format_quantity_cell(table, series->count, "");
    format_quantity_cell(table, summary.least, unit);
    format_quantity_cell(table, summary.mean, unit);
    format_quantity_cell(table, summary.most, unit);
    cli_table_cell(table, isnan(summary.imbalance) ? "-" : "%.1f %%", summary.imbalance);
    const struct worker *highest = &result->workers[series->highest];
    if (!(summary.least < summary.most))
        cli_table_cell(table, "%s", "");
    else if (of_threads && result->processes == 1)
        cli_table_cell(table, "thread %lld", highest->thread);
    else
        cli_table_cell(table, of_threads ? "%s, thread %lld" : "%s", highest->process,
                       highest->thread);
}

static void print_spreads(FILE *out, const struct rows *rows, bool of_threads)
{
    const struct result *result = rows->result;
    const char *word = of_threads ? "threads" : format_process_word(result);
    const char *const numbers[] = {word, "minimum", "mean", "maximum", "imbalance"};
    EACH_QUANTITY (quantity, result) {
        if (!rows_can_show(quantity) || rows_pass_over(result, quantity))
            continue;
        struct cli_table *table = cli_table_new("");
        cli_table_column(table, quantity->label, CLI_LEFT);
        for (size_t i = 0; i < CLI_COUNT_OF(numbers); i++)
            cli_table_column(table, numbers[i], CLI_RIGHT);
        cli_table_column(table, "highest", CLI_LEFT);
        for (size_t row = 0; row < rows->count; row++) {
            const struct parts *parts = value_parts(place_value(rows->places[row], quantity));
            cli_table_take(table, rows_title(rows->places[row], WIDEST_TITLE));
            put_spread(table, result, of_threads ? &parts->threads : &parts->processes,
                       quantity->unit, of_threads);
        }
        fputc('\n', out);
        cli_table_finish(table, out);
    }
}

void table_in_full(FILE *out, const struct rows *rows, size_t width)
{
    for (enum section section = INCLUSIVE; section <= DERIVED; section++)
        print_section(out, rows, section, width);
    if (rows->result->processes > 1)
        print_spreads(out, rows, false);
    if (rows->result->threads > rows->result->processes)
        print_spreads(out, rows, true);
}
