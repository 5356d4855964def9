/* The report as JSON, which is also what the HTML page draws and what diff compares. */
#include "cli/report/derived.h"
#include "cli/report/formats.h"
#include "cli/support/base.h"
#include "cli/support/json.h"
#include "cli/support/text.h"

#include <math.h>
#include <stdlib.h>

/* A name in one of PAPI's files may be any bytes. */
static void set_member(json_t *object, const char *key, json_t *value)
{
    char *valid = cli_valid_text(key);
    json_object_set_new(object, valid, value);
    free(valid);
}

static json_t *spread_json(const struct spread *spread)
{
    return json_pack("{sI so so so so}", "count", (json_int_t)spread->count, "min",
                     cli_json_number(spread->count ? spread->least : NAN), "mean",
                     cli_json_number(spread_mean(spread)), "max",
                     cli_json_number(spread->count ? spread->most : NAN), "imbalance",
                     cli_json_number(spread_imbalance(spread)));
}

static json_t *cell_json(const struct tree *tree, const struct path *path, size_t metric)
{
    const struct cell *cell = tree_cell(path, metric);
    struct amount total = tree_total(tree, path, metric);
    json_t *json =
        json_pack("{so so so so so so}", "inclusive", cli_json_number(total.inclusive), "exclusive",
                  cli_json_number(total.exclusive), "visit_min", cli_json_number(cell->least_visit),
                  "visit_max", cli_json_number(cell->most_visit), "threads",
                  spread_json(&cell->threads), "ranks", spread_json(&cell->processes));
    if (cell->bars) {
        json_t *bars = json_array();
        for (size_t i = 0; i < tree->bar_count; i++)
            json_array_append_new(bars, cli_json_number(cell->bars[i]));
        json_object_set_new(json, "bars", bars);
    }
    return json;
}

static json_t *path_json(const struct tree *tree, const struct path *path,
                         const struct derived *derived)
{
    json_t *values = json_object(), *rates = json_object();
    for (size_t i = 0; i < tree->metric_count; i++)
        set_member(values, tree->metrics[i].is.name, cell_json(tree, path, i));
    for (; derived->metric; derived++)
        set_member(rates, derived->metric->name,
                   cli_json_number(derived_value(tree, derived, path)));
    return json_pack("{sI so so so so so so}", "id", (json_int_t)path->id, "parent",
                     path->depth ? json_integer((json_int_t)path->parent->id) : json_null(), "name",
                     cli_json_text(path->name), "visits", cli_json_number(path->visits),
                     "unfinished", cli_json_number(path->unfinished), "values", values, "derived",
                     rates);
}

static json_t *metric_json(const struct tree *tree, size_t position)
{
    static const char *const scopes[] = {"thread", "process", "host"};
    const struct profile_metric *metric = &tree->metrics[position].is;
    const char *type = position < PROFILE_FIRST_EVENT ? "clock"
                       : metric->instant              ? "instant"
                                                      : "delta";
    return json_pack("{so so so so* ss ss}", "name", cli_json_text(metric->name), "unit",
                     cli_json_text(metric->unit), "quality", cli_json_text(metric->quality),
                     "share", metric->share > 0 ? cli_json_number(metric->share) : NULL, "type",
                     type, "scope", scopes[tree->metrics[position].scope]);
}

json_t *format_run_json(const struct tree *tree)
{
    json_t *notes = json_array(), *metrics = json_array(), *rates = json_array();
    json_t *regions = json_array();
    struct derived *list = derived_list(tree);
    for (size_t i = 0; i < tree->note_count; i++)
        json_array_append_new(notes, cli_json_text(tree->notes[i]));
    for (size_t i = 0; i < tree->metric_count; i++)
        json_array_append_new(metrics, metric_json(tree, i));
    for (const struct derived *derived = list; derived->metric; derived++)
        json_array_append_new(rates,
                              json_pack("{ss ss ss so}", "name", derived->metric->name, "label",
                                        derived->metric->label, "unit", derived->metric->unit,
                                        "quality", cli_json_text(derived->quality)));
    for (size_t i = 0; i < tree->path_count; i++)
        json_array_append_new(regions, path_json(tree, tree->order[i], list));
    free(list);
    return cli_need(
        json_pack("{so so so sI sI sI sI so so so so}", "run", cli_json_text(tree->latest->run),
                  "command", cli_json_text(tree->command), "machine", cli_json_text(tree->cpu),
                  "hosts", (json_int_t)tree->hosts, "processes", (json_int_t)tree->processes,
                  "ranks", (json_int_t)tree->ranks, "threads", (json_int_t)tree->threads, "notes",
                  notes, "metrics", metrics, "derived", rates, "regions", regions));
}

static void begin(struct printer *printer)
{
    fputs("{\"format\": 1, \"runs\": [\n", printer->out);
}

static void print_run(struct printer *printer, const struct tree *tree)
{
    if (printer->printed)
        fputs(",\n", printer->out);
    cli_json_print(printer->out, format_run_json(tree));
}

static void end(struct printer *printer)
{
    fputs("]}\n", printer->out);
}

const struct format json_format = {.begin = begin, .run = print_run, .end = end};
