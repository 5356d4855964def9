/* Results as JSON, and as a page that needs nothing else: page.html, with that JSON inside it. */
#include "cli/results/as_json.h"

#include "cli/results/formats.h"
#include "cli/results/intervals_as_json.h"
#include "cli/results/metrics.h"
#include "cli/results/page.h"
#include "cli/support/units.h"

#include <math.h>
#include <stdlib.h>

static const char page[] =
#include "page.inc"
    ;

static struct cli_json *document_of(struct printer *printer)
{
    printer->json = cli_json_begin(printer->out, printer->is_series);
    return &printer->json;
}

static void put_conditions(struct cli_json *json, const struct conditions *conditions)
{
    const char *const texts[][2] = {{"models", conditions->models},
                                    {"domain", conditions->domain},
                                    {"ended", conditions->ended},
                                    {"uncounted", conditions->uncounted},
                                    {"threads_counted", conditions->threads_counted},
                                    {"counted", conditions->counted}};
    cli_json_text(json, "machine", conditions->machine);
    for (size_t i = 0; i < CLI_COUNT_OF(texts); i++)
        if (*texts[i][1])
            cli_json_text(json, texts[i][0], texts[i][1]);
    if (conditions->exit_status >= 0)
        cli_json_number(json, "exit_status", conditions->exit_status);
    if (conditions->lost_visits)
        cli_json_number(json, "lost_visits", conditions->lost_visits);
}

void as_json_quantity(struct cli_json *json, const struct quantity *quantity)
{
    cli_json_text(json, "unit", quantity->unit);
    cli_json_text(json, "quality", quality_word(NULL, quantity));
    if (!quantity->is_unstated) {
        cli_json_text(json, "status", ppl_status_names[quantity->quality.status]);
        cli_json_text(json, "origin", ppl_origin_names[quantity->quality.origin]);
    }
    if (quantity->role == ROLE_METRIC && quantity->is_estimate)
        cli_json_truth(json, "estimate", true);
    as_json_scope(json, quantity);
    if (quantity->role == ROLE_METRIC)
        return;
    char formula[PPL_MAX_TERMS * sizeof(struct ppl_term_text)];
    if (quantity->formula && ppl_formula_print(quantity->formula, formula, sizeof formula))
        cli_json_text(json, "formula", formula);
    if (quantity->sampling.samples || quantity->sampling.lost || quantity->sampling.throttled) {
        cli_json_number(json, "samples", quantity->sampling.samples);
        cli_json_number(json, "lost", quantity->sampling.lost);
        cli_json_number(json, "throttled", quantity->sampling.throttled);
    }
}

/* ---- A whole command ---- */

static void put_total(struct cli_json *json, const char *name, const struct result *result,
                      const struct quantity *quantity)
{
    const struct value *value = place_value(result->places[0], quantity);
    struct summary runs = series_summary(&value_parts(value)->visits);
    cli_json_object(json, NULL);
    cli_json_text(json, "name", name);
    cli_json_number(json, "value", value->amount);
    as_json_quantity(json, quantity);
    cli_json_number(json, "share", quantity->quality.share);
    if (quantity->is_level)
        cli_json_text(json, "type", "instant");
    if (!isnan(runs.deviation)) {
        cli_json_number(json, "stddev", runs.deviation);
        cli_json_number(json, "min", runs.least);
        cli_json_number(json, "max", runs.most);
    }
    if (quantity->error)
        cli_json_text(json, "error", quantity->error);
    cli_json_close(json);
}

static void put_totals(struct cli_json *json, const char *key, const struct result *result,
                       enum role role)
{
    cli_json_list(json, key);
    EACH_QUANTITY (quantity, result)
        if (quantity->role == role)
            put_total(json, quantity->name, result, quantity);
    cli_json_close(json);
}

void as_json_job(struct cli_json *json, const struct result *result, struct timespec start)
{
    cli_json_object(json, "job");
    cli_json_text(json, "run", result->run);
    cli_json_number(json, "rank", result->job.rank);
    cli_json_number(json, "ranks", result->job.size);
    cli_json_text(json, "host", result->host);
    /* As a text, since JSON tools keep only 53 bits of a number. */
    cli_json_text(json, "start_ns", cli_plain(start.tv_sec * 1e9L + start.tv_nsec).text);
    cli_json_close(json);
}

