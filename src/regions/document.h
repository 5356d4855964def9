/* A process's report: PAPI's members, and one of our own. docs/formats.md has the format. */
#ifndef PPL_REGIONS_DOCUMENT_H
#define PPL_REGIONS_DOCUMENT_H

#include "common/spin.h"
#include "regions/identity.h"
#include "regions/snapshot.h"

#include <papi.h>

/** A thread that has marked a region. It is kept after the thread exits. */
struct ppl_region_thread {
    struct ppl_region_thread *next, *previous; /* in the order of their tasks */
    long task;
    ppl_spin lock; /* over the log */
    struct ppl_log log;
    struct ppl_counters counters;
    enum ppl_role { PPL_ALONE, PPL_WORKER, PPL_LEADER } role; /* see team.h */
    bool is_of_pool;         /* a worker that has marked a region outside OpenMP's blocks */
    struct ppl_log *own_log; /* the leader's second, under the same lock; or NULL */
    struct ppl_snapshot shown, own_shown; /* of the two, for whoever saves; no records if none */
};

struct ppl_document {
    struct ppl_identity identity;
    char cpu[PAPI_MAX_STR_LEN];
    int max_mhz, min_mhz;
    bool aggregate, all_threads;
    long long lost_visits;           /* for lack of memory */
    int exit_status;                 /* -1 unless it is known */
    uint64_t calendar_ns, steady_ns; /* one moment before all regions, on both clocks */
    struct ppl_region_thread *first, *last;
};

/**
 * Writes the document to @p fd. @p ended is why: "exit", "running" or a signal's name. It reads
 * the threads' snapshots. One call at a time; safe in a signal handler. @return 0 or a negative
 * errno.
 */
int ppl_document_write(const struct ppl_document *document, const char *run, const char *ended,
                       int fd);

#endif
