/* The mock's Punit: allocation, states, multiplexing and overflow, quirks included. */
#include "node.h"

#define C PEVT_CYCLES

static int running(int set)
{
    assert_ok(Bgpm_Apply(set));
    assert_ok(Bgpm_Start(set));
    return set;
}

static int first_add_on(unsigned cpu)
{
    struct worker *neighbour = hire(cpu);
    assert_ok(ON(neighbour, init_bgpm));
    int result = ON(neighbour, bgpm_set_of, ((unsigned[]){C, 0}));
    assert_ok(ON(neighbour, Bgpm_Disable));
    dismiss(neighbour);
    return result < 0 ? result : 0;
}

static void a_seventh_event_takes_the_siblings_bank_until_the_last_set_goes(void **state)
{
    int small = BGPM_SET(C, C, C, C, C, C);
    assert_ok(first_add_on(1));
    int large = BGPM_SET(C, C, C, C, C, C, C);
    assert_int_equal(first_add_on(1), -1021);
    assert_ok(first_add_on(2));
    assert_ok(Bgpm_DeleteEventSet(large));
    assert_int_equal(first_add_on(1), -1021);
    assert_ok(Bgpm_DeleteEventSet(small));
    assert_ok(first_add_on(1));
}

static void a_failed_add_keeps_the_events_and_the_banks_that_it_tried(void **state)
{
    int set = BGPM_SET(PEVT_XU_COMMIT, PEVT_XU_BR_COMMIT, PEVT_XU_ANY_FLUSH, PEVT_XU_STCX_FAIL);
    assert_int_equal(Bgpm_AddEvent(set, PEVT_XU_PPC_COMMIT), -1007);
    assert_int_equal(Bgpm_NumEvents(set), 4);
    assert_int_equal(first_add_on(3), -1021);
}

static void lines_modes_and_contexts_conflict(void **state)
{
    enum { L = PEVT_LSU_COMMIT_STS };
    assert_int_equal(BGPM_SET(L, L, L, L, L), -1006);
    assert_ok(Bgpm_SetContext(0, BGPM_CTX_USER));
    assert_int_equal(Bgpm_SetContext(0, BGPM_CTX_KERNEL), -2029);
    assert_int_equal(Bgpm_AddEvent(0, C), -2030);
    assert_ok(Bgpm_AllowMixedContext(0));
    assert_ok(Bgpm_AddEvent(0, PEVT_INST_XU_ST));
    assert_int_equal(BGPM_SET(PEVT_L1P_SW_MSYNC, PEVT_L1P_BAS_HIT, PEVT_L1P_LIST_CMP), -1008);

    running(0);
    run(DO(STORES) = 3);
    assert_ok(
        papillon_sim_run(&(papillon_sim_work_t){.count[PAPILLON_SIM_STORES] = 40, .in_kernel = 1}));
    assert_int_equal(bgpm_count(0, 0), 3);
    assert_int_equal(bgpm_count(0, 4), 43);
}

static void a_core_event_sees_the_neighbours_and_no_other_core(void **state)
{
    int set = running(BGPM_SET(PEVT_XU_INTS_TAKEN, PEVT_XU_EXT_INT_TAKEN));
    run(DO(INTERRUPTS) = 1);
    assert_ok(ON(hire(3), papillon_sim_do, PAPILLON_SIM_INTERRUPTS, 20));
    assert_ok(ON(hire(4), papillon_sim_do, PAPILLON_SIM_INTERRUPTS, 300));
    assert_int_equal(bgpm_count(set, 0), 21);
    assert_int_equal(bgpm_count(set, 1), 1);
}

static void a_plain_set_follows_the_state_table(void **state)
{
    int set = BGPM_SET(C);
    assert_int_equal(Bgpm_Start(set), -2024);
    assert_int_equal(Bgpm_ReadEvent(set, 0, &(uint64_t){0}), -2024);
    running(set);
    assert_int_equal(Bgpm_AddEvent(set, C), -2031);
    assert_int_equal(Bgpm_SetOverflow(set, 0, 5), -2031);
    run(DO(CYCLES) = 10);
    assert_int_equal(Bgpm_Reset(set), -2038);
    assert_int_equal(Bgpm_ResetStart(set), -2038);
    assert_int_equal(Bgpm_WriteEvent(set, 0, 1), -2038);
    assert_ok(Bgpm_Stop(set));
    assert_int_equal(Bgpm_Stop(set), 3003);
    run(DO(CYCLES) = 100);
    assert_int_equal(bgpm_count(set, 0), 10);
    assert_ok(Bgpm_WriteEvent(set, 0, 7000));
    assert_ok(Bgpm_Start(set));
    run(DO(CYCLES) = 1);
    assert_int_equal(bgpm_count(set, 0), 7001);

    assert_ok(Bgpm_Apply(set)); /* stops it, yet leaves it marked as running */
    run(DO(CYCLES) = 1);
    assert_int_equal(bgpm_count(set, 0), 0);
    assert_int_equal(Bgpm_Reset(set), -2038);
    assert_int_equal(Bgpm_Stop(set), 3003);
    assert_ok(Bgpm_Reset(set));
}

