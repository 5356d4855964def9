/* The si_value of our timers' signals. A mark tells them from those of the program's timers. */
#ifndef PPL_HAL_LINUX_TIMER_VALUE_H
#define PPL_HAL_LINUX_TIMER_VALUE_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

/* No user-space address has this upper half. */
#define PPL_TIMER_MARK UINT64_C(0x50504c54)

static inline union sigval ppl_timer_value(int cookie)
{
    return (union sigval){.sival_ptr = (void *)(PPL_TIMER_MARK << 32 | (uint32_t)cookie)};
}

/** False if @p value is not one of ours. */
static inline bool ppl_timer_cookie(union sigval value, int *cookie)
{
    uint64_t bits = (uintptr_t)value.sival_ptr;
    *cookie = (int)(uint32_t)bits;
    return bits >> 32 == PPL_TIMER_MARK;
}

#endif
