/* Sets that compete for a core's counters, or run on them together. */
#include "node.h"

#include <errno.h>
#include <time.h>

static void overlapping_sets_each_count_their_own_interval(void **state)
{
    int outer = set_named(ADD_EVENT, LOAD_EVENT), inner = set_named(LOAD_EVENT, "PAPI_INT_INS");
    assert_ok(PAPI_start(outer));
    assert_ok(work_steadily(1));
    for (int round = 0; round < 2; round++) {
        assert_ok(PAPI_start(inner));
        assert_ok(work_steadily(2));
        assert_stops(inner, 14000, 42000);
        assert_ok(work_steadily(1));
    }
    assert_ok(PAPI_start(inner));
    assert_stops(outer, 7000, 49000);
    assert_ok(PAPI_cleanup_eventset(outer));
    assert_ok(work_steadily(3));
    assert_stops(inner, 21000, 63000);
}

/* Beside a neighbour, there would be no room for a second counter of any of these. */
static void sets_of_the_same_events_share_their_counters(void **state)
{
    assert_true(ON(hire(1), try_set, NAMES("PAPI_TOT_CYC"), 0) >= 0);
    int whole = set_named(SIX_EVENTS), phase = set_named("PEVT_INST_XU_IMOV", ADD_EVENT);
    assert_ok(PAPI_start(whole));
    assert_ok(work_steadily(1));
    assert_ok(PAPI_start(phase));
    assert_ok(work_steadily(2));
    assert_ok(PAPI_reset(phase));
    assert_ok(work_steadily(1));
    assert_stops(whole, 4000, 8000, 12000, 16000, 20000, 24000);
    assert_ok(work_steadily(1));
    assert_stops(phase, 12000, 2000);
}

static void another_mask_or_a_threshold_gets_a_counter_of_its_own(void **state)
{
    int adds = set_named("PEVT_INST_XU_GRP_MASK:20000", LOAD_EVENT);
    int loads = set_named("PEVT_INST_XU_GRP_MASK:200"), armed = set_named(LOAD_EVENT);
    assert_ok(arm(armed, LOAD_EVENT, 3000));
    assert_ok(PAPI_start(adds) || PAPI_start(loads) || PAPI_start(armed));
    assert_ok(work_steadily(1));
    assert_int_equal(overflows.calls, 2);
    assert_stops(adds, 1000, 7000);
    assert_stops(loads, 7000);
    assert_stops(armed, 7000);
}

static void a_start_that_does_not_fit_disturbs_nothing(void **state)
{
    assert_true(ON(hire(1), try_set, NAMES("PAPI_TOT_CYC"), 0) >= 0);
    int first = set_named(SIX_EVENTS), second = set_named(LOAD_EVENT);
    assert_ok(PAPI_start(first));
    assert_ok(work_steadily(1));
    assert_refused(PAPI_start(second), PAPI_ECNFLCT, "no counter");
    assert_ok(work_steadily(1));
    assert_stops(first, 2000, 4000, 6000, 8000, 10000, 12000);
    assert_ok(PAPI_start(second));
}

static void sets_are_time_shared_only_if_all_of_them_asked(void **state)
{
    int many = multiplexed_set_named(SEVEN_EVENTS), few = multiplexed_set_named("PAPI_TOT_CYC");
    int plain = set_named(LOAD_EVENT);
    papillon_quality_t quality[7];
    assert_ok(PAPI_start(many));
    assert_ok(work_steadily(20));
    assert_ok(PAPI_start(few));
    assert_ok(work_steadily(20));
    assert_stops(few, 32000000);
    assert_ok(PAPI_start(plain));
    assert_ok(work_steadily(40));
    assert_stops(plain, 280000);
    assert_ok(papillon_get_quality(plain, quality));
    assert_int_equal(quality[0].status, PAPILLON_EXACT);
    assert_stops(many, 80000, 160000, 240000, 320000, 400000, 480000, 560000);
    assert_ok(papillon_get_quality(many, quality));
    assert_true(quality[0].share == 0.75);
}

