#include "cli/results/comparison.h"

#include "cli/support/child.h"
#include "common/arm_models.h"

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
    if (*run->uncounted)
        add_obstacle(comparison,
                     cli_print("the %s run is not whole: %s", side_names[side], run->uncounted));
    else if (strcmp(run->ended, "running") == 0)
        add_obstacle(comparison,
                     cli_print("the %s run had not ended when it was saved", side_names[side]));
    else if (run->lost_visits)
        add_obstacle(comparison, cli_print("the %s run lacks visits that there was no memory for",
                                           side_names[side]));
    else if (*run->ended && strcmp(run->ended, "exit") != 0)
        add_obstacle(comparison,
                     cli_print("the %s run was ended by %s", side_names[side], run->ended));
    else if (signal)
        add_obstacle(comparison,
                     cli_print("the %s run was ended by signal %d", side_names[side], signal));
    else
        return false;
    return true;
}

/* A program may always end with some status, or with a region open. */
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
    if (new->ranks < old->ranks)
        add_obstacle(comparison,
                     cli_print("the new run has reports of %zu ranks, and the old of %zu",
                               new->ranks, old->ranks));
    if (result_unfinished(new) > result_unfinished(old))
        add_obstacle(comparison, cli_copy("the new run left more regions unfinished than the old"));
}

/* A result has an Arm core's part number if the release that took it did not know the name. */
static bool is_part_number_of(const char *number, const char *name)
{
    for (size_t i = 0; i < CLI_COUNT_OF(ppl_arm_models); i++) {
        char part[8];
        snprintf(part, sizeof part, "0x%03x", (unsigned)ppl_arm_models[i].part);
        if (!strcmp(part, number) && !strcmp(ppl_arm_models[i].name, name))
            return true;
    }
    return false;
}

static void check_conditions(struct comparison *comparison)
{
    const struct conditions *old = &comparison->results[OLD]->conditions,
                            *new = &comparison->results[NEW]->conditions;
    bool is_renamed = is_part_number_of(old->machine, new->machine) ||
                      is_part_number_of(new->machine, old->machine);
    const char *const rows[][3] = {
        {"machine", is_renamed ? new->machine : old->machine, new->machine},
        {"models", old->models, new->models},
        {"modes counted", old->domain, new->domain},
        {"work counted", *old->counted ? old->counted : "a command",
         *new->counted ? new->counted : "a command"},
        {"threads that a region counts", *old->threads_counted ? "all (--all-threads)" : "its own",
         *new->threads_counted ? "all (--all-threads)" : "its own"},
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
        struct place *parent = place->parent ? in_old[place->parent->id] : NULL;
        /* The places of two profiles have been matched already. */
        in_old[i] = place->site ? old->places[i] : result_place(old, parent, place->name);
        comparison->partners[in_old[i]->id] = place;
    }
    free(in_old);
}

/* ---- Verdicts ---- */

static double percent_of(double before, double after)
{
    /* A saved fraction has 15 digits. */
    bool is_same = before == after || (fabs(after - before) < 1e-14 * fabs(before) &&
                                       (before != trunc(before) || after != trunc(after)));
    return is_same ? 0 : 100 * (after - before) / fabs(before);
}

/* A row's samples are a Poisson count, and the bound is three standard deviations. */
bool comparison_is_noise(const struct comparison *comparison, const struct pair *pair,
                         double before, double after)
{
    double period = 0;
    for (enum side side = OLD; side < SIDES; side++) {
        const struct quantity *event = pair->of[side];
        if (event && event->sampling.samples)
            period = fmax(period,
                          (double)place_value(comparison->results[side]->places[0], event)->amount /
                              (double)event->sampling.samples);
    }
    return period > 0 && fabs(after - before) <= 3 * sqrt((before + after) * period);
}

/* A metric may be made in other ways, as from the memory controllers or from misses. */
static bool are_unlike_metrics(const struct quantity *old, const struct quantity *new)
{
    return old->role == ROLE_METRIC && (old->is_asked_for || !old->formula) &&
           (new->is_asked_for || !new->formula) &&
           (old->is_estimate != new->is_estimate || strcmp(old->unit, new->unit) != 0 ||
            (old->scope.kind > PAPILLON_PROCESS) != (new->scope.kind > PAPILLON_PROCESS));
}

/* NULL if nothing keeps two values from being compared. */
static const char *why_incomparable(const struct comparison *comparison, const struct pair *pair,
                                    const struct value *before, const struct value *after)
{
    if (before->status == PAPILLON_STALE || after->status == PAPILLON_STALE)
        return after->status == PAPILLON_STALE ? "stale in new" : "stale in old";
    bool differ = pair->of[OLD]->quality.origin != pair->of[NEW]->quality.origin ||
                  (pair->of[OLD]->formula && pair->of[OLD]->role == ROLE_EVENT &&
                   !quantity_is_like(pair->of[OLD], pair->of[NEW]));
    differ |= are_unlike_metrics(pair->of[OLD], pair->of[NEW]);
    return differ || comparison->obstacle_count ? "not comparable" : NULL;
}

