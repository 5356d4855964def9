/* The body of ppl_hal_perf_read_pages(), in which each HAL has its read of a counter in line. */
#ifndef PPL_HAL_PERF_PAGES_H
#define PPL_HAL_PERF_PAGES_H

#include "common/base.h"
#include "hal/perf.h"

/* The kernel writes a page on this CPU, between our instructions, so no fence is needed. */
static inline __attribute__((always_inline)) bool
ppl_read_pages_with(uint64_t (*read_counter)(uint32_t counter),
                    const struct ppl_hal_perf_page *next, uint64_t *value, size_t stride)
{
    /* A counter's number is the page's index less 1, so this bit is also set for an index of 0.
     * Intel's top-down register holds packed fractions, which only the kernel turns into counts. */
    enum { NOT_A_COUNTER = 1 << 29 };
    for (const volatile struct perf_event_mmap_page *page = next->page; page;
         page = (++next)->page) {
        uint32_t sequence;
        uint64_t total;
        do {
            sequence = page->lock;
            uint32_t counter = page->index - 1;
            if (PPL_UNLIKELY(counter & NOT_A_COUNTER))
                return false;
            int64_t raw = (int64_t)(read_counter(counter) << next->unused_bits);
            total = (uint64_t)page->offset + (uint64_t)(raw >> next->unused_bits);
        } while (PPL_UNLIKELY(page->lock != sequence));
        *value = total;
        value = (uint64_t *)((char *)value + stride);
    }
    return true;
}

#endif
