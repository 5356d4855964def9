/* A thread's use of BGPM, from its first event to its exit. */
#include "backends/bgq/bgq.h"

#include <pthread.h>
#include <stdlib.h>

/* The system's core has ids too. */
enum { CORES = 17, THREADS_IN_CORE = 4 };

static struct bgq_home homes[CORES * THREADS_IN_CORE];
static ppl_spin core_locks[CORES];

static pthread_key_t exit_key;
static int exit_key_error;

/* The core hears only of threads that own sets, and of none after a shutdown. It may also have
 * work for the counters when the thread ends, so it gets the first round of destructors. */
static void on_thread_exit(void *self)
{
    if (ppl_bgq_self.exit_is_near)
        ppl_bgq_leave();
    else
        pthread_setspecific(exit_key, self);
    ppl_bgq_self.exit_is_near = true;
}

static void create_exit_key(void)
{
    exit_key_error = pthread_key_create(&exit_key, on_thread_exit);
}

int ppl_bgq_join(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_exit_key);
    if (exit_key_error || pthread_setspecific(exit_key, &ppl_bgq_self))
        return ppl_out_of_memory();
    int result = Bgpm_Init(BGPM_MODE_SWDISTRIB);
    if (result == 0)
        ppl_bgq_self.must_disable = true;
    return result == BGPM_EINITED ? PAPI_OK : ppl_bgq_check(result, "Bgpm_Init");
}

static bool try_claim(void)
{
    if (ppl_bgq_self.home)
        return true;
    struct bgq_home *home = &homes[Kernel_ProcessorID()];
    ppl_spin *lock = ppl_bgq_lock(&home->lock);
    if (!home->is_claimed) {
        home->is_claimed = true;
        home->core_lock = &core_locks[(home - homes) / THREADS_IN_CORE];
        ppl_bgq_self.home = home;
    }
    ppl_bgq_unlock(lock);
    return ppl_bgq_self.home;
}

int ppl_bgq_claim_home(void)
{
    if (try_claim())
        return PAPI_OK;
    return ppl_fail(PAPI_ECNFLCT,
                    "another thread is using the counters of hardware thread %u; give each "
                    "thread that counts a hardware thread of its own",
                    (unsigned)Kernel_ProcessorID());
}

/* Only a simulated node can fork. The child has a copy of its counters. */
void ppl_bgq_forked(void *handle)
{
    struct bgq_home *home = ((struct bgq_group *)handle)->home;
    home->lock = *home->core_lock = NULL;
}

static void unlink_group(struct bgq_group **link)
{
    struct bgq_group *group = *link;
    __atomic_store_n(link, group->next, __ATOMIC_RELAXED);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    ppl_bgq_release_set(group);
    group->orphaned = true;
    if (group->closed)
        free(group);
}

static void give_up(struct bgq_home *home)
{
    ppl_bgq_self.home = NULL;
    home->is_claimed = false;
}

void ppl_bgq_tidy(struct bgq_home *home)
{
    for (struct bgq_group **link = &home->groups; *link;) {
        if ((*link)->closed)
            unlink_group(link);
        else
            link = &(*link)->next;
    }
    ppl_bgq_settle_punit(home);
    ppl_bgq_release_links(home);
    if (!home->groups)
        give_up(home);
}

/* Bgpm_Disable() deletes every set of the hardware thread, so only its owner may call that. */
void ppl_bgq_leave(void)
{
    if (!ppl_bgq_self.home && !(ppl_bgq_self.must_disable && try_claim()))
        return;
    struct bgq_home *home = ppl_bgq_self.home;
    struct bgq_switches switches = ppl_bgq_hush();
    ppl_spin *lock = ppl_bgq_lock(&home->lock);
    for (struct bgq_group *group = home->groups; group; group = group->next)
        group->is_armed = false; /* no handler is to run from here */
    for (struct bgq_group *group = home->groups; group; group = group->next)
        ppl_bgq_abandon_run(group);
    while (home->groups)
        unlink_group(&home->groups);
    ppl_bgq_settle_punit(home);
    if (ppl_bgq_release_links(home) && ppl_bgq_self.must_disable) {
        Bgpm_Disable();
        ppl_bgq_self.must_disable = false;
    }
    give_up(home);
    ppl_bgq_unlock(lock);
    ppl_bgq_restore(switches);
}
