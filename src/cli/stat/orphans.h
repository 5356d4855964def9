/*
 * The processes that a command starts and does not wait for. The kernel keeps no trace of whose
 * they were, so while stat runs it takes the place of init as their parent. Like init, it reaps
 * each as it ends, and waits for none.
 */
#ifndef CLI_STAT_ORPHANS_H
#define CLI_STAT_ORPHANS_H

#include "cli/stat/events.h"
#include "cli/support/child.h"

/** Of all runs. It starts as zeros. */
struct stat_orphans {
    char *earlier; /* the children that this process had before the latest run */
    bool any;
    pid_t running; /* one that outlived its command, or 0 */
};

/** Before each release of a command. */
void stat_orphans_expect(struct stat_orphans *orphans);

/** In the place of cli_child_wait(). False if @p deadline came first. */
bool stat_orphans_wait(struct stat_orphans *orphans, const struct cli_child *command,
                       long long deadline);

/** Once the counters have stopped, and before the command is reaped. */
void stat_orphans_collect(struct stat_orphans *orphans);

/** After the last run: takes back the values that miss them, and notes any that still ran. */
void stat_orphans_conclude(struct stat_orphans *orphans, struct stat_events *events);

#endif
