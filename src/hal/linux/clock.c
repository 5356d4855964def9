#include "hal/clock.h"

#include "common/base.h"
#include "hal/linux/calls.h"

static inline uint64_t read_clock(clockid_t clock)
{
    struct timespec now;
    if (PPL_UNLIKELY(clock_gettime(clock, &now)))
        return 0;
    return (uint64_t)now.tv_sec * PPL_NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

uint64_t ppl_hal_real_ns(void)
{
    return read_clock(CLOCK_REALTIME);
}

uint64_t ppl_hal_steady_ns(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

uint64_t ppl_hal_uptime_ns(void)
{
    return read_clock(CLOCK_BOOTTIME);
}

uint64_t ppl_hal_cycles(void)
{
    uint64_t ticks;
#if defined(__x86_64__)
    ticks = __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
    __asm__ volatile("isb; mrs %0, cntvct_el0" : "=r"(ticks));
#elif defined(__powerpc64__)
    __asm__ volatile("mfspr %0, 268" : "=r"(ticks)); /* the timebase */
#else
    ticks = ppl_hal_steady_ns();
#endif
    return ticks;
}

uint64_t ppl_hal_cpu_ns(long task)
{
    return read_clock(ppl_cpu_clock_of(task));
}

uint64_t ppl_hal_process_cpu_ns(void)
{
    return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}
