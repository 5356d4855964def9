/* Statistics of repeated timings. */
#include "utilities/utility.h"

#include <math.h>
#include <stdlib.h>

static int ascending(const void *left, const void *right)
{
    long long a = *(const long long *)left, b = *(const long long *)right;
    return (a > b) - (a < b);
}

struct utility_summary utility_summarise(long long *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, ascending);
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        sum += (double)samples[i];
    double mean = sum / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += ((double)samples[i] - mean) * ((double)samples[i] - mean);
    return (struct utility_summary){samples[0], samples[count - 1], mean,
                                    sqrt(squares / (double)count)};
}
