/* Comparing and moving a recorder's elements. */
#ifndef PPL_LIBSDE_ORDERING_H
#define PPL_LIBSDE_ORDERING_H

#include "libsde/internal.h"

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

void ppl_sde_swap_elements(char *a, char *b, size_t size);

#endif
