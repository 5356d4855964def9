#include "cli/report/comparison.h"

#include "cli/report/formats.h"
#include "cli/report/scanner.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Results have a "format" at the top level, and region files do not. */
static bool is_result(const struct mapping *mapping, size_t *start)
{
    struct scanner scanner;
    bool found = false;
    scanner_begin(&scanner, mapping->bytes, mapping->length);
    *start = (size_t)(scanner.at - scanner.start);
    for (scanner_object(&scanner); !found && scanner_member(&scanner); scanner_skip(&scanner))
        found = scanner_key_is(&scanner, "format");
    free(scanner_end(&scanner));
    return found;
}

static void collect_run(struct printer *printer, const struct tree *tree)
{
    json_array_append_new(printer->context, format_run_json(tree));
}

static json_t *merge_region_files(const char *path)
{
    struct sources sources = {0};
    json_t *runs = json_array();
    sources_add(&sources, path);
    sources_sort(&sources);
    format_print(&(struct format){.run = collect_run}, &(struct printer){.context = runs},
                 &sources);
    json_t *document = sources.failed ? NULL : json_pack("{si sO}", "format", 1, "runs", runs);
    json_decref(runs);
    sources_free(&sources);
    return document;
}

static json_t *load(const char *path)
{
    struct mapping mapping;
    size_t start;
    json_t *document;
    if (mapping_open(&mapping, path) || !is_result(&mapping, &start)) {
        document = merge_region_files(path);
    } else {
        json_error_t error;
        document = json_loadb(mapping.bytes + start, mapping.length - start, 0, &error);
        if (!document)
            cli_warn("%s: line %d: %s", path, error.line, error.text);
    }
    mapping_close(&mapping);
    return document;
}

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static size_t find_place(struct comparison *comparison, size_t parent, const char *name)
{
    char *key = cli_print("%zu/%s", parent, name);
    json_t *found = json_object_get(comparison->index, key);
    size_t position = found ? (size_t)json_integer_value(found) : comparison->count++;
    if (!found) {
        json_object_set_new(comparison->index, key, json_integer((json_int_t)position));
        if (!(position & (position - 1)))
            comparison->places =
                cli_resize(comparison->places, 2 * position + 1, sizeof *comparison->places);
        const char *above = parent < position ? comparison->places[parent].path : NULL;
        comparison->places[position] = (struct place){.path = format_path_text(above, name)};
    }
    free(key);
    return position;
}

/* @p metric has the name, unit and quality. */
static void add_value(struct place *place, enum side side, const json_t *metric,
                      enum pair_kind kind, const json_t *value)
{
    struct pair *pair = place->first;
    while (pair && (strcmp(pair->metric, text_of(metric, "name")) != 0 || pair->kind != kind))
        pair = pair->next;
    if (!pair) {
        pair = cli_allocate(1, sizeof *pair);
        *pair = (struct pair){.metric = text_of(metric, "name"),
                              .unit = text_of(metric, "unit"),
                              .kind = kind,
                              .values = {NAN, NAN}};
        *(place->last ? &place->last->next : &place->first) = pair;
        place->last = pair;
    }
    pair->values[side] = json_is_number(value) ? json_number_value(value) : NAN;
    pair->qualities[side] = json_is_number(value) ? text_of(metric, "quality") : "absent";
}

static void add_stat(struct comparison *comparison, enum side side, json_t *document)
{
    size_t i, position = find_place(comparison, SIZE_MAX, "");
    struct place *place = &comparison->places[position];
    const json_t *item;
    place->exists[side] = true;
    json_array_foreach(json_object_get(document, "events"), i, item)
        add_value(place, side, item, PAIR_EVENT, json_object_get(item, "value"));
    if (json_object_get(document, "elapsed_ns")) {
        /* The document keeps the texts alive. */
        json_t *clock =
            json_pack("{ss ss ss}", "name", "elapsed_ns", "unit", "ns", "quality", "exact");
        json_object_set_new(document, "clock", clock);
        add_value(place, side, clock, PAIR_CLOCK, json_object_get(document, "elapsed_ns"));
    }
    json_array_foreach(json_object_get(document, "metrics"), i, item)
        add_value(place, side, item, PAIR_DERIVED, json_object_get(item, "value"));
}

static void add_region(struct place *place, enum side side, const json_t *run, const json_t *region)
{
    size_t i;
    const json_t *metric;
    place->exists[side] = true;
    json_array_foreach(json_object_get(run, "metrics"), i, metric)
    {
        const char *name = text_of(metric, "name");
        const json_t *cell = json_object_get(json_object_get(region, "values"), name);
        bool clock = strcmp(text_of(metric, "type"), "clock") == 0;
        /* That clock says the same as the time. */
        if (!clock || strcmp(name, "cycles") != 0)
            add_value(place, side, metric, clock ? PAIR_CLOCK : PAIR_EVENT,
                      json_object_get(cell, "inclusive"));
    }
    json_array_foreach(json_object_get(run, "derived"), i, metric)
        add_value(place, side, metric, PAIR_DERIVED,
                  json_object_get(json_object_get(region, "derived"), text_of(metric, "name")));
}

static void add_run(struct comparison *comparison, enum side side, const json_t *run,
                    const char *path)
{
    const json_t *regions = json_object_get(run, "regions"), *item;
    size_t i, *positions = cli_allocate(json_array_size(regions) + 1, sizeof *positions);
    json_array_foreach(regions, i, item)
    {
        const json_t *parent = json_object_get(item, "parent");
        size_t above = json_is_integer(parent) ? (size_t)json_integer_value(parent) : SIZE_MAX;
        positions[i] =
            find_place(comparison, above < i ? positions[above] : SIZE_MAX, text_of(item, "name"));
        add_region(&comparison->places[positions[i]], side, run, item);
    }
    free(positions);
    json_array_foreach(json_object_get(run, "notes"), i, item)
        cli_warn("%s: note: %s", path, json_is_string(item) ? json_string_value(item) : "");
}

static bool add_side(struct comparison *comparison, enum side side, const char *path)
{
    json_t *document = comparison->documents[side] = load(path);
    if (!document)
        return false;
    const json_t *runs = json_object_get(document, "runs");
    bool of_regions = json_is_array(runs);
    if (json_number_value(json_object_get(document, "format")) != 1 ||
        (!of_regions && !json_is_array(json_object_get(document, "events"))))
        cli_warn("%s: not a result of this version's stat or report", path);
    else if (side == NEW && of_regions != comparison->of_regions)
        cli_warn("a region report and a result of stat cannot be compared");
    else if (of_regions && json_array_size(runs) != 1)
        cli_warn("%s: it holds %zu runs; name the folder or file of one", path,
                 json_array_size(runs));
    else {
        comparison->of_regions = of_regions;
        of_regions ? add_run(comparison, side, json_array_get(runs, 0), path)
                   : add_stat(comparison, side, document);
        return true;
    }
    return false;
}

bool comparison_read(struct comparison *comparison, char *const paths[SIDES])
{
    *comparison = (struct comparison){.index = json_object()};
    return add_side(comparison, OLD, paths[OLD]) && add_side(comparison, NEW, paths[NEW]);
}

void comparison_free(struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->count; i++) {
        for (struct pair *pair = comparison->places[i].first, *next; pair; pair = next) {
            next = pair->next;
            free(pair);
        }
        free(comparison->places[i].path);
    }
    free(comparison->places);
    json_decref(comparison->index);
    json_decref(comparison->documents[OLD]);
    json_decref(comparison->documents[NEW]);
}
