/* A thread's hidden event set. Only that thread may call these. */
#ifndef PPL_REGIONS_COUNTERS_H
#define PPL_REGIONS_COUNTERS_H

#include "core/sets/counting.h"
#include "core/sets/lifetime.h"
#include "hal/clock.h"
#include "regions/arena.h"
#include "regions/events.h"
#include "regions/value.h"

#include <papillon.h>
#include <stdint.h>

/** All of a thread's metrics at one moment. */
struct ppl_reading {
    unsigned start; /* which start of the set the events count from; they compare only within it */
    long long started_ns; /* when that was */
    bool
        is_plain; /* as is usual, every metric is an exact count, which makes short cuts possible */
    union ppl_value *values;
    papillon_quality_t *qualities; /* for each metric */
};

struct ppl_counters {
    struct ppl_hidden_set set; /* there is none if the clocks are read alone */
    /* A part of the whole process's counters has the events of one reach, and may be attached. */
    enum ppl_reach reach; /* PPL_CALLER_ONLY: it has all events, for the caller */
    long task;
    unsigned descriptors; /* of the allowance */
    bool are_started;
    unsigned epoch;    /* of the thread at their start */
    int core;          /* that its events of a whole core cover; -1 without any */
    int *position;     /* of each metric in the set; -1 if it is not there */
    bool are_in_order; /* each event is a count, and its position follows from its metric */
    long long *raw;    /* what a read gives; while the events are in order, those of the reading */
    long long *own_raw;
    papillon_quality_t *raw_qualities;
    struct ppl_reading reading; /* the latest */
    uint64_t quickest_ns;       /* of the readings with meters; 0 before the first */
};

/** False without memory. */
bool ppl_counters_init(struct ppl_counters *counters, struct ppl_arena *arena);

/** For those that are not current. If it fails it warns, and readings hold the clocks alone. */
void ppl_counters_start(struct ppl_counters *counters);

/** The same, but it counts all events or none, and gives the failure instead of a warning. */
int ppl_counters_try_start(struct ppl_counters *counters);

/** Whether they have been started, and no shutdown or the like has come since. */
static inline bool ppl_counters_are_current(const struct ppl_counters *counters)
{
    return counters->are_started && counters->epoch == ppl_thread_epoch();
}

/** Makes a reading of the raw values, given what their read said; PAPI_ENOTRUN if there was none.
 */
void ppl_counters_take_raw(struct ppl_counters *counters, int status, bool is_plain);

static inline void ppl_counters_read_once(struct ppl_counters *counters)
{
    struct ppl_reading *reading = &counters->reading;
    bool is_plain = false;
    int status = PPL_LIKELY(ppl_hidden_set_exists(&counters->set))
                     ? ppl_set_read_plain(counters->set.handle, counters->raw, &is_plain)
                     : PAPI_ENOTRUN;
    if (PPL_UNLIKELY(status != PAPI_OK || !is_plain || !reading->is_plain))
        ppl_counters_take_raw(counters, status, is_plain);
    /* Last at both ends of a region, so that its time and its counts hold one read each. */
    reading->values[PPL_CYCLES].whole = (long long)ppl_hal_cycles();
    reading->values[PPL_REAL_TIME].whole = (long long)ppl_hal_steady_ns();
}

void ppl_counters_read_meters(struct ppl_counters *counters);

/**
 * Fills in counters->reading. Safe in a signal handler. Inline, because every return across a
 * system call is mispredicted.
 */
static inline void ppl_counters_read(struct ppl_counters *counters)
{
    if (PPL_UNLIKELY(ppl_metrics.has_meters))
        ppl_counters_read_meters(counters);
    else
        ppl_counters_read_once(counters);
}

/** Gives the set back to the library. False if they had not been started. */
bool ppl_counters_stop(struct ppl_counters *counters);

#endif