/* The rise as Papillon 0.1 saw it, where its file is the old one and its totals meant less. */
static double rise_in_old_terms(const struct comparison *comparison, const struct pair *pair,
                                const struct value *before, const struct value *after)
{
    const struct quantity *old = pair->of[OLD], *new = pair->of[NEW];
    if (!old->is_scope_guessed || new->role != ROLE_EVENT)
        return NAN;
    /* It kept PAPI_read()'s whole numbers; in regions their differences, which mean nothing. */
    if (new->formula && !quantity_adds_up(new) && comparison->results[OLD]->kind == RESULT_OF_PATHS)
        return 0;
    if (new->formula)
        return percent_of((double)before->amount, trunc((double)after->amount));
    /* Of threads that share a counter it took the highest, as we must if its file has no times. */
    const struct result *now = comparison->results[NEW];
    bool is_shared = now->threads > (new->scope.kind == PAPILLON_PROCESS ? now->processes : 1);
    if (before->parts && after->parts && !new->is_level &&is_shared &&
        (comparison->results[OLD]->is_saved || before->status == PAPILLON_SCALED))
        return percent_of(before->parts->threads.most, after->parts->threads.most);
    return NAN;
}

static void judge(const struct comparison *comparison, const struct pair *pair,
                  const struct value *before, const struct value *after, struct change *change)
{
    bool has_after = after && !isnan(after->amount);
    if (!comparison->partners[change->place->id]) {
        change->verdict = "only in old";
        return;
    }
    if (!before || isnan(before->amount)) {
        change->verdict = has_after ? "only in new" : "";
        return;
    }
    enum role role = change->quantity->role;
    const char *obstacle =
        has_after ? why_incomparable(comparison, pair, before, after) : "not counted in new";
    /* Only a profile's totals are checked: work may move between its functions. */
    if (change->place->site) {
        long double total = place_value(comparison->results[OLD]->places[0], pair->of[OLD])->amount;
        double from = change->amounts[OLD], to = change->amounts[NEW];
        change->percent_of_total = role == ROLE_EVENT ? 100 * (to - from) / (double)total : NAN;
        change->is_noise = comparison_is_noise(comparison, pair, from, to);
        change->verdict = obstacle ? obstacle : change->is_noise ? "within noise" : "";
        return;
    }
    double old_rise = has_after ? rise_in_old_terms(comparison, pair, before, after) : NAN;
    change->is_checked = !isnan(comparison->limit) &&
                         (role == ROLE_EVENT || (role == ROLE_CLOCK && comparison->checks_clocks));
    bool is_above = change->is_checked && change->percent > comparison->limit;
    change->is_excused = is_above && old_rise <= comparison->limit;
    change->fails = change->is_checked && (obstacle || (is_above && !change->is_excused));
    change->verdict = obstacle             ? obstacle
                      : change->is_excused ? "excused"
                      : is_above           ? "above the limit"
                                           : "";
}

bool comparison_next(const struct comparison *comparison, struct change *change)
{
    const struct result *old = comparison->results[OLD];
    while (change->position < old->place_count * comparison->pair_count) {
        size_t id = change->position / comparison->pair_count;
        const struct pair *pair = &comparison->pairs[change->position % comparison->pair_count];
        const struct place *places[] = {id < comparison->old_place_count ? old->places[id] : NULL,
                                        comparison->partners[id]};
        *change = (struct change){
            change->position + 1,  old->places[id],     pair->of[pair->of[OLD] ? OLD : NEW],
            .amounts = {NAN, NAN}, .lines = {NAN, NAN}, .percent_of_total = NAN};
        change->view = change->place->site ? "function" : "total";
        const struct value *values[SIDES] = {NULL};
        const char *words[SIDES] = {NULL};
        for (enum side side = OLD; side < SIDES; side++) {
            if (places[side] && places[side]->site && places[side]->site->line)
                change->lines[side] = places[side]->site->line;
            if (!places[side] || !pair->of[side])
                continue;
            values[side] = place_value(places[side], pair->of[side]);
            words[side] = quality_word(values[side], pair->of[side]);
            change->amounts[side] = (double)values[side]->amount;
        }
        if (!words[OLD] && !words[NEW])
            continue;
        if (!isnan(change->lines[OLD]) || !isnan(change->lines[NEW]))
            change->view = "line";
        bool differ = words[OLD] && words[NEW] && strcmp(words[OLD], words[NEW]) != 0;
        snprintf(change->quality, sizeof change->quality, differ ? "%s, then %s" : "%s",
                 words[words[OLD] ? OLD : NEW], words[NEW]);
        change->percent = percent_of(change->amounts[OLD], change->amounts[NEW]);
        judge(comparison, pair, values[OLD], values[NEW], change);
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
        comparison->excused += change.is_excused;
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
