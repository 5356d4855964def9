/* A thread's hidden event set. Only that thread may call these. */
#ifndef PPL_REGIONS_COUNTERS_H
#define PPL_REGIONS_COUNTERS_H

#include "core/sets/lifetime.h"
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
    struct ppl_hidden_set set; /* there is none if the clocks are read alone */
    bool are_started;
    unsigned epoch; /* of the thread at their start */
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

/** Whether they have been started, and no shutdown or the like has come since. */
static inline bool ppl_counters_are_current(const struct ppl_counters *counters)
{
    return counters->are_started && counters->epoch == ppl_thread_epoch();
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
    bool running = ppl_hidden_set_exists(&counters->set);
    ppl_counters_finish_read(counters, running ? PAPI_read(counters->set.handle, counters->raw)
                                               : PAPI_ENOTRUN);
}

/** Gives the set back to the library. False if they had not been started. */
bool ppl_counters_stop(struct ppl_counters *counters);

#endif
