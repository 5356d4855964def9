/* A file of 'run --all-threads': which of the leader's regions hold those of other threads. */
#ifndef CLI_REPORT_REGION_TEAM_H
#define CLI_REPORT_REGION_TEAM_H

#include "cli/report/region_file.h"

/**
 * Settles the anchors, which are valid positions or -1, so that each counts all that hangs under
 * it. Where the leader worked side by side with a pool, its own values replace the process's.
 */
void region_team_settle(struct region_file *file);

#endif
