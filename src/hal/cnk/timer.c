/*
 * The kernel has no POSIX timers, but each hardware thread has one interval timer, whose signal
 * carries no value. Its SIGALRM is passed on as the signal that a POSIX timer would have sent.
 */
#include "hal/timer.h"

#include "common/base.h"
#include "hal/linux/timer_value.h"
#include "hal/task.h"

#include <bgpm/include/bgpm.h>
#include <errno.h>
#include <sys/time.h>

/* By hardware thread, which is also a timer's id. */
static struct timer {
    int signal; /* 0 while it is free */
    int cookie;
} timers[68];

static void relay(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info;
    int saved_errno = errno;
    int id = (int)Kernel_ProcessorID();
    int signal = __atomic_load_n(&timers[id].signal, __ATOMIC_ACQUIRE);
    struct sigaction action;
    if (!signal) { /* another thread closed it, and could not stop it */
        ppl_hal_timer_set(id, 0);
    } else if (!sigismember(&((ucontext_t *)context)->uc_sigmask, signal) &&
               !sigaction(signal, NULL, &action) && action.sa_flags & SA_SIGINFO) {
        siginfo_t expiry = {.si_signo = signal, .si_code = SI_TIMER};
        expiry.si_value = ppl_timer_value(timers[id].cookie);
        action.sa_sigaction(signal, &expiry, context);
    }
    errno = saved_errno;
}

/* CPU time and real time are the same here. */
int ppl_hal_timer_open(enum ppl_hal_timer_clock clock, long task, int signal, int cookie)
{
    (void)clock;
    if (signal == SIGALRM || (task && task != ppl_hal_task_id()))
        return -ENOTSUP;
    int id = (int)Kernel_ProcessorID(), free_mark = 0;
    if (!__atomic_compare_exchange_n(&timers[id].signal, &free_mark, signal, false,
                                     __ATOMIC_ACQ_REL, __ATOMIC_RELAXED))
        return -EAGAIN;
    timers[id].cookie = cookie;
    struct sigaction action = {.sa_sigaction = relay, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigfillset(&action.sa_mask);
    sigaction(SIGALRM, &action, NULL);
    return id;
}

int ppl_hal_timer_set(int timer, uint64_t period_ns)
{
    if (timer != (int)Kernel_ProcessorID())
        return -ENOTSUP;
    uint64_t microseconds = (period_ns + 999) / 1000;
    struct timeval period = {.tv_sec = (time_t)(microseconds / 1000000),
                             .tv_usec = (suseconds_t)(microseconds % 1000000)};
    return setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL) ? -errno : 0;
}

void ppl_hal_timer_close(int timer)
{
    ppl_hal_timer_set(timer, 0);
    __atomic_store_n(&timers[timer].signal, 0, __ATOMIC_RELEASE);
}
