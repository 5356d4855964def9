/* The mock's Punit: allocation, states, multiplexing and overflow, quirks included. */
#include "support.h"

#define C PEVT_CYCLES

static int running(int set)
{
    OK(Bgpm_Apply(set));
    OK(Bgpm_Start(set));
    return set;
}

static int first_add_on(unsigned cpu)
{
    struct worker *neighbour = hire(cpu);
    OK(ON(neighbour, init_bgpm));
    int result = ON(neighbour, bgpm_set_of, ((unsigned[]){C, 0}));
    OK(ON(neighbour, Bgpm_Disable));
    dismiss(neighbour);
    return result < 0 ? result : 0;
}

static void a_seventh_event_takes_the_siblings_bank_until_the_last_set_goes(void **state)
{
    int small = BGPM_SET(C, C, C, C, C, C);
    OK(first_add_on(1));
    int large = BGPM_SET(C, C, C, C, C, C, C);
    assert_int_equal(first_add_on(1), -1021);
    OK(first_add_on(2));
    OK(Bgpm_DeleteEventSet(large));
    assert_int_equal(first_add_on(1), -1021);
    OK(Bgpm_DeleteEventSet(small));
    OK(first_add_on(1));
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
    OK(Bgpm_SetContext(0, BGPM_CTX_USER));
    assert_int_equal(Bgpm_SetContext(0, BGPM_CTX_KERNEL), -2029);
    assert_int_equal(Bgpm_AddEvent(0, C), -2030);
    OK(Bgpm_AllowMixedContext(0));
    OK(Bgpm_AddEvent(0, PEVT_INST_XU_ST));
    assert_int_equal(BGPM_SET(PEVT_L1P_SW_MSYNC, PEVT_L1P_BAS_HIT, PEVT_L1P_LIST_CMP), -1008);

    running(0);
    DO(STORES, 3);
    OK(papillon_sim_run(&(papillon_sim_work_t){.count[PAPILLON_SIM_STORES] = 40, .in_kernel = 1}));
    assert_int_equal(bgpm_count(0, 0), 3);
    assert_int_equal(bgpm_count(0, 4), 43);
}

static void a_core_event_sees_the_neighbours_and_no_other_core(void **state)
{
    int set = running(BGPM_SET(PEVT_XU_INTS_TAKEN, PEVT_XU_EXT_INT_TAKEN));
    DO(INTERRUPTS, 1);
    OK(ON(hire(3), papillon_sim_do, PAPILLON_SIM_INTERRUPTS, 20));
    OK(ON(hire(4), papillon_sim_do, PAPILLON_SIM_INTERRUPTS, 300));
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
    DO(CYCLES, 10);
    assert_int_equal(Bgpm_Reset(set), -2038);
    assert_int_equal(Bgpm_ResetStart(set), -2038);
    assert_int_equal(Bgpm_WriteEvent(set, 0, 1), -2038);
    OK(Bgpm_Stop(set));
    assert_int_equal(Bgpm_Stop(set), 3003);
    DO(CYCLES, 100);
    assert_int_equal(bgpm_count(set, 0), 10);
    OK(Bgpm_WriteEvent(set, 0, 7000));
    OK(Bgpm_Start(set));
    DO(CYCLES, 1);
    assert_int_equal(bgpm_count(set, 0), 7001);

    OK(Bgpm_Apply(set)); /* stops it, yet leaves it marked as running */
    DO(CYCLES, 1);
    assert_int_equal(bgpm_count(set, 0), 0);
    assert_int_equal(Bgpm_Reset(set), -2038);
    assert_int_equal(Bgpm_Stop(set), 3003);
    OK(Bgpm_Reset(set));
}

static void a_second_set_takes_over_the_first_ones_counters(void **state)
{
    int loads = running(BGPM_SET(PEVT_INST_XU_LD)), stores = running(BGPM_SET(PEVT_INST_XU_ST));
    DO(LOADS, 5);
    DO(STORES, 70);
    assert_int_equal(bgpm_count(loads, 0), 70);
    OK(Bgpm_DeleteEventSet(stores));
    DO(STORES, 1);
    assert_int_equal(bgpm_count(loads, 0), 71);
}

static void masks_only_gain_bits_and_user_words_do_not_survive_an_add(void **state)
{
    int set = BGPM_SET(PEVT_INST_XU_GRP_MASK, PEVT_INST_QFPU_GRP_MASK);
    uint64_t value = 0;
    OK(Bgpm_SetXuGrpMask(set, 0, UPC_P_XU_OGRP_LD));
    OK(Bgpm_SetXuGrpMask(set, 0, 0xF0000000 | UPC_P_XU_OGRP_ST));
    OK(Bgpm_SetQfpuGrpMask(set, 1, 0xC00000 | UPC_P_AXU_OGRP_QMA | UPC_P_AXU_OGRP_FSQ));
    assert_int_equal(Bgpm_SetXuGrpMask(set, 1, 1), -2010);
    assert_int_equal(Bgpm_SetQfpuFp(set, 0, 1), -2010);
    OK(Bgpm_SetQfpuFp(set, 1, 1));
    OK(Bgpm_SetFpDivScale(set, 2)); /* sets the square root's */
    assert_int_equal(Bgpm_SetFpSqrScale(set, 1), -2034);
    assert_int_equal(Bgpm_SetFpSqrScale(set, 4), -1003);
    OK(Bgpm_SetEventUser1(set, 0, 1024));
    OK(Bgpm_GetEventUser1(set, 0, &value));
    assert_int_equal(value, 1024);
    OK(Bgpm_AddEvent(set, C));
    OK(Bgpm_GetEventUser1(set, 0, &value));
    assert_int_equal(value, 0);
    OK(Bgpm_GetXuGrpMask(set, 0, &value));
    assert_int_equal(value, 0x280);
    OK(Bgpm_GetQfpuGrpMask(set, 1, &value));
    assert_int_equal(value, 0x410);

    running(set);
    DO(LOADS, 1);
    DO(STORES, 20);
    DO(FP(PAPILLON_SIM_FP_FMA, PAPILLON_SIM_DOUBLE, PAPILLON_SIM_256_BITS), 100);
    DO(FP(PAPILLON_SIM_FP_SQRT, PAPILLON_SIM_DOUBLE, PAPILLON_SIM_SCALAR), 1);
    assert_int_equal(bgpm_count(set, 0), 21);
    assert_int_equal(bgpm_count(set, 1), 8 * 100 + 4);
}

