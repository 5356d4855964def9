/* Multiplexing, by the kernel and in software. */
#include "support/scripted.h"

#include <errno.h>
#include <math.h>

#define ROW(name, activity)           \
    {                                 \
        name, PAPILLON_SIM_##activity \
    }

/* Twenty events, each of which counts one activity. */
static const struct {
    const char *name;
    papillon_sim_activity_t activity;
} events[] = {
    ROW("LOADS:INTEGER", LOADS),
    ROW("LOADS:FP", FP_LOADS),
    ROW("LOADS:VECTOR", VECTOR_LOADS),
    ROW("STORES:INTEGER", STORES),
    ROW("STORES:FP", FP_STORES),
    ROW("STORES:VECTOR", VECTOR_STORES),
    ROW("INTEGER:ADD", INTEGER_ADDS),
    ROW("INTEGER:MULTIPLY", INTEGER_MULTIPLIES),
    ROW("INTEGER:DIVIDE", INTEGER_DIVIDES),
    ROW("INTEGER:LOGIC", INTEGER_LOGIC),
    ROW("BRANCHES:JUMP", JUMPS),
    ROW("BRANCHES:CALL", CALLS),
    ROW("BRANCHES:RETURN", RETURNS),
    ROW("PAPI_BR_TKN", BRANCHES_TAKEN),
    ROW("PAPI_BR_NTK", BRANCHES_NOT_TAKEN),
    ROW("PAPI_BR_MSP", WRONG_DIRECTIONS),
    ROW("PAPI_SYC_INS", BARRIERS),
    ROW("PAPI_CSR_SUC", ATOMICS),
    ROW("PAPI_TLB_IM", FETCH_TLB_MISSES),
    ROW("PAPI_HW_INT", INTERRUPTS),
};

enum { EVENTS = LENGTH(events) };

static const int modes[] = {PAPI_MULTIPLEX_DEFAULT, PAPI_MULTIPLEX_FORCE_SW};
static long long values[40];
static papillon_quality_t qualities[40];

static int multiplex(int set, int mode, int ns)
{
    return PAPI_set_opt(PAPI_MULTIPLEX, &(PAPI_option_t){.multiplex = {set, ns, mode}});
}

static int set_of_first(size_t count, int mode)
{
    int set = empty_set();
    assert_ok(multiplex(set, mode, 0));
    for (size_t i = 0; i < count; i++)
        assert_ok(PAPI_add_named_event(set, events[i].name));
    return set;
}

static long long true_total(size_t event, long long per_ms, long long ms)
{
    return (per_ms + 137 * (long long)event) * ms;
}

static void run_steadily(long long per_ms, long long ms)
{
    papillon_sim_work_t work = {DO(NANOSECONDS) = ms * MILLISECOND};
    for (size_t i = 0; i < EVENTS; i++)
        work.count[events[i].activity] = true_total(i, per_ms, ms);
    assert_int_equal(papillon_sim_run(&work), 0);
}

/* A steady workload leaves only rounding, which is far inside the 1 % that is promised. */
static void assert_estimates(int set, long long per_ms, long long ms)
{
    assert_ok(papillon_get_quality(set, qualities));
    for (size_t i = 0; i < EVENTS; i++) {
        long long truth = true_total(i, per_ms, ms);
        assert_in_range(values[i], truth - truth / 10000, truth + truth / 10000);
        assert_int_equal(qualities[i].status, PAPILLON_SCALED);
        assert_true(fabs(qualities[i].share - 6.0 / EVENTS) < 0.02);
    }
}

static void twenty_events_are_estimated_for_each_interval(void **state)
{
    for (size_t i = 0; i < LENGTH(modes); i++) {
        int set = started(set_of_first(EVENTS, modes[i]));
        assert_int_equal(state_of(set), PAPI_RUNNING | PAPI_MULTIPLEXING);
        run_steadily(90001, 1003);
        assert_ok(PAPI_read(set, values));
        assert_estimates(set, 90001, 1003);

        assert_ok(PAPI_reset(set));
        run_steadily(5003, 997);
        assert_ok(PAPI_stop(set, values));
        assert_estimates(set, 5003, 997);

        run_steadily(1, 50);
        assert_ok(PAPI_start(set));
        run_steadily(70001, 1000);
        memset(values, 0, sizeof values);
        assert_ok(PAPI_accum(set, values));
        assert_estimates(set, 70001, 1000);
        assert_ok(PAPI_stop(set, NULL));
    }
}

