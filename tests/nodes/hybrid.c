/* A thread that moves between the two kinds of core of alder-lake. */
#include "work.h"

static void work_on(unsigned cpu)
{
    assert_int_equal(papillon_sim_bind(cpu), 0);
    do_the_work();
}

static void assert_all_exact(int set)
{
    for (int i = 0; i < PAPI_num_events(set); i++)
        assert_int_equal(status_of(set, i), PAPILLON_EXACT);
}

static void a_thread_starts_on_a_performance_core(void **state)
{
    int set = running_set_named("cpu_core/instructions/");
    do_the_work();
    assert_reads(set, INSTRUCTIONS);
    assert_all_exact(set);
}

static void totals_are_exact_wherever_the_thread_goes(void **state)
{
    static const unsigned tour[] = {PERFORMANCE_CPU, EFFICIENCY_CPU, 19, 11, 12};
    /* Conditional branches have another code on each kind of core. */
    int set = running_set_named("PAPI_TOT_INS", "perf::PAGE-FAULTS", "PAPI_BR_CN", "perf::CYCLES",
                                "perf::TASK-CLOCK");
    for (long long n = 1; n <= (long long)LENGTH(tour); n++) {
        work_on(tour[n - 1]);
        assert_reads(set, n * INSTRUCTIONS, n * DONE(MINOR_FAULTS),
                     n * ALL_OF(BRANCHES_TAKEN, BRANCHES_NOT_TAKEN), n * DONE(CYCLES),
                     n * DONE(NANOSECONDS));
        assert_all_exact(set);
    }
}

static void a_set_can_start_and_stop_on_different_kinds(void **state)
{
    assert_int_equal(papillon_sim_bind(EFFICIENCY_CPU), 0);
    int set = running_set_of(PAPI_TOT_INS, PAPI_SR_INS);
    work_on(EFFICIENCY_CPU);
    assert_int_equal(papillon_sim_bind(PERFORMANCE_CPU), 0);
    assert_reads(set, INSTRUCTIONS, WRITES);
    do_the_work();
    assert_stops(set, 2 * INSTRUCTIONS, 2 * WRITES);
    assert_all_exact(set);
}

static void an_event_that_one_kind_lacks_is_not_exact_and_leaves_the_others_alone(void **state)
{
    int set = running_set_named("PAPI_DP_OPS", "PAPI_TOT_INS", "perf::PAGE-FAULTS");
    work_on(PERFORMANCE_CPU);
    read_set(set);
    assert_all_exact(set);
    work_on(EFFICIENCY_CPU);
    struct set_reading got = read_set(set);
    assert_int_not_equal(got.quality[0].status, PAPILLON_EXACT);
    assert_int_equal(got.raw[1], 2 * INSTRUCTIONS);
    assert_int_equal(got.raw[2], 2 * DONE(MINOR_FAULTS));
    assert_int_equal(got.quality[1].status, PAPILLON_EXACT);
    assert_int_equal(got.quality[2].status, PAPILLON_EXACT);
}

static void an_event_that_never_met_its_kind_of_core_is_absent(void **state)
{
    int set = running_set_named("adl_grt::ICACHE:MISSES", "PAPI_TOT_INS");
    work_on(PERFORMANCE_CPU);
    struct set_reading got = read_set(set);
    assert_int_equal(got.quality[0].status, PAPILLON_ABSENT);
    assert_int_equal(got.raw[1], INSTRUCTIONS);
}

static void top_down_events_count_on_both_kinds(void **state)
{
    int set = running_set_named("cpu/topdown-fe-bound/", "cpu/topdown-retiring/");
    work_on(PERFORMANCE_CPU);
    work_on(EFFICIENCY_CPU);
    assert_reads(set, (6 + 5) * DONE(FRONTEND_STALLS), 2 * INSTRUCTIONS);
    assert_all_exact(set);
}

static int overflows;

static void note_overflow(int set, void *address, long long vector, void *context)
{
    overflows++;
}

static void overflows_come_on_both_kinds(void **state)
{
    int set = set_of(PAPI_TOT_INS);
    assert_ok(PAPI_overflow(set, PAPI_TOT_INS, 1000, 0, note_overflow));
    started(set);
    run(DO(LOADS) = 5000, DO(CYCLES) = 23000);
    assert_int_equal(papillon_sim_bind(EFFICIENCY_CPU), 0);
    run(DO(LOADS) = 3000, DO(CYCLES) = 23000);
    assert_stops(set, 8000);
    assert_int_equal(overflows, 8);
}

#define hybrid_test(test) scripted_test_on("alder-lake", test)

int main(void)
{
    const struct CMUnitTest tests[] = {
        hybrid_test(a_thread_starts_on_a_performance_core),
        hybrid_test(totals_are_exact_wherever_the_thread_goes),
        hybrid_test(a_set_can_start_and_stop_on_different_kinds),
        hybrid_test(an_event_that_one_kind_lacks_is_not_exact_and_leaves_the_others_alone),
        hybrid_test(an_event_that_never_met_its_kind_of_core_is_absent),
        hybrid_test(top_down_events_count_on_both_kinds),
        hybrid_test(overflows_come_on_both_kinds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
