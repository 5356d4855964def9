/* Which events fit together, and keeping events together under multiplexing. */
#include "support/scripted.h"

#include <errno.h>

/* The machine has 6 counters, and each of these takes one. */
#define TWELVE                                                                             \
    "LOADS:INTEGER", "LOADS:FP", "LOADS:VECTOR", "INTEGER:ADD", "INTEGER:MULTIPLY",        \
        "INTEGER:DIVIDE", "STORES:INTEGER", "STORES:FP", "STORES:VECTOR", "BRANCHES:JUMP", \
        "BRANCHES:CALL", "BRANCHES:RETURN"
enum { EVENTS = 12, COUNTERS = 6, LOADS = 0, FP_LOADS, STORES = 6, JUMPS = 9 };

static int codes[EVENTS], verdicts[EVENTS];

static void look_up_all(void)
{
    for (int i = 0; i < EVENTS; i++)
        codes[i] = code_of(NAMES(TWELVE)[i]);
}

static void the_first_that_have_room_fit(void **state)
{
    look_up_all();
    assert_ok(papillon_which_fit(PAPI_NULL, codes, COUNTERS, NULL));
    assert_refused(papillon_which_fit(PAPI_NULL, codes, EVENTS, NULL), PAPI_ECNFLCT, "no counter");
    codes[8] = code_of("perf::TASK-CLOCK");
    codes[9] = code_of("rusage:::user_time");
    codes[10] = codes[2];
    codes[11] = PAPI_NATIVE_MASK | 0xfffff;
    assert_refused(papillon_which_fit(PAPI_NULL, codes, EVENTS, verdicts), PAPI_ECNFLCT,
                   "STORES:INTEGER");
    const int expected[EVENTS] = {[6] = PAPI_ECNFLCT, [7] = PAPI_ECNFLCT, [11] = PAPI_ENOCMP};
    assert_memory_equal(verdicts, expected, sizeof expected);
    assert_ok(papillon_which_fit(PAPI_NULL, LIST(int, codes[2], codes[9], codes[2]), NULL));
    assert_int_equal(papillon_which_fit(PAPI_NULL, &codes[10], 2, NULL), PAPI_ENOEVNT);
    assert_int_equal(papillon_sim_resources().descriptors, 0);
}

static void a_running_set_is_asked_and_not_disturbed(void **state)
{
    look_up_all();
    int set = started(set_of_codes(codes, 4));
    run(DO(LOADS) = 70);
    assert_int_equal(papillon_which_fit(set, codes + 3, 4, verdicts), PAPI_ECNFLCT);
    assert_memory_equal(verdicts, ((int[]){PAPI_OK, PAPI_OK, PAPI_OK, PAPI_ECNFLCT}),
                        4 * sizeof(int));
    run(DO(LOADS) = 5);
    assert_stops(set, 75, 0, 0, 0);
}

static void multiplexing_makes_no_room(void **state)
{
    look_up_all();
    int set = with_multiplexing(set_of_codes(codes, COUNTERS));
    assert_ok(papillon_which_fit(set, NULL, 0, NULL));
    assert_int_equal(papillon_which_fit(set, &codes[STORES], 1, NULL), PAPI_ECNFLCT);
    assert_ok(PAPI_add_events(set, &codes[STORES], 2));
    assert_int_equal(papillon_which_fit(set, codes, 1, verdicts), PAPI_ECNFLCT);
    assert_int_equal(verdicts[0], PAPI_ECNFLCT);
}

static void the_counters_of_others_are_not_free(void **state)
{
    look_up_all();
    assert_ok(papillon_sim_take_counters(2));
    assert_ok(papillon_which_fit(PAPI_NULL, codes, 4, NULL));
    assert_int_equal(papillon_which_fit(PAPI_NULL, codes, 5, NULL), PAPI_ECNFLCT);
}

static void bad_arguments_are_named(void **state)
{
    look_up_all();
    int set = set_of_codes(codes, 2);
    assert_refused(papillon_which_fit(PAPI_NULL, NULL, 1, NULL), PAPI_EINVAL, "'codes' is NULL");
    assert_refused(papillon_which_fit(set, codes, -1, NULL), PAPI_EINVAL, "is -1");
    assert_int_equal(papillon_which_fit(set + 1, codes, 1, NULL), PAPI_ENOEVST);
    assert_int_equal(papillon_which_fit(1000000, codes, 1, NULL), PAPI_ENOEVST);
    assert_refused(papillon_keep_together(set, NULL, 1), PAPI_EINVAL, "'codes' is NULL");
    assert_refused(papillon_keep_together(set, codes, 0), PAPI_EINVAL, "at least one");
    assert_refused(papillon_keep_together(set, codes, 3), PAPI_EINVAL, "is not in set");
    assert_refused(papillon_keep_together(empty_set(), codes, 1), PAPI_EINVAL, "is not in set");
    assert_int_equal(papillon_keep_together(PAPI_NULL, codes, 1), PAPI_ENOEVST);
    assert_int_equal(papillon_keep_together(started(set), codes, 2), PAPI_EISRUN);
}

