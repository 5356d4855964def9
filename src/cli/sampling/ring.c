#include "cli/sampling/ring.h"

#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

bool ring_map(struct ring *ring, int fd, size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    void *start = mmap(NULL, page + size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (start != MAP_FAILED)
        *ring = (struct ring){fd, start, (unsigned char *)start + page, .size = size};
    return start != MAP_FAILED;
}

void ring_unmap(struct ring *ring)
{
    if (ring->size)
        munmap(ring->header, (size_t)sysconf(_SC_PAGESIZE) + ring->size);
    free(ring->sources);
    *ring = (struct ring){0};
}

void ring_add_source(struct ring *ring, uint64_t id, struct sample_source source)
{
    ring->sources = cli_grow(ring->sources, ring->source_count, sizeof *ring->sources);
    ring->sources[ring->source_count++] = (struct ring_source){id, source};
}

static const void *at(const struct ring *ring, uint64_t position)
{
    return ring->records + (position & (ring->size - 1));
}

struct pending {
    uint64_t time, position;
    struct ring *ring;
};

struct queue {
    struct pending *items;
    size_t count;
};

/** Appends the records from *position on, which come after @p time. @return that of the last. */
static uint64_t list_records(struct queue *queue, struct ring *ring, uint64_t *position,
                             uint64_t time)
{
    enum { TIME_IN_SAMPLE = 32, TIME_BEFORE_END = 16 };
    uint64_t head = __atomic_load_n(&ring->header->data_head, __ATOMIC_ACQUIRE);
    while (*position < head) {
        const struct perf_event_header *record = at(ring, *position);
        uint64_t offset = record->type == PERF_RECORD_SAMPLE
                              ? TIME_IN_SAMPLE
                              : (uint64_t)record->size - TIME_BEFORE_END;
        /* An interrupt can put a later record first, but a ring is freed in its own order. */
        time = MAX(time, *(const uint64_t *)at(ring, *position + offset));
        queue->items = cli_grow(queue->items, queue->count, sizeof *queue->items);
        queue->items[queue->count++] = (struct pending){time, *position, ring};
        *position += record->size;
    }
    return time;
}

static int by_time(const void *left, const void *right)
{
    const struct pending *one = left, *two = right;
    return one->time != two->time ? CLI_ORDER(one->time, two->time)
                                  : CLI_ORDER(one->position, two->position);
}

/* A loss is reported by whichever event writes next. That of the watcher goes to the first. */
static const struct sample_source *source_of(const struct ring *ring, const void *whole)
{
    static const struct sample_source watcher;
    const struct perf_event_header *record = whole;
    size_t word = record->type == PERF_RECORD_SAMPLE ? 1 : record->size / sizeof(uint64_t) - 1;
    for (size_t i = 0; i < ring->source_count; i++)
        if (ring->sources[i].id == ((const uint64_t *)whole)[word])
            return &ring->sources[i].source;
    return &watcher;
}

static void take(struct ring *ring, uint64_t position, struct tally *tally)
{
    static uint64_t joined[(UINT16_MAX + 1) / sizeof(uint64_t)];
    const struct perf_event_header *record = at(ring, position);
    size_t size = record->size, before_end = ring->size - (position & (ring->size - 1));
    const void *whole = record;
    if (size > before_end) {
        whole = memcpy(joined, record, before_end);
        memcpy((char *)joined + before_end, ring->records, size - before_end);
    }
    tally_record(tally, whole, source_of(ring, whole));
    __atomic_store_n(&ring->header->data_tail, position + size, __ATOMIC_RELEASE);
}

/*
 * A sample needs the mapping that another CPU may have reported just after we looked there. That
 * report is complete before the sample is taken, so a second look at each ring is sure to find it.
 */
void rings_drain(struct ring *rings, size_t count, struct tally *tally)
{
    struct queue queue = {0};
    struct {
        uint64_t position, time;
    } *seen = cli_allocate(count, sizeof *seen);
    uint64_t limit = 0;
    for (size_t i = 0; i < count; i++) {
        if (!rings[i].size)
            continue;
        seen[i].position = rings[i].header->data_tail;
        seen[i].time = list_records(&queue, &rings[i], &seen[i].position, 0);
        limit = MAX(limit, seen[i].time);
    }
    for (size_t i = 0; i < count; i++)
        if (rings[i].size)
            list_records(&queue, &rings[i], &seen[i].position, seen[i].time);

    if (queue.count)
        qsort(queue.items, queue.count, sizeof *queue.items, by_time);
    for (size_t i = 0; i < queue.count && queue.items[i].time <= limit; i++)
        take(queue.items[i].ring, queue.items[i].position, tally);
    free(queue.items);
    free(seen);
}