static void a_second_set_takes_over_the_first_ones_counters(void **state)
{
    int loads = running(BGPM_SET(PEVT_INST_XU_LD)), stores = running(BGPM_SET(PEVT_INST_XU_ST));
    run(DO(LOADS) = 5);
    run(DO(STORES) = 70);
    assert_int_equal(bgpm_count(loads, 0), 70);
    assert_ok(Bgpm_DeleteEventSet(stores));
    run(DO(STORES) = 1);
    assert_int_equal(bgpm_count(loads, 0), 71);
}

static void masks_only_gain_bits_and_user_words_do_not_survive_an_add(void **state)
{
    int set = BGPM_SET(PEVT_INST_XU_GRP_MASK, PEVT_INST_QFPU_GRP_MASK);
    uint64_t value = 0;
    assert_ok(Bgpm_SetXuGrpMask(set, 0, UPC_P_XU_OGRP_LD));
    assert_ok(Bgpm_SetXuGrpMask(set, 0, 0xF0000000 | UPC_P_XU_OGRP_ST));
    assert_ok(Bgpm_SetQfpuGrpMask(set, 1, 0xC00000 | UPC_P_AXU_OGRP_QMA | UPC_P_AXU_OGRP_FSQ));
    assert_int_equal(Bgpm_SetXuGrpMask(set, 1, 1), -2010);
    assert_int_equal(Bgpm_SetQfpuFp(set, 0, 1), -2010);
    assert_ok(Bgpm_SetQfpuFp(set, 1, 1));
    assert_ok(Bgpm_SetFpDivScale(set, 2)); /* sets the square root's */
    assert_int_equal(Bgpm_SetFpSqrScale(set, 1), -2034);
    assert_int_equal(Bgpm_SetFpSqrScale(set, 4), -1003);
    assert_ok(Bgpm_SetEventUser1(set, 0, 1024));
    assert_ok(Bgpm_GetEventUser1(set, 0, &value));
    assert_int_equal(value, 1024);
    assert_ok(Bgpm_AddEvent(set, C));
    assert_ok(Bgpm_GetEventUser1(set, 0, &value));
    assert_int_equal(value, 0);
    assert_ok(Bgpm_GetXuGrpMask(set, 0, &value));
    assert_int_equal(value, 0x280);
    assert_ok(Bgpm_GetQfpuGrpMask(set, 1, &value));
    assert_int_equal(value, 0x410);

    running(set);
    run(DO(LOADS) = 1);
    run(DO(STORES) = 20);
    run(DO(FP(PAPILLON_SIM_FP_FMA, PAPILLON_SIM_DOUBLE, PAPILLON_SIM_256_BITS)) = 100);
    run(DO(FP(PAPILLON_SIM_FP_SQRT, PAPILLON_SIM_DOUBLE, PAPILLON_SIM_SCALAR)) = 1);
    assert_int_equal(bgpm_count(set, 0), 21);
    assert_int_equal(bgpm_count(set, 1), 8 * 100 + 4);
}

static int multiplexed(uint64_t period, int normalize, unsigned events)
{
    int set = Bgpm_CreateEventSet();
    assert_ok(Bgpm_SetMultiplex(set, period, normalize));
    while (events--)
        assert_ok(Bgpm_AddEvent(set, C));
    return set;
}

static void groups_take_turns_of_one_period(void **state)
{
    int set = running(multiplexed(100, BGPM_NOTNORMAL, 11));
    run(DO(CYCLES) = 450);
    Bgpm_MuxStats_t stats;
    assert_ok(Bgpm_GetMultiplex(set, &stats));
    assert_int_equal(stats.numGrps, 3);
    assert_int_equal(stats.numSwitches, 4);
    assert_int_equal(stats.elapsedCycles, 450);
    assert_int_equal(Bgpm_NumEvents(set), 11);
    assert_int_equal(bgpm_count(set, 0), 200);
    assert_int_equal(bgpm_count(set, 5), 150);
    assert_int_equal(Bgpm_GetMuxEventElapsedCycles(set, 10), 100);
    assert_int_equal(Bgpm_GetMuxElapsedCycles(set, 3), (uint64_t)-1003);

    assert_int_equal(Bgpm_Apply(set), -2038);
    assert_ok(Bgpm_ResetStart(set)); /* though it could not reset */
    assert_int_equal(bgpm_count(set, 0), 200);
}

static void normalizing_divides_by_the_wrong_groups_time(void **state)
{
    int set = running(multiplexed(0, BGPM_NORMAL, 7));
    run(DO(CYCLES) = 250);
    assert_ok(Bgpm_SwitchMux(set));
    run(DO(CYCLES) = 1000);
    assert_int_equal(bgpm_count(set, 0), 1000);
    assert_int_equal(bgpm_count(set, 6), 4000);
    assert_int_equal(Bgpm_GetMuxEventElapsedCycles(set, 0), 1000);
}

