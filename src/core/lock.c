#include "core/lock.h"

#include "core/library.h"
#include "hal/task.h"

#include <papi.h>
#include <pthread.h>
#include <semaphore.h>

PPL_THREAD_LOCAL struct ppl_self ppl_self;

static pthread_mutex_t library_mutex = PTHREAD_MUTEX_INITIALIZER;
static bool watching_forks;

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

static void resume_in_child(void)
{
    reset_user_locks();
    ppl_library_forked();
    ppl_unlock();
}

bool ppl_watch_forks(void)
{
    if (PPL_UNLIKELY(!watching_forks))
        watching_forks = ppl_hal_on_fork(ppl_lock, ppl_unlock, resume_in_child) == 0;
    return watching_forks;
}

/* At load, since a fork that overtook the first call would leave the child a lock that is held. */
__attribute__((constructor)) static void watch_forks_from_the_start(void)
{
    ppl_lock();
    ppl_watch_forks();
    ppl_unlock();
}

void ppl_lock(void)
{
    ppl_hold_handlers();
    if (ppl_self.lock_depth == 0)
        pthread_mutex_lock(&library_mutex);
    ppl_self.lock_depth++;
}

void ppl_unlock(void)
{
    if (--ppl_self.lock_depth == 0)
        pthread_mutex_unlock(&library_mutex);
    ppl_allow_handlers();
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
