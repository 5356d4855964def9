#include "libsde/threads.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

struct sde_thread *ppl_sde_threads;
PPL_THREAD_LOCAL struct sde_thread *ppl_sde_self;
uint64_t ppl_sde_epoch = 1;
bool ppl_sde_has_membarrier;

/* Commands of membarrier(2), since Linux 4.14. Old systems lack the header. */
enum { PRIVATE_EXPEDITED = 1 << 3, REGISTER_PRIVATE_EXPEDITED = 1 << 4 };

static bool membarrier(int command)
{
#ifdef SYS_membarrier
    int saved = errno;
    bool done = syscall(SYS_membarrier, command, 0, 0) == 0;
    errno = saved;
    return done;
#else
    (void)command;
    return false;
#endif
}

void ppl_sde_threads_start(void)
{
    SDE_POKE(ppl_sde_has_membarrier, membarrier(REGISTER_PRIVATE_EXPEDITED));
}

void ppl_sde_heavy_fence(void)
{
    __sync_synchronize();
    for (struct sde_thread *thread = SDE_LOAD(ppl_sde_threads); thread; thread = thread->older) {
        if (thread->outermost != ppl_sde_self && SDE_PEEK(ppl_sde_has_membarrier)) {
            membarrier(PRIVATE_EXPEDITED);
            return;
        }
    }
}

/* A destructor at thread exit would need pthread_setspecific(), which may allocate. */
static bool task_is_dead(long task)
{
    int saved = errno;
    bool dead = syscall(SYS_tgkill, getpid(), task, 0) != 0 && errno == ESRCH;
    errno = saved;
    return dead;
}

bool ppl_sde_thread_is_dead(const struct sde_thread *thread)
{
    long task = SDE_LOAD(thread->outermost->task);
    return !task || task_is_dead(task);
}

/* For a record whose thread is gone, perhaps from the middle of a section. */
static void abandon_section(struct sde_thread *thread)
{
    if (SDE_LOAD(thread->section)) {
        memset(&thread->pool, 0, sizeof thread->pool);
        SDE_STORE(thread->callback_is_removed, NULL);
        sde_leave(thread);
    }
}

void ppl_sde_threads_forked(void)
{
    for (struct sde_thread *thread = SDE_LOAD(ppl_sde_threads); thread; thread = thread->older) {
        if (thread->outermost != ppl_sde_self) {
            abandon_section(thread);
            thread->is_waiting = false;
        }
    }
    if (ppl_sde_self)
        SDE_STORE(ppl_sde_self->task, syscall(SYS_gettid));
}

static struct sde_thread *new_record(struct sde_thread *outermost, long task)
{
    static unsigned made;
    struct sde_thread *thread = ppl_sde_map(sizeof *thread, 0);
    if (!thread)
        return NULL;
    thread->outermost = outermost ? outermost : thread;
    thread->index = __atomic_fetch_add(&made, 1, __ATOMIC_RELAXED);
    thread->task = task;
    SDE_PUSH(ppl_sde_threads, thread, older);
    /* A heavy fence that did not see this record has passed it over. */
    __sync_synchronize();
    return thread;
}

static struct sde_thread *take_record(void)
{
    long task = syscall(SYS_gettid);
    for (struct sde_thread *thread = SDE_LOAD(ppl_sde_threads); thread; thread = thread->older) {
        long owner = SDE_LOAD(thread->task);
        if (owner && task_is_dead(owner) && SDE_REPLACE(thread->task, owner, 0)) {
            for (struct sde_thread *level = thread; level; level = SDE_LOAD(level->inner))
                abandon_section(level);
            SDE_STORE(thread->task, task);
            return thread;
        }
    }
    return new_record(NULL, task);
}

struct sde_thread *ppl_sde_find_idle(void)
{
    if (!ppl_sde_self)
        ppl_sde_self = take_record();
    struct sde_thread *thread = ppl_sde_self;
    while (thread && SDE_PEEK(thread->section)) {
        if (!SDE_LOAD(thread->inner))
            SDE_STORE(thread->inner, new_record(thread->outermost, 0));
        thread = SDE_LOAD(thread->inner);
    }
    return thread;
}
