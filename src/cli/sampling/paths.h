/* The call paths of samples, by site, added up while the program runs. */
#ifndef CLI_SAMPLING_PATHS_H
#define CLI_SAMPLING_PATHS_H

#include "cli/symbols/numbering.h"
#include "cli/symbols/symbols.h"

/** Set the first three members, and zero the rest. */
struct paths {
    struct symbols *symbols;
    size_t event_count;
    size_t most_nodes; /* past which a new path keeps only its innermost site */

    struct numbering nodes; /* by parent and site */
    uint64_t *counts;
    uint64_t shortened; /* samples */
};

/** @p sites are innermost first, and at least one. */
void paths_add(struct paths *paths, const uint32_t *sites, size_t count, size_t event,
               uint64_t weight);

/** Multiplies each event's counts by its scale. */
void paths_to_profile(const struct paths *paths, const double *scales, struct profile *profile);

void paths_clear(struct paths *paths);

#endif
