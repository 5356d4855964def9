#include "cli/groups/groups.h"

#include "cli/groups/catalog.h"
#include "cli/results/metrics.h"
#include "cli/support/text.h"
#include "common/event_list.h"

#include <papillon.h>
#include <stdlib.h>

struct plan {
    const struct recipe_limits *limits;
    char **events;
    json_t *definitions;
    const struct group_metric *metrics[METRICS_MAX_DEFINED]; /* of the definitions */
    size_t count;
    bool has_failed;
};

bool groups_parse_option(const char *list, char **all)
{
    if (!list[strspn(list, ", \t")]) {
        cli_usage_error("-g needs a group, such as cpi; 'papillon list' shows them");
        return false;
    }
    if (*all)
        cli_append(all, ",%s", list);
    else
        *all = cli_copy(list);
    return true;
}

static json_t *text_of(const char *text)
{
    char *valid = cli_valid_text(text);
    json_t *value = cli_need(json_string(valid));
    free(valid);
    return value;
}

static void set_text(json_t *item, const char *key, const char *text)
{
    if (text)
        json_object_set_new(item, key, text_of(text));
}

/* An event is counted once, under the name that the list first has for it. For free(). */
static char *spelling_of(const char *list, const struct recipe_operand *operand)
{
    char *names = cli_copy(list ? list : "");
    struct ppl_braced_list reader = {.rest = names};
    const char *name;
    for (int code; (name = ppl_braced_list_next(&reader));)
        if (PAPI_event_name_to_code(name, &code) == PAPI_OK && code == operand->code)
            break;
    char *spelling = cli_copy(name ? name : operand->name);
    free(names);
    return spelling;
}

static void add_events(struct plan *plan, const struct recipe *recipe, json_t *item)
{
    json_t *names = cli_need(json_array());
    char *together = cli_copy("");
    for (size_t i = 0; i < recipe->operand_count; i++) {
        if (recipe->operands[i].code == RECIPE_TIME) {
            json_array_append_new(names, json_null());
            continue;
        }
        char label[PPL_LABEL_SIZE], *name = spelling_of(*plan->events, &recipe->operands[i]);
        json_array_append_new(names, text_of(ppl_event_label(name, label)));
        cli_append(&together, "%s%s", *together ? "," : "", name);
        free(name);
    }
    json_object_set_new(item, "events", names);
    if (*together && *plan->events)
        cli_append(plan->events, ",{%s}", together);
    else if (*together)
        *plan->events = cli_print("{%s}", together);
    free(together);
}

static void add_recipe(struct plan *plan, const struct recipe *recipe, json_t *item)
{
    char postfix[PPL_MAX_TERMS * sizeof(struct ppl_term_text)];
    ppl_formula_print(&recipe->formula, postfix, sizeof postfix);
    set_text(item, "postfix", postfix);
    add_events(plan, recipe, item);
    json_t *notes = cli_need(json_array());
    double least_seconds = 0;
    for (const struct recipe_step *step = recipe->steps; step < recipe->steps + recipe->step_count;
         step++) {
        if (step->formula->note)
            json_array_append_new(notes, text_of(step->formula->note));
        if (step->formula->estimate) {
            json_array_append_new(notes, text_of(step->formula->estimate));
            json_object_set_new(item, "estimate", json_true());
        }
        if (step->metric->least_seconds &&
            strtod(step->metric->least_seconds, NULL) > least_seconds)
            least_seconds = strtod(step->metric->least_seconds, NULL);
    }
    json_object_set_new(item, "notes", notes);
    if (least_seconds > 0)
        json_object_set_new(item, "least_ns", json_real(1e9 * least_seconds));
}

/* False if the plan has it, or another of its name. */
static bool is_new(struct plan *plan, const struct group_metric *metric)
{
    for (size_t i = 0; i < plan->count; i++) {
        const struct group_metric *earlier = plan->metrics[i];
        if (strcmp(earlier->name, metric->name) != 0)
            continue;
        if (earlier != metric) {
            cli_warn("both %s and %s define %s; rename one", earlier->group->name,
                     metric->group->name, metric->name);
            plan->has_failed = true;
        }
        return false;
    }
    return true;
}

static void add_metric(struct plan *plan, const struct group_metric *metric)
{
    if (plan->has_failed || group_metric_is_helper(metric) || !is_new(plan, metric))
        return;
    struct recipe *recipe = recipe_find(metric, plan->limits);
    if (recipe->is_mistaken) {
        cli_warn("%s", recipe->why_missing);
        plan->has_failed = true;
    } else if (plan->count == METRICS_MAX_DEFINED) {
        cli_warn("the groups have more than %d metrics; name fewer", METRICS_MAX_DEFINED);
        plan->has_failed = true;
    } else if (!recipe->why_missing || !metric->is_optional) {
        json_t *item = cli_need(json_object());
        set_text(item, "name", metric->name);
        set_text(item, "label", metric->label ? metric->label : metric->name);
        set_text(item, "unit", metric->unit);
        set_text(item, "missing", recipe->why_missing);
        if (!recipe->why_missing)
            add_recipe(plan, recipe, item);
        json_array_append_new(plan->definitions, item);
        plan->metrics[plan->count++] = metric;
    }
    recipe_free(recipe);
}

/* Results would have two rows of one name. */
static void check_namesakes(struct plan *plan)
{
    char *names = cli_copy(*plan->events ? *plan->events : ""), label[PPL_LABEL_SIZE];
    struct ppl_braced_list reader = {.rest = names};
    for (const char *name; !plan->has_failed && (name = ppl_braced_list_next(&reader));) {
        for (size_t i = 0; i < plan->count; i++) {
            const struct group_metric *metric = plan->metrics[i];
            if (strcmp(metric->name, ppl_event_label(name, label)) != 0)
                continue;
            cli_warn("%s:%u: an event is named %s too; rename one", metric->group->name,
                     metric->line, metric->name);
            plan->has_failed = true;
        }
    }
    free(names);
}

static char *conclude(struct plan *plan)
{
    check_namesakes(plan);
    char *text = plan->has_failed ? NULL : cli_need(json_dumps(plan->definitions, JSON_COMPACT));
    json_decref(plan->definitions);
    return text;
}

char *groups_plan(const char *groups, const struct recipe_limits *limits, char **events)
{
    struct plan plan = {limits, events, .definitions = cli_need(json_array())};
    char *names = cli_copy(groups);
    for (char *rest = names; rest && !plan.has_failed;) {
        const char *name = cli_trim(strsep(&rest, ","));
        const struct group_metric *metric = catalog_group(name) ? NULL : catalog_metric(name, NULL);
        const struct group *group = *name && !metric ? catalog_open(name) : NULL;
        plan.has_failed = *name && !metric && !group;
        if (metric)
            add_metric(&plan, metric);
        for (size_t i = 0; group && i < group->metric_count; i++)
            add_metric(&plan, &group->metrics[i]);
    }
    free(names);
    return conclude(&plan);
}

bool groups_add(const char *groups, const struct recipe_limits *limits, char **events,
                struct result *result)
{
    char *definitions = groups ? groups_plan(groups, limits, events) : NULL;
    metrics_define(result, definitions);
    free(definitions);
    return !groups || result->definitions;
}

char *groups_plan_metrics(const char *const *names, const struct recipe_limits *limits,
                          char **events)
{
    struct plan plan = {limits, events, .definitions = cli_need(json_array())};
    for (; *names; names++)
        add_metric(&plan, catalog_metric(*names, NULL));
    return conclude(&plan);
}
