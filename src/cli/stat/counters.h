/*
 * The event sets of one run. Each component has its own, so that one that fails costs no other
 * its values. What goes wrong becomes the error of the events that it concerns.
 */
#ifndef CLI_STAT_COUNTERS_H
#define CLI_STAT_COUNTERS_H

#include "cli/stat/events.h"

#include <sys/types.h>

enum { STAT_YARDSTICKS = 2 };

struct stat_counters;

/** For counting @p process with its threads and children. */
struct stat_counters *stat_counters_new(struct stat_events *events, pid_t process);
void stat_counters_free(struct stat_counters *counters);

/** Adds an event unless it has an error or a formula, and multiplexes if it does not fit. */
void stat_counters_add(struct stat_counters *counters, size_t index);

/** After the last add: if the events must take turns, those of each bundle get the same ones. */
void stat_counters_keep_together(struct stat_counters *counters);

/**
 * Also counts a CPU event that the result does not have, if there is room. Its exact count will be
 * in @p amount, or else NAN.
 */
void stat_counters_add_yardstick(struct stat_counters *counters, const char *name, double *amount);

/** False once the CPU's counters have turned out not to reach other processes. */
bool stat_counters_can_attach(const struct stat_counters *counters);

/** The PAPI_DOM_ bits in which the CPU's counters count; 0 if none has been added. */
int stat_counters_domain(const struct stat_counters *counters);

/** Whether they leave out kernel mode. */
bool stat_counters_miss_kernel(const struct stat_counters *counters);

/** The process's counters start at its exec, and those of a wider scope at once. */
void stat_counters_start(struct stat_counters *counters);

/** Stops them and gives their events the values of this pass. */
void stat_counters_record(struct stat_counters *counters, size_t pass);

#endif
