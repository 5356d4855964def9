/* The most that this machine can do: its peak flops, and the bandwidth of each level of memory. */
#ifndef CLI_CEILINGS_CEILINGS_H
#define CLI_CEILINGS_CEILINGS_H

#include <stdbool.h>
#include <stddef.h>

enum ceilings_width { CEILINGS_SCALAR, CEILINGS_VECTOR, CEILINGS_WIDTHS };
enum ceilings_precision { CEILINGS_DOUBLE, CEILINGS_SINGLE, CEILINGS_PRECISIONS };
enum { CEILINGS_MAX_LEVELS = 5, CEILINGS_MAX_NOTES = 4 };

/**
 * A data cache, or memory. The bytes of L1 are those that instructions load and store. Those of any
 * other level are whole lines that the level above fetches from it or writes back to it, so an
 * element of a[i] = b[i] + s * c[i] in doubles is 24 bytes of L1 and 32 of the rest.
 */
struct ceilings_level {
    const char *name;        /* "L1", "L2", "L3", "L4" or "memory" */
    size_t size;             /* in bytes, of one such cache; 0 for memory */
    size_t working_set;      /* the bytes that each thread went over */
    double bytes_per_second; /* of all threads together, with the best mix of accesses */
    const char *mix;         /* which that was: "read", "triad" or "update" */
};

/** It owns nothing: its strings are constants. */
struct ceilings {
    int threads;              /* how many measured */
    int cores;                /* that they ran on */
    const char *instructions; /* the vector instructions, such as "AVX2+FMA" */
    int vector_bits;
    /* Of all threads together. A fused multiply-add is two flops in each lane. */
    double flops_per_second[CEILINGS_WIDTHS][CEILINGS_PRECISIONS];
    size_t line_size;
    /* Nearest first, and memory last. A cache that cannot be measured apart is left out. */
    struct ceilings_level levels[CEILINGS_MAX_LEVELS];
    int level_count;
    bool was_disturbed; /* by other work, so that the ceilings may be off; a note says so */
    /* Whatever limits trust in the figures, to show the user; no capital and no full stop. */
    const char *notes[CEILINGS_MAX_NOTES];
    int note_count;
};

/** Called on the caller's thread as @p done rises from 0 to 1. @p what is such as "L2" or "flops".
 */
typedef void ceilings_progress(void *context, double done, const char *what);

/** How many CPUs this process may run on, which is the most threads that measure. */
int ceilings_cpus(void);

/**
 * Measures with @p threads threads, or the nearest number from 1 to ceilings_cpus(), each pinned to
 * a CPU, and on different cores as far as there are any. It takes some seconds, and less than 10.
 * The caller's own affinity is left alone. @p progress may be NULL.
 * @return false, with a message, if the threads or their memory cannot be had.
 */
bool ceilings_measure(int threads, ceilings_progress *progress, void *context,
                      struct ceilings *out);

#endif
