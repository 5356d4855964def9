/* Where the measuring threads run, and how much data keeps each of them in each level. */
#ifndef CLI_CEILINGS_LAYOUT_H
#define CLI_CEILINGS_LAYOUT_H

#include "cli/ceilings/ceilings.h"

struct layout_request {
    const char *folder; /* /sys/devices/system/cpu */
    int *cpus;          /* those allowed */
    int cpu_count;
    int threads;        /* from 1 to cpu_count */
    size_t most_memory; /* in bytes, for all threads */
};

/**
 * Moves the CPUs to use to the front of request->cpus. In @p out, which starts zeroed, it sets the
 * threads, cores and line size, and each level's name, size and working set, and it may add 3
 * notes.
 */
void layout_plan(const struct layout_request *request, struct ceilings *out);

#endif
