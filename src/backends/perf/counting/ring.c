#include "backends/perf/counting/ring.h"

#include "common/base.h"

/* Throttling ends at the task's next tick. A longer gap holds time in which it did not run. */
enum { LONGEST_TICK_NS = 10000000 };

/* An exit has four ids and a time; a name, two ids and up to 16 bytes. */
enum { WORD = 8, EXIT_SIZE = 32, SHORTEST_NAME_SIZE = 24, LONGEST_NAME_SIZE = 32 };

/* By number, since headers from before Linux 3.16 lack it. */
enum { NAME_FROM_EXEC = 1 << 13 };

static uint64_t head_of(const struct ppl_perf_ring *ring)
{
    return __atomic_load_n(&ring->map.page->data_head, __ATOMIC_ACQUIRE);
}

/* A record may wrap around, but only between words. */
static uint64_t word_at(const struct ppl_perf_ring *ring, uint64_t position)
{
    return ring->map.words[position % ring->map.size / WORD];
}

static struct perf_event_header header_at(const struct ppl_perf_ring *ring, uint64_t position)
{
    struct perf_event_header header;
    uint64_t word = word_at(ring, position);
    memcpy(&header, &word, sizeof header);
    return header;
}

void ppl_perf_ring_restart(struct ppl_perf_ring *ring)
{
    *ring = (struct ppl_perf_ring){.map = ring->map,
                                   .seen = ring->map.page ? head_of(ring) : 0,
                                   .may_be_short = !ring->map.page};
}

static void take_record(struct ppl_perf_ring *ring, uint32_t type, uint64_t time)
{
    if (type == PERF_RECORD_THROTTLE) {
        ring->throttled_at = time;
        ring->may_be_short = ring->is_unsettled = true;
    } else if (type == PERF_RECORD_UNTHROTTLE && ring->throttled_at) {
        uint64_t gap = time > ring->throttled_at ? time - ring->throttled_at : 0;
        ring->gaps_ns += gap < LONGEST_TICK_NS ? gap : LONGEST_TICK_NS;
        ring->throttled_at = 0;
        ring->is_unsettled = true;
    }
}

void ppl_perf_ring_scan(struct ppl_perf_ring *ring)
{
    if (!ring->map.page)
        return;
    /* On a copy, since a program's own signal handler may read the set meanwhile. */
    struct ppl_perf_ring next = *ring;
    for (uint64_t head = head_of(ring); next.seen < head;) {
        struct perf_event_header header = header_at(ring, next.seen);
        uint64_t time = word_at(ring, next.seen + WORD);
        if (head_of(ring) - next.seen > ring->map.size || !header.size) {
            next.may_be_short = true;
            next.throttled_at = 0;
            next.seen = head_of(ring);
        } else {
            take_record(&next, header.type, time);
            next.seen += header.size;
        }
    }
    *ring = next;
}

/* The records' clock goes on while the task sleeps, so the running time limits what they say. */
void ppl_perf_ring_settle(struct ppl_perf_ring *ring, uint64_t running_ns)
{
    if (!ring->map.page)
        return;
    struct ppl_perf_ring next = *ring;
    ppl_perf_ring_scan(&next);
    uint64_t span = running_ns > next.running_ns ? running_ns - next.running_ns : 0;
    if (next.throttled_at && !next.is_unsettled) {
        next.gaps_ns = span;
        next.throttled_at += span;
    }
    next.throttled_ns += next.gaps_ns < span ? next.gaps_ns : span;
    next.running_ns += span;
    next.gaps_ns = 0;
    next.is_unsettled = false;
    *ring = next;
}

static bool has_record(const struct ppl_perf_ring *ring, uint64_t end, uint64_t size, uint32_t type,
                       uint16_t flags)
{
    struct perf_event_header header = header_at(ring, end - size);
    return end >= size && header.type == type && header.size == size &&
           (header.misc & flags) == flags;
}

/* Between its new name and its exit, a program that stays in view has its code mapped. */
bool ppl_perf_ring_ends_at_exec(const struct ppl_perf_ring *ring)
{
    uint64_t head = ring->map.page ? head_of(ring) : 0;
    if (!head || !has_record(ring, head, EXIT_SIZE, PERF_RECORD_EXIT, 0))
        return false;
    head -= EXIT_SIZE;
    return has_record(ring, head, SHORTEST_NAME_SIZE, PERF_RECORD_COMM, NAME_FROM_EXEC) ||
           has_record(ring, head, LONGEST_NAME_SIZE, PERF_RECORD_COMM, NAME_FROM_EXEC);
}
