/*
 * The event sets of one run. Each component has its own, so that one that fails costs no other
 * its values. What goes wrong becomes the error of the rows that it concerns.
 */
#ifndef CLI_STAT_COUNTERS_H
#define CLI_STAT_COUNTERS_H

#include "cli/stat/results.h"

#include <sys/types.h>

struct stat_counters;

/** For counting @p process with its threads and children, into rows of @p results. */
struct stat_counters *stat_counters_new(struct stat_results *results, pid_t process);
void stat_counters_free(struct stat_counters *counters);

/** Adds the event of a row, and multiplexes if it does not fit. False if the row has an error. */
bool stat_counters_add(struct stat_counters *counters, size_t row);

/** False once the CPU's counters have turned out not to reach other processes. */
bool stat_counters_can_attach(const struct stat_counters *counters);

/** Whether the CPU's counters, if any have been added, leave out kernel mode. */
bool stat_counters_miss_kernel(const struct stat_counters *counters);

/** The process's counters start at its exec, and those of the whole node at once. */
void stat_counters_start(struct stat_counters *counters);

/** Stops them and records their values as those of the latest run. */
void stat_counters_record(struct stat_counters *counters);

/** Whether any of the events belongs to the whole node. */
bool stat_counters_measure_node(const struct stat_counters *counters);

#endif
