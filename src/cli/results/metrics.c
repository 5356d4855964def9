#include "cli/results/metrics.h"

#include "cli/results/merge.h"

#include <fnmatch.h>
#include <stdlib.h>

static const char files[] =
#include "metrics.inc"
    ;

const json_t *metrics_list(const char *key)
{
    static json_t *lists;
    if (!lists) {
        json_t *all = cli_need(json_loads(files, 0, NULL));
        lists = cli_need(json_pack("{s[] s[] s[]}", "metrics", "usual", "stepped"));
        const char *name;
        json_t *list;
        for (size_t i = 0; i < json_array_size(all); i++)
            json_object_foreach (lists, name, list)
                json_array_extend(list, json_object_get(json_array_get(all, i), name));
        json_decref(all);
    }
    return json_object_get(lists, key);
}

const char *metrics_text(const json_t *item, const char *key)
{
    const char *text = json_string_value(json_object_get(item, key));
    return text ? text : "";
}

static const char *without_prefix(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) ? name : name + strlen(prefix);
}

static const char *bare_name(const char *name)
{
    return without_prefix(without_prefix(name, "perf_event:::"), "perf::");
}

static bool matches(const char *pattern, const struct quantity *event)
{
    return event->role == ROLE_EVENT && !event->is_level && !event->error &&
           fnmatch(pattern, bare_name(event->name), FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

/* Of a metric that has its operands. False if the formula is wrong. */
static bool compute(struct result *result, struct quantity *metric, const json_t *item,
                    enum ppl_derivation notation, const char *formula)
{
    metric->label = metrics_text(item, "label");
    metric->least_ns = result->busy ? json_number_value(json_object_get(item, "least_ns")) : 0;
    metric->formula = cli_allocate(1, sizeof *metric->formula);
    struct ppl_formula_flaw flaw;
    if (!ppl_formula_compile(metric->formula, notation, formula, metric->operand_count, &flaw))
        return false;
    merge_apply_formula(result, metric);
    for (size_t i = 0; i < metric->operand_count; i++)
        if (metric->operands[i]->role == ROLE_OPERAND &&
            metric->operands[i]->quality.status == PAPILLON_SCALED)
            result_note(result, cli_copy("rates are estimates, since it is not known how far the "
                                         "visits of different threads overlapped"));
    return true;
}

/* ---- Meters that move in steps ---- */

/* The mean length, since each visit can be off by a step. */
static double visit_ns(const struct result *result, const struct place *place)
{
    if (result->kind != RESULT_OF_PATHS || result->is_of_commands)
        return (double)place_value(place, result->busy)->amount;
    const struct quantity *time = result_find(result, ROLE_CLOCK, REGION_TIME_NAME);
    return (double)place_value(place, time)->amount / place->visits;
}

static void doubt_short_values(struct result *result, struct quantity *event, double least_ns)
{
    double limit_ns = result->interval_ns ? WHOLE_INTERVAL * least_ns : least_ns;
    for (size_t i = 0; i < result->place_count; i++) {
        struct place *place = result->places[i];
        const struct value *value = place_value(place, event);
        if (value->status != PAPILLON_EXACT || !(visit_ns(result, place) < limit_ns))
            continue;
        papillon_quality_t quality = value_quality(value, event);
        quality.status = PAPILLON_SCALED;
        place_put(place, event, value->amount, quality);
        result_note(result, cli_print("energy is an estimate where it was counted for less than %g "
                                      "ms at a time, since its meter moves in steps",
                                      least_ns / 1e6));
    }
}

void metrics_doubt_steps(struct result *result)
{
    size_t i;
    const json_t *item;
    json_array_foreach (metrics_list("stepped"), i, item)
        EACH_QUANTITY (event, result)
            if (result->busy && event->scope.kind > PAPILLON_PROCESS &&
                matches(metrics_text(item, "events"), event))
                doubt_short_values(result, event,
                                   json_number_value(json_object_get(item, "least_ns")));
}

/* ---- Those that any result gets ---- */

/* An event with a qualifier matches no pattern: it may count another domain than its partner. */
static const struct quantity *find_operand(const struct result *result, const char *pattern)
{
    if (strcmp(pattern, "busy") == 0)
        return result->busy;
    if (strcmp(pattern, "busy on hosts") == 0)
        return result->busy_on_hosts;
    EACH_QUANTITY (event, result)
        if (matches(pattern, event))
            return event;
    return NULL;
}

static void derive(struct result *result, const json_t *item)
{
    const json_t *patterns = json_object_get(item, "operands");
    struct quantity *metric =
        result_add(result, ROLE_METRIC, metrics_text(item, "name"), metrics_text(item, "unit"));
    for (size_t i = 0; i < json_array_size(patterns) && i < PAPI_MAX_INFO_TERMS; i++) {
        const struct quantity *operand =
            find_operand(result, json_string_value(json_array_get(patterns, i)));
        if (!operand) {
            result_drop_last(result);
            return;
        }
        metric->operands[metric->operand_count++] = operand;
    }
    if (!compute(result, metric, item, PPL_INFIX, metrics_text(item, "formula")))
        exit(cli_fail("the metric %s is wrong", metric->name));
}

/* ---- Those of groups ---- */

void metrics_define(struct result *result, const char *text)
{
    if (!text || result->definitions)
        return;
    json_t *items = json_loads(text, 0, NULL);
    if (json_is_array(items) && json_array_size(items) <= METRICS_MAX_DEFINED) {
        result->definitions = items;
        return;
    }
    json_decref(items);
    result_note(result, cli_copy("the definitions of the groups' metrics are damaged"));
}

void metrics_put_definitions(struct cli_json *json, const struct result *result)
{
    char *text = result->definitions ? json_dumps(result->definitions, JSON_COMPACT) : NULL;
    if (text)
        cli_json_text(json, METRICS_MEMBER, text);
    free(text);
}

/* No name stands for the time. */
static const struct quantity *find_event(const struct result *result, const char *name)
{
    EACH_QUANTITY (event, result)
        if (name && event->role == ROLE_EVENT && !strcmp(bare_name(event->name), bare_name(name)))
            return event;
    return name ? NULL : result->busy;
}

/* Why it cannot have them all, for free(); or NULL. */
static char *take_operands(const struct result *result, struct quantity *metric,
                           const json_t *names)
{
    for (size_t i = 0; i < json_array_size(names) && i < PAPI_MAX_INFO_TERMS; i++) {
        const char *name = json_string_value(json_array_get(names, i));
        const struct quantity *operand = find_event(result, name);
        if (!operand || operand->error)
            return cli_print("%s was not counted", name ? name : "the elapsed time");
        metric->operands[metric->operand_count++] = operand;
        if (operand->scope.kind > PAPILLON_PROCESS && operand->scope.kind > metric->scope.kind)
            metric->scope = operand->scope;
    }
    return NULL;
}

/* A region has the events of some threads, but a shared counter has the activity of all. */
static bool mixes_scopes(const struct result *result, const struct quantity *metric)
{
    bool has_own = false;
    for (size_t i = 0; i < metric->operand_count; i++)
        has_own |= metric->operands[i]->role == ROLE_EVENT &&
                   metric->operands[i]->scope.kind == PAPILLON_THREAD;
    bool counts_all = result->is_of_commands ||
                      (*result->conditions.threads_counted && result->threads == result->processes);
    return result->kind == RESULT_OF_PATHS && !counts_all && has_own &&
           metric->scope.kind > PAPILLON_PROCESS;
}

/* Why the metric is missing, for free(); or NULL. */
static char *derive_defined(struct result *result, const json_t *item)
{
    if (*metrics_text(item, "missing"))
        return cli_copy(metrics_text(item, "missing"));
    struct quantity *metric =
        result_add(result, ROLE_METRIC, metrics_text(item, "name"), metrics_text(item, "unit"));
    metric->is_asked_for = true;
    metric->is_estimate = json_is_true(json_object_get(item, "estimate"));
    char *why = take_operands(result, metric, json_object_get(item, "events"));
    if (!why && mixes_scopes(result, metric)) {
        metric->is_estimate = true;
        result_note(result,
                    cli_print("%s sets a region's own threads against whole sockets, and is "
                              "wrong if other threads worked meanwhile; mark the initial "
                              "thread alone, and use --all-threads",
                              metric->name));
    }
    if (!why && !compute(result, metric, item, PPL_POSTFIX, metrics_text(item, "postfix")))
        why = cli_copy("its definition is damaged");
    if (why) {
        result_drop_last(result);
        return why;
    }
    const json_t *notes = json_object_get(item, "notes");
    for (size_t i = 0; i < json_array_size(notes); i++)
        if (json_is_string(json_array_get(notes, i)))
            result_note(result, cli_copy(json_string_value(json_array_get(notes, i))));
    return NULL;
}

static void note_shared(struct result *result)
{
    char *names = NULL;
    EACH_QUANTITY (metric, result) {
        if (!quantity_is_shared_metric(metric))
            continue;
        if (names)
            cli_append(&names, ", %s", metric->name);
        else
            names = cli_copy(metric->name);
    }
    if (names)
        result_note(result, cli_print("%s: counted for whole sockets or the node, with whatever "
                                      "else ran there",
                                      names));
    free(names);
}

/* One note for each reason. */
static void derive_all_defined(struct result *result)
{
    json_t *missing = cli_need(json_object()), *item, *names;
    const char *reason;
    size_t i;
    json_array_foreach (result->definitions, i, item) {
        const char *name = metrics_text(item, "name");
        char *why = result_find(result, ROLE_METRIC, name) ? NULL : derive_defined(result, item);
        const char *earlier = why ? metrics_text(missing, why) : "";
        if (why)
            json_object_set_new(missing, why,
                                json_sprintf("%s%s%s", earlier, *earlier ? ", " : "", name));
        free(why);
    }
    note_shared(result);
    json_object_foreach (missing, reason, names)
        result_note(result, cli_print("no %s: %s", json_string_value(names), reason));
    json_decref(missing);
}

void metrics_derive(struct result *result)
{
    size_t i;
    const json_t *item;
    metrics_doubt_steps(result);
    derive_all_defined(result);
    json_array_foreach (metrics_list("metrics"), i, item)
        if (!result_find(result, ROLE_METRIC, metrics_text(item, "name")))
            derive(result, item);
    /* A CPU's clock runs whether it works or not. */
    struct quantity *cpus_used = result_find(result, ROLE_METRIC, "cpus_used");
    if (cpus_used && strcmp(result->conditions.counted, "CPUs") == 0)
        cpus_used->role = ROLE_OPERAND;
}
