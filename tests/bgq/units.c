/* The L2, I/O, network and kernel components. */
#include "node.h"

#define HITS "L2Unit:::PEVT_L2_HITS"
#define MISSES "L2Unit:::PEVT_L2_MISSES"
#define INJECTED "IOUnit:::PEVT_MU_PKT_INJ"
#define ARRIVED "NWUnit:::PEVT_NW_USER_PP_RECV"
#define SYSCALLS "CNKUnit:::PEVT_CNKHWT_SYSCALL"

static const struct {
    const char *event;
    papillon_sim_activity_t activity;
} node_wide[] = {
    {HITS, PAPILLON_SIM_LOADS_FROM_L2},
    {"PEVT_L2_HITS_SLICE", PAPILLON_SIM_LOADS_FROM_L2},
    {"PEVT_L2_REQ_RETIRE", PAPILLON_SIM_LOADS_FROM_L2}, /* which BGPM refuses as a first event */
    {INJECTED, PAPILLON_SIM_PACKETS_SENT},
    {ARRIVED, PAPILLON_SIM_PACKETS_RECEIVED},
};

static void two_threads_overlap_on_a_node_wide_unit(void **state)
{
    struct worker *other = hire(20);
    for (size_t i = 0; i < LENGTH(node_wide); i++) {
        long long value = 0;
        int ours = set_named(node_wide[i].event);
        assert_ok(PAPI_start(ours));
        assert_ok(papillon_sim_do(node_wide[i].activity, 1));
        int theirs = ON(other, try_set, NAMES(node_wide[i].event), 0);
        assert_ok(ON(other, PAPI_start, theirs));
        assert_ok(ON(other, papillon_sim_do, node_wide[i].activity, 20));
        assert_ok(ON(other, PAPI_reset, theirs));
        assert_ok(papillon_sim_do(node_wide[i].activity, 300));
        assert_stops(ours, 321);
        assert_ok(PAPI_cleanup_eventset(ours));
        assert_ok(papillon_sim_do(node_wide[i].activity, 4000));
        assert_ok(ON(other, PAPI_stop, theirs, &value));
        assert_int_equal(value, 4300);
        assert_ok(ON(other, PAPI_cleanup_eventset, theirs));
    }
}

static uint64_t l2_advance_after_a_run(void)
{
    int set = set_named(HITS), own = BGPM_SET(PEVT_L2_HITS);
    assert_ok(PAPI_start(set) || PAPI_stop(set, NULL));
    uint64_t before = bgpm_count(own, 0);
    run(DO(LOADS_FROM_L2) = 5);
    return bgpm_count(own, 0) - before;
}

static void the_last_user_stops_a_unit_unless_other_processes_may_need_it(void **state)
{
    assert_ok(init_bgpm());
    assert_int_equal(l2_advance_after_a_run(), 0);
    setenv("BG_PROCESSESPERNODE", "2", 1);
    assert_int_equal(l2_advance_after_a_run(), 5);
    assert_refused(arm(set_named(HITS), HITS, 10), PAPI_ENOSUPP, "other processes");
}

static void counters_that_somebody_else_cleared_give_an_error(void **state)
{
    int set = set_named(HITS);
    assert_ok(PAPI_start(set));
    run(DO(LOADS_FROM_L2) = 5);
    assert_reads(set, 5);
    assert_ok(Bgpm_Apply(BGPM_SET(PEVT_L2_MISSES)));
    assert_refused(PAPI_read(set, &(long long){0}), PAPI_ECNFLCT, "cleared");
}

static void io_overflow_reaches_the_handler(void **state)
{
    int set = set_named("PEVT_MU_FIFO_PKT_RCV", INJECTED);
    assert_ok(arm(set, INJECTED, 100));
    for (int run = 1; run <= 2; run++) {
        assert_ok(PAPI_start(set));
        run(DO(PACKETS_SENT) = 350);
        assert_stops(set, 0, 350);
        assert_int_equal(overflows.of_event[1], 3 * run);
    }
}

static void an_l2_threshold_spoils_no_other_count(void **state)
{
    int armed = set_named(HITS, MISSES), plain = set_named(HITS);
    assert_ok(arm(armed, HITS, 100));
    assert_ok(PAPI_start(plain));
    assert_refused(PAPI_start(armed), PAPI_ECNFLCT, "to itself");
    assert_ok(PAPI_stop(plain, NULL) || PAPI_start(armed));
    assert_refused(PAPI_start(plain), PAPI_ECNFLCT, "to itself");
    run(DO(LOADS_FROM_L2) = 250);
    assert_stops(armed, 250, 0);

    /* The counter of hits keeps its threshold in BGPM through both of these runs. */
    assert_ok(PAPI_start(plain));
    run(DO(LOADS_FROM_L2) = 250);
    assert_stops(plain, 250);
    assert_ok(arm(armed, HITS, 0) || arm(armed, MISSES, 10) || PAPI_start(armed));
    run(DO(LOADS_FROM_MEMORY) = 35);
    run(DO(LOADS_FROM_L2) = 250);
    assert_stops(armed, 250, 35);
    assert_memory_equal(overflows.of_event, ((int[]){2, 3}), 2 * sizeof(int));

    assert_ok(arm(armed, MISSES, 11));
    assert_refused(PAPI_start(armed), PAPI_ECNFLCT, "first overflow threshold");
    assert_refused(PAPI_add_named_event(armed, "pevt_l2_hits"), PAPI_ECNFLCT, "two names");
}

