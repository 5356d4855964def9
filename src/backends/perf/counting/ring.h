/*
 * An event's ring of records, which the kernel overwrites. It alone shows two things that cut a
 * count short: throttling, and an exec at which the kernel takes the events off the task.
 */
#ifndef PPL_BACKENDS_PERF_RING_H
#define PPL_BACKENDS_PERF_RING_H

#include "hal/perf.h"

#include <stdbool.h>

struct ppl_perf_ring {
    struct ppl_hal_perf_ring map; /* without a page if the kernel refused it */
    uint64_t seen;                /* the bytes that have been looked at */
    uint64_t throttled_at;        /* 0 while it counts */
    uint64_t gaps_ns;             /* throttling that has ended, and is not settled yet */
    uint64_t running_ns;          /* the event's, up to which it is settled */
    uint64_t throttled_ns;        /* of that, since the restart */
    bool is_unsettled;            /* throttling has begun or ended since */
    bool may_be_short;            /* since then it was throttled, or records went unseen */
};

/** Forgets what the ring has held so far. */
void ppl_perf_ring_restart(struct ppl_perf_ring *ring);

/** Takes in the new records. The ring holds those of some hundred overflows. */
void ppl_perf_ring_scan(struct ppl_perf_ring *ring);

/** Scans, and brings throttled_ns up to the running time that a read has just given. */
void ppl_perf_ring_settle(struct ppl_perf_ring *ring, uint64_t running_ns);

/** Whether the event, which records names, mappings and exits, was removed at an exec. */
bool ppl_perf_ring_ends_at_exec(const struct ppl_perf_ring *ring);

#endif
