/*
 * Created counters. One starts as a shared word, which costs a thread no memory. Once it proves
 * busy it gets a slot, the same index in every thread, and increments need no atomic operation.
 */
#include "libsde/source.h"

enum { BUSY_AFTER = 256, SLOTS_IN_WORD = 64 };

struct counter {
    struct sde_source source;
    unsigned slot;
    unsigned heat;   /* roughly, the increments since it last asked for a slot */
    uint64_t shared; /* the increments that went to no slot */
    uint64_t offset; /* a write changes only this, so it cannot lose an increment */
};

static uint64_t slots_in_use[SDE_SLOTS / SLOTS_IN_WORD] = {1};

/* 0 if all are taken. */
static unsigned claim_slot(void)
{
    for (unsigned word = 0; word < PPL_COUNT_OF(slots_in_use); word++) {
        uint64_t used = SDE_LOAD(slots_in_use[word]);
        while (used != UINT64_MAX) {
            unsigned bit = (unsigned)__builtin_ctzll(~used);
            if (SDE_REPLACE(slots_in_use[word], used, used | UINT64_C(1) << bit))
                return word * SLOTS_IN_WORD + bit;
        }
    }
    return 0;
}

static void release_slot(unsigned slot)
{
    if (!slot)
        return;
    for (struct sde_thread *thread = SDE_LOAD(ppl_sde_threads); thread; thread = thread->older) {
        if (SDE_PEEK(thread->slots[slot])) /* a store would give the thread a page */
            SDE_POKE(thread->slots[slot], 0);
    }
    __atomic_fetch_and(&slots_in_use[slot / SLOTS_IN_WORD], ~(UINT64_C(1) << slot % SLOTS_IN_WORD),
                       __ATOMIC_RELEASE);
}

static uint64_t sum_of_increments(const struct counter *counter)
{
    uint64_t sum = SDE_PEEK(counter->shared);
    unsigned slot = SDE_LOAD(counter->slot);
    if (slot) {
        for (struct sde_thread *thread = SDE_LOAD(ppl_sde_threads); thread; thread = thread->older)
            sum += SDE_PEEK(thread->slots[slot]);
    }
    return sum;
}

static uint64_t read_counter(const struct sde_source *source, struct sde_thread *self)
{
    const struct counter *counter = (const struct counter *)source;
    (void)self;
    uint64_t offset = SDE_LOAD(counter->offset);
    return offset + sum_of_increments(counter);
}

static void write_counter(struct sde_source *source, uint64_t value)
{
    struct counter *counter = (struct counter *)source;
    SDE_STORE(counter->offset, value - sum_of_increments(counter));
}

static void destroy_counter_slot(struct sde_source *source)
{
    release_slot(SDE_LOAD(((struct counter *)source)->slot));
}

static const struct sde_kind counter_kind = {
    .name = "created counter",
    .is_created = true,
    .number = read_counter,
    .store = write_counter,
    .destroy = destroy_counter_slot,
};

int papi_sde_create_counter(papi_handle_t handle, const char *event_name, int cntr_mode,
                            void **cntr_handle)
{
    return ppl_sde_create(handle, event_name, &counter_kind, sizeof(struct counter), cntr_mode,
                          cntr_handle);
}

SDE_INLINE void add_to_slot(struct sde_thread *self, unsigned slot, uint64_t amount)
{
    sde_occupy(self);
    SDE_POKE(self->slots[slot], SDE_PEEK(self->slots[slot]) + amount);
    sde_leave(self);
}

static void warm(struct counter *counter)
{
    unsigned heat = (SDE_PEEK(counter->heat) + 1) % BUSY_AFTER;
    SDE_POKE(counter->heat, heat);
    if (heat == 0) {
        unsigned none = 0, slot = claim_slot();
        if (!SDE_REPLACE(counter->slot, none, slot))
            release_slot(slot);
    }
}

SDE_RARE static int increment_slowly(struct counter *counter, uint64_t amount)
{
    unsigned slot = SDE_LOAD(counter->slot);
    struct sde_thread *self = slot ? ppl_sde_find_idle() : NULL;
    if (self)
        add_to_slot(self, slot, amount);
    else
        __atomic_fetch_add(&counter->shared, amount, __ATOMIC_RELAXED);
    if (!slot)
        warm(counter);

    const struct sde_event *event = counter->source.event;
    if (SDE_LOAD(event->listeners))
        SDE_LOAD(ppl_sde_overflow_hook)(event->id, (long long)read_counter(&counter->source, self));
    return SDE_OK;
}

int papi_sde_inc_counter(void *cntr_handle, long long increment)
{
    struct counter *counter = cntr_handle;
    if (!sde_is_usable(counter, &counter_kind))
        return ppl_sde_turn_down(counter, &counter_kind);
    unsigned slot = SDE_LOAD(counter->slot);
    struct sde_thread *self = sde_idle_self();
    if (PPL_UNLIKELY(!slot || !self || SDE_PEEK(counter->source.event->listeners)))
        return increment_slowly(counter, (uint64_t)increment);
    add_to_slot(self, slot, (uint64_t)increment);
    return SDE_OK;
}

int papi_sde_reset_counter(void *cntr_handle)
{
    if (!sde_is_usable(cntr_handle, &counter_kind))
        return ppl_sde_turn_down(cntr_handle, &counter_kind);
    write_counter(cntr_handle, 0);
    return SDE_OK;
}
