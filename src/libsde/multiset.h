/* The table behind a counting set. One caller at a time. All in line, for its one user. */
#ifndef PPL_LIBSDE_MULTISET_H
#define PPL_LIBSDE_MULTISET_H

#include "common/index.h"
#include "libsde/internal.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/** All zero is an empty one. */
struct sde_multiset {
    struct ppl_index index;
    struct sde_entry *entries;
    uint32_t capacity, used;
    uint32_t last_freed; /* one more than its position; 0 if none below `used` is free */
};

/** What tells one element from another. */
struct sde_key {
    const void *bytes;
    uint32_t size, type_id, hash;
};

SDE_INLINE struct sde_key sde_key_of(const void *bytes, size_t size, uint32_t type_id)
{
    return (struct sde_key){bytes, (uint32_t)size, type_id,
                            (uint32_t)XXH3_64bits_withSeed(bytes, size, type_id)};
}

enum { FIRST_CAPACITY = 16, SHORT_ELEMENT = 16 };

struct sde_entry {
    uint32_t count; /* 0 for a free entry */
    uint32_t type_id, key_size, size;
    union {
        char bytes[SHORT_ELEMENT];
        char *block; /* for a longer one */
        uint32_t freed_before;
    } element;
};

/* The reader knows only the first member. */
struct node {
    cset_list_object_t object;
    uint32_t key_size;
};

static const char *element_of(const struct sde_entry *entry)
{
    return entry->size > SHORT_ELEMENT ? entry->element.block : entry->element.bytes;
}

static void free_element(struct sde_entry *entry)
{
    if (entry->size > SHORT_ELEMENT)
        free(entry->element.block);
}

struct lookup {
    const struct sde_entry *entries;
    struct sde_key key;
};

SDE_INLINE bool is_at(const void *opaque, uint32_t position)
{
    const struct lookup *lookup = opaque;
    const struct sde_entry *entry = &lookup->entries[position];
    return entry->type_id == lookup->key.type_id && entry->key_size == lookup->key.size &&
           memcmp(element_of(entry), lookup->key.bytes, lookup->key.size) == 0;
}

SDE_INLINE struct ppl_bucket *probe(const struct sde_multiset *set, struct sde_key key)
{
    return ppl_index_probe(&set->index, key.hash, is_at, &(struct lookup){set->entries, key});
}

SDE_RARE static bool grow_entries(struct sde_multiset *set)
{
    /* It wraps to 0 where positions would run out. */
    uint32_t capacity = set->capacity ? 2 * set->capacity : FIRST_CAPACITY;
    struct sde_entry *entries = capacity ? realloc(set->entries, capacity * sizeof *entries) : NULL;
    if (!entries)
        return false;
    set->entries = entries;
    set->capacity = capacity;
    return true;
}

/** The element is @p size bytes from the key's on. @return SDE_OK, or an error with no change. */
SDE_INLINE int sde_multiset_add(struct sde_multiset *set, struct sde_key key, uint32_t size)
{
    if (!ppl_index_reserve(&set->index, malloc))
        return SDE_ENOMEM;
    struct ppl_bucket *bucket = probe(set, key);
    if (bucket->position != PPL_VACANT) {
        uint32_t *count = &set->entries[bucket->position].count;
        if (*count == UINT32_MAX)
            return SDE_EINVAL;
        ++*count;
        return SDE_OK;
    }

    if (!set->last_freed && set->used == set->capacity && !grow_entries(set))
        return SDE_ENOMEM;
    char *block = size > SHORT_ELEMENT ? malloc(size) : NULL;
    if (size > SHORT_ELEMENT && !block)
        return SDE_ENOMEM;
    uint32_t position = set->last_freed ? set->last_freed - 1 : set->used++;
    struct sde_entry *entry = &set->entries[position];
    if (set->last_freed)
        set->last_freed = entry->element.freed_before;
    *entry = (struct sde_entry){1, key.type_id, key.size, size, .element.block = block};
    memcpy(block ? block : entry->element.bytes, key.bytes, size);
    ppl_index_fill(&set->index, bucket, key.hash, position);
    return SDE_OK;
}

/** Lowers the count by @p times, at most to 0. */
SDE_INLINE void sde_multiset_subtract(struct sde_multiset *set, struct sde_key key, uint32_t times)
{
    struct ppl_bucket *bucket = set->index.count ? probe(set, key) : NULL;
    if (!bucket || bucket->position == PPL_VACANT)
        return;
    struct sde_entry *entry = &set->entries[bucket->position];
    entry->count -= times < entry->count ? times : entry->count;
    if (entry->count == 0) {
        free_element(entry);
        entry->element.freed_before = set->last_freed;
        set->last_freed = bucket->position + 1;
        ppl_index_vacate(&set->index, bucket);
    }
}

static inline void sde_multiset_clear(struct sde_multiset *set)
{
    for (size_t i = 0; i < set->used; i++)
        if (set->entries[i].count)
            free_element(&set->entries[i]);
    free(set->entries);
    ppl_index_clear(&set->index);
    *set = (struct sde_multiset){.entries = NULL};
}

static inline void sde_multiset_free_list(void *list)
{
    for (cset_list_object_t *object = list, *next; object; object = next) {
        next = object->next;
        free(object->ptr);
        free(object);
    }
}

/** Makes the list that a reader gets. False without memory. */
static inline bool sde_multiset_list(const struct sde_multiset *set, cset_list_object_t **list)
{
    cset_list_object_t *first = NULL;
    for (size_t i = 0; i < set->used; i++) {
        const struct sde_entry *entry = &set->entries[i];
        if (!entry->count)
            continue;
        struct node *node = malloc(sizeof *node);
        void *copy = node ? malloc(entry->size ? entry->size : 1) : NULL;
        if (!copy) {
            free(node);
            sde_multiset_free_list(first);
            return false;
        }
        memcpy(copy, element_of(entry), entry->size);
        *node = (struct node){{entry->count, entry->type_id, entry->size, copy, first},
                              entry->key_size};
        first = &node->object;
    }
    *list = first;
    return true;
}

/** For a list from the call above. */
static inline void sde_multiset_subtract_list(struct sde_multiset *set,
                                              const cset_list_object_t *list)
{
    for (; list; list = list->next) {
        struct sde_key key =
            sde_key_of(list->ptr, ((const struct node *)list)->key_size, list->type_id);
        sde_multiset_subtract(set, key, list->count);
    }
}

#endif
