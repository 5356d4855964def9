/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A stretch is the code between two exits of a block. Generated code only counts its runs; what
 * they come to is worked out when the thread pauses. Stretches with the same tallies are one.
 */
#ifndef PPL_TOOL_STRETCHES_H
#define PPL_TOOL_STRETCHES_H

#include "profile.h"

struct stretch {
    void *next; /* these two are the core's hash table's */
    UWord hash;
    ULong *runs;
    UChar *has_run; /* shared with its neighbours; generated code sets it, unless it is NULL */

    /*
     * In a profile. A block runs on one path, so its first stretch leads the others from path to
     * path. Only a leader has a path: its latest since the runs were collected.
     */
    ULong *path;
    struct stretch *follower; /* the next of the same leader */
    ULong runs_charged;       /* those that were on earlier paths */
    UInt entry, index;
    struct stretch *leader, *next_moved;

    UInt tally_count;
    const struct ppl_store_tally *tallies;
};

/** @p leader is NULL for a leader, and without a profile. */
struct stretch *stretch_of(const struct ppl_store_tally *tallies, UInt count,
                           struct stretch *leader);

/** Before the leader with this index runs on another path than its latest. */
void move_leader(UWord index);

/** Adds all runs since the last call to the thread's counts, unless it is in the library. */
void collect_runs(void);

#endif
