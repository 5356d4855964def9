/* The polling timer follows the scripted clock, so every count here is exact. */
#include "library.h"

static int calls;
static long long last_vector, values_in_handler[70];

static void note_overflow(int set, void *address, long long vector, void *context)
{
    calls++;
    last_vector = vector;
    assert_ok(PAPI_read(set, values_in_handler));
}

static int armed(int set, const char *name, int threshold)
{
    calls = 0;
    assert_ok(PAPI_overflow(set, code_of(name), threshold, 0, note_overflow));
    return set;
}

static void a_created_counter_fires_inside_the_increment_that_passes_the_deadline(void **state)
{
    void *counter = new_counter("c", DELTA), *other = new_counter("other", DELTA);
    armed(set_named("other"), "other", 1);
    int set = started(armed(set_named("other", "c"), "c", 10));
    for (int value = 1; value <= 1000; value++) {
        assert_ok(papi_sde_inc_counter(counter, 1));
        assert_ok(papi_sde_inc_counter(other, 1));
        assert_int_equal(calls, (value - 1) / 10);
    }
    assert_int_equal(last_vector, 2);
    assert_int_equal(values_in_handler[1], 991);

    assert_ok(PAPI_reset(set));
    assert_ok(papi_sde_inc_counter(counter, 55));
    assert_int_equal(calls, 100);
    assert_ok(papi_sde_inc_counter(counter, 5));
    assert_int_equal(calls, 100);
    assert_ok(papi_sde_inc_counter(counter, INT64_MAX - 1061));
    assert_ok(papi_sde_inc_counter(counter, 1));
    assert_int_equal(calls, 101);
}

static void created_counters_need_no_timer_and_are_silent_when_stopped(void **state)
{
    void *counter = new_counter("c", DELTA);
    int set = started(armed(set_named("c"), "c", 10));
    uint64_t settings = papillon_sim_call_count(PAPILLON_SIM_TIMER_SET);
    assert_ok(papillon_sim_sleep(SECOND));
    assert_int_equal(papillon_sim_call_count(PAPILLON_SIM_TIMER_SET), settings);

    assert_ok(PAPI_stop(set, NULL));
    assert_ok(papi_sde_inc_counter(counter, 100));
    started(armed(set, "c", 0));
    assert_ok(papi_sde_inc_counter(counter, 100));
    assert_int_equal(calls, 0);
}

static void *increment_by_100(void *counter)
{
    assert_ok(papi_sde_inc_counter(counter, 100));
    return NULL;
}

static void only_the_incrementing_threads_set_is_checked(void **state)
{
    void *counter = new_counter("c", DELTA);
    started(armed(set_named("c"), "c", 10));
    join(spawn(increment_by_100, (intptr_t)counter));
    assert_int_equal(calls, 0);
    assert_ok(papi_sde_inc_counter(counter, 1));
    assert_int_equal(calls, 1);
}

static void a_variable_fires_at_the_first_poll_at_or_past_the_deadline(void **state)
{
    long long value = 500;
    add_variable("v", DELTA, &value);
    new_counter("c", DELTA);
    int set = started(armed(armed(set_named("c", "v"), "c", 1), "v", 10));
    value += 10;
    assert_ok(papillon_sim_sleep(99 * MICROSECOND));
    assert_int_equal(calls, 0);
    assert_ok(papillon_sim_sleep(1 * MICROSECOND));
    assert_true(calls == 1 && last_vector == 2 && values_in_handler[1] == 10);

    value += 25;
    assert_ok(papillon_sim_sleep(SECOND));
    assert_int_equal(calls, 2);
    assert_ok(PAPI_reset(set));
    value += 4;
    assert_ok(papillon_sim_sleep(SECOND));
    assert_int_equal(calls, 2);
    value += 1;
    assert_ok(papillon_sim_sleep(SECOND));
    assert_int_equal(calls, 3);

    assert_ok(PAPI_stop(set, NULL));
    started(set);
    value += 10;
    assert_ok(papillon_sim_sleep(100 * MICROSECOND));
    assert_int_equal(calls, 4);
}

static long long polls, step;

static long long count_polls(void *value)
{
    polls++;
    return *(long long *)value += step;
}

static long long polls_in(uint64_t nanoseconds)
{
    polls = 0;
    assert_ok(papillon_sim_sleep(nanoseconds));
    return polls;
}

static void ignore_overflow(int set, void *address, long long vector, void *context)
{
}

