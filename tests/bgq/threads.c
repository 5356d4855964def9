/* Many threads, and sets that are used from a thread that they do not count. */
#include "node.h"

enum { THREADS = 64 };

static struct run {
    int failed, overflow_calls;
    long long plain[6], estimates[7];
} runs[THREADS];

/* Every thread of the node has its counters running before any does its work. */
static int measure(int set, unsigned ms, long long *values)
{
    int failed = PAPI_start(set);
    meet();
    failed |= work_steadily(ms);
    meet();
    return failed | PAPI_stop(set, values);
}

static void *count(void *number)
{
    unsigned cpu = (uintptr_t)number - 1;
    struct run *run = &runs[cpu];
    run->failed = papillon_sim_bind(cpu);
    int plain = try_set(NAMES(SIX_EVENTS), 0), multiplexed = try_set(NAMES(SEVEN_EVENTS), 1);
    run->failed |= arm(plain, "PEVT_INST_XU_IDIV", 7000);
    run->failed |= measure(plain, 1 + cpu, run->plain);
    run->overflow_calls = overflows.of_event[2];
    run->failed |= measure(multiplexed, 20 + cpu, run->estimates);
    return NULL;
}

static void all_64_threads_count_estimate_and_overflow_at_once(void **state)
{
    run_threads(THREADS, count);
    for (long long cpu = 0; cpu < THREADS; cpu++) {
        assert_ok(runs[cpu].failed);
        assert_int_equal(runs[cpu].overflow_calls, 3000 * (1 + cpu) / 7000);
        for (int n = 1; n <= 6; n++)
            assert_int_equal(runs[cpu].plain[n - 1], (1 + cpu) * 1000 * n);
        for (int n = 1; n <= 7; n++)
            assert_int_equal(runs[cpu].estimates[n - 1], (20 + cpu) * 1000 * n);
    }
    /* They have ended, and given their banks back. */
    set_named("PAPI_TLB_SD");
}

static void another_thread_may_read_and_stop_a_set_but_not_change_or_start_it(void **state)
{
    int set = set_named(ADD_EVENT);
    long long value = 0;
    struct worker *other = hire(4);
    assert_int_equal(ON(other, PAPI_start, set), PAPI_ECMP);
    assert_contains(error_of(other), "only the counted thread");
    assert_int_equal(ON(other, PAPI_add_event, set, PAPI_TOT_CYC), PAPI_ECMP);
    assert_ok(PAPI_start(set));
    assert_ok(work_steadily(1));
    assert_ok(ON(other, work_steadily, 50));
    assert_ok(ON(other, PAPI_read, set, &value));
    assert_int_equal(value, 1000);
    assert_ok(work_steadily(1));
    assert_ok(ON(other, PAPI_stop, set, &value));
    assert_int_equal(value, 2000);

    assert_ok(work_steadily(1));
    assert_ok(PAPI_start(set));
    assert_ok(work_steadily(3));
    assert_stops(set, 3000);
}

static void two_threads_cannot_count_on_one_hardware_thread_at_once(void **state)
{
    int set = set_named(ADD_EVENT);
    struct worker *lodger = hire(0);
    assert_int_equal(ON(lodger, try_set, NAMES(LOAD_EVENT), 0), PAPI_ECNFLCT);
    assert_contains(error_of(lodger), "hardware thread 0");
    assert_ok(PAPI_start(set));
    dismiss(lodger); /* whose Bgpm_Disable() would delete our set */
    assert_ok(work_steadily(1));
    assert_stops(set, 1000);
    assert_ok(PAPI_cleanup_eventset(set));
    assert_true(ON(hire(0), try_set, NAMES(LOAD_EVENT), 0) >= 0);
}

static void a_thread_that_has_moved_is_told_so(void **state)
{
    int set = set_named(ADD_EVENT);
    assert_ok(papillon_sim_bind(9));
    assert_refused(PAPI_start(set), PAPI_ECMP, "has moved");
}

static void a_set_whose_thread_has_ended_gives_an_error(void **state)
{
    int set = PAPI_NULL;
    long long values[2];
    set = empty_set();
    struct worker *counted = hire(4);
    assert_ok(ON(counted, PAPI_add_named_event, set, ADD_EVENT));
    assert_ok(ON(counted, PAPI_add_named_event, set, "PEVT_L2_HITS"));
    assert_ok(ON(counted, PAPI_start, set));
    dismiss(counted);
    assert_refused(PAPI_read(set, values), PAPI_ECMP, "has ended");
    assert_refused(PAPI_stop(set, values), PAPI_ECMP, "has ended");
    assert_ok(PAPI_cleanup_eventset(set));
    set_named("PEVT_L2_HITS_SLICE");
}

static void a_thread_that_outlives_a_shutdown_frees_its_banks_later(void **state)
{
    struct worker *survivor = hire(1);
    assert_ok(ON(survivor, PAPI_start, ON(survivor, try_set, NAMES(SEVEN_EVENTS), 0)));
    PAPI_shutdown();
    init_library();
    assert_int_equal(try_set(NAMES(ADD_EVENT), 0), PAPI_ECNFLCT);
    assert_true(ON(survivor, try_set, NAMES(ADD_EVENT), 0) >= 0);
    set_named(ADD_EVENT);
}

static void a_forked_child_counts_afresh_and_the_parent_goes_on(void **state)
{
    int set = set_named(ADD_EVENT, "PEVT_NW_SENT");
    assert_ok(PAPI_start(set));
    pid_t child = fork();
    if (child == 0) {
        long long value = 0;
        PAPI_library_init(PAPI_VER_CURRENT);
        int own = try_set(NAMES(LOAD_EVENT), 0);
        _exit(PAPI_start(own) || work_steadily(1) || PAPI_stop(own, &value) || value != 7000);
    }
    assert_child_succeeds(child);
    assert_ok(work_steadily(2));
    assert_stops(set, 2000, 0);
}

int test_threads(void)
{
    const struct CMUnitTest tests[] = {
        PAPI_TEST(all_64_threads_count_estimate_and_overflow_at_once),
        PAPI_TEST(another_thread_may_read_and_stop_a_set_but_not_change_or_start_it),
        PAPI_TEST(two_threads_cannot_count_on_one_hardware_thread_at_once),
        PAPI_TEST(a_thread_that_has_moved_is_told_so),
        PAPI_TEST(a_set_whose_thread_has_ended_gives_an_error),
        PAPI_TEST(a_thread_that_outlives_a_shutdown_frees_its_banks_later),
        PAPI_TEST(a_forked_child_counts_afresh_and_the_parent_goes_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
