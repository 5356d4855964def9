/* Many threads, and sets that are used from a thread that they do not count. */
#include "support.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 64 };

static pthread_barrier_t barrier;

static struct run {
    pthread_t thread;
    unsigned cpu;
    int failed, overflow_calls;
    long long plain[6], estimates[7];
} runs[THREADS];

/* Every thread of the node has its counters running before any does its work. */
static int measure(int set, unsigned ms, long long *values)
{
    int failed = PAPI_start(set);
    pthread_barrier_wait(&barrier);
    failed |= work_steadily(ms);
    pthread_barrier_wait(&barrier);
    return failed | PAPI_stop(set, values);
}

static void *count(void *argument)
{
    struct run *run = argument;
    run->failed = papillon_sim_bind(run->cpu);
    int plain = EVENT_SET(SIX_EVENTS), multiplexed = MULTIPLEXED_SET(SEVEN_EVENTS);
    run->failed |= arm(plain, "PEVT_INST_XU_IDIV", 7000);
    run->failed |= measure(plain, 1 + run->cpu, run->plain);
    run->overflow_calls = overflows.of_event[2];
    run->failed |= measure(multiplexed, 20 + run->cpu, run->estimates);
    return NULL;
}

static void all_64_threads_count_estimate_and_overflow_at_once(void **state)
{
    OK(pthread_barrier_init(&barrier, NULL, THREADS));
    for (unsigned cpu = 0; cpu < THREADS; cpu++) {
        runs[cpu].cpu = cpu;
        OK(pthread_create(&runs[cpu].thread, NULL, count, &runs[cpu]));
    }
    for (unsigned cpu = 0; cpu < THREADS; cpu++)
        OK(pthread_join(runs[cpu].thread, NULL));
    for (long long cpu = 0; cpu < THREADS; cpu++) {
        OK(runs[cpu].failed);
        assert_int_equal(runs[cpu].overflow_calls, 3000 * (1 + cpu) / 7000);
        for (int n = 1; n <= 6; n++)
            assert_int_equal(runs[cpu].plain[n - 1], (1 + cpu) * 1000 * n);
        for (int n = 1; n <= 7; n++)
            assert_int_equal(runs[cpu].estimates[n - 1], (20 + cpu) * 1000 * n);
    }
    /* They have ended, and given their banks back. */
    assert_true(EVENT_SET("PAPI_TLB_SD") >= 0);
}

static void another_thread_may_read_and_stop_a_set_but_not_change_or_start_it(void **state)
{
    int set = EVENT_SET(ADD_EVENT);
    long long value = 0;
    struct worker *other = hire(4);
    assert_int_equal(ON(other, PAPI_start, set), PAPI_ECMP);
    assert_contains(error_of(other), "only the counted thread");
    assert_int_equal(ON(other, PAPI_add_event, set, PAPI_TOT_CYC), PAPI_ECMP);
    OK(PAPI_start(set));
    OK(work_steadily(1));
    OK(ON(other, work_steadily, 50));
    OK(ON(other, PAPI_read, set, &value));
    assert_int_equal(value, 1000);
    OK(work_steadily(1));
    OK(ON(other, PAPI_stop, set, &value));
    assert_int_equal(value, 2000);

    OK(work_steadily(1));
    OK(PAPI_start(set));
    OK(work_steadily(3));
    assert_counts(PAPI_stop, set, 3000);
}

static void two_threads_cannot_count_on_one_hardware_thread_at_once(void **state)
{
    int set = EVENT_SET(ADD_EVENT);
    struct worker *lodger = hire(0);
    assert_int_equal(ON(lodger, event_set_of, NAMES(LOAD_EVENT), 0), PAPI_ECNFLCT);
    assert_contains(error_of(lodger), "hardware thread 0");
    OK(PAPI_start(set));
    dismiss(lodger); /* whose Bgpm_Disable() would delete our set */
    OK(work_steadily(1));
    assert_counts(PAPI_stop, set, 1000);
    OK(PAPI_cleanup_eventset(set));
    assert_true(ON(hire(0), event_set_of, NAMES(LOAD_EVENT), 0) >= 0);
}

static void a_thread_that_has_moved_is_told_so(void **state)
{
    int set = EVENT_SET(ADD_EVENT);
    OK(papillon_sim_bind(9));
    assert_refused(PAPI_start(set), PAPI_ECMP, "has moved");
}

static void a_set_whose_thread_has_ended_gives_an_error(void **state)
{
    int set = PAPI_NULL;
    long long values[2];
    OK(PAPI_create_eventset(&set));
    struct worker *counted = hire(4);
    OK(ON(counted, PAPI_add_named_event, set, ADD_EVENT));
    OK(ON(counted, PAPI_add_named_event, set, "PEVT_L2_HITS"));
    OK(ON(counted, PAPI_start, set));
    dismiss(counted);
    assert_refused(PAPI_read(set, values), PAPI_ECMP, "has ended");
    assert_refused(PAPI_stop(set, values), PAPI_ECMP, "has ended");
    OK(PAPI_cleanup_eventset(set));
    assert_true(EVENT_SET("PEVT_L2_HITS_SLICE") >= 0);
}

static void a_thread_that_outlives_a_shutdown_frees_its_banks_later(void **state)
{
    struct worker *survivor = hire(1);
    OK(ON(survivor, PAPI_start, ON(survivor, event_set_of, NAMES(SEVEN_EVENTS), 0)));
    PAPI_shutdown();
    assert_int_equal(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
    assert_int_equal(EVENT_SET(ADD_EVENT), PAPI_ECNFLCT);
    assert_true(ON(survivor, event_set_of, NAMES(ADD_EVENT), 0) >= 0);
    assert_true(EVENT_SET(ADD_EVENT) >= 0);
}

static void a_forked_child_counts_afresh_and_the_parent_goes_on(void **state)
{
    int set = EVENT_SET(ADD_EVENT, "PEVT_NW_SENT"), status = 0;
    OK(PAPI_start(set));
    pid_t child = fork();
    if (child == 0) {
        long long value = 0;
        PAPI_library_init(PAPI_VER_CURRENT);
        int own = EVENT_SET(LOAD_EVENT);
        _exit(PAPI_start(own) || work_steadily(1) || PAPI_stop(own, &value) || value != 7000);
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    OK(status);
    OK(work_steadily(2));
    assert_counts(PAPI_stop, set, 2000);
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
