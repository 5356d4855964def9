/* Threads. These scenarios are also what ThreadSanitizer watches. */
#include "support/scripted.h"

#include <sched.h>

enum { THREADS = 6, ROUNDS = 200 };

static int shared_set;

static int own_set(void)
{
    int set = PAPI_NULL;
    REQUIRE(PAPI_create_eventset(&set) == PAPI_OK);
    REQUIRE(PAPI_add_named_event(set, "sim::LOADS") == PAPI_OK);
    return set;
}

static int thread_count(void)
{
    int count = 0;
    REQUIRE(PAPI_list_threads(NULL, &count) == PAPI_OK);
    return count;
}

static void *init_and_count(void *number)
{
    long long value = 0;
    meet();
    REQUIRE(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
    REQUIRE(PAPI_thread_init(pthread_self) == PAPI_OK);
    int set = own_set();
    REQUIRE(PAPI_start(set) == PAPI_OK);
    meet();
    for (int round = 1; round <= ROUNDS; round++) {
        papillon_sim_do(PAPILLON_SIM_LOADS, (uintptr_t)number);
        REQUIRE(PAPI_read(set, &value) == PAPI_OK && value == round * (intptr_t)number);
    }
    return NULL;
}

static void threads_that_init_at_once_count_apart_and_leave_nothing(void **state)
{
    PAPI_shutdown();
    run_threads(THREADS, init_and_count);
    assert_int_equal(PAPI_is_initialized(), PAPI_LOW_LEVEL_INITED | PAPI_THREAD_LEVEL_INITED);
    assert_int_equal(thread_count(), 0);
    assert_nothing_open();
    assert_int_equal(empty_set(), 0);
}

static long long accumulated[THREADS + 1];

static void *count_or_collect(void *number)
{
    if ((intptr_t)number == 1)
        REQUIRE(PAPI_start(shared_set = own_set()) == PAPI_OK);
    meet();
    for (int round = 0; round < ROUNDS; round++) {
        papillon_sim_do(PAPILLON_SIM_LOADS, 3);
        REQUIRE(PAPI_accum(shared_set, &accumulated[(intptr_t)number]) == PAPI_OK);
        REQUIRE(PAPI_read(shared_set, &(long long){0}) == PAPI_OK);
    }
    meet();
    return NULL;
}

static void threads_that_accumulate_one_set_lose_nothing(void **state)
{
    run_threads(THREADS, count_or_collect);
    long long total = 0;
    for (int i = 1; i <= THREADS; i++)
        total += accumulated[i];
    assert_int_equal(total, 3 * ROUNDS);
}

static void *use_or_restart(void *number)
{
    char name[PAPI_MAX_STR_LEN];
    long long values[THREADS];
    meet();
    for (int round = 0; round < ROUNDS; round++) {
        int set = PAPI_NULL, code = 0;
        if ((intptr_t)number == 1) {
            PAPI_shutdown();
            REQUIRE(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
            sched_yield();
            continue;
        }
        /* Any of these may find the library down, or its handle another thread's. */
        PAPI_create_eventset(&set);
        PAPI_event_name_to_code("sim::LOADS", &code);
        PAPI_add_event(set, code);
        PAPI_start(set);
        PAPI_set_thr_specific(PAPI_USR1_TLS, name);
        if (PAPI_read(set, values) == PAPI_OK && PAPI_event_code_to_name(code, name) == PAPI_OK)
            REQUIRE(strcmp(name, "LOADS") == 0);
        PAPI_stop(set, values);
        PAPI_cleanup_eventset(set);
        PAPI_destroy_eventset(&set);
    }
    return NULL;
}

static void a_shutdown_is_safe_while_others_are_in_the_library(void **state)
{
    run_threads(THREADS, use_or_restart);
    assert_nothing_open();
    int set = running_set_of(PAPI_LD_INS);
    run(DO(LOADS) = 4);
    assert_reads(set, 4);
}

static __thread int own_overflows, own_handle;

static void count_own_overflow(int set, void *address, long long vector, void *context)
{
    own_overflows += set == own_handle ? 1 : 1000000;
}

static void *overflow_in_both_ways(void *number)
{
    int code = 0, flags = (intptr_t)number % 2 ? PAPI_OVERFLOW_FORCE_SW : 0;
    own_handle = own_set();
    REQUIRE(PAPI_event_name_to_code("LOADS", &code) == PAPI_OK);
    REQUIRE(PAPI_overflow(own_handle, code, 100, flags, count_own_overflow) == PAPI_OK);
    REQUIRE(PAPI_start(own_handle) == PAPI_OK);
    meet();
    for (int i = 0; i < 10 * (intptr_t)number; i++)
        papillon_sim_run(
            &(papillon_sim_work_t){DO(LOADS) = 100, DO(NANOSECONDS) = 10 * MILLISECOND});
    REQUIRE(PAPI_stop(own_handle, NULL) == PAPI_OK);
    REQUIRE(own_overflows == 10 * (intptr_t)number);
    return NULL;
}

static void each_thread_gets_the_signals_of_its_own_set(void **state)
{
    run_threads(THREADS, overflow_in_both_ways);
    assert_nothing_open();
}

static pthread_key_t tool_key;
static long long value_at_exit;

static void stop_at_exit(void *set)
{
    REQUIRE(PAPI_stop(*(int *)set, &value_at_exit) == PAPI_OK);
}

static void *leave_the_stop_to_a_destructor(void *number)
{
    REQUIRE(PAPI_start(shared_set = own_set()) == PAPI_OK);
    pthread_setspecific(tool_key, &shared_set);
    papillon_sim_do(PAPILLON_SIM_LOADS, 77);
    return NULL;
}

static void a_tool_can_stop_its_set_as_the_thread_exits(void **state)
{
    pthread_key_create(&tool_key, stop_at_exit);
    run_threads(1, leave_the_stop_to_a_destructor);
    pthread_key_delete(tool_key);
    assert_int_equal(value_at_exit, 77);
    assert_int_equal(PAPI_num_events(shared_set), PAPI_ENOEVST);
}

static void *register_and_unregister(void *number)
{
    REQUIRE(PAPI_unregister_thread() == PAPI_EMISC);
    REQUIRE(PAPI_register_thread() == PAPI_OK && PAPI_register_thread() == PAPI_OK);
    int set = own_set();
    REQUIRE(thread_count() == 2 && PAPI_start(set) == PAPI_OK);
    REQUIRE(PAPI_unregister_thread() == PAPI_OK);
    REQUIRE(thread_count() == 1 && PAPI_num_events(set) == PAPI_ENOEVST);
    return NULL;
}

static void unregistering_frees_the_threads_own_sets(void **state)
{
    int mine = running_set_of(PAPI_LD_INS);
    run_threads(1, register_and_unregister);
    run(DO(LOADS) = 2);
    assert_reads(mine, 2);
}

static __thread unsigned long own_id = 100;

static unsigned long identify(void)
{
    return own_id;
}

static void *keep_own_data(void *number)
{
    void *data = &data, *all_data[THREADS + 1];
    unsigned long ids[THREADS + 1];
    PAPI_all_thr_spec_t all = {THREADS + 1, ids, all_data};
    own_id = 100 + (uintptr_t)number;
    REQUIRE(PAPI_get_thr_specific(PAPI_USR2_TLS, &data) == PAPI_OK && data == NULL);
    REQUIRE(PAPI_set_thr_specific(PAPI_USR2_TLS, number) == PAPI_OK);
    meet();
    REQUIRE(PAPI_get_thr_specific(PAPI_USR2_TLS, &data) == PAPI_OK && data == number);
    REQUIRE(PAPI_get_thr_specific(PAPI_USR2_TLS | PAPI_TLS_ALL_THREADS, (void **)&all) == PAPI_OK);
    REQUIRE(all.num == THREADS + 1 && PAPI_thread_id() == own_id);
    for (int i = 0; i < all.num; i++)
        REQUIRE(ids[i] == 100 + (uintptr_t)all_data[i]);
    all = (PAPI_all_thr_spec_t){2, NULL, all_data};
    REQUIRE(PAPI_get_thr_specific(PAPI_TLS_ALL_THREADS, (void **)&all) == PAPI_OK && all.num == 2);
    meet();
    return NULL;
}

static void threads_have_ids_and_data(void **state)
{
    unsigned long id = 0;
    assert_int_equal(PAPI_thread_id(), (unsigned long)PAPI_EMISC);
    assert_ok(PAPI_list_threads(&id, &(int){1}));
    assert_int_equal(id, getpid());
    assert_ok(PAPI_thread_init(identify));
    assert_ok(PAPI_thread_init(pthread_self));
    run_threads(THREADS, keep_own_data);

    void *data = NULL;
    assert_int_equal(PAPI_list_threads(&id, &(int){0}), PAPI_EINVAL);
    assert_int_equal(PAPI_list_threads(&id, NULL), PAPI_EINVAL);
    assert_int_equal(PAPI_set_thr_specific(-1, NULL), PAPI_EINVAL);
    assert_int_equal(PAPI_get_thr_specific(PAPI_NUM_TLS, &data), PAPI_EINVAL);
    assert_int_equal(PAPI_get_thr_specific(PAPI_USR1_TLS, NULL), PAPI_EINVAL);
}

static long guarded[PAPI_NUM_LOCK];

static void *add_under_lock(void *number)
{
    int lock = (intptr_t)number % 2 ? PAPI_USR1_LOCK : PAPI_USR2_LOCK;
    for (int round = 0; round < ROUNDS; round++) {
        REQUIRE(PAPI_lock(lock) == PAPI_OK);
        long seen = guarded[lock];
        if (round % 50 == 0)
            sched_yield();
        guarded[lock] = seen + 1;
        REQUIRE(PAPI_unlock(lock) == PAPI_OK);
    }
    return NULL;
}

static void the_two_user_locks_exclude(void **state)
{
    assert_ok(PAPI_unlock(PAPI_USR1_LOCK)); /* must not let a second thread in */
    run_threads(THREADS, add_under_lock);
    assert_int_equal(guarded[0], ROUNDS * THREADS / 2);
    assert_int_equal(guarded[1], ROUNDS * THREADS / 2);
    assert_int_equal(PAPI_lock(2), PAPI_EINVAL);
    assert_int_equal(PAPI_unlock(-1), PAPI_EINVAL);
}

static void *fail_in_own_way(void *number)
{
    char expected[32];
    REQUIRE(strcmp(papillon_last_error(), "") == 0);
    snprintf(expected, sizeof expected, "no event set %d;", 100 + (int)(intptr_t)number);
    PAPI_start(100 + (int)(intptr_t)number);
    meet();
    REQUIRE(strstr(papillon_last_error(), expected));
    return NULL;
}

static void each_thread_has_its_own_message(void **state)
{
    int mappings = papillon_sim_resources().mappings;
    run_threads(THREADS, fail_in_own_way);
    assert_int_equal(papillon_sim_resources().mappings, mappings);
}

static void cancel_self(void *unused)
{
    pthread_cancel(pthread_self());
    pthread_testcancel();
}

static void *get_cancelled_inside_the_library(void *number)
{
    papillon_sim_during(PAPILLON_SIM_PERF_OPEN, 1, cancel_self, NULL);
    shared_set = own_set();
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &own_handle);
    REQUIRE(own_handle == PTHREAD_CANCEL_ENABLE);
    return NULL;
}

static void a_thread_is_not_cancelled_while_it_has_the_lock(void **state)
{
    shared_set = PAPI_NULL;
    run_threads(1, get_cancelled_inside_the_library);
    assert_int_equal(shared_set, 0);
    assert_int_equal(empty_set(), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scripted_test(threads_that_init_at_once_count_apart_and_leave_nothing),
        scripted_test(threads_that_accumulate_one_set_lose_nothing),
        scripted_test(a_shutdown_is_safe_while_others_are_in_the_library),
        scripted_test(each_thread_gets_the_signals_of_its_own_set),
        scripted_test(a_tool_can_stop_its_set_as_the_thread_exits),
        scripted_test(unregistering_frees_the_threads_own_sets),
        scripted_test(threads_have_ids_and_data),
        scripted_test(the_two_user_locks_exclude),
        scripted_test(each_thread_has_its_own_message),
        scripted_test(a_thread_is_not_cancelled_while_it_has_the_lock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
