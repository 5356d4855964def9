#include "cli/results/tables.h"
#include "cli/support/text.h"

#include <math.h>
#include <stdlib.h>

enum { PAGE_WIDTH = 100, LONGEST_NAME = 48, DEEPEST_INDENT = 12, NUMBER_WIDTH = 13 };

enum section { INCLUSIVE, EXCLUSIVE, DERIVED };

/* The clock of cycles says the same as the time. */
static bool is_listed(const struct quantity *quantity)
{
    return quantity->role == ROLE_EVENT ||
           (quantity->role == ROLE_CLOCK && strcmp(quantity->unit, "ns") == 0);
}

static char *region_text(const struct place *place)
{
    int length = (int)strnlen(place->name, LONGEST_NAME);
    while (length > 0 && (place->name[length] & 0xc0) == 0x80)
        length--;
    char depth[16] = "";
    if (place->depth > DEEPEST_INDENT)
        snprintf(depth, sizeof depth, "[%u] ", place->depth + 1);
    return cli_print("%*s%s%.*s%s%s", 2 * (int)fmin(place->depth, DEEPEST_INDENT), "", depth,
                     length, place->name, place->name[length] ? "..." : "",
                     place->unfinished > 0 ? " (unfinished)" : "");
}

static void put_region(struct cli_table *table, const struct place *place)
{
    char *text = region_text(place);
    cli_table_cell(table, "%s", text);
    free(text);
}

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

static void print_columns(FILE *out, const struct result *result, enum section section,
                          const struct quantity *const *columns, size_t count)
{
    struct cli_table *table = cli_table_new(titles[section]);
    for (size_t i = 0; i < count; i++) {
        char *text = heading(columns[i]);
        cli_table_column(table, text, CLI_RIGHT);
        free(text);
    }
    for (size_t row = 0; row < result->place_count; row++) {
        const struct place *place = result->places[row];
        put_region(table, place);
        for (size_t i = 0; i < count; i++) {
            const struct value *value = columns[i] ? place_value(place, columns[i]) : NULL;
            if (!value)
                format_quantity_cell(table, place->visits, "");
            else
                format_quantity_cell(
                    table, section == EXCLUSIVE ? value_parts(value)->exclusive : value->amount,
                    columns[i]->unit);
        }
    }
    fputc('\n', out);
    cli_table_finish(table, out);
}

/* In as many tables as the page's width needs. */
static void print_section(FILE *out, const struct result *result, enum section section)
{
    const struct quantity **columns = cli_allocate(result->quantity_count + 1, sizeof(void *));
    size_t count = section == INCLUSIVE, margin = strlen(titles[section] + 1);
    bool is_nested = false;
    for (size_t row = 0; row < result->place_count; row++) {
        char *text = region_text(result->places[row]);
        margin = strlen(text) > margin ? strlen(text) : margin;
        is_nested = is_nested || result->places[row]->parent;
        free(text);
    }
    EACH_QUANTITY (quantity, result)
        if (section == DERIVED ? quantity->role == ROLE_METRIC
                               : is_listed(quantity) &&
                                     (section == INCLUSIVE || (is_nested && !quantity->is_level)))
            columns[count++] = quantity;
    for (size_t first = 0, end; first < count; first = end) {
        size_t width = margin + column_width(columns[first]);
        for (end = first + 1; end < count; end++)
            if ((width += column_width(columns[end])) > PAGE_WIDTH)
                break;
        print_columns(out, result, section, &columns[first], end - first);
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

static void print_spreads(FILE *out, const struct result *result, bool of_threads)
{
    const char *word = of_threads ? "threads" : format_process_word(result);
    const char *const numbers[] = {word, "minimum", "mean", "maximum", "imbalance"};
    EACH_QUANTITY (quantity, result) {
        if (!is_listed(quantity))
            continue;
        struct cli_table *table = cli_table_new("");
        cli_table_column(table, quantity->label, CLI_LEFT);
        for (size_t i = 0; i < CLI_COUNT_OF(numbers); i++)
            cli_table_column(table, numbers[i], CLI_RIGHT);
        cli_table_column(table, "highest", CLI_LEFT);
        for (size_t row = 0; row < result->place_count; row++) {
            const struct parts *parts = value_parts(place_value(result->places[row], quantity));
            put_region(table, result->places[row]);
            put_spread(table, result, of_threads ? &parts->threads : &parts->processes,
                       quantity->unit, of_threads);
        }
        fputc('\n', out);
        cli_table_finish(table, out);
    }
}

/* ---- Qualities ---- */

static bool is_alike(const struct quantity *one, const struct quantity *two)
{
    return is_listed(one) && one->quality.status == two->quality.status &&
           strcmp(quality_word(NULL, one), quality_word(NULL, two)) == 0;
}

/* Of this event and the later ones that are like it. */
static void print_quality(FILE *out, const struct result *result, const struct quantity *event)
{
    size_t alike = 0, events = 0;
    double share = 1;
    EACH_QUANTITY (other, result) {
        events += other->role == ROLE_EVENT;
        alike += is_alike(other, event);
        share = is_alike(other, event) ? fmin(share, other->quality.share) : share;
    }
    bool all = alike > 1 && alike == events;
    fputs(all ? "; the events" : ";", out);
    EACH_QUANTITY (other, result) {
        if (!all && is_alike(other, event)) {
            fputs(other == event ? " " : ", ", out);
            cli_put_text(out, other->name);
        }
    }
    fprintf(out, " %s %s", alike > 1 ? "are" : "is", quality_word(NULL, event));
    if (event->quality.status == PAPILLON_SCALED)
        fprintf(out, share < 1 ? ", estimated from %.0f %% of the time or more" : ", an estimate",
                floor(100 * share));
}

/* That of the time, and then the events that differ from it. */
static void print_qualities(FILE *out, const struct result *result)
{
    EACH_QUANTITY (quantity, result) {
        size_t first = 0;
        while (is_listed(quantity) && !is_alike(result->quantities[first], quantity))
            first++;
        if (is_listed(quantity) && quantity->role == ROLE_CLOCK)
            fprintf(out, "Quality: %s", quality_word(NULL, quantity));
        else if (is_listed(quantity) && first == quantity->index)
            print_quality(out, result, quantity);
    }
    fputc('\n', out);
}

void table_of_paths(struct printer *printer, const struct result *result)
{
    FILE *out = printer->out;
    const char *machine = result->conditions.machine;
    if (printer->printed)
        fputs("\n\n", out);
    cli_put_line(out, *result->command
                          ? cli_print("Regions of %.200s (run %.15s)", result->command, result->run)
                          : cli_print("Regions in %s", result->run));
    char *extent = format_extent(result);
    cli_put_line(out, cli_print("%s%s%s%s", extent, *machine ? ", " : "", machine,
                                result->threads > 1 ? "; totals are summed over threads" : ""));
    free(extent);
    print_qualities(out, result);
    for (size_t i = 0; i < result->note_count; i++)
        cli_put_line(out, cli_print("Note: %s", result->notes[i]));
    if (result->place_count == 0)
        return;
    for (enum section section = INCLUSIVE; section <= DERIVED; section++)
        print_section(out, result, section);
    if (result->processes > 1)
        print_spreads(out, result, false);
    if (result->threads > result->processes)
        print_spreads(out, result, true);
}
