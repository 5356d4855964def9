/*
 * The kernel's events and their buffers. An event that follows threads and children can have a
 * buffer only if it keeps to one CPU, so each CPU has its own.
 */
#ifndef CLI_SAMPLING_BUFFERS_H
#define CLI_SAMPLING_BUFFERS_H

#include "cli/sampling/events.h"
#include "cli/sampling/ring.h"

struct cpu_buffer {
    int cpu;
    bool is_home;      /* the command starts out with leave to run there */
    bool is_reachable; /* or could give itself that */
    int watcher;       /* owns the ring */
    int *samplers;     /* for each event; -1 where the CPU lacks it */
};

struct buffers {
    struct cpu_buffer *cpus;
    struct ring *rings; /* for each CPU; it has no size where memory ran out */
    size_t count, event_count;
};

/** Fills in @p buffers, which come zeroed. False, with a message. Close them in either case. */
bool buffers_open(struct buffers *buffers, const struct sampled_events *events, pid_t task);
void buffers_close(struct buffers *buffers);

/** How much of an event there was, and for how many nanoseconds of the tasks' time. */
struct coverage {
    uint64_t count;
    uint64_t all_ns;
    uint64_t offered_ns; /* on CPUs with the event and a buffer */
    uint64_t running_ns; /* of those, with a counter */
};

struct coverage buffers_coverage(const struct buffers *buffers, size_t event);

#endif