static void a_shortage_is_no_conflict(void **state)
{
    look_up_all();
    int set = multiplexed_set_named(TWELVE);
    assert_ok(papillon_sim_fail_from(PAPILLON_SIM_PERF_OPEN, 1, EMFILE));
    assert_refused(papillon_which_fit(PAPI_NULL, codes, 2, NULL), PAPI_ECOUNT, "descriptor");
    assert_refused(papillon_keep_together(set, codes, 2), PAPI_ECOUNT, "descriptor");
    papillon_sim_clear_faults();
}

/* Busy phases are short. In every phase, a store goes with 3 loads and a jump with 5. */
static struct set_reading count_phases(int set)
{
    assert_ok(PAPI_start(set));
    for (int round = 0; round < 3; round++) {
        run(DO(NANOSECONDS) = 7 * MILLISECOND, DO(LOADS) = 1500000000, DO(STORES) = 500000000,
            DO(JUMPS) = 300000000);
        run(DO(NANOSECONDS) = 41 * MILLISECOND, DO(LOADS) = 15000000, DO(STORES) = 5000000,
            DO(JUMPS) = 3000000);
    }
    assert_ok(PAPI_stop(set, NULL));
    return read_set(set);
}

static void a_ratio_holds_through_phases_only_if_its_events_are_kept_together(void **state)
{
    look_up_all();
    int set = multiplexed_set_named(TWELVE);
    struct set_reading got = count_phases(set);
    assert_true(fabs(got.value[LOADS] / got.value[STORES] - 3) > 0.5);

    assert_ok(papillon_keep_together(set, LIST(int, codes[LOADS], codes[STORES])));
    got = count_phases(set);
    assert_near(got.value[LOADS] / got.value[STORES], 3, 1e-6);
    assert_int_equal(got.quality[LOADS].status, PAPILLON_SCALED);

    /* One that is shared joins the two, and a change of the set leaves them so. */
    assert_ok(papillon_keep_together(set, LIST(int, codes[JUMPS], codes[LOADS])));
    got = count_phases(add_named(set, "perf::TASK-CLOCK"));
    assert_near(got.value[LOADS] / got.value[STORES], 3, 1e-6);
    assert_near(got.value[LOADS] / got.value[JUMPS], 5, 1e-6);
}

static void too_many_for_the_counters_change_nothing(void **state)
{
    look_up_all();
    int set = multiplexed_set_named(TWELVE, "perf::TASK-CLOCK", "rusage:::user_time");
    assert_refused(papillon_keep_together(set, codes, COUNTERS + 1), PAPI_ECNFLCT, "keep fewer");
    assert_ok(papillon_keep_together(set, LIST(int, codes[LOADS], codes[STORES], codes[JUMPS],
                                               code_of("perf::TASK-CLOCK"),
                                               code_of("rusage:::user_time"))));
    assert_refused(papillon_keep_together(set, codes, 5), PAPI_ECNFLCT, "kept with any of them");
    struct set_reading got = count_phases(set);
    assert_near(got.value[LOADS] / got.value[JUMPS], 5, 1e-6);
    for (int i = 0; i < EVENTS; i++)
        assert_int_equal(got.quality[i].status, PAPILLON_SCALED);
    assert_int_equal(got.quality[EVENTS].status, PAPILLON_EXACT);
}

static void events_that_all_fit_stay_exact(void **state)
{
    for (int multiplexed = 0; multiplexed < 2; multiplexed++) {
        int set = set_named("LOADS:INTEGER", "LOADS:FP", "STORES:INTEGER");
        assert_ok(
            papillon_keep_together(multiplexed ? with_multiplexing(set) : set,
                                   LIST(int, code_of("LOADS:INTEGER"), code_of("STORES:INTEGER"))));
        struct set_reading got = count_phases(set);
        assert_values(got.raw, 3 * 1515000000LL, 0, 3 * 505000000LL);
        assert_int_equal(got.quality[2].status, PAPILLON_EXACT);
    }
}

static void software_multiplexing_says_that_it_cannot(void **state)
{
    int set = set_of(PAPI_TOT_CYC, PAPI_TOT_INS);
    assert_ok(PAPI_set_opt(PAPI_MULTIPLEX,
                           &(PAPI_option_t){.multiplex = {set, 0, PAPI_MULTIPLEX_FORCE_SW}}));
    assert_refused(papillon_keep_together(set, LIST(int, PAPI_TOT_CYC, PAPI_TOT_INS)), PAPI_ENOSUPP,
                   "not multiplexed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scripted_test(the_first_that_have_room_fit),
        scripted_test(a_running_set_is_asked_and_not_disturbed),
        scripted_test(multiplexing_makes_no_room),
        scripted_test(the_counters_of_others_are_not_free),
        scripted_test(bad_arguments_are_named),
        scripted_test(a_shortage_is_no_conflict),
        scripted_test(a_ratio_holds_through_phases_only_if_its_events_are_kept_together),
        scripted_test(too_many_for_the_counters_change_nothing),
        scripted_test(events_that_all_fit_stay_exact),
        scripted_test(software_multiplexing_says_that_it_cannot),
        scripted_test_on("bgq", software_multiplexing_says_that_it_cannot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
