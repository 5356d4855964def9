#include "cli/results/comparison.h"

#include "cli/support/child.h"

#include <math.h>
#include <stdlib.h>

static const char *const side_names[] = {"old", "new"};

/* ---- Whether the two can be compared. What either does not state is no difference. ---- */

static void add_obstacle(struct comparison *comparison, char *text)
{
    comparison->obstacles[comparison->obstacle_count++] = text;
}

static bool ended_early(struct comparison *comparison, enum side side)
{
    const struct conditions *run = &comparison->results[side]->conditions;
    int signal = cli_signal_of(run->exit_status);
    if (*run->ended && strcmp(run->ended, "exit") != 0)
        add_obstacle(comparison,
                     cli_print("the %s run was ended by %s", side_names[side], run->ended));
    else if (signal)
        add_obstacle(comparison,
                     cli_print("the %s run was ended by signal %d", side_names[side], signal));
    else
        return false;
    return true;
}

/* A program may always end with some status, or with a region open, or mark regions on one rank. */
static void check_wholeness(struct comparison *comparison)
{
    const struct result *old = comparison->results[OLD], *new = comparison->results[NEW];
    long long before = old->conditions.exit_status, after = new->conditions.exit_status;
    bool is_cut_short = ended_early(comparison, OLD);
    if (ended_early(comparison, NEW) || is_cut_short)
        return;
    if (before >= 0 && after >= 0 && before != after)
        add_obstacle(
            comparison,
            cli_print("the new run ended with status %lld, and the old with %lld", after, before));
    if (new->conditions.missing_ranks > 0 && new->ranks < old->ranks)
        add_obstacle(comparison, cli_copy("some of the new run's ranks left no report"));
    if (result_unfinished(new) > result_unfinished(old))
        add_obstacle(comparison, cli_copy("the new run left more regions unfinished than the old"));
}

static void check_conditions(struct comparison *comparison)
{
    const struct conditions *old = &comparison->results[OLD]->conditions,
                            *new = &comparison->results[NEW]->conditions;
    const char *const rows[][3] = {
        {"machine", old->machine, new->machine},
        {"models", old->models, new->models},
        {"modes counted", old->domain, new->domain},
    };
    for (size_t i = 0; i < CLI_COUNT_OF(rows); i++)
        if (*rows[i][1] && *rows[i][2] && strcmp(rows[i][1], rows[i][2]) != 0)
            add_obstacle(comparison, cli_print("the runs differ in the %s: %s, then %s", rows[i][0],
                                               rows[i][1], rows[i][2]));
}

/* ---- Pairs ---- */

const char *comparison_title(const struct quantity *quantity)
{
    return quantity->role == ROLE_CLOCK ? "time" : quantity->name;
}

static bool lists(const char *list, const char *name)
{
    char *item = cli_print(",%s,", name);
    bool found = strcasestr(list, item);
    free(item);
    return found;
}

static bool is_wanted(const char *list, const struct quantity *quantity)
{
    /* That clock says the same as the time. */
    if (quantity->role == ROLE_OPERAND ||
        (quantity->role == ROLE_CLOCK && strcmp(quantity->name, "cycles") == 0))
        return false;
    return !list || lists(list, quantity->name) || lists(list, comparison_title(quantity));
}

bool comparison_old_has(const struct comparison *comparison, const char *list)
{
    const struct result *old = comparison->results[OLD];
    EACH_QUANTITY (quantity, old) {
        bool matches = list ? is_wanted(list, quantity) : quantity->role == ROLE_EVENT;
        for (size_t i = 0; matches && i < old->place_count; i++)
            if (!isnan(place_value(old->places[i], quantity)->amount))
                return true;
    }
    return false;
}

static void pair_up(struct comparison *comparison)
{
    struct result *old = comparison->results[OLD], *new = comparison->results[NEW];
    struct pair *pairs = cli_allocate(old->quantity_count + new->quantity_count, sizeof *pairs);
    EACH_QUANTITY (own, old)
        if (is_wanted(comparison->wanted, own))
            pairs[comparison->pair_count++] =
                (struct pair){{own, result_find(new, own->role, own->name)}};
    EACH_QUANTITY (own, new)
        if (is_wanted(comparison->wanted, own) && !result_find(old, own->role, own->name))
            pairs[comparison->pair_count++] = (struct pair){{NULL, own}};
    comparison->pairs = pairs;

    comparison->old_place_count = old->place_count;
    comparison->partners =
        cli_allocate(old->place_count + new->place_count, sizeof(struct place *));
    struct place **in_old = cli_allocate(new->place_count, sizeof(struct place *));
    for (size_t i = 0; i < new->place_count; i++) {
        const struct place *place = new->places[i];
        in_old[i] =
            result_place(old, place->parent ? in_old[place->parent->id] : NULL, place->name);
        comparison->partners[in_old[i]->id] = place;
    }
    free(in_old);
}

