/* Energy on the simulated machines, whose watts are in docs/nodes.md. */
#include "support/scripted.h"

#include <papillon_sim_gpu.h>

#define HOUR (3600 * SECOND)
#define NJ 1e9

static int forbid_the_pmu(void **state)
{
    setenv("PAPILLON_SIM_PARANOID", "2", 1);
    int result = fresh_library(state);
    unsetenv("PAPILLON_SIM_PARANOID");
    return result;
}

#define test_without_pmu(machine, test) \
    cmocka_unit_test_prestate_setup_teardown(test, forbid_the_pmu, shut_down, machine)

/* zen4's package wraps at 65,533 J, so four or five times. */
static void an_hour_without_a_read_loses_no_wrap(void **state)
{
    int set = running_set_named("PAPI_TOT_INS", "rapl:::PACKAGE_ENERGY:PACKAGE0",
                                "powercap:::ENERGY_UJ:ZONE0");
    run(DO(LOADS) = 1000, DO(NANOSECONDS) = HOUR / 2);
    idle(HOUR / 2);
    struct set_reading reading = read_set(set);
    double joules = 88 * 3600 + 3 * 1800;
    assert_int_equal(reading.raw[0], 1000);
    assert_near(reading.value[1], joules * NJ, 1e-6);
    assert_near(reading.value[2], joules * 1e6, 1e-6);
    assert_int_equal(reading.quality[1].status, PAPILLON_EXACT);
    assert_int_equal(reading.quality[2].status, PAPILLON_EXACT);
}

static void totals_have_each_package_once_and_dram_apart(void **state)
{
    int set =
        running_set_named("rapl:::PACKAGE_ENERGY", "rapl:::DRAM_ENERGY", "PACKAGE_ENERGY:PACKAGE1",
                          "PACKAGE_ENERGY_CNT:PACKAGE1", "DRAM_ENERGY_CNT:PACKAGE1");
    run(DO(NANOSECONDS) = 4 * SECOND);
    idle(6 * SECOND);
    struct set_reading reading = read_set(set);
    const double expected[] = {810 * NJ, 161 * NJ, 400 * NJ, 400 * 0x1p14, 80 / 15.3e-6};
    for (size_t i = 0; i < LENGTH(expected); i++)
        assert_near(reading.value[i], expected[i], i < 4 ? 1e-5 : 0.003);
}

static void a_time_without_readings_is_not_exact(void **state)
{
    int set = running_set_named("powercap:::ENERGY_UJ:ZONE0");
    assert_ok(papillon_sim_set_files("energy_uj", PAPILLON_SIM_FAILING));
    idle(HOUR);
    assert_ok(papillon_sim_set_files("energy_uj", PAPILLON_SIM_SOUND));
    read_set(set);
    assert_int_equal(status_of(set, 0), PAPILLON_SCALED);
    assert_ok(PAPI_reset(set));
    idle(SECOND);
    assert_near(read_one(set), 88e6, 1e-5);
    assert_int_equal(status_of(set, 0), PAPILLON_EXACT);

    assert_ok(PAPI_stop(set, NULL));
    idle(HOUR);
    assert_ok(PAPI_start(set));
    idle(SECOND);
    assert_near(read_one(set), 88e6, 1e-5);
    assert_int_equal(status_of(set, 0), PAPILLON_EXACT);
}

static void energy_across_a_suspend_is_absent(void **state)
{
    papillon_sim_suspend(HOUR);
    int set = running_set_named("rapl:::PACKAGE_ENERGY", "rapl:::THERMAL_SPEC:PACKAGE0",
                                "powercap:::ENERGY_UJ:ZONE0", "net:::mgmt0:rx:bytes");
    idle(SECOND);
    assert_int_equal(read_set(set).quality[0].status, PAPILLON_EXACT);
    papillon_sim_suspend(SECOND);
    assert_ok(papillon_sim_set_number("/sys/class/powercap/intel-rapl:0/energy_uj", 0));
    for (int reads = 0; reads < 2; reads++) {
        idle(SECOND);
        struct set_reading reading = read_set(set);
        for (int i = 0; i < 4; i++)
            assert_int_equal(reading.quality[i].status, i % 2 ? PAPILLON_EXACT : PAPILLON_ABSENT);
    }
    assert_ok(PAPI_reset(set));
    idle(SECOND);
    assert_near(read_set(set).value[0], 80 * NJ, 1e-5);
    assert_int_equal(status_of(set, 0), PAPILLON_EXACT);
}

