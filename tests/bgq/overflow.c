/* Overflow, profiling and multiplexing, alone and together, in any order of calls. */
#include "node.h"

#include <signal.h>

static void overflows_at_the_same_point_are_all_reported(void **state)
{
    /* BGPM places the last event first, so its counters are in another order than the set. */
    int set = set_named(LOAD_EVENT, ADD_EVENT, "PEVT_LSU_COMMIT_CACHEABLE_LDS");
    assert_ok(arm(set, LOAD_EVENT, 100));
    assert_ok(arm(set, "PEVT_LSU_COMMIT_CACHEABLE_LDS", 50));
    assert_ok(PAPI_start(set));
    assert_ok(papillon_sim_run(
        &(papillon_sim_work_t){.count[PAPILLON_SIM_LOADS] = 1030, .address = &set}));
    assert_stops(set, 1030, 0, 1030);
    assert_int_equal(overflows.calls, 20);
    assert_memory_equal(overflows.of_event, ((int[]){10, 0, 20}), 3 * sizeof(int));
    assert_int_equal(overflows.vector, 5);
    assert_ptr_equal(overflows.address, &set);
}

static void a_second_run_starts_from_nothing(void **state)
{
    int set = set_named(LOAD_EVENT);
    assert_ok(arm(set, LOAD_EVENT, 100));
    for (int run = 1; run <= 2; run++) {
        assert_ok(PAPI_start(set));
        run(DO(LOADS) = 290);
        assert_stops(set, 290);
        assert_int_equal(overflows.calls, 2 * run);
    }
}

static void count_interruption(void *count)
{
    ++*(int *)count;
}

/** Whether a millisecond of work makes BGPM's handler call the library. */
static int work_is_interrupted(void)
{
    int interrupted = 0;
    assert_ok(papillon_sim_during(PAPILLON_SIM_BGPM, 1, count_interruption, &interrupted));
    assert_ok(work_steadily(1));
    papillon_sim_clear_faults();
    return interrupted;
}

static void threshold_0_ends_the_interrupts(void **state)
{
    int set = set_named(ADD_EVENT, LOAD_EVENT);
    assert_ok(arm(set, LOAD_EVENT, 100));
    assert_ok(PAPI_start(set));
    assert_true(work_is_interrupted());
    assert_ok(PAPI_stop(set, NULL));
    assert_ok(arm(set, LOAD_EVENT, 0));
    assert_ok(PAPI_add_event(set, PAPI_TOT_CYC));
    assert_ok(PAPI_start(set));
    assert_false(work_is_interrupted());
    assert_stops(set, 1000, 7000, 1600000);
}

static void a_stopped_set_stops_interrupting_the_one_that_runs_on(void **state)
{
    int plain = set_named(ADD_EVENT), armed = set_named(LOAD_EVENT);
    assert_ok(arm(armed, LOAD_EVENT, 1000));
    assert_ok(PAPI_start(plain));
    assert_ok(work_steadily(1));
    assert_ok(PAPI_start(armed));
    assert_true(work_is_interrupted());
    assert_stops(armed, 7000);
    assert_false(work_is_interrupted());
    assert_stops(plain, 3000);
    assert_int_equal(overflows.of_event[0], 7);
}

static void sets_that_come_and_go_cost_a_running_one_no_overflow(void **state)
{
    int set = set_named(LOAD_EVENT), visitors[] = {set_named(ADD_EVENT), set_named("PAPI_TOT_CYC")};
    assert_ok(arm(set, LOAD_EVENT, 100));
    assert_ok(PAPI_start(set));
    for (int i = 0; i < 25; i++) { /* each start builds the shared set anew */
        run(DO(LOADS) = 30);
        assert_ok(PAPI_start(visitors[i % 2]) || PAPI_stop(visitors[i % 2], NULL));
        assert_int_equal(overflows.calls, 30 * (i + 1) / 100);
    }
    run(DO(LOADS) = 260);
    assert_int_equal(overflows.calls, 9); /* the tenth is late */
    assert_stops(set, 1010);
    assert_int_equal(overflows.calls, 10);
}

static void a_threshold_stays_with_its_event(void **state)
{
    int set = set_named(ADD_EVENT, "PAPI_TOT_CYC", LOAD_EVENT);
    for (int threshold = 1600; threshold >= 1000; threshold--)
        assert_ok(arm(set, LOAD_EVENT, threshold));
    assert_ok(PAPI_remove_named_event(set, ADD_EVENT));
    assert_ok(PAPI_start(set));
    assert_ok(work_steadily(1));
    assert_stops(set, 1600000, 7000);
    assert_memory_equal(overflows.of_event, ((int[]){0, 7, 0}), 3 * sizeof(int));
}

