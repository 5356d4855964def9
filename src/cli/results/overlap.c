#include "cli/results/overlap.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_STRETCHES = 500000 };

void sightings_add(struct sightings *sightings, struct sighting sighting)
{
    sightings->items = cli_grow(sightings->items, sightings->count, sizeof sighting);
    sightings->items[sightings->count++] = sighting;
}

static int by_subject(const struct sighting *one, const struct sighting *two)
{
    int order = CLI_ORDER(one->place, two->place);
    order = order ? order : CLI_ORDER(one->quantity, two->quantity);
    return order ? order : CLI_ORDER(one->core, two->core);
}

static int by_time(const void *a, const void *b)
{
    const struct sighting *one = a, *two = b;
    int order = by_subject(one, two);
    order = order ? order : CLI_ORDER(one->start, two->start);
    return order ? order : CLI_ORDER(one->end, two->end);
}

/* Extends @p sum by the share @p fresh of a later sighting. */
static void extend(struct sighting *sum, const struct sighting *next, double fresh)
{
    sum->has_gaps |= next->has_gaps || next->start > sum->end;
    sum->is_estimate |= next->is_estimate;
    amount_add(&sum->amount, fresh, next->amount);
    amount_add(&sum->lone, 1, next->lone);
    sum->end = fmax(sum->end, next->end);
}

static bool covers(const struct sighting *outer, const struct sighting *inner)
{
    return !outer->has_gaps && outer->start <= inner->start && outer->end >= inner->end &&
           (outer->end > outer->start || outer->is_time);
}

/* @p next begins before @p sum ends, and no earlier than it. */
static void join_overlapping(struct sighting *sum, const struct sighting *next)
{
    if (covers(next, sum) && (!covers(sum, next) || next->amount.inclusive > sum->amount.inclusive))
        *sum = *next;
    if (covers(sum, next))
        return;
    bool is_exact = sum->is_time && !sum->has_gaps && !next->has_gaps;
    bool both_saw = sum->amount.inclusive != 0 && next->amount.inclusive != 0;
    double length = next->end - next->start;
    /* The same count over another length of time is the same activity, not a steady rate. */
    bool saw_the_same = !sum->is_time && next->amount.inclusive == sum->amount.inclusive &&
                        length != sum->end - sum->start;
    extend(sum, next, next->end > sum->end && !saw_the_same ? (next->end - sum->end) / length : 0);
    if (is_exact)
        sum->amount.inclusive = sum->end - sum->start;
    else if (fabs(next->amount.inclusive) > fabs(sum->amount.inclusive))
        sum->amount = next->amount;
    sum->is_estimate |= !is_exact && both_saw;
}

/* Joins those that overlap, and of the others @p at_a_time. */
static void sweep(struct sightings *sightings, bool of_one_thread, size_t at_a_time)
{
    size_t kept = 0, joined = 0;
    for (size_t i = 0; i < sightings->count; i++) {
        const struct sighting *next = &sightings->items[i];
        struct sighting *sum = kept ? &sightings->items[kept - 1] : NULL;
        bool is_alike = sum && by_subject(sum, next) == 0;
        /* Only a simulator's clock stands still. */
        bool overlaps = is_alike && (next->start < sum->end || next->end == sum->start);
        if (overlaps && !of_one_thread) {
            join_overlapping(sum, next);
        } else if (is_alike && (joined < at_a_time || (of_one_thread && next->start <= sum->end))) {
            extend(sum, next, 1);
            joined++;
        } else {
            sightings->items[kept++] = *next;
            joined = 1;
        }
    }
    sightings->count = sightings->settled = kept;
}

void sightings_settle(struct sightings *sightings, enum sightings_pass pass)
{
    if (sightings->count)
        qsort(sightings->items, sightings->count, sizeof *sightings->items, by_time);
    sweep(sightings, pass == SIGHTINGS_OF_ONE_THREAD, 1);
    if (pass == SIGHTINGS_IN_TOTAL)
        sweep(sightings, true, SIZE_MAX);
}

void sightings_compact(struct sightings *sightings)
{
    if (sightings->count <= 2 * sightings->settled)
        return;
    sightings_settle(sightings, SIGHTINGS_APART);
    if (sightings->count > MOST_STRETCHES)
        sweep(sightings, true, 2);
}
