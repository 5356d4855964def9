#include "libsde/registry.h"

#include "common/index.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_CAPACITY = 64 };

/* Replaced whole when it is full, since sections read it. */
struct id_table {
    struct sde_garbage garbage;
    uint32_t first, capacity;
    struct sde_event *events[];
};

void (*ppl_sde_overflow_hook)(uint32_t id, long long value);

static struct id_table *ids;
static uint32_t id_limit;

static struct ppl_index names; /* whose positions are ids */

static bool has_name(const void *name, uint32_t id)
{
    return strcmp(ids->events[id - ids->first]->name, name) == 0;
}

static struct ppl_bucket *probe(const char *name, uint32_t *hash)
{
    *hash = (uint32_t)XXH3_64bits(name, strlen(name));
    return ppl_index_probe(&names, *hash, has_name, name);
}

struct sde_event *ppl_sde_find_event(const char *name)
{
    uint32_t hash;
    return names.count ? ppl_sde_event_with_id(probe(name, &hash)->position) : NULL;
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
        ppl_sde_retire(&old->garbage, ppl_sde_free_garbage);
}

static bool make_room_for_id(void)
{
    if (ids && id_limit - ids->first < ids->capacity)
        return true;
    uint32_t first = ids ? ids->first : id_limit;
    while (first < id_limit && !ppl_sde_event_with_id(first))
        first++;
    size_t kept = id_limit - first, capacity = 4 * kept + FIRST_CAPACITY;
    /* sde_ti_* pass ids as int. */
    struct id_table *table = first + capacity > INT32_MAX
                                 ? NULL
                                 : calloc(1, sizeof *table + capacity * sizeof(struct sde_event *));
    if (!table)
        return false;
    table->first = first;
    table->capacity = (uint32_t)capacity;
    if (kept)
        memcpy(table->events, &ids->events[first - ids->first], kept * sizeof(struct sde_event *));
    replace_ids(table);
    return true;
}

static void free_tables_if_empty(void)
{
    if (names.count == 0) {
        replace_ids(NULL);
        ppl_index_clear(&names);
    }
}

static struct sde_event *find_or_make(const char *name)
{
    uint32_t hash;
    struct ppl_bucket *bucket = probe(name, &hash);
    if (bucket->position != PPL_VACANT)
        return ppl_sde_event_with_id(bucket->position);
    size_t size = strlen(name) + 1;
    struct sde_event *event = make_room_for_id() ? malloc(sizeof *event + size) : NULL;
    if (!event)
        return NULL;
    *event = (struct sde_event){.id = id_limit};
    memcpy(event->name, name, size);
    ppl_index_fill(&names, bucket, hash, event->id);
    SDE_STORE(ids->events[event->id - ids->first], event);
    SDE_STORE(id_limit, id_limit + 1);
    return event;
}

struct sde_event *ppl_sde_hold_event(const char *name)
{
    struct sde_event *event = ppl_index_reserve(&names, malloc) ? find_or_make(name) : NULL;
    if (event)
        event->holds++;
    else
        free_tables_if_empty();
    return event;
}

void ppl_sde_drop_event(struct sde_event *event)
{
    if (--event->holds > 0)
        return;
    uint32_t hash;
    ppl_index_vacate(&names, probe(event->name, &hash));
    SDE_STORE(ids->events[event->id - ids->first], NULL);
    /* A call that failed half-way uses up no ids. */
    if (!event->removals && event->id + 1 == id_limit)
        SDE_STORE(id_limit, event->id);
    free(event->description);
    ppl_sde_retire(&event->garbage, ppl_sde_free_garbage);
    free_tables_if_empty();
}

int ppl_sde_hold_for_tool(const char *name, uint32_t *id)
{
    if (!strstr(name, "::") || strnlen(name, SDE_LONGEST_NAME + 1) > SDE_LONGEST_NAME)
        return SDE_ENOEVNT;
    struct sde_event *event = ppl_sde_hold_event(name);
    if (!event)
        return SDE_ENOMEM;
    *id = event->id;
    if (event->is_held_by_tool)
        ppl_sde_drop_event(event);
    event->is_held_by_tool = true;
    return SDE_OK;
}

void ppl_sde_drop_tool_holds(void)
{
    for (uint32_t id = ppl_sde_id_limit(); id-- > 0;) {
        struct sde_event *event = ppl_sde_event_with_id(id);
        if (!event)
            continue;
        SDE_STORE(event->listeners, 0);
        SDE_STORE(event->armed_when_empty, false);
        if (event->is_held_by_tool) {
            event->is_held_by_tool = false;
            ppl_sde_drop_event(event);
        }
    }
}
