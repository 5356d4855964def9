/* One value of a metric. */
#ifndef PPL_REGIONS_VALUE_H
#define PPL_REGIONS_VALUE_H

#include <limits.h>
#include <stdbool.h>

union ppl_value {
    long long whole;
    double real;
};

/* No measurement. As a double these bits are -0.0, which is stored as 0.0. */
#define PPL_ABSENT ((union ppl_value){.whole = LLONG_MIN})

static inline bool ppl_is_absent(union ppl_value value)
{
    return value.whole == LLONG_MIN;
}

static inline double ppl_as_real(union ppl_value value, bool is_real)
{
    return is_real ? value.real : (double)value.whole;
}

/** a + b, or a - b for a @p sign of -1. Counts wrap around. */
static inline union ppl_value ppl_value_add(union ppl_value a, int sign, union ppl_value b,
                                            bool is_real)
{
    if (ppl_is_absent(a) || ppl_is_absent(b))
        return PPL_ABSENT;
    if (is_real)
        return (union ppl_value){.real = a.real + sign * b.real};
    unsigned long long term = (unsigned long long)sign * (unsigned long long)b.whole;
    return (union ppl_value){.whole = (long long)((unsigned long long)a.whole + term)};
}

#endif
