/* Energy, means and counts over an interval. Expected energy is watts times seconds. */
#include "simulated.h"

static double microjoules(double watts, double nanoseconds)
{
    return watts * nanoseconds / 1000;
}

static double sampled_ns(const char *sensor)
{
    return (double)published(0, sensor).sampled_ns;
}

/* Ten seconds of uneven power, which begin and end at 60.25 W. */
static void assert_energy_is_the_integral(const char *sensor, int reads_on_the_way)
{
    const double base = 60.25;
    char energy[PAPI_MAX_STR_LEN], mean[PAPI_MAX_STR_LEN];
    snprintf(energy, sizeof energy, "%s:occ=0:energy", sensor);
    snprintf(mean, sizeof mean, "%s:occ=0:mean", sensor);
    hold(0, sensor, base);
    int set = running_set_named(energy, mean);
    double began_ns = sampled_ns(sensor), above_base = 0;
    for (int i = 0; i < 100; i++) {
        double watts = 20 + (i * 37 % 100) * 2.317;
        uint64_t length = (62 + i * 13 % 75) * MILLISECOND + 12345;
        assert_int_equal(papillon_sim_occ_pin(0, sensor, watts), 0);
        idle(length);
        above_base += microjoules(watts - base, (double)length);
        if (reads_on_the_way)
            read_set(set);
    }
    hold(0, sensor, base);
    struct set_reading reading = read_set(set);
    double span_ns = sampled_ns(sensor) - began_ns;
    double expected = microjoules(base, span_ns) + above_base;
    assert_near(span_ns, 10e9, 0.02);
    assert_near(reading.value[0], expected, 0.001);
    assert_near(reading.value[1], expected * 1000 / span_ns, 0.001);
    assert_int_equal(reading.quality[0].status, PAPILLON_EXACT);
    print_message("%s: %.4f %% from the integral\n", sensor,
                  100 * (reading.value[0] / expected - 1));
}

static void energy_is_the_integral_of_power_whatever_rate_is_advertised(void **state)
{
    for (int reads = 0; reads < 2; reads++) {
        assert_energy_is_the_integral("PWRSYS", reads);
        assert_energy_is_the_integral("PWRVDD", reads);
    }
}

static void energy_is_the_integral_of_power_across_a_tag_wrap(void **state)
{
    static const char *const sensors[] = {"PWRSYS", "PWRVDD"};
    for (int i = 0; i < 4; i++) {
        const char *sensor = sensors[i % 2];
        assert_int_equal(papillon_sim_occ_set_totals(0, sensor, 14000000000000, UINT32_MAX - 2500),
                         0);
        assert_energy_is_the_integral(sensor, i / 2);
        assert_true(published(0, sensor).tag < 20000);
    }
}

static void an_interval_may_be_longer_than_the_tags_range(void **state)
{
    int set = running_set_named("PWRSYS:occ=0:energy", "PWRVDD:occ=0:energy");
    const uint64_t days_120 = SECOND * 86400 * 120;
    idle(days_120);
    struct set_reading reading = read_set(set);
    assert_near(reading.value[0], microjoules(554, (double)days_120), 1e-6);
    assert_near(reading.value[1], microjoules(30, (double)days_120), 1e-6);
    assert_int_equal(reading.quality[1].status, PAPILLON_EXACT);
}

/* In 30 days the tag wraps once. This OCC takes 0.02 % more samples in them than is usual. */
static void a_wrap_is_found_though_the_occ_runs_fast(void **state)
{
    const uint64_t days_30 = SECOND * 86400 * 30, extra = 1000000;
    int set = running_set_named("PWRSYS:occ=0:energy");
    idle(days_30);
    papillon_sim_occ_record_t record = published(0, "PWRSYS");
    assert_ok(papillon_sim_occ_set_totals(0, "PWRSYS", record.accumulator + 554 * extra,
                                          record.tag + extra));
    idle(SETTLE);
    struct set_reading reading = read_set(set);
    assert_near(reading.value[0], microjoules(554, (double)days_30), 1e-6);
    assert_int_equal(reading.quality[0].status, PAPILLON_EXACT);
}

