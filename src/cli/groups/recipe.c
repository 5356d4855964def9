#include "cli/groups/recipe.h"

#include "cli/groups/catalog.h"
#include "cli/groups/expression.h"
#include "cli/support/events.h"
#include "cli/support/text.h"

#include <fnmatch.h>
#include <stdlib.h>

/* The recipes of a metric and of those that it uses. Each is worked out once. */
struct search {
    const struct recipe_limits *limits;
    struct found {
        const struct group_metric *metric;
        struct recipe *recipe;
    } * found;
    size_t found_count;
};

/* Of one formula. */
struct attempt {
    struct search *search;
    struct recipe_step step;
    struct recipe *recipe;
};

static struct recipe *find(struct search *search, const struct group_metric *metric);

/* ---- Which formulas are for this CPU ---- */

/* A CPU's name, or that of a component that has no such names. NULL past the last. */
static const char *cpu_name_at(size_t index)
{
    const PAPI_component_info_t *cpu = PAPI_get_component_info(0);
    if (!cpu->pmu_names[0])
        return index ? NULL : cpu->short_name;
    return index < PAPI_PMU_MAX ? cpu->pmu_names[index] : NULL;
}

char *recipe_cpu_names(void)
{
    char *names = cli_copy("");
    for (size_t i = 0; cpu_name_at(i); i++)
        cli_append(&names, "%s%s", i ? ", " : "", cpu_name_at(i));
    return names;
}

static bool is_this_cpu(const char *pattern)
{
    bool matches = false;
    for (size_t i = 0; !matches && cpu_name_at(i); i++) {
        char *name = strchr(pattern, '@') ? cli_print("%s@%.0f", cpu_name_at(i),
                                                      (double)PAPI_get_hardware_info()->revision)
                                          : cli_copy(cpu_name_at(i));
        matches = fnmatch(pattern, name, FNM_CASEFOLD) == 0;
        free(name);
    }
    return matches;
}

static bool is_for_this_cpu(const struct group_formula *formula)
{
    bool matches = !formula->cpus;
    char *patterns = cli_copy(matches ? "" : formula->cpus);
    for (char *rest = patterns; rest && !matches;)
        matches = is_this_cpu(strsep(&rest, ", \t"));
    free(patterns);
    return matches;
}

/* ---- One formula ---- */

/* Takes over @p why, which may be NULL. The first reason stands. */
static void give_up(struct attempt *attempt, char *why)
{
    if (attempt->recipe->why_missing)
        free(why);
    else
        attempt->recipe->why_missing = why;
}

static void blame_line(struct attempt *attempt, const char *cause)
{
    const struct group_metric *metric = attempt->step.metric;
    attempt->recipe->is_mistaken |= !attempt->recipe->why_missing && !metric->group->is_built_in;
    give_up(attempt,
            cli_print("%s:%u: %s", metric->group->name, attempt->step.formula->line, cause));
}

static void add_step(struct attempt *attempt, struct recipe_step step)
{
    struct recipe *recipe = attempt->recipe;
    for (size_t i = 0; i < recipe->step_count; i++)
        if (recipe->steps[i].metric == step.metric)
            return;
    if (recipe->step_count == RECIPE_MAX_STEPS)
        blame_line(attempt, "the formula rests on more than 31 other metrics");
    else
        recipe->steps[recipe->step_count++] = step;
}

static void add_operand(struct attempt *attempt, int code, const char *name)
{
    struct recipe *recipe = attempt->recipe;
    size_t at = 0;
    while (at < recipe->operand_count && recipe->operands[at].code != code)
        at++;
    if (at == PAPI_MAX_INFO_TERMS)
        blame_line(attempt, "the formula needs more than 12 events");
    else if (at == recipe->operand_count)
        recipe->operands[recipe->operand_count++] = (struct recipe_operand){code, cli_copy(name)};
    ppl_formula_append(&recipe->formula, (struct ppl_term){PPL_TERM_OPERAND, 0, at});
}

