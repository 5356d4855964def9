#include "core/runtime/thread.h"

#include "common/error.h"
#include "common/trace.h"
#include "core/runtime/state.h"
#include "hal/memory.h"
#include "hal/task.h"

#include <pthread.h>
#include <stdlib.h>

static struct ppl_thread *registered PPL_USED_AT_START; /* oldest first */
static ppl_thread_id_fn identifier PPL_USED_AT_START;
static unsigned latest_epoch;
static pthread_key_t exit_key;
static bool has_exit_key;

ppl_thread_id_fn ppl_threads_identifier(void)
{
    return __atomic_load_n(&identifier, __ATOMIC_ACQUIRE);
}

/* The place in the list that points to @p thread, or its end for NULL. */
static struct ppl_thread **link_to(const struct ppl_thread *thread)
{
    struct ppl_thread **link = &registered;
    while (*link != thread)
        link = &(*link)->next;
    return link;
}

static void drop_record(void)
{
    struct ppl_thread *thread = ppl_self.record;
    ppl_self.record = NULL;
    free(thread);
}

static void leave(void)
{
    struct ppl_thread *thread = ppl_self.record;
    if (ppl_thread_epoch()) {
        PPL_TRACE_TOPIC(PPL_TRACE_THREADS, "thread %#lx leaves", thread->id);
        ppl_hooks_run(PPL_THREAD_LEAVES);
        *link_to(thread) = thread->next;
    }
    drop_record();
}

/* Tools read their counters in destructors of their own, so ours waits for the second round. */
static void on_thread_exit(void *round)
{
    if (round == &exit_key && pthread_setspecific(exit_key, &has_exit_key) == 0)
        return;
    ppl_lock();
    leave();
    ppl_unlock();
}

int ppl_thread_enlist(void)
{
    if (ppl_thread_epoch())
        return PAPI_OK;
    if (!has_exit_key)
        has_exit_key = pthread_key_create(&exit_key, on_thread_exit) == 0;
    struct ppl_thread *thread = ppl_hal_alloc(1, sizeof *thread);
    if (!thread || !has_exit_key || pthread_setspecific(exit_key, &exit_key) != 0) {
        free(thread);
        return ppl_out_of_memory();
    }
    drop_record();
    thread->epoch = ++latest_epoch;
    thread->id = (unsigned long)ppl_hal_process_id();
    *link_to(NULL) = thread;
    ppl_self.record = thread;
    PPL_TRACE_TOPIC(PPL_TRACE_THREADS, "registered");
    return PAPI_OK;
}

int ppl_thread_register(void)
{
    ppl_thread_id_fn identify = ppl_threads_identifier();
    if (ppl_thread_epoch() && ppl_self.record->identified_by == identify)
        return PAPI_OK;
    unsigned long id = identify ? identify() : 0;

    int result = ppl_library_enter();
    if (result != PAPI_OK)
        return result;
    result = ppl_thread_enlist();
    if (result == PAPI_OK && identify) {
        ppl_self.record->id = id;
        ppl_self.record->identified_by = identify;
    }
    return ppl_unlock_with(result);
}

int ppl_thread_unregister(void)
{
    if (!ppl_thread_epoch())
        return ppl_fail(PAPI_EMISC, "this thread is not registered, so there is nothing to undo");
    leave();
    return PAPI_OK;
}

int ppl_threads_identify_by(ppl_thread_id_fn identify)
{
    int result = ppl_library_enter();
    if (result != PAPI_OK)
        return result;
    if (!identifier)
        __atomic_store_n(&identifier, identify, __ATOMIC_RELEASE);
    ppl_unlock();
    return ppl_thread_register();
}

int ppl_threads_list(unsigned long *ids, void **specific, int tag, int *count)
{
    int found = 0;
    for (const struct ppl_thread *thread = registered; thread; thread = thread->next, found++) {
        if ((ids || specific) && found == *count)
            break;
        if (ids)
            ids[found] = thread->id;
        if (specific)
            specific[found] = __atomic_load_n(&thread->specific[tag], __ATOMIC_ACQUIRE);
    }
    *count = found;
    return PAPI_OK;
}

/* Other threads may be looking at their records, so each frees its own. */
void ppl_threads_forget(void)
{
    for (; registered; registered = registered->next)
        __atomic_store_n(&registered->epoch, 0, __ATOMIC_RELAXED);
    __atomic_store_n(&identifier, NULL, __ATOMIC_RELEASE);
    drop_record();
}

void ppl_threads_forked(void)
{
    struct ppl_thread *survivor = ppl_thread_epoch() ? ppl_self.record : NULL;
    while (registered) {
        struct ppl_thread *thread = registered;
        registered = thread->next;
        if (thread != survivor)
            free(thread);
    }
    if (survivor) {
        /* The child measures rates and regions for itself, with hidden sets of its own. */
        survivor->epoch = ++latest_epoch;
        survivor->next = NULL;
        memset(&survivor->backlog, 0, sizeof survivor->backlog);
        registered = survivor;
    }
}
