/* An event's ring of records. Only the process that opened the event has it, and writes to it. */
#include "hal/perf.h"
#include "machine/faults.h"
#include "machine/part.h"
#include "perf_mock/kernel.h"

#include <sys/mman.h>

enum { RING_WORDS = 512, NAME_FROM_EXEC = 1 << 13 };

struct ppl_sim_ring {
    struct perf_event_mmap_page page;
    uint64_t words[RING_WORDS];
};

/* Of a record's body only the first word is filled in. */
static void append(struct ppl_sim_ring *ring, struct perf_event_header header, uint64_t first)
{
    uint64_t position = ring->page.data_head / sizeof(uint64_t);
    memcpy(&ring->words[position % RING_WORDS], &header, sizeof header);
    for (size_t i = 1; i < header.size / sizeof(uint64_t); i++)
        ring->words[(position + i) % RING_WORDS] = i == 1 ? first : 0;
    __atomic_store_n(&ring->page.data_head, ring->page.data_head + header.size, __ATOMIC_RELEASE);
}

static struct ppl_sim_ring *ring_of(const struct ppl_sim_event *event)
{
    return event->ring && event->opener == ppl_sim_self()->pid ? event->ring : NULL;
}

void ppl_sim_record_samples(const struct ppl_sim_event *event, uint64_t count)
{
    struct ppl_sim_ring *ring = ring_of(event);
    for (uint64_t i = 0; ring && i < count && i <= RING_WORDS; i++)
        append(ring, (struct perf_event_header){PERF_RECORD_SAMPLE, 0, sizeof(uint64_t)}, 0);
}

void ppl_sim_record_throttle(const struct ppl_sim_event *event, uint32_t type, uint64_t ns)
{
    if (ring_of(event))
        append(event->ring, (struct perf_event_header){type, 0, 4 * sizeof(uint64_t)}, ns);
}

void ppl_sim_record_removals(void)
{
    PPL_SIM_EACH_EVENT (event) {
        if (event->state != PPL_SIM_REMOVED || !event->attr.comm || !ring_of(event))
            continue;
        event->attr.comm = 0;
        append(event->ring, (struct perf_event_header){PERF_RECORD_COMM, NAME_FROM_EXEC, 24}, 0);
        append(event->ring, (struct perf_event_header){PERF_RECORD_EXIT, 0, 32}, 0);
    }
}

struct ppl_hal_perf_ring ppl_hal_perf_map_ring(int fd)
{
    struct ppl_hal_perf_ring map = {0};
    if (ppl_sim_fault(PAPILLON_SIM_PERF_MAP))
        return map;
    struct ppl_sim_event *event = ppl_sim_lock_event(fd);
    struct ppl_sim_ring *ring = ppl_sim_map_for(event, sizeof *ring);
    if (ring) {
        event->ring = ring;
        map = (struct ppl_hal_perf_ring){&ring->page, ring->words, sizeof ring->words};
    }
    ppl_sim_unlock_events();
    return map;
}

void ppl_hal_perf_unmap_ring(struct ppl_hal_perf_ring ring)
{
    ppl_sim_lock();
    PPL_SIM_EACH_EVENT (event)
        if (ring_of(event) && &event->ring->page == ring.page)
            event->ring = NULL;
    munmap((void *)ring.page, sizeof(struct ppl_sim_ring));
    PPL_SIM_HOLD(event_pages, -1);
    ppl_sim_unlock();
}
