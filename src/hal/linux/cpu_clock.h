#ifndef PPL_HAL_LINUX_CPU_CLOCK_H
#define PPL_HAL_LINUX_CPU_CLOCK_H

#include <time.h>

/**
 * The CPU-time clock of a thread of this process, or of the caller for 0. The C library names such
 * clocks only by pthread_t, so this is the kernel's encoding.
 */
static inline clockid_t ppl_cpu_clock_of(long task)
{
    enum { SCHEDULER_TIME = 2, PER_THREAD = 4, ID_SHIFT = 3 };
    if (task == 0)
        return CLOCK_THREAD_CPUTIME_ID;
    return (clockid_t)(~(unsigned)task << ID_SHIFT | PER_THREAD | SCHEDULER_TIME);
}

#endif
