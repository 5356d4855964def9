/* The report as CSV: a record for each call path and metric. */
#include "cli/report/derived.h"
#include "cli/report/formats.h"
#include "cli/support/base.h"
#include "cli/support/text.h"
#include "cli/support/units.h"

#include <math.h>
#include <stdlib.h>

/* clang-format off */
static const char *const headings[] = {
    "run", "path", "region", "metric", "unit", "quality",
    "id", "parent", "visits", "unfinished", "inclusive", "exclusive", "visit_min", "visit_max",
    "threads", "thread_min", "thread_mean", "thread_max", "thread_imbalance",
    "ranks", "rank_min", "rank_mean", "rank_max", "rank_imbalance",
};
/* clang-format on */

struct record {
    const char *fields[CLI_COUNT_OF(headings)];
    struct cli_number numbers[CLI_COUNT_OF(headings)];
    size_t count;
};

static void add_number(struct record *record, double number)
{
    record->numbers[record->count] = cli_plain(number);
    record->fields[record->count] = record->numbers[record->count].text;
    record->count++;
}

static void add_spread(struct record *record, const struct spread *spread)
{
    add_number(record, (double)spread->count);
    add_number(record, spread->count ? spread->least : NAN);
    add_number(record, spread_mean(spread));
    add_number(record, spread->count ? spread->most : NAN);
    add_number(record, spread_imbalance(spread));
}

static void begin_record(struct record *record, const struct path *path, const char *name,
                         const char *unit, const char *quality, double inclusive)
{
    record->count = 2;
    record->fields[record->count++] = path->name;
    record->fields[record->count++] = name;
    record->fields[record->count++] = unit;
    record->fields[record->count++] = isnan(inclusive) ? "absent" : quality;
    add_number(record, (double)path->id);
    add_number(record, path->depth ? (double)path->parent->id : NAN);
    add_number(record, path->visits);
    add_number(record, path->unfinished);
    add_number(record, inclusive);
}

static void print_record(FILE *out, struct record *record)
{
    while (record->count < CLI_COUNT_OF(headings))
        record->fields[record->count++] = "";
    cli_csv_row(out, record->fields, record->count);
}

static void print_path(FILE *out, const struct tree *tree, const struct path *path,
                       const char *text, const struct derived *derived)
{
    struct record record = {.fields = {tree->latest->run, text}};
    for (size_t i = 0; i < tree->metric_count; i++) {
        const struct profile_metric *metric = &tree->metrics[i].is;
        const struct cell *cell = tree_cell(path, i);
        struct amount total = tree_total(tree, path, i);
        begin_record(&record, path, metric->name, metric->unit, metric->quality, total.inclusive);
        add_number(&record, total.exclusive);
        add_number(&record, cell->least_visit);
        add_number(&record, cell->most_visit);
        add_spread(&record, &cell->threads);
        add_spread(&record, &cell->processes);
        print_record(out, &record);
    }
    for (; derived->metric; derived++) {
        begin_record(&record, path, derived->metric->name, derived->metric->unit, derived->quality,
                     derived_value(tree, derived, path));
        print_record(out, &record);
    }
}

static void print_run(struct printer *printer, const struct tree *tree)
{
    struct derived *derived = derived_list(tree);
    char **texts = cli_allocate(PROFILE_MAX_DEPTH, sizeof *texts);
    for (size_t row = 0; row < tree->path_count; row++) {
        const struct path *path = tree->order[row];
        free(texts[path->depth]);
        texts[path->depth] =
            format_path_text(path->depth ? texts[path->depth - 1] : NULL, path->name);
        print_path(printer->out, tree, path, texts[path->depth], derived);
    }
    for (size_t depth = 0; depth < PROFILE_MAX_DEPTH; depth++)
        free(texts[depth]);
    free(texts);
    free(derived);
    /* The records have no place for these. */
    for (size_t i = 0; i < tree->note_count; i++)
        cli_warn("note: %s", tree->notes[i]);
}

static void print_headings(struct printer *printer)
{
    cli_csv_row(printer->out, headings, CLI_COUNT_OF(headings));
}

const struct format csv_format = {.begin = print_headings, .run = print_run};
