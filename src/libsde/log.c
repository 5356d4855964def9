#include "libsde/log.h"

struct run {
    uint64_t stamp;
    size_t start;
};

static unsigned chunk_of(size_t index)
{
    return sde_log2(index + SDE_FIRST_CHUNK) - SDE_FIRST_CHUNK_BITS;
}

static size_t chunk_length(unsigned chunk)
{
    return (size_t)SDE_FIRST_CHUNK << chunk;
}

static size_t offset_in_chunk(size_t index)
{
    return index + SDE_FIRST_CHUNK - chunk_length(chunk_of(index));
}

static char *array_at(const struct sde_array *array, size_t index, size_t size)
{
    return array->chunks[chunk_of(index)] + offset_in_chunk(index) * size;
}

static bool array_append(struct sde_array *array, struct sde_thread *self, const void *element,
                         size_t size)
{
    if (sde_array_is_full(array)) {
        unsigned chunk = chunk_of(array->capacity);
        size_t bytes = chunk_length(chunk) * size;
        array->chunks[chunk] = ppl_sde_pool_take(&self->pool, bytes);
        if (!array->chunks[chunk])
            return false;
        array->chunk_end = array->chunks[chunk] + bytes;
        SDE_STORE(array->capacity, array->capacity + chunk_length(chunk));
    }
    sde_array_put(array, element, size);
    return true;
}

static void array_free(struct sde_array *array, size_t size)
{
    for (unsigned chunk = 0; array->chunks[chunk]; chunk++)
        ppl_sde_pool_give(array->chunks[chunk], chunk_length(chunk) * size);
}

void ppl_sde_log_free(struct sde_log *log)
{
    for (struct sde_buffer *buffer = log->buffers, *older; buffer; buffer = older) {
        older = buffer->older;
        array_free(&buffer->runs, sizeof(struct run));
        array_free(&buffer->elements, log->size);
        ppl_sde_pool_give(buffer, sizeof *buffer);
    }
    ppl_sde_pool_give(log, sizeof *log);
}

static struct sde_log *begin_log(struct sde_log **place, struct sde_thread *self, size_t size)
{
    struct sde_log *other = NULL, *log = ppl_sde_pool_take(&self->pool, sizeof *log);
    if (!log)
        return NULL;
    log->size = size;
    log->open_from = 1;
    if (SDE_REPLACE(*place, other, log))
        return log;
    ppl_sde_log_free(log);
    return other;
}

static struct sde_buffer *buffer_of(struct sde_log *log, struct sde_thread *self)
{
    struct sde_buffer **bucket = &log->buckets[self->index % SDE_BUFFER_BUCKETS];
    struct sde_buffer *buffer = SDE_LOAD(*bucket);
    while (buffer && buffer->owner != self)
        buffer = buffer->same_bucket;
    if (buffer)
        return buffer;

    buffer = ppl_sde_pool_take(&self->pool, sizeof *buffer);
    if (buffer) {
        buffer->owner = self;
        SDE_PUSH(log->buffers, buffer, older);
        SDE_PUSH(*bucket, buffer, same_bucket);
    }
    return buffer;
}

static void close_runs_below(struct sde_log *log, uint64_t stamp)
{
    uint64_t open_from = SDE_LOAD(log->open_from);
    while (open_from < stamp && !SDE_REPLACE(log->open_from, open_from, stamp))
        continue;
}

static bool begin_run(struct sde_log *log, struct sde_buffer *buffer, struct sde_thread *self)
{
    struct run run = {__atomic_add_fetch(&log->last_stamp, 2, __ATOMIC_ACQ_REL),
                      SDE_PEEK(buffer->elements.count)};
    if (!array_append(&buffer->runs, self, &run, sizeof run))
        return false;
    buffer->stamp = run.stamp;
    /* A nested call closes its own run too: the thread goes on in another buffer. */
    if (self != self->outermost)
        close_runs_below(log, run.stamp + 1);
    else if (!SDE_PEEK(log->is_contended))
        close_runs_below(log, run.stamp);
    return true;
}

static bool append(struct sde_log *log, struct sde_thread *self, const void *element)
{
    struct sde_buffer *buffer = buffer_of(log, self);
    if (!buffer || (buffer->stamp < SDE_LOAD(log->open_from) && !begin_run(log, buffer, self)))
        return false;
    if (!array_append(&buffer->elements, self, element, log->size))
        return false;
    sde_log_note_overlap(log, buffer);
    return true;
}

int ppl_sde_log_append(struct sde_log **place, size_t size, const void *element)
{
    struct sde_thread *self = sde_enter();
    if (!self)
        return sde_out_of_memory();
    struct sde_log *log = SDE_LOAD(*place);
    if (!log)
        log = begin_log(place, self, size);
    bool done = log && append(log, self, element);
    sde_leave(self);
    return done ? SDE_OK : sde_out_of_memory();
}

size_t ppl_sde_log_length(const struct sde_log *log)
{
    size_t length = 0;
    for (const struct sde_buffer *buffer = SDE_LOAD(log->buffers); buffer; buffer = buffer->older)
        length += SDE_LOAD(buffer->elements.count);
    return length;
}

/* ---- Merging the buffers ---- */

/* A buffer's next run to be copied, and how many elements it had when the merge began. */
struct cursor {
    const struct sde_buffer *buffer;
    size_t run, position, count;
};

static const struct run *run_at(const struct sde_buffer *buffer, size_t index)
{
    return (const struct run *)array_at(&buffer->runs, index, sizeof(struct run));
}

static struct cursor *earliest(struct cursor *cursors)
{
    struct cursor *best = NULL;
    uint64_t lowest = UINT64_MAX;
    for (struct cursor *cursor = cursors; cursor->buffer; cursor++) {
        if (cursor->position == cursor->count)
            continue;
        uint64_t stamp = run_at(cursor->buffer, cursor->run)->stamp;
        if (stamp < lowest) {
            lowest = stamp;
            best = cursor;
        }
    }
    return best;
}

static void *copy_run(struct cursor *cursor, size_t size, void *to)
{
    const struct sde_buffer *buffer = cursor->buffer;
    size_t end = cursor->count;
    if (++cursor->run < SDE_LOAD(buffer->runs.count) && run_at(buffer, cursor->run)->start < end)
        end = run_at(buffer, cursor->run)->start;
    while (cursor->position < end) {
        size_t first = cursor->position;
        size_t chunk_end = first - offset_in_chunk(first) + chunk_length(chunk_of(first));
        cursor->position = chunk_end < end ? chunk_end : end;
        to = mempcpy(to, array_at(&buffer->elements, first, size),
                     (cursor->position - first) * size);
    }
    return to;
}

void *ppl_sde_log_copy(const struct sde_log *log, size_t *length)
{
    const struct sde_buffer *newest = SDE_LOAD(log->buffers);
    size_t count = 0, total = 0;
    for (const struct sde_buffer *buffer = newest; buffer; buffer = buffer->older)
        count++;
    struct cursor *cursors = calloc(count + 1, sizeof *cursors);
    if (!cursors)
        return NULL;
    for (const struct sde_buffer *buffer = newest; buffer; buffer = buffer->older) {
        cursors[--count] = (struct cursor){buffer, .count = SDE_LOAD(buffer->elements.count)};
        total += cursors[count].count;
    }
    void *block = malloc(total * log->size + 1), *to = block;
    for (struct cursor *next; block && (next = earliest(cursors));)
        to = copy_run(next, log->size, to);
    free(cursors);
    *length = block ? total : 0;
    return block;
}
