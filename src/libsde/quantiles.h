/* Exact order statistics of a log, by quickselect. They are kept until the log grows. */
#ifndef PPL_LIBSDE_QUANTILES_H
#define PPL_LIBSDE_QUANTILES_H

#include "libsde/log.h"

typedef int (*sde_compare_fn)(const void *, const void *);

struct sde_ordering {
    size_t size; /* of an element */
    sde_compare_fn compare;

    /** Moves the elements less than @p pivot, or not greater, to the front. @return their end. */
    void *(*partition)(const struct sde_ordering *ordering, void *first, void *end,
                       const void *pivot, bool or_equal);
};

/** False if @p compare is a built-in one that reads more than @p size bytes. */
bool ppl_sde_choose_ordering(struct sde_ordering *ordering, size_t size, sde_compare_fn compare);

/**
 * In a section: *element gets a heap copy of the one at @p quarter quarters of the sorted log, from
 * 0 for the least to 4 for the greatest, unless the log is empty. @return SDE_OK or SDE_ENOMEM.
 */
int ppl_sde_quantile(struct sde_log *log, const struct sde_ordering *ordering, unsigned quarter,
                     void **element);

#endif
