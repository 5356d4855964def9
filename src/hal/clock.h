/* Clocks. All are safe in a signal handler. */
#ifndef PPL_HAL_CLOCK_H
#define PPL_HAL_CLOCK_H

#include <stdint.h>

/** Since 1970; it jumps when the system's time is set. */
uint64_t ppl_hal_real_ns(void);

/** Never jumps. */
uint64_t ppl_hal_steady_ns(void);

/** The same, but it also runs while the machine is suspended. */
uint64_t ppl_hal_uptime_ns(void);

/** The processor's free-running cycle or timebase counter. */
uint64_t ppl_hal_cycles(void);

/** CPU time, user and system, of a thread of this process; @p task 0 is the caller. 0 if gone. */
uint64_t ppl_hal_cpu_ns(long task);

/** The same of all its threads, also those that have ended. */
uint64_t ppl_hal_process_cpu_ns(void);

#endif