static void add_metric(struct attempt *attempt, const struct group_metric *metric)
{
    struct recipe *recipe = attempt->recipe;
    const struct recipe *part = find(attempt->search, metric);
    if (part->why_missing) {
        recipe->is_mistaken = part->is_mistaken;
        give_up(attempt, cli_copy(part->why_missing));
        return;
    }
    for (size_t i = 0; i < part->formula.length; i++) {
        struct ppl_term term = part->formula.terms[i];
        if (term.kind == PPL_TERM_OPERAND)
            add_operand(attempt, part->operands[term.value].code, part->operands[term.value].name);
        else
            ppl_formula_append(&recipe->formula, term);
    }
    for (size_t i = 0; i < part->step_count; i++)
        add_step(attempt, part->steps[i]);
    if (part->passed_over && !recipe->passed_over)
        recipe->passed_over = cli_copy(part->passed_over);
}

static void add_counted(struct attempt *attempt, int code, const char *name)
{
    const struct recipe_limits *limits = attempt->search->limits;
    papillon_scope_t scope = {0};
    papillon_get_scope(code, &scope);
    if (limits->no_node && scope.kind > PAPILLON_PROCESS)
        give_up(attempt, cli_copy(limits->no_node));
    if (limits->refusal)
        give_up(attempt, limits->refusal(name, code));
    add_operand(attempt, code, name);
}

static void add_natives(struct attempt *attempt, const PAPI_event_info_t *info)
{
    struct ppl_formula formula;
    ppl_formula_of_event(&formula, info, PAPI_get_hardware_info()->cpu_max_mhz);
    for (size_t i = 0; i < formula.length; i++) {
        struct ppl_term term = formula.terms[i];
        if (term.kind == PPL_TERM_OPERAND)
            add_counted(attempt, (int)info->code[term.value], info->name[term.value]);
        else
            ppl_formula_append(&attempt->recipe->formula, term);
    }
}

/* With nothing to fall back on, and no CPU named, an unknown name can only be misspelt. */
static bool is_last_resort(const struct recipe_step *step)
{
    const struct group_metric *metric = step->metric;
    return !metric->group->is_built_in && !metric->is_optional && !step->formula->cpus &&
           step->formula == &metric->formulas[metric->formula_count - 1];
}

/* The latest error, for free(). One that any counter would meet does not name the event. */
static char *reason_for(const char *name)
{
    char *error = cli_copy(papillon_last_error());
    const char *cause = cli_cause_of(error, name);
    bool is_general = PAPI_query_event(PAPI_TOT_CYC) != PAPI_OK &&
                      !strcmp(cause, cli_cause_of(papillon_last_error(), "PAPI_TOT_CYC"));
    char *reason = cli_copy(is_general ? cause : error);
    free(error);
    return reason;
}

static void add_known(struct attempt *attempt, int code, const char *name)
{
    int status = PAPI_query_event(code);
    /* The parts of one that is too big for the counters can take turns. */
    bool is_too_big = status == PAPI_ECNFLCT && !IS_NATIVE(code);
    if (status != PAPI_OK && !is_too_big) {
        give_up(attempt, reason_for(name));
        return;
    }
    PAPI_event_info_t info;
    cli_describe_event(code, &info);
    if (attempt->search->limits->needs_natives && !IS_NATIVE(code) && info.count &&
        cli_is_derived(&info))
        add_natives(attempt, &info);
    else
        add_counted(attempt, code, name);
}

static bool is_foreign(const char *name)
{
    char *prefix = cli_copy(name), *end = strstr(prefix, ":::");
    if (end)
        *end = '\0';
    int index = end ? PAPI_get_component_index(prefix) : -1;
    free(prefix);
    return index >= 0 && PAPI_get_component_info(index)->disabled == PAPI_ENOSUPP;
}

static void add_event(struct attempt *attempt, const char *name)
{
    int code, status = PAPI_event_name_to_code(name, &code);
    if (status == PAPI_OK) {
        add_known(attempt, code, name);
    } else if ((status == PAPI_ENOEVNT || status == PAPI_EINVAL) &&
               is_last_resort(&attempt->step)) {
        char *cause = cli_print("'%s' is no earlier metric%s, and %s", name,
                                strchr(name, '-') ? " (a minus needs blanks around it)" : "",
                                papillon_last_error());
        blame_line(attempt, cause);
        free(cause);
    } else {
        give_up(attempt, reason_for(name));
        attempt->recipe->is_foreign = attempt->step.metric->otherwise && is_foreign(name);
    }
}

