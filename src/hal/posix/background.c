#include "hal/background.h"

#include "common/base.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static struct {
    uint64_t pause_ns;
    void (*work)(void);
    sigset_t programs_mask;
    long process, task;
} background;

/* After pthread_exit() the initial thread stays in the list, but has no program any more. */
static bool is_last_thread(void)
{
    enum { OWN_LINKS = 2 };
    struct stat threads;
    return stat("/proc/self/task", &threads) == 0 && threads.st_nlink == OWN_LINKS + 2 &&
           readlink("/proc/self/exe", &(char){0}, 1) < 0 && errno == ENOENT;
}

static void *repeat(void *unused)
{
    __atomic_store_n(&background.task, syscall(SYS_gettid), __ATOMIC_RELEASE);
    for (uint64_t left_ns = background.pause_ns; !is_last_thread();) {
        uint64_t step_ns = left_ns < PPL_NS_PER_SECOND ? left_ns : PPL_NS_PER_SECOND - 1;
        nanosleep(&(struct timespec){.tv_nsec = (long)step_ns}, NULL);
        left_ns -= step_ns;
        if (left_ns == 0) {
            background.work();
            left_ns = background.pause_ns;
        }
    }
    /* The C library now calls exit() on this thread. */
    pthread_sigmask(SIG_SETMASK, &background.programs_mask, NULL);
    return unused;
}

int ppl_hal_background_start(uint64_t pause_ns, void (*work)(void))
{
    background.pause_ns = pause_ns;
    background.work = work;
    background.task = 0;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &background.programs_mask);

    /* The default follows 'ulimit -s', which may be much of the address space. */
    pthread_t thread;
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 20);
    int errnum = pthread_create(&thread, &small, repeat, NULL);
    if (errnum == EINVAL) /* the program's thread-local variables do not fit */
        errnum = pthread_create(&thread, NULL, repeat, NULL);
    pthread_attr_destroy(&small);
    pthread_sigmask(SIG_SETMASK, &background.programs_mask, NULL);
    if (errnum)
        return -errnum;
    pthread_detach(thread);
    while (!__atomic_load_n(&background.task, __ATOMIC_ACQUIRE))
        sched_yield();
    __atomic_store_n(&background.process, getpid(), __ATOMIC_RELEASE);
    return 0;
}

long ppl_hal_background_task(void)
{
    return __atomic_load_n(&background.process, __ATOMIC_ACQUIRE) == getpid() ? background.task : 0;
}
