/* Running the command: each repeat, and within it each pass. */
#ifndef CLI_STAT_RUNS_H
#define CLI_STAT_RUNS_H

#include "cli/stat/events.h"

/** Gives the result its values and conditions. It has no visit if the command never started. */
void stat_run_all(struct stat_events *events, long repeats, bool stdout_to_stderr);

#endif
