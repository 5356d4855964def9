/* Counting a target while it runs: a row for each interval if that is asked for, and the totals. */
#ifndef CLI_STAT_WATCH_H
#define CLI_STAT_WATCH_H

#include "cli/stat/events.h"

struct stat_listener {
    /** Once counting has begun, and at the end of each interval. False if nobody can listen. */
    bool (*hear)(void *context, const struct result *result);
    void *context;
};

/**
 * Gives the result its totals and conditions. It has no visit if counting never began.
 * @p listener is used only for intervals.
 */
void stat_watch(struct stat_events *events, struct stat_listener listener, bool stdout_to_stderr);

#endif
