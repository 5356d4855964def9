/* The call paths of samples, by site, added up while the program runs. */
#ifndef CLI_SAMPLING_PATHS_H
#define CLI_SAMPLING_PATHS_H

#include "cli/symbols/numbering.h"
#include "cli/symbols/symbols.h"

/** Set the first four members, and zero the rest. */
struct paths {
    struct symbols *symbols;
    size_t event_count;
    /* Past either, a new path keeps only its innermost site. Inlined calls add to the second. */
    size_t most_nodes, most_profile_nodes;

    struct numbering nodes; /* by parent and site */
    uint64_t *counts;
};

/** @p sites are innermost first, and at least one. */
void paths_add(struct paths *paths, const uint32_t *sites, size_t count, size_t event,
               uint64_t weight);

/**
 * Multiplies each event's counts by its scale.
 * @return the largest share of an event, from 0 to 1, that has lost its callers.
 */
double paths_to_profile(const struct paths *paths, const double *scales, struct profile *profile);

void paths_clear(struct paths *paths);

#endif