/* What a merge with the other ranks' results needs. */
static void put_rank(struct cli_json *json, const struct result *result)
{
    as_json_job(json, result, result->places[0]->time);
    cli_json_list(json, "operands");
    EACH_QUANTITY (event, result) {
        for (size_t i = 0; event->role == ROLE_EVENT && i < event->operand_count; i++) {
            char *name = cli_print("%s N%zu", event->name, i);
            put_total(json, name, result, event->operands[i]);
            free(name);
        }
    }
    cli_json_close(json);
}

void as_json_command(struct cli_json *json, const struct result *result)
{
    as_json_subject(json, result);
    put_conditions(json, &result->conditions);
    cli_json_text(json, "origin", ppl_origin_names[result->origin]);
}

static void put_command(struct printer *printer, const struct result *result)
{
    struct cli_json *json = result->interval_ns ? &printer->json : document_of(printer);
    if (result->interval_ns)
        intervals_end_json(json);
    as_json_command(json, result);
    cli_json_number(json, "runs", result->places[0]->visits);
    if (result->passes > 1)
        cli_json_number(json, "passes", result->passes);
    cli_json_number(json, "elapsed_ns",
                    roundl(place_value(result->places[0], result->quantities[0])->amount));
    put_totals(json, "events", result, ROLE_EVENT);
    put_totals(json, "metrics", result, ROLE_METRIC);
    intervals_put_threads(json, result);
    as_json_texts(json, "notes", result->notes, result->note_count);
    metrics_put_definitions(json, result);
    if (result->job.is_parallel)
        put_rank(json, result);
}

/* ---- Call paths ---- */

static bool is_counted(const struct quantity *quantity)
{
    return quantity->role == ROLE_CLOCK || quantity->role == ROLE_EVENT;
}

static void put_quantities(struct cli_json *json, const struct result *result, bool counted)
{
    cli_json_list(json, counted ? "metrics" : "derived");
    EACH_QUANTITY (quantity, result) {
        if (counted ? !is_counted(quantity) : quantity->role != ROLE_METRIC)
            continue;
        cli_json_object(json, NULL);
        cli_json_text(json, "name", quantity->name);
        as_json_quantity(json, quantity);
        if (quantity->quality.status == PAPILLON_SCALED && quantity->quality.share < 1)
            cli_json_number(json, "share", quantity->quality.share);
        if (counted) {
            const char *type = quantity_adds_up(quantity) ? "delta" : "ratio";
            type = quantity->role == ROLE_CLOCK ? "clock" : quantity->is_level ? "instant" : type;
            cli_json_text(json, "type", type);
            /* Scripts know this coarser word for what "covers" says. */
            papillon_scope_kind_t kind = quantity->scope.kind;
            cli_json_text(json, "scope", kind > PAPILLON_PROCESS ? "host" : ppl_scope_names[kind]);
        } else {
            cli_json_text(json, "label", quantity->label);
        }
        cli_json_close(json);
    }
    cli_json_close(json);
}

static void put_spread(struct cli_json *json, const char *key, const struct series *series)
{
    struct summary summary = series_summary(series);
    cli_json_object(json, key);
    cli_json_number(json, "count", series->count);
    cli_json_number(json, "min", summary.least);
    cli_json_number(json, "mean", summary.mean);
    cli_json_number(json, "max", summary.most);
    cli_json_number(json, "imbalance", summary.imbalance);
    cli_json_close(json);
}

static void put_value(struct cli_json *json, const struct result *result,
                      const struct quantity *quantity, const struct value *value)
{
    const struct parts *parts = value_parts(value);
    cli_json_object(json, quantity->name);
    cli_json_number(json, "inclusive", value->amount);
    cli_json_number(json, "exclusive", parts->exclusive);
    if (value->status != quantity->quality.status)
        cli_json_text(json, "status", ppl_status_names[value->status]);
    cli_json_number(json, "visit_min", series_summary(&parts->visits).least);
    cli_json_number(json, "visit_max", series_summary(&parts->visits).most);
    put_spread(json, "threads", &parts->threads);
    put_spread(json, "ranks", &parts->processes);
    if (parts->bars) {
        cli_json_list(json, "bars");
        for (size_t i = 0; i < result->bar_count; i++)
            cli_json_number(json, NULL, parts->bars[i]);
        cli_json_close(json);
    }
    cli_json_close(json);
}

