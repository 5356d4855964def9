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

/* As stat -a counts the parts of a preset that is a sum over the kinds of core. */
static void a_whole_cpus_own_event_is_scaled_like_any_other(void **state)
{
    int set = bound_set();
    assert_ok(PAPI_set_opt(PAPI_GRANUL, &(PAPI_option_t){.granularity = {0, set, PAPI_GRN_SYS}}));
    assert_ok(PAPI_set_opt(PAPI_CPU_ATTACH, &(PAPI_option_t){.cpu = {set, PERFORMANCE_CPU}}));
    add_named(with_multiplexing(set), "instructions",
              "adl_glc::MEM_INST_RETIRED:ALL_LOADS:own_cores=1");
    for (int i = 1; i <= 12; i++) {
        char rival[32];
        snprintf(rival, sizeof rival, "branches:period=%d", i);
        add_named(set, rival);
    }
    started(set);
    assert_ok(papillon_sim_bind(PERFORMANCE_CPU));
    run(DO(LOADS) = 30000000, DO(INTEGER_ADDS) = 70000000, DO(NANOSECONDS) = SECOND);
    struct set_reading reading = read_set(set);
    assert_int_equal(reading.quality[1].status, PAPILLON_SCALED);
    assert_near(reading.value[0], 1e8, 1e-3);
    assert_near(reading.value[1], 3e7, 1e-3);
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
        hybrid_test(a_whole_cpus_own_event_is_scaled_like_any_other),
        hybrid_test(overflows_come_on_both_kinds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