static void each_conflict_names_what_ran_out_and_keeps_the_set(void **state)
{
    const struct {
        const char *const *events, *refused, *resource;
    } conflicts[] = {
        {NAMES(SIX_EVENTS), "PEVT_INST_XU_ST", "no counter"},
        {NAMES(ADD_EVENT, "PAPI_L1_DCM"), "PAPI_SR_INS", "signal lines"},
        {NAMES(ADD_EVENT, "PEVT_L1P_SW_MSYNC"), "PEVT_L1P_STRM_WRT_INVAL", "L1P"},
        {NAMES(ADD_EVENT), "PAPI_TLB_SD", "all four banks"},
        {NAMES(ADD_EVENT, "PEVT_L2_HITS"), "PEVT_L2_MISSES_SLICE", "by slice"},
        {NAMES(ADD_EVENT, "PEVT_NW_RECV"), "PEVT_NW_SYS_PP_RECV", "only 1 of the _RECV"},
    };
    assert_true(ON(hire(1), try_set, NAMES("PAPI_TOT_CYC"), 0) >= 0);
    for (size_t i = 0; i < LENGTH(conflicts); i++) {
        long long values[6];
        int set = add_names(empty_set(), conflicts[i].events);
        assert_refused(PAPI_add_named_event(set, conflicts[i].refused), PAPI_ECNFLCT,
                       conflicts[i].resource);
        assert_ok(PAPI_start(set));
        assert_ok(work_steadily(1));
        assert_ok(PAPI_stop(set, values));
        assert_values(values, 1000);
        assert_ok(PAPI_cleanup_eventset(set));
    }
}

static int can_count_on(unsigned cpu)
{
    struct worker *neighbour = hire(cpu);
    int set = ON(neighbour, try_set, NAMES("PAPI_TOT_CYC"), 0);
    if (set < 0) {
        assert_int_equal(set, PAPI_ECNFLCT);
        assert_contains(error_of(neighbour), "bank");
    }
    dismiss(neighbour);
    return set >= 0;
}

static void banks_go_back_to_the_neighbours_when_no_set_needs_them(void **state)
{
    int small = set_named(LOAD_EVENT), set = set_named(SEVEN_EVENTS);
    assert_false(can_count_on(1));
    assert_ok(PAPI_remove_named_event(set, LOAD_EVENT));
    assert_true(can_count_on(1));

    assert_ok(PAPI_start(set) || PAPI_start(small));
    assert_false(can_count_on(1));
    assert_ok(PAPI_stop(set, NULL) || PAPI_stop(small, NULL));
    assert_true(can_count_on(1));

    assert_ok(PAPI_query_event(PAPI_TLB_SD));
    assert_true(can_count_on(3));

    assert_true(ON(hire(2), try_set, NAMES("PAPI_TOT_CYC"), 0) >= 0);
    assert_int_equal(PAPI_add_event(small, PAPI_TLB_SD), PAPI_ECNFLCT);
    assert_true(can_count_on(1));
}

static struct race {
    struct worker *neighbour;
    int sets[2], result;
    pthread_t starter;
} race;

static void *start_second_set(void *unused)
{
    race.result = ON(race.neighbour, PAPI_start, race.sets[1]);
    return unused;
}

/* The pause only gives a wrong implementation its chance; the right one passes without it. */
static void let_neighbour_try(void *unused)
{
    race.starter = spawn(start_second_set, unused);
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
}

static void a_neighbour_cannot_take_the_bank_of_a_set_that_is_being_changed(void **state)
{
    int set = set_named(ADD_EVENT, LOAD_EVENT);
    race.neighbour = hire(1);
    race.sets[0] = ON(race.neighbour, try_set, NAMES(SIX_EVENTS), 0);
    race.sets[1] = ON(race.neighbour, try_set, NAMES(LOAD_EVENT), 0);
    assert_ok(ON(race.neighbour, PAPI_start, race.sets[0]));
    /* The calls are Bgpm_Init, the deletion of the old set, and the making of the new one. */
    assert_ok(papillon_sim_during(PAPILLON_SIM_BGPM, 3, let_neighbour_try, NULL));
    int removed = PAPI_remove_named_event(set, LOAD_EVENT);
    join(race.starter);
    assert_ok(removed);
    assert_int_equal(race.result, PAPI_ECNFLCT);
}

static void a_removed_event_frees_the_prefetchers_mode(void **state)
{
    int set = set_named(ADD_EVENT, "PEVT_L1P_SW_MSYNC");
    set_named(LOAD_EVENT);
    assert_ok(PAPI_remove_named_event(set, "PEVT_L1P_SW_MSYNC"));
    assert_ok(PAPI_add_named_event(set, "PEVT_L1P_LIST_CMP"));
}

static void a_failed_read_is_an_error_and_not_a_count(void **state)
{
    int set = set_named(ADD_EVENT, LOAD_EVENT);
    long long values[2] = {-1, -1};
    assert_ok(PAPI_start(set));
    assert_ok(work_steadily(1));
    assert_ok(papillon_sim_fail(PAPILLON_SIM_BGPM, 2, EIO));
    assert_refused(PAPI_read(set, values), PAPI_ESYS, "Bgpm_ReadEvent failed with errno 5");
    assert_ok(papillon_sim_fail(PAPILLON_SIM_BGPM, 1, -BGPM_EINV_SET_HANDLE));
    assert_refused(PAPI_read(set, values), PAPI_ECMP, "BGPM error -2004");
    assert_true(values[0] == -1 && values[1] == -1);
    assert_stops(set, 1000, 7000);
}