static void put_path(struct cli_json *json, const struct result *result, const struct place *place)
{
    cli_json_object(json, NULL);
    cli_json_number(json, "id", place->id);
    cli_json_number(json, "parent", place->parent ? (long double)place->parent->id : NAN);
    cli_json_text(json, "name", place->name);
    cli_json_number(json, "visits", place->visits);
    cli_json_number(json, "unfinished", place->unfinished);
    cli_json_object(json, "values");
    EACH_QUANTITY (quantity, result)
        if (is_counted(quantity))
            put_value(json, result, quantity, place_value(place, quantity));
    cli_json_close(json);
    cli_json_object(json, "derived");
    EACH_QUANTITY (quantity, result)
        if (quantity->role == ROLE_METRIC)
            cli_json_number(json, quantity->name, place_value(place, quantity)->amount);
    cli_json_close(json);
    cli_json_close(json);
}

/* Leaves the run's object open. */
static void put_run(struct cli_json *json, const struct result *result)
{
    cli_json_object(json, NULL);
    cli_json_text(json, "run", result->run);
    cli_json_text(json, "command", result->command);
    put_conditions(json, &result->conditions);
    if (result->is_flat)
        cli_json_text(json, "view", "flat");
    cli_json_number(json, "hosts", result->hosts);
    cli_json_number(json, "processes", result->processes);
    cli_json_number(json, "ranks", result->ranks);
    cli_json_number(json, "threads", result->threads);
    as_json_texts(json, "notes", result->notes, result->note_count);
    put_quantities(json, result, true);
    put_quantities(json, result, false);
    cli_json_list(json, "regions");
    for (size_t i = 0; i < result->place_count; i++)
        put_path(json, result, result->places[i]);
    cli_json_close(json);
}

static void put_paths(struct printer *printer, const struct result *result)
{
    if (!printer->printed)
        cli_json_list(document_of(printer), "runs");
    put_run(&printer->json, result);
    cli_json_close(&printer->json);
}

/* ---- A view of a profile ---- */

static void put_site(struct cli_json *json, const struct result *result, const struct place *place)
{
    const struct site *site = place->site;
    cli_json_object(json, NULL);
    cli_json_number(json, "id", place->id);
    cli_json_number(json, "parent", place->parent ? (long double)place->parent->id : NAN);
    cli_json_text(json, "function", site->function);
    cli_json_text(json, "module", site->module);
    cli_json_text(json, "file", site->file);
    cli_json_number(json, "line", site->line ? (long double)site->line : NAN);
    cli_json_truth(json, "inlined", site->is_inlined);
    cli_json_object(json, "values");
    EACH_QUANTITY (quantity, result) {
        const struct value *value = place_value(place, quantity);
        long double total = place_value(result->places[0], quantity)->amount;
        cli_json_object(json, quantity->name);
        cli_json_number(json, "self", value_parts(value)->exclusive);
        cli_json_number(json, "inclusive", value->amount);
        if (quantity->role == ROLE_EVENT) {
            cli_json_number(json, "self_share", 100 * value_parts(value)->exclusive / total);
            cli_json_number(json, "inclusive_share", 100 * value->amount / total);
        }
        cli_json_close(json);
    }
    cli_json_close(json);
    cli_json_close(json);
}

static void put_code(struct printer *printer, const struct result *result)
{
    struct cli_json *json = document_of(printer);
    cli_json_text(json, "view", view_by_names[result->by - BY_FUNCTION]);
    cli_json_text(json, "method", result->is_sampled ? "sampled" : "traced");
    cli_json_text(json, "command", result->command);
    put_conditions(json, &result->conditions);
    cli_json_text(json, "origin", ppl_origin_names[result->origin]);
    cli_json_number(json, "ranks", result->ranks);
    put_totals(json, "events", result, ROLE_EVENT);
    put_totals(json, "metrics", result, ROLE_METRIC);
    as_json_texts(json, "notes", result->notes, result->note_count);
    cli_json_number(json, "omitted_rows", result->omitted_places);
    cli_json_list(json, "rows");
    for (size_t i = 1; i < result->place_count; i++)
        put_site(json, result, result->places[i]);
}

/* ---- Sensors ---- */