/* Of the outermost cache, which is what moves to and from memory. */
static void add_line_size(struct attempt *attempt)
{
    const PAPI_mh_info_t *caches = &PAPI_get_hardware_info()->mem_hierarchy;
    int size = 0;
    for (int level = 0; level < caches->levels; level++)
        if (caches->level[level].cache[0].line_size > 0)
            size = caches->level[level].cache[0].line_size;
    if (!size)
        give_up(attempt, cli_copy("the kernel does not tell the size of a cache line"));
    ppl_formula_append(&attempt->recipe->formula,
                       (struct ppl_term){PPL_TERM_NUMBER, 0, (uint64_t)size});
}

static void add_seconds(struct attempt *attempt)
{
    if (attempt->search->limits->no_time)
        give_up(attempt, cli_copy(attempt->search->limits->no_time));
    add_operand(attempt, RECIPE_TIME, "nanoseconds");
    ppl_formula_append(&attempt->recipe->formula,
                       (struct ppl_term){PPL_TERM_NUMBER, 0, 1000000000});
    ppl_formula_append(&attempt->recipe->formula, (struct ppl_term){.kind = '/'});
}

static void add_name(void *context, const char *name, bool is_in_braces,
                     struct ppl_formula *formula)
{
    struct attempt *attempt = context;
    const struct group_metric *metric = catalog_metric(name, attempt->step.metric);
    (void)formula; /* it is the recipe's */
    if (attempt->recipe->why_missing)
        return;
    if (!is_in_braces && strcasecmp(name, "seconds") == 0)
        add_seconds(attempt);
    else if (!is_in_braces && strcasecmp(name, "line_size") == 0)
        add_line_size(attempt);
    else if (!is_in_braces && metric)
        add_metric(attempt, metric);
    else
        add_event(attempt, name);
}

static struct recipe *try_formula(struct search *search, struct recipe_step step)
{
    struct attempt attempt = {search, step, cli_allocate(1, sizeof *attempt.recipe)};
    struct ppl_formula_flaw flaw;
    add_step(&attempt, step);
    if (!expression_compile(&attempt.recipe->formula, step.formula->text, add_name, &attempt,
                            &flaw))
        blame_line(&attempt, flaw.text);
    return attempt.recipe;
}

/* ---- The choice ---- */

static struct recipe *choose(struct search *search, const struct group_metric *metric)
{
    struct recipe *recipe = NULL;
    char *first_reason = NULL;
    for (size_t i = 0; i < metric->formula_count && (!recipe || recipe->why_missing); i++) {
        if (!is_for_this_cpu(&metric->formulas[i]))
            continue;
        if (recipe && !first_reason)
            first_reason = cli_copy(recipe->why_missing);
        recipe_free(recipe);
        recipe = try_formula(search, (struct recipe_step){metric, &metric->formulas[i]});
    }
    if (!recipe) {
        char *cpus = recipe_cpu_names();
        recipe = cli_allocate(1, sizeof *recipe);
        recipe->why_missing = metric->otherwise
                                  ? cli_copy(metric->otherwise)
                                  : cli_print("there is no formula for this CPU (%s)", cpus);
        free(cpus);
    } else if (recipe->is_foreign) {
        free(recipe->why_missing);
        recipe->why_missing = cli_copy(metric->otherwise);
    }
    if (first_reason) {
        free(recipe->passed_over);
        recipe->passed_over = first_reason;
    }
    return recipe;
}

static struct recipe *find(struct search *search, const struct group_metric *metric)
{
    for (size_t i = 0; i < search->found_count; i++)
        if (search->found[i].metric == metric)
            return search->found[i].recipe;
    struct recipe *recipe = choose(search, metric);
    search->found = cli_grow(search->found, search->found_count, sizeof *search->found);
    search->found[search->found_count++] = (struct found){metric, recipe};
    return recipe;
}

struct recipe *recipe_find(const struct group_metric *metric, const struct recipe_limits *limits)
{
    struct search search = {.limits = limits};
    struct recipe *recipe = choose(&search, metric);
    for (size_t i = 0; i < search.found_count; i++)
        recipe_free(search.found[i].recipe);
    free(search.found);
    return recipe;
}

void recipe_free(struct recipe *recipe)
{
    if (!recipe)
        return;
    for (size_t i = 0; i < recipe->operand_count; i++)
        free(recipe->operands[i].name);
    free(recipe->passed_over);
    free(recipe->why_missing);
    free(recipe);
}
