#include "libsde/number.h"

/* ---- Baselines ---- */

/* A rebase keeps both values, so that one which fails changes nothing, and a source that it meets
 * twice reads the same both times. */
struct baseline {
    uint64_t serial; /* 0 for a free entry */
    uint64_t rebase; /* that stored `moved` */
    uint64_t moved, before;
};

/* Replaced whole when it is half full, since a signal handler may read at any point. */
struct sde_baseline_table {
    size_t capacity, count;
    struct baseline entries[];
};

static size_t table_bytes(size_t capacity)
{
    return sizeof(struct sde_baseline_table) + capacity * sizeof(struct baseline);
}

static void free_table(struct sde_baseline_table *table)
{
    ppl_sde_pool_give(table, table ? table_bytes(table->capacity) : 0);
}

void ppl_sde_baselines_free(struct sde_baselines *baselines)
{
    free_table(baselines->table);
}

static struct baseline *probe(struct sde_baseline_table *table, uint64_t serial)
{
    size_t mask = table->capacity - 1;
    size_t index = (serial * UINT64_C(0x9e3779b97f4a7c15) >> 32) & mask;
    while (table->entries[index].serial && table->entries[index].serial != serial)
        index = (index + 1) & mask;
    return &table->entries[index];
}

static uint64_t in_force(const struct sde_baselines *baselines, const struct baseline *entry)
{
    return entry->rebase <= baselines->settled_rebase ? entry->moved : entry->before;
}

uint64_t ppl_sde_baseline_of(const struct sde_baselines *baselines, const struct sde_source *source)
{
    if (baselines->are_shared)
        return SDE_PEEK(source->shared_baseline);
    struct sde_baseline_table *table = SDE_LOAD(baselines->table);
    return table ? in_force(baselines, probe(table, sde_serial(source))) : 0;
}

/* A source that the last rebase did not meet has been removed. */
static bool is_current(const struct sde_baselines *baselines, const struct baseline *entry)
{
    return entry->serial && entry->rebase >= baselines->settled_rebase;
}

static bool make_room(struct sde_baselines *baselines, struct sde_thread *self)
{
    struct sde_baseline_table *old = baselines->table;
    if (old && 2 * old->count < old->capacity)
        return true;
    size_t old_capacity = old ? old->capacity : 0, count = 0;
    for (size_t i = 0; i < old_capacity; i++)
        count += is_current(baselines, &old->entries[i]);
    size_t capacity = (size_t)4 << sde_log2(count + 4);
    struct sde_baseline_table *table = ppl_sde_pool_take(&self->pool, table_bytes(capacity));
    if (!table)
        return false;
    *table = (struct sde_baseline_table){.capacity = capacity, .count = count};
    for (size_t i = 0; i < old_capacity; i++)
        if (is_current(baselines, &old->entries[i]))
            *probe(table, old->entries[i].serial) = old->entries[i];
    SDE_STORE(baselines->table, table);
    free_table(old);
    return true;
}

/* Gives the old baseline, and may replace @p value with what this rebase has seen already. */
static int move_baseline(struct sde_reading *reading, struct sde_source *source, uint64_t *value,
                         uint64_t *baseline)
{
    struct sde_baselines *baselines = reading->baselines;
    if (baselines->are_shared) {
        *baseline = SDE_SWAP(source->shared_baseline, *value);
        return SDE_OK;
    }
    if (!make_room(baselines, reading->self))
        return SDE_ENOMEM;
    struct baseline *entry = probe(baselines->table, sde_serial(source));
    if (entry->rebase != reading->rebase) {
        baselines->table->count += !entry->serial;
        entry->before = in_force(baselines, entry);
        SDE_STORE(entry->rebase, reading->rebase);
        SDE_STORE(entry->moved, *value);
        SDE_STORE(entry->serial, sde_serial(source));
    }
    *value = entry->moved;
    *baseline = entry->before;
    return SDE_OK;
}

/* ---- Numbers ---- */

int ppl_sde_read_single(struct sde_reading *reading, struct sde_source *source,
                        struct sde_number *number)
{
    if (source->type == SDE_UNKNOWN_TYPE) {
        reading->problem = "its library registered it with an unknown type; that has to be "
                           "PAPI_SDE_long_long, PAPI_SDE_int, PAPI_SDE_double or PAPI_SDE_float";
        return SDE_EINVAL;
    }
    uint64_t value = source->kind->number(source, reading->self), baseline = 0;
    int status = SDE_OK;
    if (source->is_delta && reading->rebase)
        status = move_baseline(reading, source, &value, &baseline);
    else if (source->is_delta)
        baseline = ppl_sde_baseline_of(reading->baselines, source);

    *number = (struct sde_number){.bits = value - baseline, .is_double = sde_is_double(source)};
    if (sde_is_double(source))
        number->bits = sde_bits_of(sde_double_of(value) - sde_double_of(baseline));
    return status;
}
