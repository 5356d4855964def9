#include "libsde/reclaim.h"

#include <sched.h>

pthread_mutex_t ppl_sde_fork_gate = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct sde_garbage *retired;
static struct sde_garbage *doomed; /* retired before doomed_epoch began */
static uint64_t doomed_epoch;

void ppl_sde_retire(struct sde_garbage *garbage, void (*destroy)(struct sde_garbage *garbage))
{
    *garbage = (struct sde_garbage){.next = retired, .destroy = destroy};
    retired = garbage;
}

void ppl_sde_free_garbage(struct sde_garbage *garbage)
{
    free(garbage);
}

/* From here on, a section either shows in its record or cannot reach what has been unlinked. */
static void begin_epoch(void)
{
    SDE_STORE(ppl_sde_epoch, ppl_sde_epoch + 1);
    ppl_sde_heavy_fence();
}

static bool began_before(const struct sde_thread *thread, uint64_t epoch)
{
    uint64_t section = SDE_LOAD(thread->section);
    return section && section < epoch && !ppl_sde_thread_is_dead(thread);
}

static bool destroy_doomed(void)
{
    for (struct sde_thread *thread = SDE_LOAD(ppl_sde_threads); thread; thread = thread->older)
        if (began_before(thread, doomed_epoch))
            return false;
    while (doomed) {
        struct sde_garbage *garbage = doomed;
        doomed = garbage->next;
        garbage->destroy(garbage);
    }
    return true;
}

/* It never waits: what a section still holds back is left for a later call. */
static void collect(void)
{
    while ((!doomed || destroy_doomed()) && retired) {
        doomed = retired;
        retired = NULL;
        begin_epoch();
        doomed_epoch = ppl_sde_epoch;
    }
}

void ppl_sde_lock_for_tool(void)
{
    pthread_mutex_lock(&lock);
}

void ppl_sde_unlock_for_tool(void)
{
    collect();
    pthread_mutex_unlock(&lock);
}

void ppl_sde_lock(void)
{
    pthread_mutex_lock(&ppl_sde_fork_gate);
    ppl_sde_lock_for_tool();
}

void ppl_sde_unlock(void)
{
    ppl_sde_unlock_for_tool();
    pthread_mutex_unlock(&ppl_sde_fork_gate);
}

/*
 * A callback that is still registered may be waiting for a lock of the caller's, and its section
 * will look afresh at whatever it reads next. A thread that waits here too is inside a callback,
 * and two such would wait for each other.
 */
static bool may_use_removed_source(uint64_t epoch)
{
    for (struct sde_thread *thread = SDE_LOAD(ppl_sde_threads); thread; thread = thread->older) {
        if (thread->outermost->is_waiting || !began_before(thread, epoch))
            continue;
        const bool *is_removed = SDE_LOAD(thread->callback_is_removed);
        if (!is_removed || *is_removed)
            return true;
    }
    return false;
}

static void set_waiting(bool is_waiting)
{
    if (ppl_sde_self)
        ppl_sde_self->is_waiting = is_waiting;
}

void ppl_sde_unlock_and_wait(void)
{
    begin_epoch();
    uint64_t epoch = ppl_sde_epoch;
    set_waiting(true);
    while (may_use_removed_source(epoch)) {
        ppl_sde_unlock();
        sched_yield();
        ppl_sde_lock();
    }
    set_waiting(false);
    ppl_sde_unlock();
}
