#include "cli/profile/changes.h"

#include "cli/profile/matching.h"
#include "cli/profile/views.h"
#include "cli/results/metrics.h"

#include <math.h>

enum { MOST_VALUES = 200000 }; /* of functions, and of lines, on each side */

struct candidate {
    const struct piece *of[SIDES]; /* one may be NULL */
    double weight;
    size_t turn;
};

static uint64_t count_of(const struct piece *piece, size_t event)
{
    return piece ? piece->counts[event] : 0;
}

/* Its largest change, as a share of the event's total. */
static double weigh(const struct comparison *comparison, const struct piece *const of[SIDES])
{
    double weight = 0;
    for (size_t i = 0; i < comparison->pair_count; i++) {
        const struct quantity *old = comparison->pairs[i].of[OLD],
                              *new = comparison->pairs[i].of[NEW];
        if (!old || !new || old->quality.origin != new->quality.origin)
            continue;
        long double before = count_of(of[OLD], old->index), after = count_of(of[NEW], new->index);
        /* NAN if either is absent. */
        long double totals = place_value(comparison->results[OLD]->places[0], old)->amount +
                             place_value(comparison->results[NEW]->places[0], new)->amount;
        if (totals > 0 &&
            !comparison_is_noise(comparison, &comparison->pairs[i], (double)before, (double)after))
            weight = fmax(weight, (double)(fabsl(after - before) / totals));
    }
    return weight;
}

static int by_weight(const void *a, const void *b)
{
    const struct candidate *one = a, *two = b;
    int order = CLI_ORDER(two->weight, one->weight);
    return order ? order : CLI_ORDER(one->turn, two->turn);
}

/* Work that went from one line to another of a function is no change. Nor is a line unknown. */
static bool is_worth_listing(const struct comparison *comparison, const struct matching *matching,
                             const struct piece *line)
{
    const struct pieces *olds = &matching->functions[OLD];
    const struct piece *owner = line->owner;
    bool is_old = (uintptr_t)owner - (uintptr_t)olds->items < olds->count * sizeof *owner;
    const struct piece *function[] = {is_old ? owner : NULL, is_old ? owner->partner : owner};
    return line->site.line && weigh(comparison, function) > 0;
}

static void add_place(const struct comparison *comparison, const struct candidate *candidate,
                      enum view_by by)
{
    const struct site *latest = &candidate->of[candidate->of[NEW] ? NEW : OLD]->site;
    char *title = profile_view_title(latest, by);
    for (enum side side = OLD; side < SIDES; side++) {
        struct result *view = comparison->results[side];
        const struct piece *piece = candidate->of[side];
        struct site site = *latest;
        site.line = piece ? piece->site.line : 0;
        struct place *place = result_add_site(view, NULL, title, &site);
        for (size_t event = view->quantity_count; event-- > 0;)
            place_put(place, view->quantities[event], count_of(piece, event),
                      view->quantities[event]->quality);
    }
    free(title);
}

static void add_changes(const struct comparison *comparison, const struct matching *matching,
                        enum view_by by, size_t limit)
{
    const struct pieces *pieces = by == BY_LINE ? matching->lines : matching->functions;
    struct candidate *changed = cli_allocate(1, sizeof *changed);
    size_t count = 0;
    for (enum side side = OLD; side < SIDES; side++) {
        for (size_t i = 0; i < pieces[side].count; i++) {
            const struct piece *piece = &pieces[side].items[i];
            struct candidate candidate = {
                {side == OLD ? piece : NULL, side == OLD ? piece->partner : piece}, .turn = count};
            if ((side == NEW && piece->partner) ||
                (by == BY_LINE && !is_worth_listing(comparison, matching, piece)) ||
                (candidate.weight = weigh(comparison, candidate.of)) == 0)
                continue;
            changed = cli_grow(changed, count, sizeof candidate);
            changed[count++] = candidate;
        }
    }
    qsort(changed, count, sizeof *changed, by_weight);
    for (size_t i = 0; i < count && i < limit; i++)
        add_place(comparison, &changed[i], by);
    comparison->results[OLD]->omitted_places += count > limit ? count - limit : 0;
    free(changed);
}

void profile_find_changes(struct comparison *comparison, struct profile *const profiles[SIDES],
                          size_t limit)
{
    for (enum side side = OLD; side < SIDES; side++) {
        size_t most = MOST_VALUES / profiles[side]->event_count;
        limit = limit < most ? limit : most;
        comparison->results[side] = profile_view_begin(profiles[side], BY_FUNCTION);
    }
    /* That of the totals alone says which events to go by. */
    struct comparison totals = *comparison;
    comparison_begin(&totals);
    struct matching matching = matching_begin(profiles);
    add_changes(&totals, &matching, BY_FUNCTION, limit);
    add_changes(&totals, &matching, BY_LINE, limit);
    matching_end(&matching);
    comparison_end(&totals);
    for (enum side side = OLD; side < SIDES; side++)
        metrics_derive(comparison->results[side]);
}
