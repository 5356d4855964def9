/* The mixes of loads and stores, and the bytes that each moves. */
#ifndef CLI_CEILINGS_MIXES_H
#define CLI_CEILINGS_MIXES_H

#include "cli/ceilings/kernels.h"

/* A working set is a multiple of this, so that every mix can divide it into its arrays. */
enum { MIXES_GRAIN = 3 * KERNELS_GRAIN };

struct mix {
    const char *name;
    void (*run)(const struct kernels *kernels, double *set, size_t count, uint64_t passes);
    int arrays;
    int loads, stores; /* for an element of the arrays */
    int allocations;   /* the stores to lines that it has not read, and so has to fetch */
};

enum { MIX_COUNT = 3 };
extern const struct mix mixes[MIX_COUNT];

/** What one pass over @p working_set bytes moves, as `struct ceilings_level` counts it. */
size_t mix_bytes(const struct mix *mix, size_t working_set, bool is_first_level);

#endif
