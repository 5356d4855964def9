/* A profile's counts, added up by function, line or call path. */
#ifndef CLI_PROFILE_TALLY_H
#define CLI_PROFILE_TALLY_H

#include "cli/profile/profile.h"

/** What the nodes of one row have in common. */
enum tally_key {
    TALLY_FUNCTION = 1,
    TALLY_LINE = 2,
    TALLY_CALLERS = 4,      /* the row of their parents */
    TALLY_NO_RECURSION = 8, /* with TALLY_CALLERS: a function that calls itself stays in its row */
};

/** Row 0 is the root's, so its total is the whole profile's. */
struct tally {
    const struct profile *profile;
    struct profile *rows; /* a node for each: its key, in the profile's numbers, and own counts */
    size_t count;
    uint64_t *totals;

    /* For each node of the profile. */
    uint32_t *row_of;
    uint64_t *node_totals; /* with its children's counts */
    bool *is_outermost;    /* none of its callers is in its row */
};

/** @p keys are bits of enum tally_key. For tally_free(). */
struct tally tally_of(const struct profile *profile, unsigned keys);
void tally_free(struct tally *tally);

static inline struct profile_frame tally_frame(const struct tally *tally, uint32_t row)
{
    return tally->rows->nodes[row].frame;
}

static inline const uint64_t *tally_own(const struct tally *tally, uint32_t row)
{
    return profile_counts(tally->rows, row);
}

/** With the counts of what it calls. Work inside a recursion counts once. */
static inline const uint64_t *tally_total(const struct tally *tally, uint32_t row)
{
    return &tally->totals[row * tally->profile->event_count];
}

/**
 * Which rows are among the @p most that have the largest share of any event, by their own counts or
 * else with @p with_calls. A row without counts is not. For free().
 */
bool *tally_hottest(const struct tally *tally, size_t most, bool with_calls);

/** A table of counts for @p profile's events, whose rows profile_node() finds. For profile_free().
 */
struct profile *tally_table(const struct profile *profile);

/** Adds @p counts to the row with this key, and gives that row. */
uint32_t tally_add(struct profile *table, struct profile_node key, const uint64_t *counts);

#endif
