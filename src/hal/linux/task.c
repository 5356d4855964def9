#include "hal/task.h"

#include "common/base.h"
#include "hal/linux/calls.h"

#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>

/* Nothing is cached during a fork, so other fork handlers get the right id in any order. */
enum { UNKNOWN = 0, FORKING = -1 };
static PPL_THREAD_LOCAL long cached_id;
static bool watching_forks;

static void suspend_cache(void)
{
    cached_id = FORKING;
}

void ppl_hal_task_forget(void)
{
    cached_id = UNKNOWN;
}

__attribute__((constructor)) static void watch_forks(void)
{
    watching_forks = pthread_atfork(suspend_cache, ppl_hal_task_forget, ppl_hal_task_forget) == 0;
}

long ppl_hal_task_id(void)
{
    if (PPL_LIKELY(cached_id > 0))
        return cached_id;
    long id = syscall(SYS_gettid);
    if (cached_id == UNKNOWN && watching_forks)
        cached_id = id;
    return id;
}

long ppl_hal_process_id(void)
{
    return getpid();
}

int ppl_hal_task_check(long task)
{
    /* To kill(), 0 and negative numbers mean groups of processes. */
    if (task <= 0 || task > INT_MAX)
        return -ESRCH;
    return kill((pid_t)task, 0) && errno == ESRCH ? -ESRCH : 0;
}

int ppl_hal_current_cpu(void)
{
    return (int)ppl_or_errno(sched_getcpu());
}

int ppl_hal_on_fork(void (*prepare)(void), void (*parent)(void), void (*child)(void))
{
    return -pthread_atfork(prepare, parent, child);
}
