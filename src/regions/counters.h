/* A thread's hidden event set. Only that thread may call these. */
#ifndef PPL_REGIONS_COUNTERS_H
#define PPL_REGIONS_COUNTERS_H

#include "core/runtime/thread.h"
#include "regions/arena.h"
#include "regions/value.h"

#include <papillon.h>
#include <stdint.h>

/** All of a thread's metrics at one moment. */
struct ppl_reading {
    unsigned start; /* which start of the set the events count from; they compare only within it */
    long long started_ns; /* when that was */
    union ppl_value *values;
    papillon_quality_t *qualities; /* for each metric */
};

struct ppl_counters {
    enum { PPL_COUNTERS_IDLE, PPL_COUNTERS_RUNNING, PPL_COUNTERS_CLOCKS_ONLY } state;
    int set;
    unsigned epoch; /* of the thread when the set was made */
    int core;       /* that its events of a whole core cover; -1 without any */
    int *position;  /* of each metric in the set; -1 if it is not there */
    long long *raw;
    papillon_quality_t *raw_qualities;
    struct ppl_reading reading; /* the latest */
};

/** False without memory. */
bool ppl_counters_init(struct ppl_counters *counters, struct ppl_arena *arena);

/** For those that are not current. If it fails it warns, and readings hold the clocks alone. */
void ppl_counters_start(struct ppl_counters *counters);

/** False once a shutdown or the like has destroyed the set, whose handle may then be another's. */
static inline bool ppl_counters_are_current(const struct ppl_counters *counters)
{
    return counters->state != PPL_COUNTERS_IDLE && counters->epoch == ppl_thread_epoch();
}

/** The rest of ppl_counters_read(), given what PAPI_read() said; PAPI_ENOTRUN if it was not asked.
 */
void ppl_counters_finish_read(struct ppl_counters *counters, int status);

/**
 * Fills in counters->reading. Safe in a signal handler. Inline, because every return across a
 * system call is mispredicted.
 */
static inline void ppl_counters_read(struct ppl_counters *counters)
{
    bool running = counters->state == PPL_COUNTERS_RUNNING && ppl_counters_are_current(counters);
    ppl_counters_finish_read(counters,
                             running ? PAPI_read(counters->set, counters->raw) : PAPI_ENOTRUN);
}

/** False if they have been stopped or restarted since a reading that had this @p start. */
bool ppl_counters_ran_since(const struct ppl_counters *counters, unsigned start);

/** Gives the set back to the library. False if they had not been started. */
bool ppl_counters_stop(struct ppl_counters *counters);

#endif
