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
static bool handles_forks;
static void (*prepare_hook)(void), (*parent_hook)(void), (*child_hook)(void);

void ppl_hal_task_forget(void)
{
    cached_id = UNKNOWN;
}

long ppl_hal_task_id(void)
{
    if (PPL_LIKELY(cached_id > 0))
        return cached_id;
    long id = syscall(SYS_gettid);
    if (cached_id == UNKNOWN && __atomic_load_n(&handles_forks, __ATOMIC_RELAXED))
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

static void before_fork(void)
{
    cached_id = FORKING;
    prepare_hook();
}

static void in_parent(void)
{
    ppl_hal_task_forget();
    parent_hook();
}

static void in_child(void)
{
    ppl_hal_task_forget();
    child_hook();
}

int ppl_hal_on_fork(void (*prepare)(void), void (*parent)(void), void (*child)(void))
{
    prepare_hook = prepare;
    parent_hook = parent;
    child_hook = child;
    int status = -pthread_atfork(before_fork, in_parent, in_child);
    __atomic_store_n(&handles_forks, status == 0, __ATOMIC_RELAXED);
    return status;
}
