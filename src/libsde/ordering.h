/* The loops that compare a recorder's elements, compiled once for each built-in comparator. */
#ifndef PPL_LIBSDE_ORDERING_H
#define PPL_LIBSDE_ORDERING_H

#include "libsde/internal.h"

typedef int (*sde_compare_fn)(const void *, const void *);

/** Elements in a row. */
struct sde_span {
    const char *first;
    size_t count, size;
};

/** The elements between two bounds, and how many others come before the last of them. */
struct sde_band {
    const void *low, *high; /* NULL for no bound */
    size_t below, at_low, at_high;
    const void **inside;
    size_t count, capacity;
};

struct sde_ordering {
    size_t key_size; /* the bytes of an element that it reads; 0 if unknown */

    /** Updates the least and the greatest element, which are not NULL. */
    void (*widen)(const void *extremes[2], struct sde_span span, sde_compare_fn compare);

    /** The band has room for the whole span. */
    void (*sift)(struct sde_band *band, struct sde_span span, sde_compare_fn compare);

    /** What sorting would put at @p rank. It ends even if @p compare is inconsistent. */
    const void *(*select)(const void **elements, size_t count, size_t rank, sde_compare_fn compare);
};

const struct sde_ordering *ppl_sde_ordering_of(sde_compare_fn compare);

/** The next of a fixed sequence of well-mixed numbers. */
static inline uint64_t sde_random(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + 1;
    return *state >> 16;
}

#endif
