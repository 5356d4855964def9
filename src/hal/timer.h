/* Periodic timers that signal one thread. A forked child has none of its parent's. */
#ifndef PPL_HAL_TIMER_H
#define PPL_HAL_TIMER_H

#include <stdint.h>

enum ppl_hal_timer_clock { PPL_HAL_TIMER_CPU, PPL_HAL_TIMER_REAL };

/**
 * Makes a stopped timer that follows real time or the CPU time of @p task, a thread of this
 * process, and sends that thread @p signal with @p cookie. @return the timer's id.
 */
int ppl_hal_timer_open(enum ppl_hal_timer_clock clock, long task, int signal, int cookie);

/** Fires every @p period_ns from now; 0 stops it. Safe in a signal handler. */
int ppl_hal_timer_set(int timer, uint64_t period_ns);

void ppl_hal_timer_close(int timer);

#endif