static int multiplexed(uint64_t period, int normalize, unsigned events)
{
    int set = Bgpm_CreateEventSet();
    OK(Bgpm_SetMultiplex(set, period, normalize));
    while (events--)
        OK(Bgpm_AddEvent(set, C));
    return set;
}

static void groups_take_turns_of_one_period(void **state)
{
    int set = running(multiplexed(100, BGPM_NOTNORMAL, 11));
    DO(CYCLES, 450);
    Bgpm_MuxStats_t stats;
    OK(Bgpm_GetMultiplex(set, &stats));
    assert_int_equal(stats.numGrps, 3);
    assert_int_equal(stats.numSwitches, 4);
    assert_int_equal(stats.elapsedCycles, 450);
    assert_int_equal(Bgpm_NumEvents(set), 11);
    assert_int_equal(bgpm_count(set, 0), 200);
    assert_int_equal(bgpm_count(set, 5), 150);
    assert_int_equal(Bgpm_GetMuxEventElapsedCycles(set, 10), 100);
    assert_int_equal(Bgpm_GetMuxElapsedCycles(set, 3), (uint64_t)-1003);

    assert_int_equal(Bgpm_Apply(set), -2038);
    OK(Bgpm_ResetStart(set)); /* though it could not reset */
    assert_int_equal(bgpm_count(set, 0), 200);
}

static void normalizing_divides_by_the_wrong_groups_time(void **state)
{
    int set = running(multiplexed(0, BGPM_NORMAL, 7));
    DO(CYCLES, 250);
    OK(Bgpm_SwitchMux(set));
    DO(CYCLES, 1000);
    assert_int_equal(bgpm_count(set, 0), 1000);
    assert_int_equal(bgpm_count(set, 6), 4000);
    assert_int_equal(Bgpm_GetMuxEventElapsedCycles(set, 0), 1000);
}

static void multiplexing_comes_first_and_a_failed_add_damages_the_set(void **state)
{
    assert_int_equal(Bgpm_SetMultiplex(BGPM_SET(C), 0, BGPM_NORMAL), -2019);
    assert_int_equal(Bgpm_SetMultiplex(Bgpm_CreateEventSet(), 0, 2), -1003);
    int set = multiplexed(0, BGPM_NOTNORMAL, 6);
    OK(Bgpm_AddEvent(set, PEVT_L1P_SW_MSYNC));
    assert_int_equal(Bgpm_AddEvent(set, PEVT_L1P_LIST_CMP), -1008);
    assert_int_equal(Bgpm_NumEvents(set), 7 - 2);

    int wide = Bgpm_CreateEventSet();
    OK(Bgpm_SetMultiplex2(wide, 0, BGPM_NOTNORMAL, BGPMMuxMedEvts));
    OK(Bgpm_AddEventList(wide, (unsigned[]){C, C, C, C, C, C, C, C, C, C, C}, 11));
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
    OK(Bgpm_SetOverflow(set, 0, 100));
    OK(Bgpm_SetOverflowHandler(set, handle));
    return set;
}

static void an_overflow_names_hardware_counters_and_keeps_the_total(void **state)
{
    int set = armed(BGPM_SET(PEVT_INST_XU_LD, PEVT_LSU_COMMIT_CACHEABLE_LDS));
    assert_int_equal(Bgpm_SetOverflow(set, 1, 0), -1017);
    OK(Bgpm_SetOverflow(set, 1, 50));
    running(set);
    DO(LOADS, 230);
    assert_int_equal(seen.calls, 4);
    /* The second event was placed first, on counter 0; the first is on counter 4. */
    assert_int_equal(seen.vector, 0x88000000);
    assert_int_equal(seen.found, 2);
    assert_memory_equal(seen.indices, ((unsigned[]){1, 0}), 2 * sizeof(unsigned));
    assert_int_equal(bgpm_count(set, 0), 230);

    unsigned room = 1;
    assert_int_equal(Bgpm_GetOverflowEventIndices(set, seen.vector, seen.indices, &room), -2013);
    assert_int_equal(room, 2);
    OK(Bgpm_Stop(set));
    assert_int_equal(Bgpm_WriteEvent(set, 0, 0), -2043);
    OK(Bgpm_Apply(set)); /* leaves what had overflowed */
    assert_int_equal(bgpm_count(set, 0), 200);
    OK(Bgpm_Reset(set));
    assert_int_equal(bgpm_count(set, 0), 0);
}

static void a_stop_inside_the_handler_is_undone(void **state)
{
    int set = running(armed(BGPM_SET(PEVT_INST_XU_LD)));
    seen.stops = 1;
    DO(LOADS, 250);
    assert_int_equal(seen.calls, 2);
    assert_int_equal(bgpm_count(set, 0), 250);
}

static void a_multiplexed_event_overflows_only_in_its_turns(void **state)
{
    running(armed(multiplexed(200, BGPM_NOTNORMAL, 6)));
    DO(CYCLES, 800);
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
