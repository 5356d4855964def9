#include "core/runtime/lock.h"

#include "common/spin.h"
#include "hal/task.h"

#include <papi.h>
#include <pthread.h>
#include <semaphore.h>
#include <time.h>

PPL_THREAD_LOCAL struct ppl_self ppl_self;

static ppl_spin holder PPL_USED_AT_START;
static unsigned reentries, unlocked_workers;

static struct ppl_hook *hooks PPL_USED_AT_START;
static long process PPL_USED_AT_START;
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
    unlocked_workers = 0;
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

void ppl_run_before_any_fork(void (*work)(void))
{
    int state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    ppl_lock();
    __atomic_add_fetch(&unlocked_workers, 1, __ATOMIC_RELAXED);
    ppl_unlock();
    work();
    __atomic_sub_fetch(&unlocked_workers, 1, __ATOMIC_RELEASE);
    pthread_setcancelstate(state, NULL);
}

/* The child could not use a library that was half loaded. But a constructor that forks has the
 * loader's lock, for which the workers wait. */
static void lock_once_the_loader_is_idle(void)
{
    int state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    ppl_lock();
    for (int ms = 0; ms < 1000 && __atomic_load_n(&unlocked_workers, __ATOMIC_ACQUIRE); ms++) {
        ppl_unlock();
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        ppl_lock();
    }
    /* The unlock after the fork restores it. */
    ppl_self.cancel_states |= state == PTHREAD_CANCEL_ENABLE;
}

static void prepare_fork(void)
{
    lock_once_the_loader_is_idle();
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