static void energy_follows_the_load(void **state)
{
    int set = running_set_named("PWRSYS:occ=0:energy");
    double began_ns = sampled_ns("PWRSYS");
    run(DO(NANOSECONDS) = 3 * SECOND);
    idle(7 * SECOND);
    double expected = microjoules(554, sampled_ns("PWRSYS") - began_ns) + microjoules(306, 3e9);
    assert_near(read_set(set).value[0], expected, 0.001);
}

static void without_an_update_energy_is_stale_and_the_mean_is_the_sample(void **state)
{
    await_valid_bytes(0, 1);
    int set = running_set_named("PWRSYS:occ=0:energy", "PWRSYS:occ=0:mean", "PWRSYS:occ=0");
    run(DO(NANOSECONDS) = 10 * MILLISECOND);
    struct set_reading reading = read_set(set);
    assert_int_equal(reading.raw[0], 0);
    assert_int_equal(reading.quality[0].status, PAPILLON_STALE);
    assert_true(reading.value[1] == 554);
    assert_int_equal(reading.quality[1].status, PAPILLON_STALE);
    assert_int_equal(reading.quality[2].status, PAPILLON_EXACT);
}

static void cleared_extremes_are_no_update(void **state)
{
    int set = running_set_named("MEMSPSTATM0:occ=0:mean");
    assert_int_equal(papillon_sim_occ_clear_extremes(0), 0);
    idle(SECOND);
    struct set_reading reading = read_set(set);
    assert_true(reading.value[0] == 100);
    assert_int_equal(reading.quality[0].status, PAPILLON_STALE);
}

static void reset_accum_and_start_each_begin_a_new_interval(void **state)
{
    const uint64_t stretch = 100 * STEP; /* 1600 ticks */
    hold(0, "PROCPWRTHROT", 1);
    int set = running_set_named("PWRPROC:occ=0:energy", "PROCPWRTHROT:occ=0:accumulator");
    idle(3 * stretch);
    assert_ok(PAPI_reset(set));
    long long totals[2] = {0, 0};
    for (int i = 1; i <= 2; i++) {
        idle(stretch);
        assert_ok(PAPI_accum(set, totals));
        assert_near((double)totals[0], microjoules(90, i * (double)stretch), 1e-6);
        assert_int_equal(totals[1], i * 1600);
    }
    idle(stretch);
    assert_ok(PAPI_stop(set, NULL));
    idle(stretch);
    assert_int_equal(read_set(set).raw[1], 1600);
    started(set);
    idle(2 * stretch);
    assert_int_equal(read_set(set).raw[1], 3200);
}

static void each_set_has_its_own_events_and_baseline(void **state)
{
    hold(0, "PROCPWRTHROT", 1);
    int early = running_set_named("PWRMEM:occ=1", "UTIL:occ=0", "PROCPWRTHROT:occ=0:accumulator");
    idle(10 * STEP);
    int late = running_set_named("PROCPWRTHROT:occ=0:accumulator");
    idle(10 * STEP);
    assert_int_equal(read_set(late).raw[0], 160);
    assert_ok(PAPI_reset(late));
    assert_int_equal(read_set(early).raw[0], 22);
    assert_int_equal(read_set(early).raw[2], 320);
}

static void a_set_may_mix_energy_with_cpu_events(void **state)
{
    long long values[2];
    int set = set_named("PWRPROC:occ=0:energy");
    assert_ok(PAPI_add_event(set, PAPI_TOT_CYC));
    started(set);
    run(DO(NANOSECONDS) = SECOND);
    assert_ok(PAPI_stop(set, values));
    assert_near((double)values[0], microjoules(220, 1e9), 0.05);
    assert_int_equal(values[1], 3000000000);
}

static void assert_is_an_estimate(papillon_quality_t quality, double share)
{
    assert_int_equal(quality.status, PAPILLON_SCALED);
    assert_near(quality.share, share, 0.03);
}

