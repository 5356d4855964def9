/* A count that the kernel cuts short without an error is never exact. */
#include "simulated.h"

#include <stdbool.h>

static void work(uint64_t milliseconds)
{
    papillon_sim_run(&(papillon_sim_work_t){DO(NANOSECONDS) = milliseconds * MILLISECOND,
                                            DO(LOADS) = 1000 * milliseconds,
                                            DO(STORES) = 10 * milliseconds});
}

static void lose_the_counters_half_way(void)
{
    work(5);
    papillon_sim_take_counters(6);
    work(5);
    papillon_sim_take_counters(0);
    _exit(0);
}

static void exec_set_uid(void)
{
    papillon_sim_exec_set_uid();
    work(5);
    _exit(0);
}

static void work_undisturbed(void)
{
    papillon_sim_exec();
    work(5);
    _exit(0);
}

/** What the stop gives for a set that is attached to a child, once that has run @p body. */
static int count_child(void (*body)(void), int set, long long *values)
{
    int gate;
    pid_t child = fork_waiting(&gate, body);
    assert_ok(PAPI_attach(set, (unsigned long)child));
    assert_ok(PAPI_start(set));
    close(gate);
    assert_child_succeeds(child);
    return PAPI_stop(set, values);
}

static void a_task_that_has_ended_still_shows_its_loss(void **state)
{
    long long values[2];
    assert_refused(count_child(lose_the_counters_half_way, set_named("LOADS"), values),
                   PAPI_ECNFLCT, "counters are taken");
    assert_refused(
        count_child(lose_the_counters_half_way, multiplexed_set_named("LOADS:pinned"), values),
        PAPI_ECNFLCT, "counters are taken");
    assert_ok(count_child(work_undisturbed, set_named("LOADS", "STORES"), values));
    assert_values(values, 5000, 50);
}

static void *start_and_lose_the_counters(void *set)
{
    started(add_named(*(int *)set, "LOADS"));
    work(5);
    papillon_sim_take_counters(6);
    work(5);
    return NULL;
}

static void a_thread_that_ends_before_the_stop_still_shows_its_loss(void **state)
{
    int set = bound_set();
    in_thread(start_and_lose_the_counters, &set);
    papillon_sim_take_counters(0);
    assert_refused(PAPI_stop(set, NULL), PAPI_ECNFLCT, "counters are taken");
}

static void an_inherited_child_that_loses_its_counters_is_noticed(void **state)
{
    int gate, set = bound_set();
    assert_ok(set_inherit(set));
    assert_ok(PAPI_start(add_named(set, "LOADS")));
    pid_t child = fork_waiting(&gate, lose_the_counters_half_way);
    close(gate);
    assert_child_succeeds(child);
    assert_refused(PAPI_stop(set, NULL), PAPI_ECNFLCT, "counters are taken");
    assert_ok(PAPI_start(set));
    work(1);
    assert_stops(set, 1000);
}

static void a_set_uid_program_is_refused_with_the_cause(void **state)
{
    long long value;
    assert_refused(count_child(exec_set_uid, set_named("task-clock"), &value), PAPI_EPERM,
                   "set-uid");
    assert_refused(count_child(exec_set_uid, multiplexed_set_named("LOADS"), &value), PAPI_EPERM,
                   "set-uid");
}

static void without_the_kernels_records_nothing_is_claimed(void **state)
{
    long long value;
    int set = set_named("LOADS");
    papillon_sim_fail_from(PAPILLON_SIM_PERF_MAP, 1, 0);
    assert_ok(count_child(work_undisturbed, set, &value));
    assert_int_equal(value, 5000);
    assert_int_equal(status_of(set, 0), PAPILLON_SCALED);
}

static void one_event_too_many_is_refused_at_the_add(void **state)
{
    for (int round = 0; round < 4; round++) {
        bool beside_watchdog = round & 1, beside_running_set = round & 2;
        papillon_sim_take_counters(beside_watchdog && !beside_running_set);
        if (beside_running_set)
            running_set_named("CYCLES");
        int set = bound_set();
        if (round != 2)
            assert_ok(set_inherit(set));
        add_named(set, "LOADS", "STORES", "INTEGER", "BARRIERS", "ATOMICS");
        if (round != 1)
            add_named(set, "PREFETCHES");
        assert_refused(PAPI_add_named_event(set, "CYCLES"), PAPI_ECNFLCT, "PAPI_set_multiplex");
    }
}

static void an_event_of_one_cpu_keeps_its_counter_when_multiplexed(void **state)
{
    int set = multiplexed_set_named("LOADS:cpu=0", "STORES");
    papillon_sim_bind(0);
    assert_ok(PAPI_start(set));
    work(5);
    papillon_sim_bind(1);
    work(5);
    assert_stops(set, 5000, 100);
    assert_int_equal(status_of(set, 0), PAPILLON_EXACT);
}

