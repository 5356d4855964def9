/* Which events fit together on each node. */
#include "work.h"

#include <errno.h>

#define assert_no_room(set, name) assert_int_equal(PAPI_add_named_event(set, name), PAPI_ECNFLCT)

#define FOUR_BRANCH_EVENTS "r02c4", "r08c4", "r10c4", "r00c5"
#define THEIR_VALUES DONE(CALLS), DONE(RETURNS), DONE(BRANCHES_NOT_TAKEN), MISPREDICTS

static void skylake_has_four_counters_and_the_watchdog_has_the_fixed_one_for_cycles(void **state)
{
    int set = set_named(FOUR_BRANCH_EVENTS, "perf::INSTRUCTIONS", "perf::REF-CYCLES");
    assert_no_room(set, "r00c4");
    assert_no_room(set, "perf::CYCLES");
    assert_contains(papillon_last_error(), "watchdog");
    assert_ok(PAPI_remove_named_event(set, "r00c5"));
    started(add_named(set, "perf::CYCLES"));
    do_the_work();
    assert_stops(set, DONE(CALLS), DONE(RETURNS), DONE(BRANCHES_NOT_TAKEN), INSTRUCTIONS,
                 DONE(CYCLES), DONE(CYCLES));
}

static void a_preset_that_is_too_large_by_itself_blames_no_other_event(void **state)
{
    int set = PAPI_NULL;
    assert_ok(PAPI_create_eventset(&set));
    assert_no_room(set, "PAPI_FP_OPS");
    assert_contains(papillon_last_error(), "it is made of 5 events");
    assert_contains(papillon_last_error(), "PAPI_set_multiplex");
    assert_null(strstr(papillon_last_error(), "other events"));
    multiplexed_set_named("PAPI_FP_OPS");

    assert_no_room(set_named("r02c4"), "PAPI_DP_OPS");
    assert_contains(papillon_last_error(), "the set's other events");
}

static void sapphire_rapids_has_four_counters_for_memory_among_eight_and_fixed_ones(void **state)
{
    int set = set_named(FOUR_BRANCH_EVENTS, "r82d0", "r02d1", "r2124", "r0e12");
    assert_no_room(set, "r00c4");
    started(add_named(set, "perf::INSTRUCTIONS", "perf::CYCLES", "perf::REF-CYCLES", "r0400"));
    do_the_work();
    uint64_t system_calls = papillon_sim_call_count(PAPILLON_SIM_PERF_READ);
    assert_reads(set, THEIR_VALUES, WRITES, DONE(LOADS_FROM_L2), L2_MISSES(LOADS),
                 DONE(LOAD_TLB_MISSES), INSTRUCTIONS, DONE(CYCLES), DONE(CYCLES), 6 * DONE(CYCLES));
    assert_int_equal(papillon_sim_call_count(PAPILLON_SIM_PERF_READ), system_calls);

    assert_no_room(set_named("r82d0", "r02d1", "r2124", "r0e12"), "r0151");
    assert_no_room(set_named("r04a4"), "r08a4");
}

static void there_are_two_offcore_registers(void **state)
{
    int set = set_named("OCR:DEMAND_RFO_L3_HIT", "OCR:DEMAND_DATA_RD_L3_MISS");
    assert_no_room(set, "OCR:DEMAND_CODE_RD_L3_HIT");
    add_named(set, "perf::LLC-LOAD-MISSES");
}

static void zen4s_flops_take_a_pair_of_counters(void **state)
{
    assert_no_room(set_named("r0103", "r0203", "r0403"), "perf::CYCLES");
    assert_no_room(set_named("r76", "rc0", "rc2", "rc3", "rc4"), "r1f03");
    int set = running_set_named("r76", "rc0", "rc2", "rc3", "r1f03");
    do_the_work();
    assert_reads(set, DONE(CYCLES), INSTRUCTIONS, BRANCHES, MISPREDICTS, flops(BOTH, ANY_WIDTH));
}

static void grace_has_six_counters_and_one_for_cycles(void **state)
{
    int set = set_named("r08", "r21", "r22", "r70", "r71", "r79");
    assert_no_room(set, "r04");
    started(add_named(set, "perf::CYCLES"));
    do_the_work();
    assert_reads(set, INSTRUCTIONS, BRANCHES, MISPREDICTS, READS, WRITES, DONE(RETURNS),
                 DONE(CYCLES));
}

static void another_user_leaves_the_fixed_counters(void **state)
{
    assert_int_equal(papillon_sim_take_counters(9), -EINVAL);
    assert_int_equal(papillon_sim_take_counters(8), 0);
    int set = running_set_named("perf::INSTRUCTIONS");
    do_the_work();
    assert_reads(set, INSTRUCTIONS);
    assert_int_equal(PAPI_start(set_named("r00c4")), PAPI_ECNFLCT);
}

static void events_that_need_the_same_counters_take_turns(void **state)
{
    int set = started(multiplexed_set_named("r81d0", "r82d0", "r02d1", "r04d1", "r20d1"));
    run(DO(NANOSECONDS) = 100 * MILLISECOND, DO(LOADS) = 900000, DO(STORES) = 500000,
        DO(LOADS_FROM_L2) = 30000, DO(LOADS_FROM_L3) = 2000, DO(LOADS_FROM_MEMORY) = 1000);
    struct set_reading got = read_set(set);
    assert_near(got.value[1], 500000, 0.01);
    assert_near(got.value[4], 1000, 0.01);
    assert_int_equal(got.quality[1].status, PAPILLON_SCALED);
}

static int overflows;

static void note_overflow(int set, void *address, long long vector, void *context)
{
    overflows++;
}

static void a_difference_overflows_at_its_own_count(void **state)
{
    int set = set_named("MEM_LOAD_RETIRED:L1_HIT");
    assert_ok(PAPI_overflow(set, code_of("MEM_LOAD_RETIRED:L1_HIT"), 1000, 0, note_overflow));
    started(set);
    run(DO(LOADS) = 20500, DO(LOADS_FROM_L2) = 8000);
    assert_int_equal(overflows, 12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scripted_test_on("skylake-sp",
                         skylake_has_four_counters_and_the_watchdog_has_the_fixed_one_for_cycles),
        scripted_test_on("sapphire-rapids",
                         sapphire_rapids_has_four_counters_for_memory_among_eight_and_fixed_ones),
        scripted_test_on("skylake-sp", a_preset_that_is_too_large_by_itself_blames_no_other_event),
        scripted_test_on("sapphire-rapids", there_are_two_offcore_registers),
        scripted_test_on("zen4", zen4s_flops_take_a_pair_of_counters),
        scripted_test_on("grace", grace_has_six_counters_and_one_for_cycles),
        scripted_test_on("sapphire-rapids", another_user_leaves_the_fixed_counters),
        scripted_test_on("sapphire-rapids", events_that_need_the_same_counters_take_turns),
        scripted_test_on("skylake-sp", a_difference_overflows_at_its_own_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
