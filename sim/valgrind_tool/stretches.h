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

    /* In a profile: its latest path, and how many of its runs were on earlier ones. */
    ULong path, runs_charged;
    UInt entry;

    UInt tally_count;
    const struct ppl_store_tally *tallies;
};

struct stretch *stretch_of(const struct ppl_store_tally *tallies, UInt count);

/** Before it runs on another path than its latest. */
void move_stretch(struct stretch *stretch);

/** Adds all runs since the last call to the thread's counts, unless it is in the library. */
void collect_runs(void);

#endif
