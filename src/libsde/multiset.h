/* The table behind a counting set. One caller at a time. */
#ifndef PPL_LIBSDE_MULTISET_H
#define PPL_LIBSDE_MULTISET_H

#include "libsde/index.h"

/** All zero is an empty one. */
struct sde_multiset {
    struct sde_index index;
    struct sde_entry *entries;
    uint32_t capacity, used;
    uint32_t last_freed; /* one more than its position; 0 if none below `used` is free */
};

/** What tells one element from another. */
struct sde_key {
    const void *bytes;
    uint32_t size, type_id;
};

/** The element is @p size bytes from the key's on. @return SDE_OK, or an error with no change. */
int ppl_sde_multiset_add(struct sde_multiset *set, struct sde_key key, uint32_t size);

/** Lowers the count by @p times, at most to 0. */
void ppl_sde_multiset_subtract(struct sde_multiset *set, struct sde_key key, uint32_t times);

void ppl_sde_multiset_clear(struct sde_multiset *set);

/** Makes the list that a reader gets. False without memory. */
bool ppl_sde_multiset_list(const struct sde_multiset *set, cset_list_object_t **list);

/** For a list from the call above. */
void ppl_sde_multiset_subtract_list(struct sde_multiset *set, const cset_list_object_t *list);
void ppl_sde_multiset_free_list(void *list);

#endif
