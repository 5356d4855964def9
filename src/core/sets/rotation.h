/*
 * Multiplexing in software. It wraps a backend and looks like one that multiplexes by itself, so
 * its samples are scaled where all others are. The wrapped backend is that of its events.
 */
#ifndef PPL_CORE_SETS_ROTATION_H
#define PPL_CORE_SETS_ROTATION_H

#include "backends/backend.h"

extern const struct ppl_backend_ops ppl_rotation_ops;

/** Turns follow the thread's CPU time, unless the group counts more than that thread. */
static inline bool ppl_rotates_in_real_time(const struct ppl_group_config *config)
{
    return config->attached || config->inherit || config->granularity == PAPI_GRN_SYS;
}

/** Gives the counters of a running group to the events that are next in turn. */
void ppl_rotate(void *group);

#endif
