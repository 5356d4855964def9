#include "core/runtime/lock.h"

#include "common/spin.h"
#include "hal/task.h"

#include <papi.h>
#include <pthread.h>
#include <semaphore.h>

PPL_THREAD_LOCAL struct ppl_self ppl_self;

static ppl_spin holder;
static unsigned reentries;

static struct ppl_hook *hooks;
static long process;
static bool handles_forks, fork_was_noticed;

/* Semaphores, because PAPI lets any thread unlock. */
static struct user_lock {
    sem_t free;
    const struct ppl_self *holder;
} user_locks[PAPI_NUM_LOCK];

static pthread_once_t user_locks_made = PTHREAD_ONCE_INIT;

/* In a forked child, only the thread that forked can still hold one. */
static void reset_user_locks(void)
{
    for (size_t i = 0; i < PPL_COUNT_OF(user_locks); i++) {
        struct user_lock *lock = &user_locks[i];
        if (lock->holder != &ppl_self)
            lock->holder = NULL;
        sem_init(&lock->free, 0, lock->holder ? 0 : 1);
    }
}

void ppl_hook_add(struct ppl_hook *hook)
{
    struct ppl_hook **link = &hooks;
    while (*link && *link != hook)
        link = &(*link)->next;
    *link = hook;
}

void ppl_hooks_run(enum ppl_occasion occasion)
{
    for (const struct ppl_hook *hook = hooks; hook; hook = hook->next)
        if (hook->occasion == occasion)
            hook->run();
}

static void become_child(void)
{
    if (holder != &ppl_self) {
        holder = NULL;
        reentries = 0;
    }
    ppl_hal_task_forget();
    ppl_lock();
    __atomic_store_n(&process, ppl_hal_process_id(), __ATOMIC_RELAXED);
    fork_was_noticed = true;
    reset_user_locks();
    ppl_hooks_run(PPL_IN_FORKED_CHILD);
    ppl_unlock();
}

void ppl_notice_fork(void)
{
    long known = __atomic_load_n(&process, __ATOMIC_RELAXED);
    if (known && known != ppl_hal_process_id())
        become_child();
}

static void prepare_fork(void)
{
    ppl_lock();
    fork_was_noticed = false;
}

static void resume_in_child(void)
{
    if (!fork_was_noticed)
        become_child();
    ppl_unlock();
}

bool ppl_handle_forks(void)
{
    if (PPL_UNLIKELY(!handles_forks)) {
        __atomic_store_n(&process, ppl_hal_process_id(), __ATOMIC_RELAXED);
        handles_forks = ppl_hal_on_fork(prepare_fork, ppl_unlock, resume_in_child) == 0;
    }
    return handles_forks;
}

/* At load, since a fork that overtook the first call would leave the child a lock that is held. */
__attribute__((constructor)) static void handle_forks_from_the_start(void)
{
    ppl_lock();
    ppl_handle_forks();
    ppl_unlock();
}

/* A thread that was cancelled with the lock would keep it for ever. */
void ppl_lock(void)
{
    int state = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    ppl_hold_handlers();
    if (!ppl_spin_lock(&holder, &ppl_self))
        reentries++;
    ppl_self.cancel_states = ppl_self.cancel_states << 1 | (state == PTHREAD_CANCEL_ENABLE);
}

void ppl_unlock(void)
{
    int state = ppl_self.cancel_states & 1 ? PTHREAD_CANCEL_ENABLE : PTHREAD_CANCEL_DISABLE;
    ppl_self.cancel_states >>= 1;
    if (reentries > 0)
        reentries--;
    else
        ppl_spin_unlock(&holder);
    ppl_allow_handlers();
    pthread_setcancelstate(state, NULL);
}

void ppl_user_lock(int which)
{
    pthread_once(&user_locks_made, reset_user_locks);
    while (sem_wait(&user_locks[which].free) != 0)
        continue; /* a signal interrupted the wait */
    __atomic_store_n(&user_locks[which].holder, &ppl_self, __ATOMIC_RELEASE);
}

void ppl_user_unlock(int which)
{
    if (__atomic_exchange_n(&user_locks[which].holder, NULL, __ATOMIC_ACQUIRE))
        sem_post(&user_locks[which].free);
}