static void events_that_fit_are_exact(void **state)
{
    for (size_t i = 0; i < LENGTH(modes); i++) {
        int set = set_of(PAPI_LD_INS, code_of("rusage:::minor_faults"));
        assert_ok(multiplex(set, modes[i], 0));
        assert_ok(PAPI_start(set));
        run(DO(LOADS) = 12345, DO(MINOR_FAULTS) = 3, DO(NANOSECONDS) = 55 * MILLISECOND);
        assert_reads(set, 12345, 3);
        assert_ok(papillon_get_quality(set, qualities));
        assert_int_equal(qualities[0].status, PAPILLON_EXACT);
        assert_true(qualities[0].share == 1);
    }
}

static void an_event_that_had_no_turn_is_absent(void **state)
{
    for (size_t i = 0; i < LENGTH(modes); i++) {
        int set = started(set_of_first(7, modes[i]));
        run(DO(LOADS) = 5, DO(INTEGER_ADDS) = 9, DO(NANOSECONDS) = 1000);
        assert_ok(PAPI_stop(set, values));
        assert_ok(papillon_get_quality(set, qualities));
        assert_int_equal(values[0], 5);
        assert_int_equal(qualities[0].status, PAPILLON_EXACT);
        assert_int_equal(values[6], 0);
        assert_int_equal(qualities[6].status, PAPILLON_ABSENT);
        assert_true(qualities[6].share == 0);
    }
}

/* With one counter left, two events take turns of 10 ms. */
static int pair_taking_turns(int code)
{
    papillon_sim_take_counters(5);
    int set = empty_set();
    assert_ok(multiplex(set, PAPI_MULTIPLEX_FORCE_SW, 0));
    assert_ok(PAPI_add_event(set, code));
    return set;
}

static void a_preset_that_subtracts_estimates_stays_at_zero(void **state)
{
    int set = started(pair_taking_turns(PAPI_BR_PRC));
    run(DO(BRANCHES_TAKEN) = 10, DO(NANOSECONDS) = 10 * MILLISECOND);
    run(DO(BRANCHES_TAKEN) = 1000, DO(WRONG_DIRECTIONS) = 500, DO(NANOSECONDS) = 10 * MILLISECOND);
    assert_reads(set, 0); /* 20 branches less 1000 mispredictions */
    assert_ok(papillon_get_quality(set, qualities));
    assert_true(qualities[0].share == 0.5);
}

static void an_estimate_is_the_nearest_whole_number(void **state)
{
    int set = started(add_named(pair_taking_turns(PAPI_LD_INS), "PAPI_SR_INS"));
    run(DO(LOADS) = 1, DO(NANOSECONDS) = MILLISECOND);
    run(DO(NANOSECONDS) = 10 * MILLISECOND);
    run(DO(STORES) = 1, DO(NANOSECONDS) = MILLISECOND);
    run(DO(NANOSECONDS) = 12 * MILLISECOND);
    assert_reads(set, 2, 2); /* 24 / 14 and 24 / 10 */
}

/* PAPI_BR_PRC is the conditional branches less the mispredictions. Either may have the first turn.
 */
static void a_derived_event_has_the_least_share_of_its_operands(void **state)
{
    static const int first_turns[] = {PAPI_BR_CN, PAPI_BR_MSP};
    for (size_t i = 0; i < LENGTH(first_turns); i++) {
        int set = started(add_named(pair_taking_turns(first_turns[i]), "PAPI_BR_PRC"));
        run(DO(NANOSECONDS) = 16 * MILLISECOND);
        assert_stops(set, 0, 0);
        assert_near(quality_of(set, 0).share, 10.0 / 16, 0);
        assert_near(quality_of(set, 1).share, 6.0 / 16, 0);
    }
}

static void software_estimates_never_fall_and_keep_every_bit(void **state)
{
    const long long many = (1LL << 60) + 1;
    int set = pair_taking_turns(PAPI_LD_INS);
    assert_ok(PAPI_add_event(set, PAPI_SR_INS));
    assert_ok(PAPI_start(set));
    run(DO(LOADS) = many, DO(NANOSECONDS) = 10 * MILLISECOND);
    run(DO(NANOSECONDS) = 10 * MILLISECOND);
    assert_reads(set, 2 * many, 0);
    run(DO(NANOSECONDS) = 10 * MILLISECOND);
    assert_reads(set, 2 * many, 0);
}

static void multiplexing_leaves_other_sets_alone(void **state)
{
    for (size_t i = 0; i < LENGTH(modes); i++) {
        int plain = running_set_of(code_of(events[0].name), code_of(events[1].name));
        int shared = started(set_of_first(EVENTS, modes[i]));
        run_steadily(1000, 500);
        assert_reads(plain, true_total(0, 1000, 500), true_total(1, 1000, 500));
        assert_ok(PAPI_stop(shared, values));
        assert_ok(PAPI_stop(plain, NULL));
        assert_in_range(values[19], true_total(19, 1000, 499), true_total(19, 1000, 501));
    }
}

static int overflows;

static void count_overflow(int set, void *address, long long vector, void *context)
{
    overflows++;
}