static void a_sum_with_a_frozen_package_is_stale(void **state)
{
    int set = running_set_named("rapl:::PACKAGE_ENERGY", "rapl:::PACKAGE_ENERGY:PACKAGE0");
    idle(SECOND);
    assert_ok(papillon_sim_set_text("intel-rapl:1/energy_uj", "262000000000\n"));
    read_set(set);
    idle(3 * SECOND);
    read_set(set);
    assert_int_equal(status_of(set, 0), PAPILLON_STALE);
    assert_int_equal(status_of(set, 1), PAPILLON_EXACT);
}

static void the_pmu_serves_where_the_files_are_closed(void **state)
{
    assert_ok(papillon_sim_set_files("energy_uj", PAPILLON_SIM_FORBIDDEN));
    int set = running_set_named("rapl:::PACKAGE_ENERGY:PACKAGE0");
    idle(SECOND);
    assert_near(read_one(set), 40 * NJ, 1e-5);
    assert_false(component_named("rapl")->partially_disabled);
    assert_contains(component_named("powercap")->partially_disabled_reason, "may not read");
}

static void without_either_it_says_what_to_ask_for(void **state)
{
    assert_ok(papillon_sim_set_files("energy_uj", PAPILLON_SIM_FORBIDDEN));
    assert_refused(PAPI_add_named_event(empty_set(), "rapl:::PACKAGE_ENERGY:PACKAGE0"), PAPI_EPERM,
                   "ask the administrator for read access to /sys/class/powercap");
    assert_int_equal(component_named("rapl")->disabled, PAPI_EPERM);
    assert_contains(component_named("rapl")->disabled_reason, "perf_event_paranoid=0");
}

static void all_gpus_add_up(void **state)
{
    int set = running_set_named("nvml:::device_1:power_management_limit", "nvml:::energy",
                                "nvml:::device_1:energy");
    run(DO(NANOSECONDS) = 2 * SECOND);
    struct set_reading reading = read_set(set);
    assert_int_equal(reading.raw[1], 2 * (500 + 300) * 1000);
    assert_int_equal(reading.raw[2], 2 * 300 * 1000);
}

static void another_jobs_gpu_is_left_out_but_a_lost_one_is_not(void **state)
{
    assert_ok(papillon_sim_set_gpu(0, PAPILLON_SIM_GPU_LOST));
    assert_refused(look_up("nvml:::energy", &(int){0}), PAPI_ESYS, "the GPU is lost");
    assert_ok(papillon_sim_set_gpu(0, PAPILLON_SIM_GPU_FORBIDDEN));
    int set = running_set_named("nvml:::energy");
    run(DO(NANOSECONDS) = SECOND);
    assert_stops(set, 300000);
}

static void an_unused_component_costs_no_call(void **state)
{
    assert_ok(papillon_sim_fail_from(PAPILLON_SIM_FILE_OPEN, 1, 0));
    init_library();
    assert_true(PAPI_get_component_index("cray_pm") < PAPI_num_components());
    assert_int_equal(papillon_sim_clear_faults(), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scripted_test_on("zen4", an_hour_without_a_read_loses_no_wrap),
        test_without_pmu("zen4", an_hour_without_a_read_loses_no_wrap),
        scripted_test_on("skylake-sp", totals_have_each_package_once_and_dram_apart),
        test_without_pmu("skylake-sp", totals_have_each_package_once_and_dram_apart),
        scripted_test_on("zen4", a_time_without_readings_is_not_exact),
        scripted_test_on("skylake-sp", energy_across_a_suspend_is_absent),
        test_without_pmu("skylake-sp", energy_across_a_suspend_is_absent),
        test_without_pmu("skylake-sp", a_sum_with_a_frozen_package_is_stale),
        scripted_test_on("skylake-sp", the_pmu_serves_where_the_files_are_closed),
        test_without_pmu("zen4", without_either_it_says_what_to_ask_for),
        scripted_test_on("grace", all_gpus_add_up),
        scripted_test_on("grace", another_jobs_gpu_is_left_out_but_a_lost_one_is_not),
        test_before_init(an_unused_component_costs_no_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