static void a_restart_is_no_wrap_and_makes_energy_an_estimate(void **state)
{
    hold(0, "PROCPWRTHROT", 1);
    int set = running_set_named("PWRSYS:occ=0:energy", "PWRVDD:occ=0:energy", "PWRVDD:occ=0:mean",
                                "PROCPWRTHROT:occ=0:accumulator");
    idle(4 * SECOND);
    assert_int_equal(papillon_sim_occ_restart(0, "op920", 1), 0);
    idle(6 * SECOND);
    struct set_reading reading = read_set(set);
    assert_near(reading.value[0], microjoules(554, 10e9), 0.005);
    assert_near(reading.value[1], microjoules(30, 10e9), 0.005);
    assert_true(reading.value[2] == 30);
    /* The counter had fewer events before than it has since, so it does not show the restart. */
    assert_near(reading.value[3], 6 * 1996.2, 0.01);
    for (int i = 0; i < 4; i++)
        assert_is_an_estimate(reading.quality[i], 0.6);
    assert_ok(PAPI_reset(set));
    idle(SECOND);
    assert_int_equal(read_set(set).quality[0].status, PAPILLON_EXACT);
}

/* An OCC takes 0.19 % fewer samples than it advertises, and those are not missing. */
static void the_share_after_a_restart_allows_for_the_slow_tick(void **state)
{
    int set = running_set_named("PWRSYS:occ=0:energy");
    idle(400 * SECOND);
    assert_ok(papillon_sim_occ_restart(0, "op920", 1));
    idle(600 * SECOND);
    assert_near(read_set(set).quality[0].share, 0.6, 0.0003);
}

static void energy_never_falls_or_leaps_while_an_occ_restarts(void **state)
{
    int set = running_set_named("PWRSYS:occ=0:energy");
    double began_ns = sampled_ns("PWRSYS");
    long long before = 0, energy;
    /* Ever further apart, the restarts fall in every phase of the start and of both buffers. */
    for (int step = 1, gap = 1, next = 1; gap <= 24; step++) {
        if (step == next) {
            assert_int_equal(papillon_sim_occ_restart(0, "op920", 1), 0);
            next += gap++;
        }
        idle(STEP);
        if (PAPI_read(set, &energy) != PAPI_OK)
            continue;
        assert_in_range(energy, before, microjoules(554, (double)(step * STEP) + 65e6));
        before = energy;
    }
    idle(SECOND);
    assert_near(read_set(set).value[0], microjoules(554, sampled_ns("PWRSYS") - began_ns), 0.001);
}

static void a_restart_is_seen_though_the_new_accumulator_has_overtaken_the_old(void **state)
{
    papillon_sim_occ_node_t node = {.firmware = "op920", .occs = 1, .uptime_ns = 2 * SECOND};
    assert_int_equal(papillon_sim_occ_replace(&node), 0);
    int set = running_set_named("PWRPROC:occ=0:mean");
    idle(2 * SECOND);
    assert_int_equal(papillon_sim_occ_restart(0, "op920", 1), 0);
    run(DO(NANOSECONDS) = 8 * SECOND);
    struct set_reading reading = read_set(set);
    assert_near(reading.value[0], 220, 0.001);
    assert_is_an_estimate(reading.quality[0], 0.8);
}

static void a_pause_makes_energy_stale_and_afterwards_an_estimate(void **state)
{
    int set = running_set_named("PWRSYS:occ=0:energy", "PWRVDD:occ=0:energy");
    int unread = running_set_named("PWRSYS:occ=0:energy");
    idle(3 * SECOND);
    assert_int_equal(papillon_sim_occ_freeze(0, 1), 0);
    idle(5 * SECOND);
    struct set_reading reading = read_set(set);
    assert_near(reading.value[0], microjoules(554, 3e9), 0.02);
    assert_int_equal(reading.quality[0].status, PAPILLON_STALE);
    assert_int_equal(papillon_sim_occ_freeze(0, 0), 0);
    idle(2 * SECOND);
    reading = read_set(set);
    assert_near(reading.value[1], microjoules(30, 10e9), 0.005);
    assert_is_an_estimate(reading.quality[1], 0.5);
    /* Half the samples is also what a sensor at half its advertised rate would give. */
    assert_is_an_estimate(read_set(unread).quality[0], 0.5);
}

static void start_power10(void)
{
    assert_ok(papillon_sim_occ_replace(
        &(papillon_sim_occ_node_t){.firmware = "p10", .occs = 1, .uptime_ns = SECOND}));
}