static void a_rotated_event_overflows_by_its_estimate(void **state)
{
    int set = set_of_first(12, PAPI_MULTIPLEX_FORCE_SW);
    assert_ok(PAPI_overflow(set, code_of(events[0].name), 100000, 0, count_overflow));
    assert_ok(PAPI_start(set));
    run_steadily(1000, 1000);
    assert_int_equal(overflows, 10);
}

static void a_machine_with_software_events_only_can_multiplex(void **state)
{
    papillon_sim_set_pmu(0);
    assert_ok(PAPI_multiplex_init());
    int set = empty_set();
    assert_ok(PAPI_set_multiplex(set));
    assert_ok(PAPI_add_named_event(set, "perf::MINOR-FAULTS"));
    assert_ok(PAPI_start(set));
    run(DO(MINOR_FAULTS) = 9, DO(NANOSECONDS) = 30 * MILLISECOND);
    assert_reads(set, 9);
}

static void the_setting_reads_back_until_cleanup(void **state)
{
    int set = bound_set();
    PAPI_option_t option = {.multiplex.eventset = set};
    assert_int_equal(PAPI_get_multiplex(set), 0);
    assert_int_equal(PAPI_get_multiplex(99), 0);
    assert_int_equal(PAPI_get_opt(PAPI_MULTIPLEX, &option), 0);
    assert_int_equal(option.multiplex.ns, 10 * MILLISECOND);
    assert_int_equal(multiplex(set, PAPI_MULTIPLEX_FORCE_SW, -1), PAPI_EINVAL);
    assert_ok(multiplex(set, PAPI_MULTIPLEX_FORCE_SW, 2 * MILLISECOND));
    assert_int_equal(PAPI_set_multiplex(set), PAPI_EINVAL);
    assert_int_equal(PAPI_get_multiplex(set), 1);
    assert_int_equal(PAPI_get_opt(PAPI_MULTIPLEX, &option), 1);
    assert_int_equal(option.multiplex.ns, 2 * MILLISECOND);
    assert_int_equal(option.multiplex.flags, PAPI_MULTIPLEX_FORCE_SW);
    assert_ok(PAPI_cleanup_eventset(set));
    assert_int_equal(PAPI_get_multiplex(set), 0);
}

static void each_mode_has_its_capacity(void **state)
{
    const int cases[][3] = {{PAPI_MULTIPLEX_DEFAULT, 384, PAPI_ECNFLCT},
                            {PAPI_MULTIPLEX_FORCE_SW, 32, PAPI_ECOUNT}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        int set = set_of_first(0, cases[i][0]);
        for (int added = 0; added <= cases[i][1]; added++) {
            char name[64];
            snprintf(name, sizeof name, "LOADS:period=%d", 1000000 + added);
            assert_int_equal(PAPI_add_named_event(set, name),
                             added < cases[i][1] ? PAPI_OK : cases[i][2]);
        }
        assert_ok(PAPI_cleanup_eventset(set));
    }
}

static void software_multiplexing_reports_what_it_cannot_do(void **state)
{
    int set = set_of_first(8, PAPI_MULTIPLEX_FORCE_SW);
    papillon_sim_take_counters(6);
    assert_refused(PAPI_start(set), PAPI_ECNFLCT, "none of the set's events can start");
    papillon_sim_take_counters(0);
    assert_ok(PAPI_start(set));
    papillon_sim_take_counters(6);
    assert_int_equal(PAPI_read(set, values), PAPI_ECNFLCT);
    assert_int_equal(PAPI_stop(set, values), PAPI_ECNFLCT);

    papillon_sim_take_counters(0);
    assert_ok(PAPI_attach(set, getpid()));
    assert_int_equal(papillon_start_on_exec(set), PAPI_ENOSUPP);
    assert_ok(PAPI_start(set));
    run_steadily(1000, 400);
    assert_ok(PAPI_stop(set, values));
    assert_int_equal(values[7], true_total(7, 1000, 400));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scripted_test(twenty_events_are_estimated_for_each_interval),
        scripted_test(events_that_fit_are_exact),
        scripted_test(an_event_that_had_no_turn_is_absent),
        scripted_test(a_preset_that_subtracts_estimates_stays_at_zero),
        scripted_test(an_estimate_is_the_nearest_whole_number),
        scripted_test(a_derived_event_has_the_least_share_of_its_operands),
        scripted_test(software_estimates_never_fall_and_keep_every_bit),
        scripted_test(multiplexing_leaves_other_sets_alone),
        scripted_test(a_rotated_event_overflows_by_its_estimate),
        scripted_test(a_machine_with_software_events_only_can_multiplex),
        scripted_test(the_setting_reads_back_until_cleanup),
        scripted_test(each_mode_has_its_capacity),
        scripted_test(software_multiplexing_reports_what_it_cannot_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
