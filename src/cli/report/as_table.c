/* The report for a terminal. */
#include "cli/report/derived.h"
#include "cli/report/formats.h"
#include "cli/support/table.h"
#include "cli/support/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PAGE_WIDTH = 100, LONGEST_NAME = 48, DEEPEST_INDENT = 12, NUMBER_WIDTH = 13 };

/* A column of values, one for each call path. */
struct column {
    enum { VISITS, INCLUSIVE, EXCLUSIVE, DERIVED } kind;
    size_t metric;
    const struct derived *derived;
};

struct columns {
    struct column *items;
    size_t count;
};

static char *region_text(const struct path *path)
{
    int length = (int)strnlen(path->name, LONGEST_NAME);
    while (length > 0 && (path->name[length] & 0xc0) == 0x80)
        length--;
    char depth[16] = "";
    if (path->depth > DEEPEST_INDENT)
        snprintf(depth, sizeof depth, "[%u] ", path->depth + 1);
    return cli_print("%*s%s%.*s%s%s", 2 * (int)fmin(path->depth, DEEPEST_INDENT), "", depth, length,
                     path->name, path->name[length] ? "..." : "",
                     path->unfinished > 0 ? " (unfinished)" : "");
}

static void put_region(struct cli_table *table, const struct path *path)
{
    char *text = region_text(path);
    cli_table_cell(table, "%s", text);
    free(text);
}

static const char *metric_title(const struct tree *tree, size_t metric)
{
    return metric == PROFILE_TIME ? "time" : tree->metrics[metric].is.name;
}

static char *heading(const struct tree *tree, const struct column *column)
{
    if (column->kind == VISITS)
        return cli_copy("visits");
    if (column->kind == DERIVED)
        return cli_copy(column->derived->metric->label);
    return cli_print("%s%s", metric_title(tree, column->metric),
                     tree->metrics[column->metric].is.instant ? " (mean)" : "");
}

static void put_value(struct cli_table *table, const struct tree *tree, const struct column *column,
                      const struct path *path)
{
    struct amount total = tree_total(tree, path, column->metric);
    if (column->kind == VISITS)
        format_quantity_cell(table, path->visits, "");
    else if (column->kind == DERIVED)
        format_quantity_cell(table, derived_value(tree, column->derived, path),
                             column->derived->metric->unit);
    else
        format_quantity_cell(table, column->kind == INCLUSIVE ? total.inclusive : total.exclusive,
                             tree->metrics[column->metric].is.unit);
}

static size_t column_width(const struct tree *tree, const struct column *column)
{
    char *title = heading(tree, column);
    size_t width = strlen(title);
    free(title);
    if (column->kind == VISITS || (column->kind != DERIVED && column->metric == PROFILE_TIME))
        return strlen("  999.9 ms");
    return 2 + (width > NUMBER_WIDTH ? width : NUMBER_WIDTH);
}

static void print_columns(FILE *out, const struct tree *tree, const char *title,
                          const struct column *columns, size_t count)
{
    struct cli_table *table = cli_table_new();
    cli_table_column(table, title, CLI_LEFT);
    for (size_t i = 0; i < count; i++) {
        char *text = heading(tree, &columns[i]);
        cli_table_column(table, text, CLI_RIGHT);
        free(text);
    }
    for (size_t row = 0; row < tree->path_count; row++) {
        put_region(table, tree->order[row]);
        for (size_t i = 0; i < count; i++)
            put_value(table, tree, &columns[i], tree->order[row]);
    }
    fputc('\n', out);
    cli_table_print(table, out);
    cli_table_free(table);
}

/* In as many tables as the page's width needs. Empties @p columns. */
static void print_section(FILE *out, const struct tree *tree, const char *title,
                          struct columns *columns)
{
    size_t margin = strlen(title);
    for (size_t row = 0; row < tree->path_count; row++) {
        char *text = region_text(tree->order[row]);
        margin = strlen(text) > margin ? strlen(text) : margin;
        free(text);
    }
    for (size_t first = 0, end; first < columns->count; first = end) {
        size_t width = margin + column_width(tree, &columns->items[first]);
        for (end = first + 1; end < columns->count; end++)
            if ((width += column_width(tree, &columns->items[end])) > PAGE_WIDTH)
                break;
        print_columns(out, tree, title, &columns->items[first], end - first);
    }
    columns->count = 0;
}

static void add_column(struct columns *columns, struct column column)
{
    columns->items = cli_resize(columns->items, columns->count + 1, sizeof column);
    columns->items[columns->count++] = column;
}

static void print_sections(FILE *out, const struct tree *tree)
{
    struct columns columns = {0};
    add_column(&columns, (struct column){.kind = VISITS});
    for (size_t i = PROFILE_TIME; i < tree->metric_count; i++)
        add_column(&columns, (struct column){INCLUSIVE, i, NULL});
    print_section(out, tree, "Inclusive", &columns);

    bool nested = false;
    for (size_t row = 0; row < tree->path_count; row++)
        nested = nested || tree->order[row]->depth > 0;
    for (size_t i = PROFILE_TIME; nested && i < tree->metric_count; i++)
        if (!tree->metrics[i].is.instant)
            add_column(&columns, (struct column){EXCLUSIVE, i, NULL});
    print_section(out, tree, "Exclusive", &columns);

    struct derived *list = derived_list(tree);
    for (const struct derived *derived = list; derived->metric; derived++)
        add_column(&columns, (struct column){DERIVED, 0, derived});
    print_section(out, tree, "Derived", &columns);
    free(list);
    free(columns.items);
}

