#include "libsde/reader.h"

struct ppl_sde_traits ppl_sde_traits_of(const struct sde_event *event,
                                        const struct sde_source *source)
{
    if (!source)
        return (struct ppl_sde_traits){.is_absent = true, .is_block = SDE_LOAD(event->was_block)};
    return (struct ppl_sde_traits){
        .is_double = sde_is_double(source),
        .is_block = source->kind->copy != NULL,
        .is_created = source->kind->is_created,
    };
}

static int blame(struct sde_reader *reader, size_t index, int status, const char *problem)
{
    reader->shown.culprit = index;
    reader->shown.problem = problem;
    return status;
}

/* One call's arguments. */
struct pass {
    struct sde_reader *reader;
    uint64_t *values;
    size_t stride;
    unsigned reasons;
    bool has_blocks, is_plain;
};

static uint64_t *value_at(const struct pass *pass, size_t index)
{
    return ppl_sde_value_at(pass->values, pass->stride, index);
}

static void *block_at(const struct pass *pass, size_t index)
{
    return (void *)(uintptr_t)*value_at(pass, index);
}

static int read_numbers(struct pass *pass, struct sde_reading *reading)
{
    struct sde_reader *reader = pass->reader;
    for (size_t i = 0; i < reader->count; i++) {
        struct sde_reader_entry *entry = &reader->entries[i];
        struct sde_source *source = SDE_LOAD(entry->event->source);
        struct ppl_sde_traits traits = ppl_sde_traits_of(entry->event, source);
        /* What is absent reads -1, unless a reader would take that for an address. */
        struct sde_number number = {.bits = traits.is_block ? 0 : UINT64_MAX};
        if (source && !traits.is_block) {
            int status = sde_read_number(reading, source, &number, 0);
            if (status != SDE_OK)
                return blame(reader, i, status, reading->problem);
            traits.is_absent = number.is_absent;
            traits.is_double = number.is_double;
        }
        *value_at(pass, i) = number.bits;
        reader->shown.traits[i] = traits;
        pass->has_blocks |= traits.is_block;
        entry->length_of = source && source->kind->is_length
                               ? ((struct sde_dependent *)source)->whole->event
                               : NULL;

        pass->is_plain &= source && source->kind->address && source->type == PAPI_SDE_long_long;
        if (pass->is_plain) {
            entry->variable = source->kind->address(source);
            entry->baseline = ppl_sde_baseline_of(&reader->baselines, source);
        }
    }
    return SDE_OK;
}

/* The reader takes :CNT for the length of the block, so the two have to be of the same moment. */
static void match_lengths(const struct pass *pass, const struct sde_event *recorder, size_t length)
{
    for (size_t i = 0; i < pass->reader->count; i++)
        if (pass->reader->entries[i].length_of == recorder)
            *value_at(pass, i) = length;
}

static int copy_block(const struct pass *pass, size_t index)
{
    struct sde_reader_entry *entry = &pass->reader->entries[index];
    struct sde_source *source = SDE_LOAD(entry->event->source);
    entry->source = source && source->kind->copy ? source : NULL;
    pass->reader->shown.traits[index].is_absent = !entry->source;
    if (!(pass->reasons & PPL_SDE_REPORT))
        return SDE_OK;
    void *block = NULL;
    size_t length = 0;
    int status = entry->source ? source->kind->copy(source, &block, &length) : SDE_OK;
    *value_at(pass, index) = (uintptr_t)block;
    match_lengths(pass, entry->event, length);
    return status;
}

static int forget_block(const struct pass *pass, size_t index)
{
    struct sde_source *source = pass->reader->entries[index].source;
    if (!source || !source->kind->forget)
        return SDE_OK;
    return source->kind->forget(source, pass->reasons & PPL_SDE_REPORT, block_at(pass, index));
}

static int free_block(const struct pass *pass, size_t index)
{
    const struct sde_source *source = pass->reader->entries[index].source;
    if (source)
        source->kind->free_copy(block_at(pass, index));
    *value_at(pass, index) = 0;
    return SDE_OK;
}

static int each_block(const struct pass *pass, size_t count,
                      int (*act)(const struct pass *pass, size_t index))
{
    for (size_t i = 0; i < count; i++) {
        int status = pass->reader->shown.traits[i].is_block ? act(pass, i) : SDE_OK;
        if (status != SDE_OK)
            return blame(pass->reader, i, status,
                         "a signal handler cannot use a counting set that its thread is changing; "
                         "read it outside the handler");
    }
    return SDE_OK;
}

