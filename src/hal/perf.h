/* The kernel's perf_event interface. All but the maps and the flag are safe in a signal handler. */
#ifndef PPL_HAL_PERF_H
#define PPL_HAL_PERF_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** perf_event_open(), close-on-exec. */
int ppl_hal_perf_open(const struct perf_event_attr *attr, long task, int cpu, int group_fd);

/**
 * Moves an event's descriptor out of the way of the program's own, for good, so that a program
 * which closes all descriptors does not get its number for the next file. @return the number to
 * use.
 */
int ppl_hal_perf_keep(int fd);

/** The kernel's id of the event; 0 if @p fd is not an event's. */
uint64_t ppl_hal_perf_id(int fd);

/** @return the bytes read: 0 from a pinned leader whose group lost its counters. */
long ppl_hal_perf_read(int fd, void *bytes, size_t size);

/** For PERF_EVENT_IOC_PERIOD, @p argument is the address of the period, as for the kernel. */
int ppl_hal_perf_ioctl(int fd, unsigned long request, unsigned long argument);

/** Has each overflow of a sampling event send @p signal, with the descriptor, to @p task. */
int ppl_hal_perf_route_signal(int fd, long task, int signal);

/**
 * The event's first page; NULL on failure, or where ppl_hal_perf_read_pages() does not work.
 * A forked child does not have the page, and must not unmap it.
 */
const volatile struct perf_event_mmap_page *ppl_hal_perf_map(int fd);
void ppl_hal_perf_unmap(const volatile struct perf_event_mmap_page *page);

/** The bits of config1 with which a core PMU's event asks to be readable from user space. */
uint64_t ppl_hal_perf_user_read_flag(void);

struct ppl_hal_perf_page {
    const volatile struct perf_event_mmap_page *page; /* NULL ends a list */
    unsigned unused_bits;                             /* 64 less the page's pmc_width */
};

/**
 * Reads the calling thread's events from user space, into values that are @p stride bytes apart.
 * False if the kernel must be asked, as for an event that is not on a counter.
 */
bool ppl_hal_perf_read_pages(const struct ppl_hal_perf_page *pages, uint64_t *values,
                             size_t stride);

/** The event's first page, and the smallest ring of records, which the kernel overwrites. */
struct ppl_hal_perf_ring {
    const volatile struct perf_event_mmap_page
        *page; /* NULL on failure, and not in a forked child */
    const volatile uint64_t *words;
    size_t size; /* in bytes */
};

struct ppl_hal_perf_ring ppl_hal_perf_map_ring(int fd);
void ppl_hal_perf_unmap_ring(struct ppl_hal_perf_ring ring);

void ppl_hal_perf_close(int fd);

#endif