static void put_sensors(struct printer *printer, const struct result *result)
{
    struct cli_json *json = document_of(printer);
    const struct place *moment = format_latest(result);
    cli_json_text(json, "time", cli_timestamp(moment->time).text);
    cli_json_text(json, "origin", ppl_origin_names[result->origin]);
    cli_json_list(json, "sensors");
    EACH_QUANTITY (sensor, result) {
        if (!format_shows_sensor(printer, result, sensor))
            continue;
        cli_json_object(json, NULL);
        if (sensor->component)
            cli_json_text(json, "component", sensor->component);
        else
            cli_json_number(json, "occ", sensor->occ);
        cli_json_text(json, "name", sensor->name);
        cli_json_number(json, "value", place_value(moment, sensor)->amount);
        cli_json_text(json, "unit", sensor->unit);
        cli_json_text(json, "quality", quality_word(place_value(moment, sensor), sensor));
        cli_json_text(json, "description", sensor->description);
        if (sensor->energy) {
            cli_json_number(json, "energy_joules", format_energy(result, sensor));
            cli_json_text(json, "energy_quality", format_energy_quality(result, sensor));
        }
        if (sensor->total) {
            cli_json_number(json, "total", format_total(result, sensor));
            cli_json_text(json, "total_unit", sensor->total->unit);
        }
        if (sensor->part_of)
            cli_json_text(json, "part_of", sensor->part_of);
        cli_json_close(json);
    }
}

/* ---- Documents ---- */

static void end(struct printer *printer)
{
    cli_json_end(&printer->json);
}

static void print_changes(FILE *out, const struct comparison *comparison)
{
    struct cli_json json = cli_json_begin(out, false);
    cli_json_number(&json, "failures", comparison->failures);
    as_json_texts(&json, "obstacles", comparison->obstacles, comparison->obstacle_count);
    cli_json_list(&json, "values");
    for (struct change change = {0}; comparison_next(comparison, &change);) {
        char *path = place_path(change.place);
        cli_json_object(&json, NULL);
        cli_json_text(&json, "path", path);
        cli_json_text(&json, "metric", change.quantity->name);
        cli_json_text(&json, "unit", change.quantity->unit);
        cli_json_number(&json, "old", change.amounts[OLD]);
        cli_json_number(&json, "new", change.amounts[NEW]);
        cli_json_number(&json, "change", change.percent);
        cli_json_text(&json, "quality", change.quality);
        cli_json_text(&json, "verdict", change.verdict);
        if (comparison->results[OLD]->kind == RESULT_OF_CODE) {
            cli_json_text(&json, "view", change.view);
            cli_json_text(&json, "function", format_site(change.place)->function);
            cli_json_text(&json, "file", format_site(change.place)->file);
            cli_json_number(&json, "old_line", change.lines[OLD]);
            cli_json_number(&json, "new_line", change.lines[NEW]);
            cli_json_number(&json, "change_of_total", change.percent_of_total);
        }
        cli_json_close(&json);
        free(path);
    }
    cli_json_end(&json);
}

const struct format json_format = {.print = {put_command, put_paths, put_sensors, put_code},
                                   .end = end,
                                   .print_changes = print_changes,
                                   .begin_intervals = intervals_begin_json,
                                   .print_interval = interval_as_json};

static void print_page(struct printer *printer, const struct result *result)
{
    struct cli_json *json = &printer->json;
    if (!printer->printed) {
        *json = page_begin(printer->out, page);
        cli_json_list(json, NULL);
    }
    put_run(json, result);
    char *extent = format_extent(result);
    cli_json_text(json, "extent", extent);
    free(extent);
    cli_json_number(json, "bar_span", result->bar_span);
    cli_json_text(json, "bar_word",
                  result->bars_are_threads ? "threads" : format_process_word(result));
    cli_json_list(json, "bar_labels");
    for (size_t i = 0; i < result->bar_count; i++) {
        char thread[32];
        snprintf(thread, sizeof thread, "thread %zu", i * result->bar_span);
        cli_json_text(json, NULL,
                      result->bars_are_threads ? thread : result->bar_workers[i].process);
    }
    cli_json_close(json);
    cli_json_close(json);
}

static void end_page(struct printer *printer)
{
    if (printer->json.depth) /* The page of a series has ended with its totals. */
        page_end(&printer->json, page);
}

const struct format html_format = {
    .print = {[RESULT_OF_COMMAND] = intervals_end_page, [RESULT_OF_PATHS] = print_page},
    .end = end_page,
    .begin_intervals = intervals_begin_page,
    .print_interval = interval_in_page,
    .wants_bars = true};
