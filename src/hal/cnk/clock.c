/* All clocks come from the timebase: the kernel has no clock_gettime(). */
#include "hal/clock.h"

#include "common/base.h"
#include "hal/cnk/node.h"

#include <bgpm/include/bgpm.h>
#include <sys/time.h>

uint64_t ppl_hal_cycles(void)
{
    return GetTimeBase();
}

/* In two parts, which neither overflow nor round. */
uint64_t ppl_hal_steady_ns(void)
{
    uint64_t ticks = GetTimeBase(), mhz = ppl_cnk_mhz();
    return ticks / mhz * 1000 + ticks % mhz * 1000 / mhz;
}

uint64_t ppl_hal_uptime_ns(void)
{
    return ppl_hal_steady_ns();
}

uint64_t ppl_hal_real_ns(void)
{
    static uint64_t epoch; /* the time at which the timebase was 0 */
    uint64_t known = __atomic_load_n(&epoch, __ATOMIC_RELAXED);
    if (PPL_UNLIKELY(!known)) {
        struct timeval now;
        gettimeofday(&now, NULL);
        uint64_t found = (uint64_t)now.tv_sec * PPL_NS_PER_SECOND + (uint64_t)now.tv_usec * 1000 -
                         ppl_hal_steady_ns();
        if (__atomic_compare_exchange_n(&epoch, &known, found, false, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED))
            known = found;
    }
    return known + ppl_hal_steady_ns();
}

/* The kernel keeps no CPU times: a thread has its hardware thread to itself. */
uint64_t ppl_hal_cpu_ns(long task)
{
    (void)task;
    return ppl_hal_steady_ns();
}

/* This kernel keeps no such account. */
uint64_t ppl_hal_process_cpu_ns(void)
{
    return ppl_hal_cpu_ns(0);
}