static void power10_samples_its_rails_at_every_tick(void **state)
{
    start_power10();
    int set = running_set_named("PWRVDD:occ=0:accumulator");
    long long before = read_set(set).raw[0];
    idle(10 * SECOND);
    /* 30 W, 1996 times a second, over the advertised 1000. */
    assert_near(read_set(set).raw[0] - before, 30 * 1.996 * 10, 0.01);
    assert_energy_is_the_integral("PWRVDD", 0);
}

/* The samples that remain are still more than the advertised rates would give. */
static void a_pause_shows_on_power10(void **state)
{
    start_power10();
    int set = running_set_named("PWRVDD:occ=0:energy", "CURVDD:occ=0:mean");
    idle(4 * SECOND);
    assert_ok(papillon_sim_occ_freeze(0, 1));
    idle(2 * SECOND);
    assert_ok(papillon_sim_occ_freeze(0, 0));
    idle(4 * SECOND);
    struct set_reading reading = read_set(set);
    assert_near(reading.value[0], microjoules(30, 10e9), 0.005);
    assert_is_an_estimate(reading.quality[0], 0.8);
    assert_is_an_estimate(reading.quality[1], 0.8);
}

static void a_pause_before_the_start_is_not_counted(void **state)
{
    assert_int_equal(papillon_sim_occ_freeze(0, 1), 0);
    idle(100 * SECOND);
    int set = running_set_named("PWRSYS:occ=0:energy");
    idle(SECOND);
    assert_int_equal(papillon_sim_occ_freeze(0, 0), 0);
    idle(9 * SECOND);
    struct set_reading reading = read_set(set);
    assert_near(reading.value[0], microjoules(554, 10e9), 0.005);
    assert_is_an_estimate(reading.quality[0], 0.9);
}

static void without_the_chips_clock_energy_is_estimated_from_the_hosts(void **state)
{
    int set = running_set_named("PWRVDD:occ=0:energy", "PWRSYS:occ=0");
    assert_int_equal(papillon_sim_occ_lose_clock(0, 1), 0);
    for (int step = 0; step < 250; step++) {
        assert_int_equal(papillon_sim_occ_pin(0, "PWRSYS", 600 + step), 0);
        idle(STEP);
        assert_int_equal(read_set(set).raw[1], published(0, "PWRSYS").sample);
    }
    assert_int_equal(papillon_sim_occ_lose_clock(0, 0), 0);
    idle(250 * STEP);
    struct set_reading reading = read_set(set);
    assert_near(reading.value[0], microjoules(30, 500.0 * STEP), 0.01);
    assert_int_equal(reading.quality[0].status, PAPILLON_SCALED);
}

int run_energy_tests(void)
{
    const struct CMUnitTest tests[] = {
        TEST(energy_is_the_integral_of_power_whatever_rate_is_advertised),
        TEST(energy_is_the_integral_of_power_across_a_tag_wrap),
        TEST(an_interval_may_be_longer_than_the_tags_range),
        TEST(a_wrap_is_found_though_the_occ_runs_fast),
        TEST(energy_follows_the_load),
        TEST(without_an_update_energy_is_stale_and_the_mean_is_the_sample),
        TEST(cleared_extremes_are_no_update),
        TEST(reset_accum_and_start_each_begin_a_new_interval),
        TEST(each_set_has_its_own_events_and_baseline),
        TEST(a_set_may_mix_energy_with_cpu_events),
        TEST(a_restart_is_no_wrap_and_makes_energy_an_estimate),
        TEST(the_share_after_a_restart_allows_for_the_slow_tick),
        TEST(energy_never_falls_or_leaps_while_an_occ_restarts),
        TEST(a_restart_is_seen_though_the_new_accumulator_has_overtaken_the_old),
        TEST(a_pause_makes_energy_stale_and_afterwards_an_estimate),
        TEST(power10_samples_its_rails_at_every_tick),
        TEST(a_pause_shows_on_power10),
        TEST(a_pause_before_the_start_is_not_counted),
        TEST(without_the_chips_clock_energy_is_estimated_from_the_hosts),
    };
    return cmocka_run_group_tests_name("energy", tests, NULL, NULL);
}