static int overflows;

static void count_overflow(int set, void *address, long long vector, void *context)
{
    overflows++;
}

static int armed_set(void)
{
    int set = set_named("STORES", "LOADS", "task-clock");
    assert_ok(PAPI_overflow(set, code_of("LOADS"), 100, 0, count_overflow));
    overflows = 0;
    return started(set);
}

static void throttling_spares_the_other_events_and_is_made_up_for(void **state)
{
    papillon_sim_throttle(4);
    int set = armed_set();
    work(200);
    assert_stops(set, 2000, 200000, 200 * MILLISECOND);
    assert_int_equal(overflows, 800);
    assert_int_equal(status_of(set, 0), PAPILLON_EXACT);
    assert_int_equal(status_of(set, 1), PAPILLON_SCALED);
    assert_int_equal((int)(100 * quality_of(set, 1).share + 0.5), 40);

    papillon_sim_throttle(0);
    assert_ok(PAPI_start(set));
    work(200);
    assert_stops(set, 2000, 200000, 200 * MILLISECOND);
    assert_int_equal(status_of(set, 1), PAPILLON_EXACT);
}

/* Each tick's first 0.4 ms are counted. */
static void an_interval_is_charged_only_with_its_own_throttled_time(void **state)
{
    papillon_sim_throttle(4);
    int set = armed_set();
    for (int interval = 0; interval < 6; interval++) {
        long long values[3] = {0};
        papillon_sim_run(&(papillon_sim_work_t){DO(NANOSECONDS) = 1700000, DO(LOADS) = 1700});
        assert_ok(interval < 5 ? PAPI_accum(set, values) : PAPI_stop(set, values));
        assert_near(values[1], 1700, 0.01);
        assert_int_equal(status_of(set, 1), PAPILLON_SCALED);
    }
}

static void overflows_that_went_unseen_may_have_been_throttled(void **state)
{
    sigset_t all, old;
    sigfillset(&all);
    int set = armed_set();
    pthread_sigmask(SIG_BLOCK, &all, &old);
    work(100);
    pthread_sigmask(SIG_SETMASK, &old, NULL);
    assert_stops(set, 1000, 100000, 100 * MILLISECOND);
    assert_int_equal(status_of(set, 1), PAPILLON_SCALED);
}

static void close_and_count_again(int unused)
{
    long long value;
    papillon_sim_set_user_reads(0);
    int stale = running_set_named("LOADS"), stopped = set_named("STORES");
    int unfinished = set_named("CYCLES");
    closefrom(3);
    REQUIRE(PAPI_read(stale, &value) == PAPI_ESYS && strstr(papillon_last_error(), "closed"));
    int fresh = running_set_named("LOADS", "STORES");
    REQUIRE(PAPI_read(stale, &value) == PAPI_ESYS && PAPI_stop(stale, &value) == PAPI_ESYS);
    REQUIRE(PAPI_start(stopped) == PAPI_ESYS);
    REQUIRE(PAPI_start(stopped) == PAPI_OK);
    REQUIRE(PAPI_start(stale) == PAPI_OK);
    REQUIRE(PAPI_add_named_event(unfinished, "task-clock") == PAPI_OK);
    REQUIRE(PAPI_start(unfinished) == PAPI_OK);
    work(2);
    REQUIRE(read_set(fresh).raw[0] == 2000 && read_one(stale) == 2000 && read_one(stopped) == 20);
}

static void closed_descriptors_are_an_error_and_harm_no_later_set(void **state)
{
    in_child(close_and_count_again, 0);
}

int test_losses(void)
{
    const struct CMUnitTest tests[] = {
        scripted_test(a_task_that_has_ended_still_shows_its_loss),
        scripted_test(a_thread_that_ends_before_the_stop_still_shows_its_loss),
        scripted_test(an_inherited_child_that_loses_its_counters_is_noticed),
        scripted_test(a_set_uid_program_is_refused_with_the_cause),
        scripted_test(without_the_kernels_records_nothing_is_claimed),
        scripted_test(one_event_too_many_is_refused_at_the_add),
        scripted_test(an_event_of_one_cpu_keeps_its_counter_when_multiplexed),
        scripted_test(throttling_spares_the_other_events_and_is_made_up_for),
        scripted_test(an_interval_is_charged_only_with_its_own_throttled_time),
        scripted_test(overflows_that_went_unseen_may_have_been_throttled),
        scripted_test(closed_descriptors_are_an_error_and_harm_no_later_set),
    };
    return cmocka_run_group_tests_name("losses", tests, NULL, NULL);
}
