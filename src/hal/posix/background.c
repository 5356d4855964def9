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
    struct {
        uint64_t pause_ns;
        void (*work)(void);
        long process;
    } jobs[PPL_HAL_JOBS];
    sigset_t programs_mask;
    long starting, process, task;
} background;

/* After pthread_exit() the initial thread stays in the list, but has no program any more. */
static bool is_last_thread(void)
{
    enum { OWN_LINKS = 2 };
    struct stat threads;
    return stat("/proc/self/task", &threads) == 0 && threads.st_nlink == OWN_LINKS + 2 &&
           readlink("/proc/self/exe", &(char){0}, 1) < 0 && errno == ENOENT;
}

/* @return how long the thread may sleep. Its sleep is the only clock: a simulator's is not real. */
static uint64_t do_jobs(uint64_t waited_ns[PPL_HAL_JOBS], uint64_t slept_ns)
{
    uint64_t sleep_ns = PPL_NS_PER_SECOND - 1;
    for (size_t i = 0; i < PPL_HAL_JOBS; i++) {
        if (__atomic_load_n(&background.jobs[i].process, __ATOMIC_ACQUIRE) != getpid())
            continue;
        uint64_t pause_ns = __atomic_load_n(&background.jobs[i].pause_ns, __ATOMIC_RELAXED);
        waited_ns[i] += slept_ns;
        if (waited_ns[i] >= pause_ns) {
            __atomic_load_n(&background.jobs[i].work, __ATOMIC_RELAXED)();
            waited_ns[i] = 0;
        }
        if (pause_ns - waited_ns[i] < sleep_ns)
            sleep_ns = pause_ns - waited_ns[i];
    }
    return sleep_ns;
}

static void *repeat(void *unused)
{
    __atomic_store_n(&background.task, syscall(SYS_gettid), __ATOMIC_RELEASE);
    uint64_t waited_ns[PPL_HAL_JOBS] = {0};
    for (uint64_t sleep_ns = 0; !is_last_thread();) {
        sleep_ns = do_jobs(waited_ns, sleep_ns);
        nanosleep(&(struct timespec){.tv_nsec = (long)sleep_ns}, NULL);
    }
    /* The C library now calls exit() on this thread. */
    pthread_sigmask(SIG_SETMASK, &background.programs_mask, NULL);
    return unused;
}

static int start_thread(void)
{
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

int ppl_hal_background_start(enum ppl_hal_job job, uint64_t pause_ns, void (*work)(void))
{
    long self = getpid();
    __atomic_store_n(&background.jobs[job].pause_ns, pause_ns, __ATOMIC_RELAXED);
    __atomic_store_n(&background.jobs[job].work, work, __ATOMIC_RELAXED);
    __atomic_store_n(&background.jobs[job].process, self, __ATOMIC_RELEASE);
    /* A lock that a forked child finds free. */
    while (__atomic_exchange_n(&background.starting, self, __ATOMIC_ACQUIRE) == self)
        sched_yield();
    int result = ppl_hal_background_task() ? 0 : start_thread();
    __atomic_store_n(&background.starting, 0, __ATOMIC_RELEASE);
    return result;
}

long ppl_hal_background_task(void)
{
    return __atomic_load_n(&background.process, __ATOMIC_ACQUIRE) == getpid() ? background.task : 0;
}
