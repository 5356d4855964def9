/* Statistics of repeated timings. */
#ifndef UTILITIES_SAMPLES_H
#define UTILITIES_SAMPLES_H

#include <stddef.h>

struct utility_summary {
    long long min, max;
    double mean, deviation;
};

/** Sorts @p samples, at least one, and summarises them. */
struct utility_summary utility_summarise(long long *samples, size_t count);

#endif