static void put_spread(struct cli_table *table, const struct tree *tree,
                       const struct spread *spread, const char *unit, bool of_threads)
{
    bool known = spread->count > 0;
    format_quantity_cell(table, (double)spread->count, "");
    format_quantity_cell(table, known ? spread->least : NAN, unit);
    format_quantity_cell(table, spread_mean(spread), unit);
    format_quantity_cell(table, known ? spread->most : NAN, unit);
    double imbalance = spread_imbalance(spread);
    cli_table_cell(table, isnan(imbalance) ? "-" : "%.1f %%", imbalance);
    if (!known || spread->least == spread->most) {
        cli_table_cell(table, "%s", "");
        return;
    }
    char *process = source_label(spread->highest.source);
    if (!of_threads)
        cli_table_cell(table, "%s", process);
    else if (tree->processes > 1)
        cli_table_cell(table, "%s, thread %lld", process, spread->highest.thread);
    else
        cli_table_cell(table, "thread %lld", spread->highest.thread);
    free(process);
}

static void print_spreads(FILE *out, const struct tree *tree, bool of_threads)
{
    const char *word = of_threads ? "threads" : format_process_word(tree);
    const char *const numbers[] = {word, "minimum", "mean", "maximum", "imbalance"};
    for (size_t metric = PROFILE_TIME; metric < tree->metric_count; metric++) {
        struct cli_table *table = cli_table_new();
        cli_table_column(table, metric_title(tree, metric), CLI_LEFT);
        for (size_t i = 0; i < CLI_COUNT_OF(numbers); i++)
            cli_table_column(table, numbers[i], CLI_RIGHT);
        cli_table_column(table, "highest", CLI_LEFT);
        for (size_t row = 0; row < tree->path_count; row++) {
            const struct cell *cell = tree_cell(tree->order[row], metric);
            put_region(table, tree->order[row]);
            put_spread(table, tree, of_threads ? &cell->threads : &cell->processes,
                       tree->metrics[metric].is.unit, of_threads);
        }
        fputc('\n', out);
        cli_table_print(table, out);
        cli_table_free(table);
    }
}

static bool same_quality(const struct profile_metric *one, const struct profile_metric *two)
{
    return strcmp(one->quality, two->quality) == 0 && (one->share > 0) == (two->share > 0);
}

/* Of this event and the later ones that are like it. */
static void print_quality(FILE *out, const struct tree *tree, const struct metric *event)
{
    const struct metric *end = tree->metrics + tree->metric_count;
    size_t alike = 0;
    double share = event->is.share;
    for (const struct metric *other = event; other < end; other++) {
        if (same_quality(&other->is, &event->is)) {
            alike++;
            share = fmin(share, other->is.share);
        }
    }
    bool all = alike > 1 && alike == tree->metric_count - PROFILE_FIRST_EVENT;
    fputs(all ? "; the events" : ";", out);
    for (const struct metric *other = event; !all && other < end; other++) {
        if (same_quality(&other->is, &event->is)) {
            fputs(other == event ? " " : ", ", out);
            cli_put_text(out, other->is.name);
        }
    }
    fputs(alike > 1 ? " are " : " is ", out);
    cli_put_text(out, event->is.quality);
    if (share > 0)
        fprintf(out, ", estimated from %.0f %% of the time or more", floor(100 * share));
}

/* That of the time, and then the events that differ from it. */
static void print_qualities(FILE *out, const struct tree *tree)
{
    fputs("Quality: ", out);
    cli_put_text(out, tree->metrics[PROFILE_TIME].is.quality);
    for (size_t event = PROFILE_FIRST_EVENT; event < tree->metric_count; event++) {
        size_t first = PROFILE_TIME;
        while (!same_quality(&tree->metrics[first].is, &tree->metrics[event].is))
            first++;
        if (first == event)
            print_quality(out, tree, &tree->metrics[event]);
    }
    fputc('\n', out);
}

static void print_line(FILE *out, char *text)
{
    cli_put_text(out, text);
    fputc('\n', out);
    free(text);
}

static void print_run(struct printer *printer, const struct tree *tree)
{
    FILE *out = printer->out;
    if (printer->printed)
        fputs("\n\n", out);
    const char *run = tree->latest->run;
    if (*tree->command)
        print_line(out, cli_print("Regions of %.200s (run %.15s)", tree->command, run));
    else
        print_line(out, cli_print("Regions in %s", run));
    char *extent = format_extent(tree);
    print_line(out, cli_print("%s%s%s%s", extent, *tree->cpu ? ", " : "", tree->cpu,
                              tree->threads > 1 ? "; totals are summed over threads" : ""));
    free(extent);
    print_qualities(out, tree);
    for (size_t i = 0; i < tree->note_count; i++)
        print_line(out, cli_print("Note: %s", tree->notes[i]));
    if (tree->path_count == 0)
        return;
    print_sections(out, tree);
    if (tree->processes > 1)
        print_spreads(out, tree, false);
    if (tree->threads > tree->processes)
        print_spreads(out, tree, true);
}

const struct format table_format = {.run = print_run};
