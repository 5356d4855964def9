/*
 * A recorder's elements since its last reset. Each thread appends to a buffer of its own, and an
 * element never moves or changes, so neither writers nor readers need a lock.
 *
 * A buffer is cut into runs, and the runs' stamps give the order across buffers. A thread that
 * begins a run closes those of all others, which keeps the overall order exactly. That costs a
 * shared write whenever the writer changes, so it ends once two threads are seen to record at the
 * same time: no overall order exists then.
 */
#ifndef PPL_LIBSDE_LOG_H
#define PPL_LIBSDE_LOG_H

#include "libsde/reclaim.h"

/* Chunk c holds SDE_FIRST_CHUNK << c elements. The address space runs out before the chunks do. */
enum {
    SDE_FIRST_CHUNK_BITS = 3,
    SDE_FIRST_CHUNK = 1 << SDE_FIRST_CHUNK_BITS,
    SDE_CHUNKS = 54,
    SDE_BUFFER_BUCKETS = 64
};

struct sde_array {
    char *chunks[SDE_CHUNKS];
    size_t count;
    char *chunk_end; /* the owner's: of the chunk that it is filling, */
    size_t capacity; /* and the count at which that is full */
};

struct sde_buffer {
    const struct sde_thread *owner;
    struct sde_buffer *older, *same_bucket;
    struct sde_array runs, elements;
    uint64_t stamp; /* of its last run */
};

struct sde_log {
    size_t size; /* of an element */
    uint64_t last_stamp;
    uint64_t open_from; /* runs with a lower stamp are closed; odd if a nested call closed them */
    bool is_contended;
    struct sde_buffer *buffers; /* newest first */
    struct sde_buffer *buckets[SDE_BUFFER_BUCKETS];
    struct sde_quantiles *quantiles; /* a heap block; NULL while a read has taken it */
    struct sde_garbage garbage;
};

/** Makes the log first if *place is NULL. Safe in a signal handler. SDE_OK or SDE_ENOMEM. */
int ppl_sde_log_append(struct sde_log **place, size_t size, const void *element);

static inline bool sde_array_is_full(const struct sde_array *array)
{
    return SDE_PEEK(array->count) == array->capacity;
}

/* The count is stored last, so a reader or a forked child never sees half an element. */
static inline void sde_array_put(struct sde_array *array, const void *element, size_t size)
{
    size_t index = SDE_PEEK(array->count);
    memcpy(array->chunk_end - (array->capacity - index) * size, element, size);
    SDE_STORE(array->count, index + 1);
}

/* After an append: another thread has come during it if that closed the buffer's run. */
static inline void sde_log_note_overlap(struct sde_log *log, const struct sde_buffer *buffer)
{
    uint64_t open_from = SDE_PEEK(log->open_from);
    if (PPL_UNLIKELY(open_from > buffer->stamp && open_from % 2 == 0))
        SDE_POKE(log->is_contended, true);
}

/** ppl_sde_log_append() for when all is in place, which needs no call. False if it is not. */
SDE_INLINE bool sde_log_try_append(struct sde_log **place, size_t size, const void *element)
{
    struct sde_thread *self = sde_idle_self();
    if (PPL_UNLIKELY(!self))
        return false;
    sde_occupy(self);
    sde_light_fence();
    struct sde_log *log = SDE_LOAD(*place);
    struct sde_buffer *buffer =
        log ? SDE_LOAD(log->buckets[self->index % SDE_BUFFER_BUCKETS]) : NULL;
    bool is_ready = buffer && buffer->owner == self && buffer->stamp >= SDE_LOAD(log->open_from) &&
                    !sde_array_is_full(&buffer->elements);
    if (PPL_LIKELY(is_ready)) {
        sde_array_put(&buffer->elements, element, size);
        sde_log_note_overlap(log, buffer);
    }
    sde_leave(self);
    return is_ready;
}

/* The calls that follow need a section, but for the one that frees. */

size_t ppl_sde_log_length(const struct sde_log *log);

/** Its quantiles have been freed. */
void ppl_sde_log_free(struct sde_log *log);

/** All elements in order in a heap block, or NULL without memory. */
void *ppl_sde_log_copy(const struct sde_log *log, size_t *length);

#endif
