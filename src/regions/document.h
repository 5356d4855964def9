/* A process's report: PAPI's members, and one of our own. docs/regions.md has the format. */
#ifndef PPL_REGIONS_DOCUMENT_H
#define PPL_REGIONS_DOCUMENT_H

#include "common/spin.h"
#include "regions/identity.h"
#include "regions/log.h"

#include <papi.h>

/** A thread that has marked a region. It is kept after the thread exits. */
struct ppl_region_thread {
    struct ppl_region_thread *next, *previous; /* in the order of their tasks */
    long task;
    ppl_spin lock; /* over the log */
    struct ppl_log log;
    struct ppl_counters counters;
};

struct ppl_document {
    struct ppl_identity identity;
    char cpu[PAPI_MAX_STR_LEN];
    int max_mhz, min_mhz;
    bool aggregate;
    int exit_status;                 /* -1 unless it is known */
    uint64_t calendar_ns, steady_ns; /* one moment before all regions, on both clocks */
    struct ppl_region_thread *first, *last;
};

/**
 * Writes the document to @p fd. @p ended is why: "exit", or a signal's name. The caller holds every
 * log's lock. One call at a time; safe in a signal handler. @return 0 or a negative errno.
 */
int ppl_document_write(const struct ppl_document *document, const char *run, const char *ended,
                       int fd);

#endif