/** Checks a value, unless the call that was to give it says that it failed. */
static void check_stop(int set, int started, long long expected)
{
    long long values[16];
    if (started && PAPI_stop(set, values) == PAPI_OK)
        assert_int_equal(values[0], expected);
}

/* Each set's first event happens 20000 times in one stretch of work. */
static void overlap(int first, int second)
{
    papillon_sim_work_t work = {.count = {[PAPILLON_SIM_CYCLES] = 32000000,
                                          [PAPILLON_SIM_INTEGER_ADDS] = 20000,
                                          [PAPILLON_SIM_LOADS_FROM_L2] = 20000,
                                          [PAPILLON_SIM_PACKETS_SENT] = 1250,
                                          [PAPILLON_SIM_PACKETS_RECEIVED] = 20000,
                                          [PAPILLON_SIM_SYSTEM_CALLS] = 20000}};
    int first_runs = first >= 0 && PAPI_start(first) == PAPI_OK;
    assert_ok(papillon_sim_run(&work));
    int second_runs = second >= 0 && PAPI_start(second) == PAPI_OK;
    assert_ok(papillon_sim_run(&work));
    check_stop(second, second_runs, 20000);
    assert_ok(papillon_sim_run(&work));
    check_stop(first, first_runs, 60000);
}

/** Fails each of BGPM's calls in turn while the two sets are made and overlap. */
static void sweep(int (*inject)(papillon_sim_call_t, unsigned, int), const char *const *first,
                  int multiplexed, const char *const *second, int threshold)
{
    unsigned nth = 0, fired;
    do {
        assert_ok(set_up_papi(NULL));
        assert_ok(init_bgpm());
        assert_ok(inject(PAPILLON_SIM_BGPM, ++nth, 0));
        int set = try_set(second, 0);
        if (threshold)
            arm(set, second[0], threshold);
        overlap(try_set(first, multiplexed), set);
        fired = papillon_sim_clear_faults();
        PAPI_shutdown();
        for (int handle = 0; handle < 4; handle++)
            assert_int_equal(Bgpm_CreateEventSet(), handle);
    } while (fired);
    assert_true(nth > 10);
}

static void no_failure_of_bgpm_gives_a_wrong_count_or_leaks_a_set(void **state)
{
    for (int lasting = 0; lasting <= 1; lasting++) {
        __typeof__(papillon_sim_fail) *inject =
            lasting ? papillon_sim_fail_from : papillon_sim_fail;
        sweep(inject, NAMES(SIX_EVENTS), 1, NAMES(ADD_EVENT, "PAPI_VEC_INS"), 15000);
        sweep(inject, NAMES("PEVT_CNKHWT_SYSCALL"), 0, NAMES("PEVT_L2_HITS", "PEVT_L2_MISSES"),
              15000);
        sweep(inject, NAMES("PEVT_L2_HITS"), 0, NAMES("PEVT_L2_HITS", "PEVT_MU_FIFO_PKT_RCV"), 0);
        sweep(inject, NAMES("PEVT_NW_SENT"), 0, NAMES("PEVT_NW_USER_PP_RECV"), 0);
    }
}

int test_sharing(void)
{
    const struct CMUnitTest tests[] = {
        PAPI_TEST(overlapping_sets_each_count_their_own_interval),
        PAPI_TEST(sets_of_the_same_events_share_their_counters),
        PAPI_TEST(another_mask_or_a_threshold_gets_a_counter_of_its_own),
        PAPI_TEST(a_start_that_does_not_fit_disturbs_nothing),
        PAPI_TEST(sets_are_time_shared_only_if_all_of_them_asked),
        PAPI_TEST(each_conflict_names_what_ran_out_and_keeps_the_set),
        PAPI_TEST(banks_go_back_to_the_neighbours_when_no_set_needs_them),
        PAPI_TEST(a_neighbour_cannot_take_the_bank_of_a_set_that_is_being_changed),
        PAPI_TEST(a_removed_event_frees_the_prefetchers_mode),
        PAPI_TEST(a_failed_read_is_an_error_and_not_a_count),
        cmocka_unit_test_teardown(no_failure_of_bgpm_gives_a_wrong_count_or_leaks_a_set, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
