/* Which events each run of the command counts, and whether those runs did the same work. */
#ifndef CLI_STAT_PASSES_H
#define CLI_STAT_PASSES_H

#include "cli/stat/counters.h"

struct stat_passes {
    struct stat_events *events;
    size_t count;
    bool *counts; /* for each pass, whether it has each item */
    bool is_proven;

    /* Of the passes of the latest repeat. */
    struct stat_work {
        double yardsticks[STAT_YARDSTICKS]; /* NAN if it was not counted */
        long long elapsed;
        int status;
    } * work;
};

/** One pass for everything, unless the events are to be counted in passes. */
struct stat_passes stat_passes_plan(struct stat_events *events);
void stat_passes_free(struct stat_passes *passes);

/** Tells the user, if the command is to run more often than they asked. */
void stat_passes_announce(const struct stat_passes *passes, long repeats);

/** Adds the events of a pass. */
void stat_passes_fill(struct stat_passes *passes, size_t pass, struct stat_counters *counters);

/** After a pass whose command gave @p status: notes it if its work or time was not that of the
 * others. */
void stat_passes_compare(struct stat_passes *passes, size_t pass, int status);

#endif
