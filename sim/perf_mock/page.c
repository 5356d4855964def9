/*
 * Reads from user space. Only the counted thread writes an event's page, in this file, and it does
 * so again whenever it reads a counter, so a reader that checks the sequence number is never wrong.
 */
#include "hal/perf_pages.h"
#include "hal/task.h"
#include "machine/faults.h"
#include "machine/part.h"
#include "perf_mock/kernel.h"

#include <sys/mman.h>

enum { COUNTER_BITS = 48 };

/* The kernel loads a counter with minus this, so its value needs sign extension. */
#define LONGEST_PERIOD ((UINT64_C(1) << (COUNTER_BITS - 1)) - 1)

static bool allows_user_reads(const struct ppl_sim_event *event)
{
    return event->core && !ppl_sim_kernel->forbids_user_reads &&
           (event->core->driver != PPL_SIM_ARM_DRIVER || ppl_sim_asks_for_user_reads(event));
}

static bool has_page_for(const struct ppl_sim_event *event, const struct ppl_sim_task *self)
{
    return event->page && event->opener == self->pid && event->task_id == self->id;
}

static void update_page(const struct ppl_sim_event *event)
{
    struct perf_event_mmap_page *page = event->page;
    uint32_t index = allows_user_reads(event) ? (uint32_t)(event->counter + 1) : 0;
    uint64_t left = (uint64_t)page->offset - event->count;
    bool missed_time =
        page->time_enabled - page->time_running != event->enabled_ns - event->running_ns;
    if (index == page->index && !missed_time && (index ? left && left <= LONGEST_PERIOD : !left))
        return;
    page->lock += 2;
    page->index = index;
    page->offset = (int64_t)(event->count + (index ? LONGEST_PERIOD : 0));
    page->time_enabled = event->enabled_ns;
    page->time_running = event->running_ns;
}

void ppl_sim_update_pages(const struct ppl_sim_task *self)
{
    ppl_sim_schedule(self, self->cpu);
    PPL_SIM_EACH_EVENT (event)
        if (has_page_for(event, self))
            update_page(event);
}

void *ppl_sim_map_for(const struct ppl_sim_event *event, size_t size)
{
    /* The kernel refuses an inheriting event that is not tied to a CPU. */
    if (!event || (event->attr.inherit && event->cpu == -1))
        return NULL;
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    madvise(pages, size, MADV_DONTFORK);
    PPL_SIM_HOLD(event_pages, 1);
    return pages;
}

static struct perf_event_mmap_page *new_page(struct ppl_sim_event *event)
{
    struct perf_event_mmap_page *page = ppl_sim_map_for(event, sizeof *page);
    if (!page)
        return NULL;
    page->cap_bit0_is_deprecated = 1;
    page->cap_user_rdpmc = allows_user_reads(event);
    page->pmc_width = ppl_sim_needs_counter(event) ? COUNTER_BITS : 0;
    if (event->opener == ppl_hal_process_id() && !event->page)
        event->page = page;
    return page;
}

const volatile struct perf_event_mmap_page *ppl_hal_perf_map(int fd)
{
    if (ppl_sim_fault(PAPILLON_SIM_PERF_MAP))
        return NULL;
    struct perf_event_mmap_page *page = new_page(ppl_sim_lock_event(fd));
    ppl_sim_unlock_events();
    return page;
}

void ppl_hal_perf_unmap(const volatile struct perf_event_mmap_page *page)
{
    ppl_sim_lock();
    long pid = ppl_hal_process_id();
    PPL_SIM_EACH_EVENT (event)
        if (event->page == page && event->opener == pid)
            event->page = NULL;
    munmap((void *)page, sizeof *page);
    PPL_SIM_HOLD(event_pages, -1);
    ppl_sim_unlock();
}

uint64_t ppl_hal_perf_user_read_flag(void)
{
    return ppl_sim_cpu()->core->driver == PPL_SIM_ARM_DRIVER ? PPL_SIM_ARM_USER_READS : 0;
}

static uint64_t read_counter(uint32_t counter)
{
    ppl_sim_interpose(PAPILLON_SIM_PERF_READ);
    ppl_sim_lock();
    ppl_sim_catch_up();
    const struct ppl_sim_task *self = ppl_sim_self();
    ppl_sim_update_pages(self);
    uint64_t value = 0;
    PPL_SIM_EACH_EVENT (event)
        if (event->counter == (int)counter && has_page_for(event, self))
            value = event->count - (uint64_t)event->page->offset;
    ppl_sim_unlock();
    return value % (UINT64_C(1) << COUNTER_BITS);
}

bool ppl_hal_perf_read_pages(const struct ppl_hal_perf_page *pages, uint64_t *values, size_t stride)
{
    return ppl_read_pages_with(read_counter, pages, values, stride);
}

static void lose_pages(void)
{
    __atomic_store_n(&ppl_sim_held.event_pages, 0, __ATOMIC_RELAXED);
}

static const struct ppl_sim_part page_part = {.forked = lose_pages};
PPL_SIM_JOIN(page_part);
