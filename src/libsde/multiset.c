#include "libsde/multiset.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_CAPACITY = 16, SHORT_ELEMENT = 16 };

struct sde_entry {
    uint32_t count; /* 0 for a free entry */
    uint32_t hash, type_id, key_size, size;
    union {
        char bytes[SHORT_ELEMENT];
        char *block; /* for a longer one */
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

/* Most keys are an address or a long long, which the compiler handles in line if it knows. */
#define WITH_USUAL_SIZE(size, call, ...) \
    ((size) == sizeof(uint64_t) ? call(__VA_ARGS__, sizeof(uint64_t)) : call(__VA_ARGS__, size))

static uint32_t hash_of(struct sde_key key)
{
    return (uint32_t)XXH3_64bits_withSeed(key.bytes, key.size, key.type_id);
}

static bool matches(const struct sde_entry *entry, struct sde_key key, uint32_t hash)
{
    return entry->hash == hash && entry->type_id == key.type_id && entry->key_size == key.size &&
           WITH_USUAL_SIZE(key.size, memcmp, element_of(entry), key.bytes) == 0;
}

/* The key's entry, or the free one where it would go. */
SDE_INLINE struct sde_entry *probe(const struct sde_multiset *set, struct sde_key key,
                                   uint32_t hash)
{
    size_t mask = set->capacity - 1, index = hash & mask;
    while (set->entries[index].count && !matches(&set->entries[index], key, hash))
        index = (index + 1) & mask;
    return &set->entries[index];
}

SDE_RARE static bool grow(struct sde_multiset *set)
{
    size_t capacity = set->capacity ? 2 * set->capacity : FIRST_CAPACITY;
    struct sde_entry *entries = calloc(capacity, sizeof *entries);
    if (!entries)
        return false;
    for (size_t i = 0; i < set->capacity; i++) {
        if (!set->entries[i].count)
            continue;
        size_t index = set->entries[i].hash & (capacity - 1);
        while (entries[index].count)
            index = (index + 1) & (capacity - 1);
        entries[index] = set->entries[i];
    }
    free(set->entries);
    set->entries = entries;
    set->capacity = capacity;
    return true;
}

int ppl_sde_multiset_add(struct sde_multiset *set, struct sde_key key, uint32_t size)
{
    if (3 * set->count >= 2 * set->capacity && !grow(set))
        return SDE_ENOMEM;
    uint32_t hash = hash_of(key);
    struct sde_entry *entry = probe(set, key, hash);
    if (entry->count == UINT32_MAX)
        return SDE_EINVAL;
    if (entry->count == 0) {
        *entry = (struct sde_entry){
            .hash = hash, .type_id = key.type_id, .key_size = key.size, .size = size};
        char *element = entry->element.bytes;
        if (size > SHORT_ELEMENT)
            element = entry->element.block = malloc(size);
        if (!element)
            return SDE_ENOMEM;
        WITH_USUAL_SIZE(size, memcpy, element, key.bytes);
        set->count++;
    }
    entry->count++;
    return SDE_OK;
}

/* Moves later entries up, so that no probe stops short of its key. */
static void close_gap(struct sde_multiset *set, size_t gap)
{
    size_t mask = set->capacity - 1;
    for (size_t index = (gap + 1) & mask; set->entries[index].count; index = (index + 1) & mask) {
        if (((index - set->entries[index].hash) & mask) >= ((index - gap) & mask)) {
            set->entries[gap] = set->entries[index];
            gap = index;
        }
    }
    set->entries[gap].count = 0;
}

void ppl_sde_multiset_subtract(struct sde_multiset *set, struct sde_key key, uint32_t times)
{
    if (set->count == 0)
        return;
    struct sde_entry *entry = probe(set, key, hash_of(key));
    if (entry->count > times) {
        entry->count -= times;
    } else if (entry->count > 0) {
        free_element(entry);
        close_gap(set, (size_t)(entry - set->entries));
        set->count--;
    }
}

void ppl_sde_multiset_clear(struct sde_multiset *set)
{
    for (size_t i = 0; i < set->capacity; i++)
        if (set->entries[i].count)
            free_element(&set->entries[i]);
    free(set->entries);
    *set = (struct sde_multiset){.entries = NULL};
}

void ppl_sde_multiset_free_list(void *list)
{
    for (cset_list_object_t *object = list, *next; object; object = next) {
        next = object->next;
        free(object->ptr);
        free(object);
    }
}

bool ppl_sde_multiset_list(const struct sde_multiset *set, cset_list_object_t **list)
{
    cset_list_object_t *first = NULL;
    for (size_t i = 0; i < set->capacity; i++) {
        const struct sde_entry *entry = &set->entries[i];
        if (!entry->count)
            continue;
        struct node *node = malloc(sizeof *node);
        void *copy = node ? malloc(entry->size ? entry->size : 1) : NULL;
        if (!copy) {
            free(node);
            ppl_sde_multiset_free_list(first);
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

void ppl_sde_multiset_subtract_list(struct sde_multiset *set, const cset_list_object_t *list)
{
    for (; list; list = list->next) {
        struct sde_key key = {list->ptr, ((const struct node *)list)->key_size, list->type_id};
        ppl_sde_multiset_subtract(set, key, list->count);
    }
}