static void multiplexing_comes_first_and_a_failed_add_damages_the_set(void **state)
{
    assert_int_equal(Bgpm_SetMultiplex(BGPM_SET(C), 0, BGPM_NORMAL), -2019);
    assert_int_equal(Bgpm_SetMultiplex(Bgpm_CreateEventSet(), 0, 2), -1003);
    int set = multiplexed(0, BGPM_NOTNORMAL, 6);
    assert_ok(Bgpm_AddEvent(set, PEVT_L1P_SW_MSYNC));
    assert_int_equal(Bgpm_AddEvent(set, PEVT_L1P_LIST_CMP), -1008);
    assert_int_equal(Bgpm_NumEvents(set), 7 - 2);

    int wide = Bgpm_CreateEventSet();
    assert_ok(Bgpm_SetMultiplex2(wide, 0, BGPM_NOTNORMAL, BGPMMuxMedEvts));
    assert_ok(Bgpm_AddEventList(wide, (unsigned[]){C, C, C, C, C, C, C, C, C, C, C}, 11));
    assert_int_equal(Bgpm_GetMuxGroups(wide), 1);
    assert_int_equal(first_add_on(1), -1021);
}

static struct {
    unsigned calls, indices[4], found;
    uint64_t vector;
    int stops;
} seen;

static void handle(int set, uint64_t address, uint64_t vector, const ucontext_t *context)
{
    seen.calls += context != NULL;
    seen.vector = vector;
    seen.found = LENGTH(seen.indices);
    Bgpm_GetOverflowEventIndices(set, vector, seen.indices, &seen.found);
    papillon_sim_do(PAPILLON_SIM_LOADS, 1000); /* which the paused counters must miss */
    if (seen.stops)
        Bgpm_Stop(set);
}

static int armed(int set)
{
    memset(&seen, 0, sizeof seen);
    assert_ok(Bgpm_SetOverflow(set, 0, 100));
    assert_ok(Bgpm_SetOverflowHandler(set, handle));
    return set;
}

static void an_overflow_names_hardware_counters_and_keeps_the_total(void **state)
{
    int set = armed(BGPM_SET(PEVT_INST_XU_LD, PEVT_LSU_COMMIT_CACHEABLE_LDS));
    assert_int_equal(Bgpm_SetOverflow(set, 1, 0), -1017);
    assert_ok(Bgpm_SetOverflow(set, 1, 50));
    running(set);
    run(DO(LOADS) = 230);
    assert_int_equal(seen.calls, 4);
    /* The second event was placed first, on counter 0; the first is on counter 4. */
    assert_int_equal(seen.vector, 0x88000000);
    assert_int_equal(seen.found, 2);
    assert_memory_equal(seen.indices, ((unsigned[]){1, 0}), 2 * sizeof(unsigned));
    assert_int_equal(bgpm_count(set, 0), 230);

    unsigned room = 1;
    assert_int_equal(Bgpm_GetOverflowEventIndices(set, seen.vector, seen.indices, &room), -2013);
    assert_int_equal(room, 2);
    assert_ok(Bgpm_Stop(set));
    assert_int_equal(Bgpm_WriteEvent(set, 0, 0), -2043);
    assert_ok(Bgpm_Apply(set)); /* leaves what had overflowed */
    assert_int_equal(bgpm_count(set, 0), 200);
    assert_ok(Bgpm_Reset(set));
    assert_int_equal(bgpm_count(set, 0), 0);
}

static void a_stop_inside_the_handler_is_undone(void **state)
{
    int set = running(armed(BGPM_SET(PEVT_INST_XU_LD)));
    seen.stops = 1;
    run(DO(LOADS) = 250);
    assert_int_equal(seen.calls, 2);
    assert_int_equal(bgpm_count(set, 0), 250);
}

static void a_multiplexed_event_overflows_only_in_its_turns(void **state)
{
    running(armed(multiplexed(200, BGPM_NOTNORMAL, 6)));
    run(DO(CYCLES) = 800);
    assert_int_equal(seen.calls, 4);
    assert_int_equal(seen.vector, 0x80000000); /* without the hidden counter's bit */
}

int test_mock_punit(void)
{
    const struct CMUnitTest tests[] = {
        BGPM_TEST(a_seventh_event_takes_the_siblings_bank_until_the_last_set_goes),
        BGPM_TEST(a_failed_add_keeps_the_events_and_the_banks_that_it_tried),
        BGPM_TEST(lines_modes_and_contexts_conflict),
        BGPM_TEST(a_core_event_sees_the_neighbours_and_no_other_core),
        BGPM_TEST(a_plain_set_follows_the_state_table),
        BGPM_TEST(a_second_set_takes_over_the_first_ones_counters),
        BGPM_TEST(masks_only_gain_bits_and_user_words_do_not_survive_an_add),
        BGPM_TEST(groups_take_turns_of_one_period),
        BGPM_TEST(normalizing_divides_by_the_wrong_groups_time),
        BGPM_TEST(multiplexing_comes_first_and_a_failed_add_damages_the_set),
        BGPM_TEST(an_overflow_names_hardware_counters_and_keeps_the_total),
        BGPM_TEST(a_stop_inside_the_handler_is_undone),
        BGPM_TEST(a_multiplexed_event_overflows_only_in_its_turns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
