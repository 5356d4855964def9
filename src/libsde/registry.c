#include "libsde/registry.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_CAPACITY = 64 };

/* Replaced whole when it is full, since sections read it. */
struct id_table {
    struct sde_retiree retiree;
    uint32_t first, capacity;
    struct sde_event *events[];
};

static struct id_table *ids;
static uint32_t id_limit;

static struct sde_event **buckets;
static size_t bucket_count, event_count;

static uint32_t hash_of(const char *name)
{
    return (uint32_t)XXH3_64bits(name, strlen(name));
}

static struct sde_event **bucket_of(uint32_t hash)
{
    return &buckets[hash & (bucket_count - 1)];
}

static void put_in_bucket(struct sde_event *event)
{
    event->same_bucket = *bucket_of(event->hash);
    *bucket_of(event->hash) = event;
}

static struct sde_event *find(const char *name, uint32_t hash)
{
    struct sde_event *event = buckets ? *bucket_of(hash) : NULL;
    while (event && (event->hash != hash || strcmp(event->name, name) != 0))
        event = event->same_bucket;
    return event;
}

struct sde_event *ppl_sde_find_event(const char *name)
{
    return find(name, hash_of(name));
}

struct sde_event *ppl_sde_event_with_id(uint32_t id)
{
    struct id_table *table = SDE_LOAD(ids);
    return table && id - table->first < table->capacity ? SDE_LOAD(table->events[id - table->first])
                                                        : NULL;
}

uint32_t ppl_sde_id_limit(void)
{
    return SDE_LOAD(id_limit);
}

static void replace_ids(struct id_table *table)
{
    struct id_table *old = SDE_SWAP(ids, table);
    if (old)
        ppl_sde_retire(&old->retiree, ppl_sde_free_retiree);
}

static bool make_room_for_id(void)
{
    if (ids && id_limit - ids->first < ids->capacity)
        return true;
    uint32_t first = ids ? ids->first : id_limit;
    while (first < id_limit && !ppl_sde_event_with_id(first))
        first++;
    size_t kept = id_limit - first, capacity = 2 * kept + FIRST_CAPACITY;
    /* sde_ti_* pass ids as int. */
    struct id_table *table = first + capacity > INT32_MAX
                                 ? NULL
                                 : calloc(1, sizeof *table + capacity * sizeof(struct sde_event *));
    if (!table)
        return false;
    table->first = first;
    table->capacity = (uint32_t)capacity;
    for (uint32_t i = 0; i < kept; i++)
        table->events[i] = ppl_sde_event_with_id(first + i);
    replace_ids(table);
    return true;
}

static bool make_room_for_name(void)
{
    if (event_count < bucket_count)
        return true;
    size_t count = bucket_count ? 4 * bucket_count : FIRST_CAPACITY;
    struct sde_event **larger = calloc(count, sizeof(struct sde_event *));
    if (!larger)
        return false;
    free(buckets);
    buckets = larger;
    bucket_count = count;
    for (uint32_t id = ids->first; id < id_limit; id++) {
        struct sde_event *event = ppl_sde_event_with_id(id);
        if (event)
            put_in_bucket(event);
    }
    return true;
}

static void free_tables_if_empty(void)
{
    if (event_count > 0)
        return;
    replace_ids(NULL);
    free(buckets);
    buckets = NULL;
    bucket_count = 0;
}

static struct sde_event *new_event(const char *name, uint32_t hash)
{
    size_t size = strlen(name) + 1;
    struct sde_event *event =
        make_room_for_id() && make_room_for_name() ? malloc(sizeof *event + size) : NULL;
    if (!event) {
        free_tables_if_empty();
        return NULL;
    }
    *event = (struct sde_event){.id = id_limit, .hash = hash};
    memcpy(event->name, name, size);
    put_in_bucket(event);
    SDE_STORE(ids->events[event->id - ids->first], event);
    SDE_STORE(id_limit, id_limit + 1);
    event_count++;
    return event;
}

struct sde_event *ppl_sde_hold_event(const char *name)
{
    uint32_t hash = hash_of(name);
    struct sde_event *event = find(name, hash);
    if (!event)
        event = new_event(name, hash);
    if (event)
        event->holds++;
    return event;
}

void ppl_sde_drop_event(struct sde_event *event)
{
    if (--event->holds > 0)
        return;
    struct sde_event **link = bucket_of(event->hash);
    while (*link != event)
        link = &(*link)->same_bucket;
    *link = event->same_bucket;
    SDE_STORE(ids->events[event->id - ids->first], NULL);
    /* A call that failed half-way uses up no ids. */
    if (!event->removals && event->id + 1 == id_limit)
        SDE_STORE(id_limit, event->id);
    event_count--;
    free(event->description);
    ppl_sde_retire(&event->retiree, ppl_sde_free_retiree);
    free_tables_if_empty();
}
