/* The mock's L2, I/O, network and kernel units, quirks included. */
#include "node.h"

static void l2_is_summed_or_by_slice_for_the_whole_node(void **state)
{
    assert_int_equal(BGPM_SET(PEVT_L2_REQ_RETIRE), -2015);
    assert_int_equal(BGPM_SET(PEVT_L2_HITS), -2015); /* the failure has fixed the mode */
    assert_ok(Bgpm_DeleteEventSet(0));
    int set = BGPM_SET(PEVT_L2_HITS, PEVT_L2_REQ_RETIRE);
    assert_int_equal(Bgpm_AddEvent(set, PEVT_L2_HITS_SLICE), -2015);
    assert_ok(Bgpm_DeleteEventSet(set));
    assert_int_equal(Bgpm_WriteEvent(BGPM_SET(PEVT_L2_HITS_SLICE), 0, 1), -2021);
}

static void any_threads_set_stops_and_clears_l2_for_all(void **state)
{
    int set = BGPM_SET(PEVT_L2_HITS);
    assert_ok(Bgpm_Start(set));
    struct worker *other = hire(40);
    assert_ok(ON(other, init_bgpm));
    int others = ON(other, bgpm_set_of, ((unsigned[]){PEVT_L2_MISSES, 0}));
    run(DO(LOADS_FROM_L2) = 1);
    assert_ok(ON(other, papillon_sim_do, PAPILLON_SIM_STORES_FROM_L2, 20));
    assert_int_equal(bgpm_count(set, 0), 21);
    assert_ok(ON(other, Bgpm_Apply, others));
    run(DO(LOADS_FROM_L2) = 300);
    assert_ok(ON(other, Bgpm_Stop, others));
    run(DO(LOADS_FROM_L2) = 4000);
    assert_int_equal(bgpm_count(set, 0), 300);
    assert_int_equal(ON(other, Bgpm_AddEvent, others, PEVT_L2_HITS), -2031);
}

static uint64_t last_vector;

static void handle(int set, uint64_t address, uint64_t vector, const ucontext_t *context)
{
    last_vector = vector;
}

static void an_io_handler_needs_apply_and_the_period_outlives_its_set(void **state)
{
    int set = BGPM_SET(PEVT_MU_FIFO_PKT_RCV);
    assert_ok(Bgpm_SetOverflow(set, 0, 10));
    assert_ok(Bgpm_SetOverflowHandler(set, handle));
    assert_ok(Bgpm_ResetStart(set));
    run(DO(PACKETS_RECEIVED) = 25);
    assert_int_equal(last_vector, 0);
    assert_int_equal(bgpm_count(set, 0), 25);
    assert_ok(Bgpm_Apply(set));
    run(DO(PACKETS_RECEIVED) = 13);
    assert_int_equal(last_vector, UINT64_C(1) << (63 - 2));

    assert_ok(Bgpm_DeleteEventSet(set));
    set = BGPM_SET(PEVT_MU_FIFO_PKT_RCV);
    assert_int_equal(bgpm_count(set, 0), (uint64_t)(3 - 10)); /* the bare register */
    assert_int_equal(Bgpm_SetOverflow(set, 0, 11), -2036);
}

static void a_link_has_four_send_counters_and_one_of_each_other_kind(void **state)
{
    enum { S = PEVT_NW_USER_PP_SENT };
    int set = BGPM_SET(S, S, S, PEVT_NW_RECV, PEVT_NW_RECV_FIFO, PEVT_NW_CYCLES);
    assert_int_equal(Bgpm_AddEventList(set, (unsigned[]){S, S}, 2), -1007);
    assert_int_equal(Bgpm_NumEvents(set), 7);
    assert_int_equal(Bgpm_AddEvent(set, PEVT_NW_SYS_PP_RECV), -1007);
    assert_int_equal(Bgpm_Apply(set), -2021);
    assert_int_equal(Bgpm_SetOverflow(set, 0, 1), -2021);
    assert_int_equal(Bgpm_SetEventVirtChannels(set, 0, UPC_NW_VC_ALL), -2010);
    assert_int_equal(Bgpm_Start(set), 3005);
    assert_int_equal(Bgpm_ReadEvent(set, 0, &(uint64_t){1}), 3001);
    assert_int_equal(Bgpm_Attach(set, 1, 0), -1003);
}

static void the_first_set_controls_a_link_and_any_new_set_wipes_it(void **state)
{
    int first = BGPM_SET(PEVT_NW_USER_PP_SENT, PEVT_NW_CYCLES, PEVT_NW_RECV);
    int alike = BGPM_SET(PEVT_NW_USER_PP_SENT), unlike = BGPM_SET(PEVT_NW_SYS_PP_SENT);
    assert_ok(Bgpm_Attach(first, UPC_NW_ALL_LINKS, 0));
    assert_ok(Bgpm_Attach(alike, UPC_NW_LINK_A, 0));
    assert_int_equal(Bgpm_Attach(unlike, UPC_NW_ALL_LINKS, 0), -2041);
    assert_int_equal(Bgpm_Start(alike), 3005);
    assert_ok(Bgpm_Start(first));
    run(DO(PACKETS_SENT) = 10);
    run(DO(PACKETS_RECEIVED) = 10);
    assert_ok(papillon_sim_sleep(1000));
    assert_int_equal(bgpm_count(first, 0), 160);
    assert_int_equal(bgpm_count(first, 1), 500);
    assert_int_equal(bgpm_count(first, 2), 0); /* it has no channels */
    assert_int_equal(bgpm_count(alike, 0), 32);

    BGPM_SET(PEVT_NW_CYCLES);
    run(DO(PACKETS_SENT) = 10);
    assert_int_equal(bgpm_count(first, 0), 0);
    assert_int_equal(Bgpm_Start(first), 3002);
    assert_ok(Bgpm_Detach(first));
    assert_int_equal(Bgpm_Detach(first), 3005);
}

static void kernel_sets_are_private_and_apply_clears_nothing(void **state)
{
    int set = BGPM_SET(PEVT_CNKHWT_SYSCALL), other = BGPM_SET(PEVT_CNKHWT_SYSCALL);
    assert_int_equal(Bgpm_GetUnitType(set), BGPMUnitType_NW);
    assert_ok(Bgpm_Start(set));
    assert_int_equal(Bgpm_Start(set), 3002);
    run(DO(SYSTEM_CALLS) = 3);
    assert_ok(Bgpm_ResetStart(other));
    run(DO(SYSTEM_CALLS) = 40);
    assert_ok(Bgpm_Apply(set));
    assert_ok(Bgpm_AddEvent(set, PEVT_CNKHWT_FIT));
    assert_int_equal(bgpm_count(set, 0), 43);
    assert_int_equal(bgpm_count(other, 0), 40);
    assert_ok(Bgpm_WriteEvent(set, 0, 9));
    assert_int_equal(bgpm_count(set, 0), 9);
}

int test_mock_units(void)
{
    const struct CMUnitTest tests[] = {
        BGPM_TEST(l2_is_summed_or_by_slice_for_the_whole_node),
        BGPM_TEST(any_threads_set_stops_and_clears_l2_for_all),
        BGPM_TEST(an_io_handler_needs_apply_and_the_period_outlives_its_set),
        BGPM_TEST(a_link_has_four_send_counters_and_one_of_each_other_kind),
        BGPM_TEST(the_first_set_controls_a_link_and_any_new_set_wipes_it),
        BGPM_TEST(kernel_sets_are_private_and_apply_clears_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
