/* The kernel's perf_event interface. All but map are safe in a signal handler. */
#ifndef PPL_HAL_PERF_H
#define PPL_HAL_PERF_H

#include <linux/perf_event.h>
#include <stddef.h>
#include <stdint.h>

/** perf_event_open(), close-on-exec. */
int ppl_hal_perf_open(const struct perf_event_attr *attr, long task, int cpu, int group_fd);

/** @return the bytes read: 0 from a pinned leader whose group lost its counters. */
long ppl_hal_perf_read(int fd, void *bytes, size_t size);

/** For PERF_EVENT_IOC_PERIOD, @p argument is the address of the period, as for the kernel. */
int ppl_hal_perf_ioctl(int fd, unsigned long request, unsigned long argument);

/** Has each overflow of a sampling event send @p signal, with the descriptor, to @p task. */
int ppl_hal_perf_route_signal(int fd, long task, int signal);

/**
 * The event's first page; NULL on failure, or where ppl_hal_perf_read_counter() does not work.
 * A forked child does not have the page, and must not unmap it.
 */
const volatile struct perf_event_mmap_page *ppl_hal_perf_map(int fd);
void ppl_hal_perf_unmap(const volatile struct perf_event_mmap_page *page);

/** The calling thread's hardware counter number @p counter, which is the page's index less 1. */
uint64_t ppl_hal_perf_read_counter(uint32_t counter);

void ppl_hal_perf_close(int fd);

#endif
