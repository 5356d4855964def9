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

/** Whom a run's sets count. All but a command take only some of the events. */
struct stat_subject {
    enum {
        STAT_COMMAND, /* a process with its threads and children, from its exec */
        STAT_THREAD,  /* the CPU's events of a running thread, and of those that it starts */
        STAT_CPU,     /* the same events of all that runs on one CPU */
        STAT_PROCESS, /* the other components' events of a running process */
        STAT_SHARED,  /* the events of sockets, devices and the node */
        STAT_LEVELS,  /* the levels among those, since a mean may be of the time since a reset */
        STAT_GUEST,   /* no event: a simulated machine sees only commands that are attached */
    } kind;
    long id;
};

struct stat_counters *stat_counters_for(struct stat_events *events, struct stat_subject subject);

static inline struct stat_counters *stat_counters_new(struct stat_events *events, pid_t command)
{
    return stat_counters_for(events, (struct stat_subject){STAT_COMMAND, command});
}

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

/* ---- Reading them while they run ---- */

/** Before the first add: a clock, by which readings are weighed. */
void stat_counters_add_clock(struct stat_counters *counters);

/** Why a thread or CPU could not be counted, which is no event's error; or NULL. */
const char *stat_counters_refusal(const struct stat_counters *counters);

/** Begins the first interval. */
void stat_counters_begin(struct stat_counters *counters);

/** Amounts are NAN if they are absent. */
struct stat_reading {
    bool has_interval, has_total; /* without the second, the total is the sum of the intervals */
    long double of_interval, total;
    papillon_quality_t quality;
    double time; /* of a thread's or CPU's work; NAN if others cannot stand in for the value */
};

/** Ends an interval, and fills in the readings of its events, by their index. */
void stat_counters_take(struct stat_counters *counters, struct stat_reading *readings,
                        bool is_last);

/** What the clock has counted in the latest interval; NAN if there is none. */
double stat_counters_time(const struct stat_counters *counters);

#endif
