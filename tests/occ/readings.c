/* Samples, extremes and counters, and their qualities. */
#include "simulated.h"

#include <limits.h>

static void each_qualifier_reads_its_own_field(void **state)
{
    await_valid_bytes(0, 1);
    uint64_t record = PONG + record_of(0, "VOLTVDD");
    for (uint64_t i = 0; i < 9; i++)
        poke(record + 10 + 2 * i, 2, 9009 + 10 * i);
    poke(record + 28, 8, 15559335689880);
    struct set_reading reading = read_set(running_set_named(
        "VOLTVDD:occ=0", "VOLTVDD:occ=0:min", "VOLTVDD:occ=0:max", "VOLTVDD:occ=0:csm_min",
        "VOLTVDD:occ=0:csm_max", "VOLTVDD:occ=0:profiler_min", "VOLTVDD:occ=0:profiler_max",
        "VOLTVDD:occ=0:job_scheduler_min", "VOLTVDD:occ=0:job_scheduler_max",
        "VOLTVDD:occ=0:accumulator"));
    for (int i = 0; i < 9; i++)
        assert_int_equal(reading.raw[i], 900 + i);
    assert_int_equal(reading.raw[9], 15559335689880 / 500);
    assert_int_equal(reading.quality[0].status, PAPILLON_EXACT);
    assert_string_equal(papillon_quality_name(&reading.quality[0]), "simulated");
}

static void value_keeps_the_fraction_that_the_bare_name_drops(void **state)
{
    hold(0, "UTIL", 23);
    hold(0, "MRDM0", 30);
    struct set_reading reading =
        read_set(running_set_named("UTIL:occ=0", "UTIL:occ=0:value", "MRDM0:occ=0:value"));
    assert_int_equal(reading.raw[0], 0);
    assert_true(reading.value[1] == 0.23);
    assert_true(reading.value[2] == 0.0192);
}

static void large_counts_are_scaled_exactly_and_never_wrap(void **state)
{
    static const struct {
        uint32_t scale;
        uint64_t count;
        long long expected;
    } cases[] = {
        {0x100, 9007199254740993, 9007199254740993},
        {0x40FB, 18000000000000001563U, 11520000000000001},
        {0x302, 30000000000000001, 9000000000000000300},
        {0x302, 40000000000000001, LLONG_MAX},
        {0xFFFFFF7F, 2, LLONG_MAX},
        {0xFFFFFF80, UINT64_MAX, 0},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_int_equal(shut_down(state) + fresh_library(state), 0);
        poke(entry_of(0, "PROCOTTHROT") + 26, 4, cases[i].scale);
        int set = running_set_named("PROCOTTHROT:occ=0:accumulator");
        assert_int_equal(papillon_sim_occ_set_totals(0, "PROCOTTHROT", cases[i].count, 0), 0);
        idle(SETTLE);
        assert_int_equal(read_set(set).raw[0], cases[i].expected);
    }
}

static void a_rate_of_zero_leaves_only_the_accumulator_absent(void **state)
{
    poke(entry_of(0, "PWRPROC") + 22, 4, 0x03);
    int set = running_set_named("PWRPROC:occ=0:accumulator", "PWRPROC:occ=0:energy");
    idle(50 * STEP);
    struct set_reading reading = read_set(set);
    assert_int_equal(reading.quality[0].status, PAPILLON_ABSENT);
    assert_near(reading.value[1], 90.0 * 50 * STEP / 1000, 1e-6);
}

static void a_counter_that_has_not_moved_reads_zero(void **state)
{
    assert_int_equal(papillon_sim_occ_set_totals(0, "PROCOTTHROT", 960143, 0), 0);
    idle(SETTLE);
    int set = running_set_named("PROCOTTHROT:occ=0:accumulator", "PROCOTTHROT:occ=0:value");
    idle(SECOND);
    struct set_reading reading = read_set(set);
    assert_int_equal(reading.raw[0], 0);
    assert_int_equal(reading.quality[0].status, PAPILLON_EXACT);
    assert_true(reading.value[1] == 960143);
}

