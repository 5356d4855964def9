/* For tests that have a real kernel and its one CPU to themselves, as in `./dev cross`. */
#ifndef TESTS_PERF_OWN_PMU_H
#define TESTS_PERF_OWN_PMU_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define NO_OWN_PMU "PAPILLON_TEST_OWN_PMU does not say that there is a PMU for this test alone"

static inline bool has_own_pmu(void)
{
    return getenv("PAPILLON_TEST_OWN_PMU") != NULL;
}

enum { ALL_COUNTERS = 16 };

/**
 * Takes a counter of the CPU ahead of every task, as the NMI watchdog does, until it is closed.
 * With each @p number below ALL_COUNTERS, none is left for instructions.
 */
static inline int take_counter(int number)
{
    struct perf_event_attr attr = {
        .size = sizeof attr, .config = PERF_COUNT_HW_INSTRUCTIONS, .pinned = 1};
#ifdef __powerpc64__
    /* A task's instructions can move to counter 5, which a whole CPU gets only by its code. */
    if (number == ALL_COUNTERS - 1) {
        attr.type = PERF_TYPE_RAW;
        attr.config = 0x500fa;
    }
#endif
    (void)number;
    return (int)syscall(SYS_perf_event_open, &attr, -1, 0, -1, PERF_FLAG_FD_CLOEXEC);
}

/** Sets kernel.perf_event_max_sample_rate, in overflows a second. */
static inline bool limit_overflows(long rate)
{
    FILE *file = fopen("/proc/sys/kernel/perf_event_max_sample_rate", "w");
    return file && fprintf(file, "%ld\n", rate) > 0 && fclose(file) == 0;
}

enum { LOW_OVERFLOW_RATE = 1000, USUAL_OVERFLOW_RATE = 100000 };

#define skip_without_interrupts()                        \
    do {                                                 \
        print_message("this PMU raises no interrupt\n"); \
        skip();                                          \
    } while (0)

#endif
