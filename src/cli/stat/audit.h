/*
 * The kernel takes the counters off a process that runs a set-uid or unreadable program, and tells
 * nobody. It still accounts that process's CPU time, so this holds the accounts against the clock
 * that the counters keep.
 */
#ifndef CLI_STAT_AUDIT_H
#define CLI_STAT_AUDIT_H

#include "cli/stat/events.h"

#include <sys/types.h>

/** For a process that waits before its exec. Gives PAPI_NULL if no audit is needed or possible. */
int stat_audit_start(const struct stat_events *events, pid_t process);

/** Once it has ended. If the counters missed some of its time, their events get that as an error.
 */
void stat_audit_check(int audit, struct stat_events *events);

void stat_audit_free(int audit);

#endif