static void by_slice_events_take_no_threshold(void **state)
{
    const char *name = "PEVT_L2_HITS_SLICE";
    assert_refused(arm(set_named(name), name, 10), PAPI_ENOSUPP, "by-slice");
}

static void network_sets_with_different_events_overlap_while_they_fit(void **state)
{
    int sent = set_named("PEVT_NW_SENT", "PEVT_NW_CYCLES", "PEVT_NW_RECV_FIFO");
    assert_ok(PAPI_start(sent));
    run(DO(PACKETS_SENT) = 1);
    assert_ok(papillon_sim_sleep(1000));
    int arrived = set_named(ARRIVED), rival = set_named("PEVT_NW_SYS_PP_RECV");
    assert_ok(PAPI_start(arrived));
    assert_refused(PAPI_start(rival), PAPI_ECNFLCT, "only 1 of the _RECV");
    run(DO(PACKETS_SENT) = 2);
    run(DO(PACKETS_RECEIVED) = 7);
    assert_ok(papillon_sim_sleep(1000));
    assert_stops(arrived, 7);
    assert_ok(PAPI_start(rival));
    assert_stops(sent, 48, 1000, 7);
}

static void the_links_outlive_the_thread_that_controls_them(void **state)
{
    struct worker *controller = hire(4);
    assert_ok(ON(controller, PAPI_start, ON(controller, try_set, NAMES(ARRIVED), 0)));
    int set = set_named(ARRIVED), different = set_named("PEVT_NW_SENT");
    assert_refused(PAPI_start(different), PAPI_ECNFLCT, "another thread controls");
    assert_ok(PAPI_start(set));
    dismiss(controller);
    run(DO(PACKETS_RECEIVED) = 7);
    assert_stops(set, 7);

    /* The next thread on that hardware thread can let go of them. */
    assert_ok(ON(hire(4), PAPI_query_event, PAPI_TOT_CYC));
    assert_ok(PAPI_start(different));
}

static void links_that_are_in_other_hands_are_a_conflict(void **state)
{
    assert_ok(init_bgpm());
    assert_ok(Bgpm_Attach(BGPM_SET(PEVT_NW_USER_PP_RECV), UPC_NW_ALL_LINKS, 0));
    assert_refused(PAPI_start(set_named(ARRIVED)), PAPI_ECNFLCT, "in use outside");
    assert_refused(PAPI_start(set_named("PEVT_NW_SYS_PP_RECV")), PAPI_ECNFLCT, "in use outside");
}

static void kernel_counts_begin_at_0_in_every_run_and_stay_on_their_thread(void **state)
{
    int set = set_named(SYSCALLS);
    for (int run = 0; run < 2; run++) {
        assert_ok(PAPI_start(set));
        run(DO(SYSTEM_CALLS) = 3);
        assert_stops(set, 3);
    }
    assert_ok(PAPI_start(set));
    struct worker *other = hire(4);
    assert_int_equal(ON(other, PAPI_stop, set, &(long long){0}), PAPI_ECMP);
    assert_contains(error_of(other), "only its own counts");
}

static void one_set_spans_all_five_components(void **state)
{
    int set = set_named(SYSCALLS, ARRIVED, INJECTED, MISSES, "PAPI_L1_DCM");
    assert_ok(PAPI_start(set));
    run(DO(SYSTEM_CALLS) = 1);
    run(DO(PACKETS_RECEIVED) = 2);
    run(DO(PACKETS_SENT) = 3);
    run(DO(STORES_FROM_MEMORY) = 4);
    run(DO(LOADS_FROM_L2) = 1);
    assert_stops(set, 1, 2, 3, 4, 5);
}

int test_units(void)
{
    const struct CMUnitTest tests[] = {
        PAPI_TEST(two_threads_overlap_on_a_node_wide_unit),
        PAPI_TEST(the_last_user_stops_a_unit_unless_other_processes_may_need_it),
        PAPI_TEST(counters_that_somebody_else_cleared_give_an_error),
        PAPI_TEST(io_overflow_reaches_the_handler),
        PAPI_TEST(an_l2_threshold_spoils_no_other_count),
        PAPI_TEST(by_slice_events_take_no_threshold),
        PAPI_TEST(network_sets_with_different_events_overlap_while_they_fit),
        PAPI_TEST(the_links_outlive_the_thread_that_controls_them),
        PAPI_TEST(links_that_are_in_other_hands_are_a_conflict),
        PAPI_TEST(kernel_counts_begin_at_0_in_every_run_and_stay_on_their_thread),
        PAPI_TEST(one_set_spans_all_five_components),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
