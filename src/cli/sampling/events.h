/* Which events to sample, and how to ask the kernel for each. */
#ifndef CLI_SAMPLING_EVENTS_H
#define CLI_SAMPLING_EVENTS_H

#include "cli/profile/collector.h"

#include <linux/perf_event.h>

/** In the order of the run's quantities. */
struct sampled_events {
    int *codes;
    size_t count;
    int domain;
    uint64_t frequency;
    bool wants_threads;
    char *online; /* the kernel's list of CPUs */
};

/** Fills in @p events, which come zeroed. False, with a message. Clear them in either case. */
bool sampled_events_choose(struct sampled_events *events, const struct profile_request *request,
                           struct result *run);
void sampled_events_clear(struct sampled_events *events);

/**
 * Opens an event on one CPU for @p task and its offspring, from its exec on. It completes @p attr
 * with what all of our events share. -1 with errno on failure.
 */
int sampling_open(struct perf_event_attr *attr, pid_t task, int cpu, uint32_t stack_size);

/** The event's own part of that; false if it does not exist on @p cpu. */
bool sampled_event_attr(const struct sampled_events *events, int code, int cpu,
                        struct perf_event_attr *attr);

/** An event that counts nothing, and reports the tasks' mappings, execs, forks and exits. */
struct perf_event_attr sampling_watcher(void);

/** The number in /proc/sys/kernel/@p name, or else @p usual. */
long sampling_setting(const char *name, long usual);

/** Why the event cannot be sampled, for free(); or NULL. */
char *sampled_refusal(const char *name, int code);

#endif
