/* Threads, their data, and the program's two locks. */
#include "api/entry.h"

#include "core/runtime/thread.h"

int PAPI_thread_init(unsigned long (*id_function)(void))
{
    return PPL_CALL(id_function ? ppl_threads_identify_by(id_function) : ppl_library_require(), "");
}

unsigned long PAPI_thread_id(void)
{
    ppl_thread_id_fn identify = ppl_threads_identifier();
    if (identify)
        return identify();
    return (unsigned long)ppl_fail(PAPI_EMISC, "threads have no ids yet; call PAPI_thread_init");
}

int PAPI_register_thread(void)
{
    return PPL_CALL(ppl_thread_register(), "");
}

int PAPI_unregister_thread(void)
{
    return PPL_CALL(PPL_LOCKED_ANY_TIME(ppl_thread_unregister()), "");
}

static int list(unsigned long *ids, void **data, int tag, int *count)
{
    if ((ids || data) && *count <= 0)
        return ppl_fail(PAPI_EINVAL, "the capacity is %d; pass the array's length", *count);
    return PPL_LOCKED(ppl_threads_list(ids, data, tag, count));
}

int PAPI_list_threads(unsigned long *ids, int *count)
{
    return PPL_CALL(PPL_GIVEN(count, list(ids, NULL, 0, count)), "");
}

static int register_for(int tag)
{
    int result = ppl_thread_register();
    if (result == PAPI_OK && (tag < 0 || tag >= PAPI_NUM_TLS))
        return ppl_fail(PAPI_EINVAL, "%d is no tag; use PAPI_USR1_TLS or PAPI_USR2_TLS", tag);
    return result;
}

static int set_specific(int tag, void *data)
{
    int result = register_for(tag);
    if (result == PAPI_OK)
        __atomic_store_n(&ppl_self.record->specific[tag], data, __ATOMIC_RELEASE);
    return result;
}

int PAPI_set_thr_specific(int tag, void *data)
{
    return PPL_CALL(set_specific(tag, data), "tag %d", tag);
}

static int get_specific(int tag, void **data)
{
    int plain_tag = tag & ~PAPI_TLS_ALL_THREADS;
    int result = register_for(plain_tag);
    if (result != PAPI_OK)
        return result;
    if (tag == plain_tag) {
        *data = ppl_self.record->specific[tag];
        return PAPI_OK;
    }
    PAPI_all_thr_spec_t *all = (PAPI_all_thr_spec_t *)data;
    return list(all->id, all->data, plain_tag, &all->num);
}

int PAPI_get_thr_specific(int tag, void **data)
{
    return PPL_CALL(PPL_GIVEN(data, get_specific(tag, data)), "tag %d", tag);
}

static int use_lock(void (*action)(int), int lock)
{
    if (lock < 0 || lock >= PAPI_NUM_LOCK)
        return ppl_fail(PAPI_EINVAL, "%d is no lock; use PAPI_USR1_LOCK or PAPI_USR2_LOCK", lock);
    action(lock);
    return PAPI_OK;
}

int PAPI_lock(int lock)
{
    return PPL_CALL(use_lock(ppl_user_lock, lock), "lock %d", lock);
}

int PAPI_unlock(int lock)
{
    return PPL_CALL(use_lock(ppl_user_unlock, lock), "lock %d", lock);
}