/* Counting sets are emptied last, when no allocation is left that could fail. */
static int read_blocks(const struct pass *pass)
{
    int status = each_block(pass, pass->reader->count, copy_block);
    if (status != SDE_OK)
        each_block(pass, pass->reader->shown.culprit, free_block);
    else if (pass->reasons & PPL_SDE_REBASE)
        status = each_block(pass, pass->reader->count, forget_block);
    return status;
}

int ppl_sde_reader_read_in(struct sde_reader *reader, struct sde_thread *self, uint64_t *values,
                           size_t stride, unsigned reasons)
{
    struct sde_baselines *baselines = &reader->baselines;
    struct sde_reading reading = {.self = self, .baselines = baselines};
    if (reasons & PPL_SDE_REBASE)
        reading.rebase = ++baselines->last_rebase;
    bool blocks_only = reasons & PPL_SDE_BLOCKS_ONLY;
    struct pass pass = {.reader = reader, .values = values, .stride = stride, .reasons = reasons};
    pass.has_blocks = blocks_only;
    pass.is_plain = !blocks_only && !reading.rebase;
    uint64_t last_rebase = baselines->last_rebase;

    SDE_STORE(reader->plain_epoch, 0);
    int status = blocks_only ? SDE_OK : read_numbers(&pass, &reading);
    if (status == SDE_OK && pass.has_blocks)
        status = read_blocks(&pass);
    if (status == SDE_OK && reading.rebase == baselines->last_rebase && reading.rebase)
        SDE_STORE(baselines->settled_rebase, reading.rebase);
    /* A signal handler may have reset the same reader meanwhile. */
    bool is_plain =
        status == SDE_OK && pass.is_plain && last_rebase == SDE_LOAD(baselines->last_rebase);
    SDE_STORE(reader->plain_epoch, is_plain ? SDE_PEEK(self->section) : 0);
    return status;
}

SDE_RARE static int read_in_full(struct sde_reader *reader, uint64_t *values, size_t stride,
                                 unsigned reasons)
{
    if (reasons == PPL_SDE_DISCARD)
        return SDE_OK;
    struct sde_thread *self = sde_enter();
    int status = SDE_ENOMEM;
    if (self) {
        status = ppl_sde_reader_read_in(reader, self, values, stride, reasons);
        sde_leave(self);
    }
    return reader->shown.finish ? reader->shown.finish(&reader->shown, values, status) : status;
}

/* Every removal begins an epoch, so within one the variables of the last read are still there. */
int ppl_sde_reader_read(struct ppl_sde_reader *shown, uint64_t *values, size_t stride,
                        unsigned reasons)
{
    struct sde_reader *reader = (struct sde_reader *)shown;
    struct sde_thread *self = sde_idle_self();
    if (PPL_UNLIKELY(!self || reasons > PPL_SDE_REPORT))
        return read_in_full(reader, values, stride, reasons);
    sde_occupy(self);
    sde_light_fence();
    if (PPL_UNLIKELY(SDE_PEEK(reader->plain_epoch) != SDE_LOAD(ppl_sde_epoch))) {
        sde_leave(self);
        return read_in_full(reader, values, stride, reasons);
    }
    for (const struct sde_reader_entry *entry = reader->entries, *end = entry + reader->count;
         entry < end; entry++) {
        *values = SDE_PEEK(*entry->variable) - entry->baseline;
        values = ppl_sde_value_at(values, stride, 1);
    }
    sde_leave(self);
    return SDE_OK;
}

int ppl_sde_reader_write_in(struct sde_reader *reader, const long long *values)
{
    for (size_t i = 0; i < reader->count; i++) {
        struct sde_source *source = reader->entries[i].source =
            SDE_LOAD(reader->entries[i].event->source);
        if (!source || !source->is_writable || source->type == SDE_UNKNOWN_TYPE)
            return blame(reader, i, SDE_EINVAL,
                         "it cannot be written; only variables and created counters with mode "
                         "PAPI_SDE_RW can");
    }
    for (size_t i = 0; i < reader->count; i++)
        reader->entries[i].source->kind->store(reader->entries[i].source, (uint64_t)values[i]);
    return SDE_OK;
}
