/* Events of the simulated kernel, opened through the HAL as a backend does. */
#ifndef TESTS_SIM_KERNEL_H
#define TESTS_SIM_KERNEL_H

#include "support/machine.h"
#include "support/tasks.h"

#include "hal/encoding.h"
#include "hal/perf.h"
#include "hal/signals.h"
#include "hal/task.h"

#include <errno.h>
#include <sys/ioctl.h>

enum { BOTH_TIMES = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING };

#define ATTR(...) (&(struct perf_event_attr){__VA_ARGS__})
#define INSTRUCTIONS .config = PERF_COUNT_HW_INSTRUCTIONS
#define SOFTWARE(event) .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_##event
#define WITH_TIMES .read_format = BOTH_TIMES

static inline int open_for(const struct perf_event_attr *attr, long task, int cpu, int group)
{
    int fd = ppl_hal_perf_open(attr, task, cpu, group);
    assert_in_range(fd, 0, 1 << 20);
    return fd;
}

static inline int open_event(const struct perf_event_attr *attr)
{
    return open_for(attr, 0, -1, -1);
}

static inline int open_native(const char *name, struct perf_event_attr *attr)
{
    struct ppl_hal_event event;
    assert_int_equal(ppl_hal_encode(name, attr, &event), 0);
    return open_event(attr);
}

static inline void control(int fd, unsigned long request)
{
    assert_int_equal(ppl_hal_perf_ioctl(fd, request, 0), 0);
}

struct reading {
    uint64_t count, enabled, running;
};

static inline struct reading reading_of(int fd)
{
    struct reading reading = {0};
    assert_true(ppl_hal_perf_read(fd, &reading, sizeof reading) >= 8);
    return reading;
}

static inline uint64_t count_of(int fd)
{
    return reading_of(fd).count;
}

static inline void signal_me(int fd)
{
    assert_int_equal(ppl_hal_perf_route_signal(fd, ppl_hal_task_id(), ppl_hal_overflow_signal()),
                     0);
}

#endif