static void a_signal_without_a_running_set_is_harmless(void **state)
{
    int set = set_named(LOAD_EVENT);
    assert_ok(arm(set, LOAD_EVENT, 100));
    assert_ok(PAPI_start(set));
    struct worker *stranger = hire(4);
    assert_ok(ON(stranger, raise, UPCI_DEFAULT_PM_SIGNAL));
    /* That thread cannot stop the counters, so they go on interrupting. */
    assert_ok(ON(stranger, PAPI_stop, set, NULL));
    assert_ok(ON(stranger, PAPI_cleanup_eventset, set));
    assert_true(work_is_interrupted());
    assert_int_equal(overflows.calls, 0);
}

static void overflow_while_bgpm_fails(void)
{
    PAPI_shutdown();
    set_up_papi(NULL);
    int set = set_named(LOAD_EVENT);
    arm(set, LOAD_EVENT, 100);
    PAPI_start(set);
    papillon_sim_fail_from(PAPILLON_SIM_BGPM, 1, 0);
    papillon_sim_do(PAPILLON_SIM_LOADS, 300);
    printf("%d calls", overflows.calls);
}

static void dispatch_needs_no_call_that_can_fail_or_print(void **state)
{
    char output[256];
    assert_ok(run_on_own_node(overflow_while_bgpm_fails, output, sizeof output));
    assert_string_equal(output, "3 calls");
}

static void hardware_overflow_leaves_sigprof_alone_and_software_overflow_fires(void **state)
{
    int set = set_named(LOAD_EVENT);
    struct sigaction action;
    assert_ok(arm(set, LOAD_EVENT, 100));
    assert_ok(sigaction(SIGPROF, NULL, &action));
    assert_ptr_equal(action.sa_handler, SIG_DFL);
    assert_ok(arm(set, LOAD_EVENT, 0));

    assert_ok(PAPI_overflow(set, code_of(LOAD_EVENT), 100, PAPI_OVERFLOW_FORCE_SW, note_overflow));
    assert_ok(PAPI_start(set));
    assert_ok(work_steadily(55));
    assert_ok(PAPI_stop(set, NULL));
    assert_int_equal(overflows.calls, 5); /* one in each 10 ms */
}

static struct {
    int other_set, restarts, results[3];
    long long value;
} plan;

static void stop_in_handler(int set, void *address, long long vector, void *context)
{
    overflows.calls++;
    plan.results[0] = PAPI_stop(set, &plan.value);
    plan.results[1] = PAPI_start(plan.other_set);
    if (overflows.calls <= plan.restarts)
        plan.results[2] = PAPI_start(set);
}

static void a_handler_may_stop_and_restart_its_set_but_start_no_other(void **state)
{
    int set = set_named(LOAD_EVENT);
    plan.other_set = set_named(ADD_EVENT);
    plan.restarts = 2;
    assert_ok(PAPI_overflow(set, code_of(LOAD_EVENT), 100, 0, stop_in_handler));
    assert_ok(PAPI_start(set));
    run(DO(LOADS) = 1050);
    assert_int_equal(overflows.calls, 3);
    assert_int_equal(plan.value, 100);
    assert_memory_equal(plan.results, ((int[]){PAPI_OK, PAPI_ECMP, PAPI_OK}), sizeof plan.results);

    assert_ok(PAPI_start(set));
    run(DO(LOADS) = 99);
    assert_stops(set, 99);
    assert_int_equal(overflows.calls, 3);
}

static void estimates_cover_the_whole_run_with_a_slice_of_10_ms(void **state)
{
    int set = multiplexed_set_named(SEVEN_EVENTS);
    assert_ok(PAPI_start(set));
    assert_ok(work_steadily(25)); /* the first five have 15 ms, and the others 10 */
    assert_reads(set, 25000, 50000, 75000, 100000, 125000, 150000, 175000);
    papillon_quality_t quality[7];
    assert_ok(papillon_get_quality(set, quality));
    assert_int_equal(quality[0].status, PAPILLON_SCALED);
    assert_true(quality[0].share == 0.6 && quality[6].share == 0.4);

    assert_ok(PAPI_reset(set));
    assert_ok(work_steadily(10));
    assert_stops(set, 10000, 20000, 30000, 40000, 50000, 60000, 70000);
}

static void a_multiplexed_set_that_fits_is_exact(void **state)
{
    int set = multiplexed_set_named(ADD_EVENT, LOAD_EVENT);
    assert_ok(PAPI_start(set));
    assert_ok(work_steadily(25));
    assert_stops(set, 25000, 175000);
    papillon_quality_t quality[2];
    assert_ok(papillon_get_quality(set, quality));
    assert_int_equal(quality[1].status, PAPILLON_EXACT);
}