static void a_sensor_that_was_never_sampled_is_absent_not_zero(void **state)
{
    hold(0, "IPSC00", 0);
    int set = running_set_named("IPSC06:occ=0", "TEMPGPU2:occ=0:value", "PWRAPSSCH1:occ=0:energy",
                                "VOLTDROOPCNTC06:occ=1:accumulator", "IPSC00:occ=0");
    idle(SECOND);
    struct set_reading reading = read_set(set);
    for (int i = 0; i < 5; i++) {
        assert_int_equal(reading.raw[i], 0);
        assert_int_equal(reading.quality[i].status, i < 4 ? PAPILLON_ABSENT : PAPILLON_EXACT);
    }
}

static void a_cleared_extreme_is_absent_until_the_next_sample(void **state)
{
    assert_int_equal(papillon_sim_occ_clear_extremes(0), 0);
    idle(SETTLE);
    struct set_reading reading = read_set(
        running_set_named("MEMSPSTATM0:occ=0:csm_min", "MEMSPSTATM0:occ=0:job_scheduler_max",
                          "MEMSPSTATM0:occ=0:min", "PWRPROC:occ=0:csm_min"));
    assert_int_equal(reading.raw[0], 0);
    assert_int_equal(reading.quality[0].status, PAPILLON_ABSENT);
    assert_int_equal(reading.quality[1].status, PAPILLON_ABSENT);
    assert_int_equal(reading.raw[2], 100);
    assert_int_equal(reading.raw[3], 90);
}

static void slow_sensors_of_a_running_occ_are_not_stale(void **state)
{
    int set = running_set_named("TEMPGPU0:occ=0", "MEMSPSTATM0:occ=0", "STOPDEEPACTC00:occ=0");
    for (int i = 0; i < 30; i++) {
        idle(330 * MILLISECOND);
        struct set_reading reading = read_set(set);
        for (int k = 0; k < 3; k++)
            assert_int_equal(reading.quality[k].status, PAPILLON_EXACT);
    }
}

static void a_stopped_occ_keeps_its_last_values_as_stale(void **state)
{
    int set = running_set_named("PWRPROC:occ=0", "MEMSPSTATM0:occ=0", "PWRPROC:occ=1");
    idle(SECOND);
    assert_int_equal(papillon_sim_occ_freeze(0, 1), 0);
    /* The first read finds newer records than the start did, and the second the same again. */
    for (int i = 0; i < 2; i++) {
        run(DO(NANOSECONDS) = SECOND);
        struct set_reading reading = read_set(set);
        assert_int_equal(reading.raw[0], 90);
        assert_int_equal(reading.quality[0].status, PAPILLON_STALE);
        assert_int_equal(reading.quality[1].status, PAPILLON_STALE);
        assert_int_equal(reading.raw[2], 220);
        assert_int_equal(reading.quality[2].status, PAPILLON_EXACT);
    }
    assert_int_equal(papillon_sim_occ_freeze(0, 0), 0);
    run(DO(NANOSECONDS) = SETTLE);
    assert_int_equal(read_set(set).quality[0].status, PAPILLON_EXACT);
}

static void a_group_that_is_switched_off_is_stale_while_the_others_run(void **state)
{
    static const uint16_t groups = POWER_GROUP | CURRENT_GROUP;
    int set = running_set_named("PWRPROC:occ=0", "TEMPNEST:occ=0");
    for (int blank = 0; blank < 2; blank++) {
        assert_int_equal(papillon_sim_occ_switch_off(0, blank ? 0 : groups, blank ? groups : 0), 0);
        run(DO(NANOSECONDS) = SECOND);
        struct set_reading reading = read_set(set);
        assert_int_equal(reading.raw[0], 90);
        assert_int_equal(reading.quality[0].status, PAPILLON_STALE);
        assert_int_equal(reading.raw[1], 55);
        assert_int_equal(reading.quality[1].status, PAPILLON_EXACT);
        assert_int_equal(papillon_sim_occ_switch_off(0, 0, 0), 0);
        idle(SETTLE);
        assert_int_equal(read_set(set).quality[0].status, PAPILLON_EXACT);
    }
}

