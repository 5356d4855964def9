/* These are the kernel's calls, not the C library's, whose timer_t is a pointer and may allocate.
 */
#include "hal/timer.h"

#include "common/base.h"
#include "hal/linux/calls.h"
#include "hal/linux/timer_value.h"

#include <sys/syscall.h>

#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid
#endif

int ppl_hal_timer_open(enum ppl_hal_timer_clock clock, long task, int signal, int cookie)
{
    struct sigevent event = {.sigev_value = ppl_timer_value(cookie),
                             .sigev_signo = signal,
                             .sigev_notify = SIGEV_THREAD_ID};
    event.sigev_notify_thread_id = (pid_t)task;
    clockid_t id = clock == PPL_HAL_TIMER_CPU ? ppl_cpu_clock_of(task) : CLOCK_MONOTONIC;
    int timer = 0;
    return syscall(SYS_timer_create, id, &event, &timer) ? -errno : timer;
}

int ppl_hal_timer_set(int timer, uint64_t period_ns)
{
    struct timespec period = {.tv_sec = (time_t)(period_ns / PPL_NS_PER_SECOND),
                              .tv_nsec = (long)(period_ns % PPL_NS_PER_SECOND)};
    struct itimerspec setting = {.it_interval = period, .it_value = period};
    return (int)ppl_or_errno(syscall(SYS_timer_settime, timer, 0, &setting, NULL));
}

void ppl_hal_timer_close(int timer)
{
    syscall(SYS_timer_delete, timer);
}