/* ---- Verdicts ---- */

static double percent_of(double before, double after)
{
    return before == after ? 0 : 100 * (after - before) / fabs(before);
}

/* For a pair with two values. NULL if nothing keeps them from being compared. */
static const char *why_incomparable(const struct comparison *comparison, const struct pair *pair,
                                    const struct value *const values[SIDES])
{
    if (values[OLD]->status == PAPILLON_STALE || values[NEW]->status == PAPILLON_STALE)
        return values[NEW]->status == PAPILLON_STALE ? "stale in new" : "stale in old";
    bool differ = pair->of[OLD]->quality.origin != pair->of[NEW]->quality.origin;
    return differ || comparison->obstacle_count ? "not comparable" : NULL;
}

static void judge(const struct comparison *comparison, const struct pair *pair,
                  const struct value *const values[SIDES], struct change *change)
{
    double before = change->amounts[OLD], after = change->amounts[NEW];
    const char *obstacle = isnan(after) ? "not counted in new" : NULL;
    if (!comparison->partners[change->place->id]) {
        change->verdict = "only in old";
        return;
    }
    if (isnan(before)) {
        change->verdict = isnan(after) ? "" : "only in new";
        return;
    }
    obstacle = obstacle ? obstacle : why_incomparable(comparison, pair, values);
    /* Files that name no formula hold PAPI_read()'s whole numbers; for regions, their differences.
     */
    bool lacks_formula = !obstacle && change->quantity->role == ROLE_EVENT &&
                         pair->of[NEW]->formula && !pair->of[OLD]->formula;
    if (lacks_formula && comparison->results[OLD]->kind == RESULT_OF_PATHS &&
        ppl_formula_shape(pair->of[NEW]->formula) == PPL_NOT_ADDITIVE) {
        change->verdict = "unchecked: old is no ratio";
        return;
    }
    enum role role = change->quantity->role;
    change->is_checked = !isnan(comparison->limit) &&
                         (role == ROLE_EVENT || (role == ROLE_CLOCK && comparison->checks_clocks));
    bool is_above = percent_of(before, lacks_formula ? trunc(after) : after) > comparison->limit;
    change->fails = change->is_checked && (obstacle || is_above);
    change->verdict = obstacle ? obstacle : change->fails ? "above the limit" : "";
}

bool comparison_next(const struct comparison *comparison, struct change *change)
{
    const struct result *old = comparison->results[OLD];
    while (change->position < old->place_count * comparison->pair_count) {
        size_t id = change->position / comparison->pair_count;
        const struct pair *pair = &comparison->pairs[change->position % comparison->pair_count];
        const struct place *places[] = {id < comparison->old_place_count ? old->places[id] : NULL,
                                        comparison->partners[id]};
        *change = (struct change){change->position + 1, old->places[id],
                                  pair->of[pair->of[OLD] ? OLD : NEW], .amounts = {NAN, NAN}};
        const struct value *values[SIDES] = {NULL};
        const char *words[SIDES] = {NULL};
        for (enum side side = OLD; side < SIDES; side++) {
            if (!places[side] || !pair->of[side])
                continue;
            values[side] = place_value(places[side], pair->of[side]);
            words[side] = quality_word(values[side], pair->of[side]);
            change->amounts[side] = (double)values[side]->amount;
        }
        if (!words[OLD] && !words[NEW])
            continue;
        bool differ = words[OLD] && words[NEW] && strcmp(words[OLD], words[NEW]) != 0;
        snprintf(change->quality, sizeof change->quality, differ ? "%s, then %s" : "%s",
                 words[words[OLD] ? OLD : NEW], words[NEW]);
        change->percent = percent_of(change->amounts[OLD], change->amounts[NEW]);
        judge(comparison, pair, values, change);
        return true;
    }
    return false;
}

void comparison_begin(struct comparison *comparison)
{
    check_wholeness(comparison);
    check_conditions(comparison);
    comparison->checks_clocks = comparison->wanted || !comparison_old_has(comparison, NULL);
    pair_up(comparison);
    for (struct change change = {0}; comparison_next(comparison, &change);) {
        comparison->compared += isnan(change.percent) ? 0 : 1;
        comparison->checked += change.is_checked;
        comparison->failures += change.fails;
    }
}

void comparison_end(struct comparison *comparison)
{
    while (comparison->obstacle_count)
        free(comparison->obstacles[--comparison->obstacle_count]);
    free(comparison->pairs);
    free(comparison->partners);
}