static void polling_slows_to_100_ms_and_quickens_to_100_us(void **state)
{
    long long value = 0;
    add_callback("f", DELTA, count_polls, &value);
    int set = set_named("f");
    assert_ok(PAPI_overflow(set, code_of("f"), 300, 0, ignore_overflow));
    started(set);

    step = 20;
    assert_int_equal(polls_in(1000 * MICROSECOND), 10);
    step = 9;
    /* 100 us times 1, 1.316, 1.316^2 and so on: the fifth poll comes at 933 us. */
    assert_int_equal(polls_in(1000 * MICROSECOND), 5);
    polls_in(SECOND);
    assert_int_equal(polls_in(SECOND), 10);
    step = 31;
    polls_in(SECOND / 2 + SECOND / 50);
    assert_int_equal(polls_in(1000 * MICROSECOND), 10);
}

static void callbacks_groups_doubles_and_lengths_are_polled(void **state)
{
    long long value = 0;
    double real = 0;
    add_callback("f", DELTA, value_at, &value);
    add_to_group("f", "g", PAPI_SDE_MAX);
    assert_ok(papi_sde_register_counter(library, "d", DELTA, PAPI_SDE_double, &real));
    void *recorder = new_recorder("r");
    started(armed(armed(armed(armed(set_named("f", "g", "d", "r:CNT"), "f", 5), "g", 6), "d", 2),
                  "r:CNT", 1));
    value = 5;
    real = 1.9;
    assert_ok(papillon_sim_sleep(SECOND));
    assert_true(calls == 1 && last_vector == 1);
    value = 6;
    real = 1e300;
    record(recorder, 0);
    assert_ok(papillon_sim_sleep(100000 * MICROSECOND));
    assert_int_equal(last_vector, 2 | 4 | 8);
    assert_ok(papillon_sim_sleep(SECOND));
    assert_int_equal(calls, 2);
}

static void a_placeholder_fires_as_whatever_it_becomes(void **state)
{
    long long value = 10;
    started(armed(armed(set_named("v", "c"), "v", 10), "c", 10));
    assert_ok(papillon_sim_sleep(SECOND));
    add_variable("v", DELTA, &value);
    assert_ok(papillon_sim_sleep(SECOND));
    assert_true(calls == 1 && last_vector == 1);
    assert_ok(papi_sde_inc_counter(new_counter("c", DELTA), 11));
    assert_ok(papillon_sim_sleep(SECOND));
    assert_true(calls == 2 && last_vector == 2);
}

static void addresses_and_events_past_the_vector_cannot_be_armed(void **state)
{
    new_recorder("r");
    new_counting_set("s");
    const char *blocks[] = {"r", "r:MED", "s"};
    int set = set_named("r", "r:MED", "s");
    for (size_t i = 0; i < LENGTH(blocks); i++) {
        assert_int_equal(PAPI_overflow(set, code_of(blocks[i]), 1, 0, note_overflow), PAPI_EINVAL);
        assert_contains(papillon_last_error(), ":CNT");
    }
    char name[16];
    for (int i = 3; i <= 64; i++) {
        snprintf(name, sizeof name, "v%d", i);
        assert_ok(PAPI_add_event(set, code_of(name)));
    }
    armed(set, "v63", 1);
    assert_int_not_equal(PAPI_overflow(set, code_of("v64"), 1, 0, note_overflow), PAPI_OK);
    assert_contains(papillon_last_error(), "64");
}

static void every_armed_set_of_the_thread_fires(void **state)
{
    void *counter = new_counter("c", DELTA);
    assert_ok(PAPI_cleanup_eventset(armed(set_named("c"), "c", 1)));
    for (int threshold = 1; threshold <= 20; threshold++)
        started(armed(set_named("c"), "c", threshold));
    assert_ok(papi_sde_inc_counter(counter, 16));
    assert_int_equal(calls, 15);
}

int test_overflow(void)
{
    const struct CMUnitTest overflow[] = {
        SDE_TEST(a_created_counter_fires_inside_the_increment_that_passes_the_deadline),
        SDE_TEST(created_counters_need_no_timer_and_are_silent_when_stopped),
        SDE_TEST(only_the_incrementing_threads_set_is_checked),
        SDE_TEST(a_variable_fires_at_the_first_poll_at_or_past_the_deadline),
        SDE_TEST(polling_slows_to_100_ms_and_quickens_to_100_us),
        SDE_TEST(callbacks_groups_doubles_and_lengths_are_polled),
        SDE_TEST(a_placeholder_fires_as_whatever_it_becomes),
        SDE_TEST(addresses_and_events_past_the_vector_cannot_be_armed),
        SDE_TEST(every_armed_set_of_the_thread_fires),
    };
    return cmocka_run_group_tests(overflow, NULL, NULL);
}
