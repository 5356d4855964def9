/* Short ways to use the simulated kernel. */
#ifndef TESTS_SIM_KIT_H
#define TESTS_SIM_KIT_H

#include "support/test.h"

#include "hal/encoding.h"
#include "hal/perf.h"
#include "hal/signals.h"
#include "hal/task.h"

#include <errno.h>
#include <papillon_sim.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define MS UINT64_C(1000000)

/* RUN([PAPILLON_SIM_LOADS] = 5, ...) */
#define RUN(...) \
    assert_int_equal(papillon_sim_run(&(papillon_sim_work_t){.count = {__VA_ARGS__}}), 0)

enum { BOTH_TIMES = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING };

#define ATTR(...) (&(struct perf_event_attr){__VA_ARGS__})
#define INSTRUCTIONS .config = PERF_COUNT_HW_INSTRUCTIONS
#define SOFTWARE(event) .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_##event
#define WITH_TIMES .read_format = BOTH_TIMES

#define SCRIPTED_TEST(test) cmocka_unit_test_setup(test, on_scripted_linux)

static inline int on_scripted_linux(void **state)
{
    (void)state;
    return papillon_sim_reset("linux", "scripted");
}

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

static inline void in_thread(void *(*work)(void *), void *argument)
{
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, work, argument), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
}

static inline void reap(pid_t child)
{
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

/* A child that calls @p work, which does not return, once *gate is closed. */
static inline pid_t fork_waiting(int *gate, void (*work)(void))
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        char byte;
        close(ends[1]);
        if (read(ends[0], &byte, 1) == 0)
            work();
        _exit(1);
    }
    close(ends[0]);
    *gate = ends[1];
    return child;
}

#endif
