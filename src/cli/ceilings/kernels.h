/* The loops that are timed, for each set of vector instructions. */
#ifndef CLI_CEILINGS_KERNELS_H
#define CLI_CEILINGS_KERNELS_H

#include "cli/ceilings/ceilings.h"

#include <stdint.h>

/* Arrays start at a multiple of this many bytes, and are a multiple of it long. */
enum { KERNELS_GRAIN = 1024 };

/**
 * Each lane of the nth chain starts as n, from 1, and in each round does x += x * factor.
 * @return the sum of all lanes.
 */
typedef double arithmetic_kernel(uint64_t rounds, double factor);

struct kernels {
    const char *name;
    int vector_bits;
    int chains; /* enough independent ones to keep every unit busy */
    arithmetic_kernel *arithmetic[CEILINGS_WIDTHS][CEILINGS_PRECISIONS];
    void (*fill)(double *a, size_t count, double value);
    /** @return the exclusive or of all the words that it read. */
    uint64_t (*read)(const double *a, size_t count, uint64_t passes);
    /** a = b + s * c */
    void (*triad)(double *a, const double *b, const double *c, double s, size_t count,
                  uint64_t passes);
    /** a = s * a */
    void (*update)(double *a, double s, size_t count, uint64_t passes);
};

/** Those that this CPU and its kernel can run, widest first: at least one, and then NULL. */
const struct kernels *kernels_usable(size_t index);

#endif
