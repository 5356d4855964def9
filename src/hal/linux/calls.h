/* Making system calls, by the HAL's convention: the result, or a negative errno. */
#ifndef PPL_HAL_LINUX_CALLS_H
#define PPL_HAL_LINUX_CALLS_H

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

static inline long ppl_or_errno(long result)
{
    return result < 0 ? -errno : result;
}

/** For a call that a signal can interrupt. */
#define PPL_RETRYING(call) ppl_or_errno(TEMP_FAILURE_RETRY(call))

static inline int ppl_open(const char *path, int flags)
{
    return (int)PPL_RETRYING(open(path, flags | O_CLOEXEC | O_NOCTTY, 0666));
}

/** As write(), but a broken pipe or the limit on a file's size sends the program no signal. */
static inline long ppl_write_quietly(int fd, const void *bytes, size_t size)
{
    sigset_t signals, mask, pending;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signals, &mask);
    sigpending(&pending);
    long written = PPL_RETRYING(write(fd, bytes, size));
    /* A pipe that breaks in the middle of a write raises its signal too. */
    int raised = written == -EFBIG ? SIGXFSZ : SIGPIPE;
    if (written != (long)size && !sigismember(&pending, raised)) {
        sigemptyset(&signals);
        sigaddset(&signals, raised);
        sigtimedwait(&signals, NULL, &(struct timespec){0, 0});
    }
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    return written;
}

/** A copy of @p fd with a number that a program's own files seldom reach; or -1. */
static inline int ppl_copy_high(int fd)
{
    /* For the usual limit of 1,024 descriptors, and for lower ones. */
    enum { HIGHEST = 768, LOWEST = 48, STEP = 4 };
    int copy = -1;
    for (int least = HIGHEST; copy < 0 && least >= LOWEST && least > fd; least /= STEP)
        copy = fcntl(fd, F_DUPFD_CLOEXEC, least);
    return copy;
}

/* Around a cancellation point that is reached while a set is claimed, which it would then stay. */
static inline int ppl_forbid_cancel(void)
{
    int state = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    return state;
}

static inline void ppl_restore_cancel(int state)
{
    pthread_setcancelstate(state, NULL);
}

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