static void multiplexing_admits_64_events_on_one_bank(void **state)
{
    long long values[64];
    int set = multiplexed_set_named(LOAD_EVENT);
    for (unsigned id = 1; PAPI_num_events(set) < 64; id++)
        if (id < PEVT_XU_PROC_BUSY || id >= PEVT_LSU_COMMIT_STS)
            assert_ok(PAPI_add_named_event(set, Bgpm_GetEventIdLabel(id)));
    assert_int_equal(PAPI_add_named_event(set, ADD_EVENT), PAPI_ECNFLCT);
    assert_true(ON(hire(1), try_set, NAMES(SIX_EVENTS), 0) >= 0);
    assert_ok(PAPI_start(set));
    assert_ok(work_steadily(500));
    assert_ok(PAPI_stop(set, values));
    assert_values(values, 3500000);
}

static void a_refused_add_leaves_a_multiplexed_set_whole(void **state)
{
    int set = multiplexed_set_named(SEVEN_EVENTS, "PEVT_L1P_SW_MSYNC");
    assert_refused(PAPI_add_named_event(set, "PEVT_L1P_LIST_CMP"), PAPI_ECNFLCT, "L1P");
    assert_ok(PAPI_start(set));
    assert_ok(work_steadily(20));
    assert_stops(set, 20000, 40000, 60000, 80000, 100000, 120000, 140000, 0);
}

static void masks_thresholds_profiles_and_multiplexing_combine_in_any_order(void **state)
{
    /* The base-5 digits are the steps; each order of the five is tried. */
    int orders = 0;
    for (int number = 0; number < 5 * 5 * 5 * 5 * 5; number++) {
        int steps[5], used = 0;
        for (int i = 0, rest = number; i < 5; i++, rest /= 5)
            used |= 1 << (steps[i] = rest % 5);
        if (used != 31)
            continue;
        orders++;
        unsigned short bucket = 0;
        int set = set_named("PAPI_INT_INS", ADD_EVENT);
        overflows = (struct overflows){0};
        for (int i = 0; i < 5; i++) {
            if (steps[i] == 0)
                assert_ok(PAPI_set_multiplex(set));
            if (steps[i] == 1)
                assert_ok(arm(set, "PAPI_INT_INS", 21000));
            if (steps[i] == 2)
                assert_ok(
                    PAPI_profil(&bucket, sizeof bucket, 0, 2, set, code_of(ADD_EVENT), 2500, 0));
            if (steps[i] == 3)
                for (const char *const *name = NAMES(SEVEN_EVENTS) + 1; *name; name++)
                    assert_ok(PAPI_add_named_event(set, *name));
            if (steps[i] == 4)
                assert_ok(PAPI_start(set) || PAPI_stop(set, NULL));
        }
        assert_ok(PAPI_start(set));
        assert_ok(work_steadily(20)); /* of which the first group has 10 */
        assert_stops(set, 420000, 20000, 40000, 60000, 80000, 100000, 120000, 140000);
        assert_int_equal(overflows.of_event[0], 10);
        assert_int_equal(bucket, 4);
        assert_ok(PAPI_cleanup_eventset(set));
    }
    assert_int_equal(orders, 120);
}

static void starting_again_builds_nothing(void **state)
{
    int set = set_named(ADD_EVENT);
    assert_ok(PAPI_start(set) || PAPI_stop(set, NULL));
    assert_ok(PAPI_add_named_event(set, LOAD_EVENT));
    assert_ok(arm(set, LOAD_EVENT, 1000));
    uint64_t before = papillon_sim_call_count(PAPILLON_SIM_BGPM);
    assert_ok(PAPI_start(set) || PAPI_stop(set, NULL) || PAPI_start(set));
    /* Each start applies and starts the set, and the stop reads its two events. */
    assert_int_equal(papillon_sim_call_count(PAPILLON_SIM_BGPM) - before, 2 + 2 + 2);
}

int test_overflow(void)
{
    const struct CMUnitTest tests[] = {
        PAPI_TEST(overflows_at_the_same_point_are_all_reported),
        PAPI_TEST(a_second_run_starts_from_nothing),
        PAPI_TEST(threshold_0_ends_the_interrupts),
        PAPI_TEST(a_stopped_set_stops_interrupting_the_one_that_runs_on),
        PAPI_TEST(sets_that_come_and_go_cost_a_running_one_no_overflow),
        PAPI_TEST(a_threshold_stays_with_its_event),
        PAPI_TEST(a_signal_without_a_running_set_is_harmless),
        PAPI_TEST(dispatch_needs_no_call_that_can_fail_or_print),
        PAPI_TEST(hardware_overflow_leaves_sigprof_alone_and_software_overflow_fires),
        PAPI_TEST(a_handler_may_stop_and_restart_its_set_but_start_no_other),
        PAPI_TEST(estimates_cover_the_whole_run_with_a_slice_of_10_ms),
        PAPI_TEST(a_multiplexed_set_that_fits_is_exact),
        PAPI_TEST(multiplexing_admits_64_events_on_one_bank),
        PAPI_TEST(a_refused_add_leaves_a_multiplexed_set_whole),
        PAPI_TEST(masks_thresholds_profiles_and_multiplexing_combine_in_any_order),
        PAPI_TEST(starting_again_builds_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