static void names_are_read_again_when_a_restart_moves_the_records(void **state)
{
    hold(0, "PWRPROC", 131);
    int set = running_set_named("PWRPROC:occ=0", "PWRSYS:occ=0");
    assert_int_equal(papillon_sim_occ_restart(0, "p10", 0), 0);
    assert_int_equal(papillon_sim_occ_pin(0, "PWRPROC", 132), 0);
    for (int step = 0; step < 20; step++, idle(STEP)) {
        long long values[2];
        if (PAPI_read(set, values) == PAPI_OK) {
            assert_in_range(values[0], 131, 132);
            assert_int_equal(values[1], 554);
        }
    }
    struct set_reading reading = read_set(set);
    assert_int_equal(reading.raw[0], 132);
    assert_int_equal(reading.quality[0].status, PAPILLON_EXACT);
    assert_int_equal(reading.quality[1].status, PAPILLON_STALE);
    assert_int_equal(read_set(running_set_named("PWRPROC:occ=0")).raw[0], 132);
}

static void a_restart_with_another_scale_ends_the_interval(void **state)
{
    long long values[1];
    int set = running_set_named("MRDM0:occ=0:mean");
    hold(0, "MRDM0", 100);
    read_set(set);
    assert_int_equal(papillon_sim_occ_restart(0, "op920", 1), 0);
    idle(2 * SETTLE);
    poke(entry_of(0, "MRDM0") + 26, 4, 0x80FB);
    assert_int_equal(PAPI_stop(set, values), PAPI_ECLOST);
    assert_contains(papillon_last_error(), "MRDM0 has a new scale");
    assert_true(read_set(started(set)).value[0] == 0.128);
}

static void power10_sensors_take_their_names_and_scales_from_the_block(void **state)
{
    papillon_sim_occ_node_t node = {.firmware = "p10", .occs = 1, .uptime_ns = SECOND};
    assert_int_equal(papillon_sim_occ_replace(&node), 0);
    assert_int_equal(papillon_sim_occ_pin(0, "MEMUTILM07", 1234), 0);
    assert_int_equal(papillon_sim_occ_pin(0, "UTILC31", 9900), 0);
    idle(2 * SETTLE);
    struct set_reading reading =
        read_set(running_set_named("MEMUTILM07:occ=0:value", "UTILC31:occ=0"));
    assert_true(reading.value[0] == 12.34);
    assert_int_equal(reading.raw[1], 99);
}

static void records_need_not_be_in_the_order_of_their_names(void **state)
{
    await_valid_bytes(0, 1);
    uint8_t record[48];
    memcpy(record, image() + PONG + record_of(0, "TEMPNEST"), sizeof record);
    assert_int_equal(papillon_sim_occ_corrupt(PONG + 0xA000 - 48, record, sizeof record), 0);
    poke(entry_of(0, "TEMPNEST") + 35, 4, 0xA000 - 48);
    struct set_reading reading = read_set(running_set_named("TEMPNEST:occ=0", "PWRPROC:occ=0"));
    assert_int_equal(reading.raw[0], 38);
    assert_int_equal(reading.raw[1], 90);
}

int run_reading_tests(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_qualifier_reads_its_own_field),
        TEST(value_keeps_the_fraction_that_the_bare_name_drops),
        TEST(large_counts_are_scaled_exactly_and_never_wrap),
        TEST(a_rate_of_zero_leaves_only_the_accumulator_absent),
        TEST(a_counter_that_has_not_moved_reads_zero),
        TEST(a_sensor_that_was_never_sampled_is_absent_not_zero),
        TEST(a_cleared_extreme_is_absent_until_the_next_sample),
        TEST(slow_sensors_of_a_running_occ_are_not_stale),
        TEST(a_stopped_occ_keeps_its_last_values_as_stale),
        TEST(a_group_that_is_switched_off_is_stale_while_the_others_run),
        TEST(names_are_read_again_when_a_restart_moves_the_records),
        TEST(a_restart_with_another_scale_ends_the_interval),
        TEST(power10_sensors_take_their_names_and_scales_from_the_block),
        TEST(records_need_not_be_in_the_order_of_their_names),
    };
    return cmocka_run_group_tests_name("readings", tests, NULL, NULL);
}
