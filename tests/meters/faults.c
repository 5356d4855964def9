/* Each component of meters against what can befall its files, on the simulated machines. */
#include "support/scripted.h"

#include <errno.h>
#include <papillon_node.h>
#include <stdbool.h>

#define ZONE "/sys/class/powercap/intel-rapl:"
#define PORT "/sys/class/infiniband/mlx4_0/ports/1/counters/"

/* What each reads after exercise(), from docs/nodes.md. */
static const struct meter {
    const char *machine, *name, *file;
    double value;
    bool is_level;
} meters[] = {
    {"skylake-sp", "rapl:::DRAM_ENERGY:PACKAGE0", "rapl:0:0/energy_uj", 81e9},
    {"alder-lake", "rapl:::PSYS_ENERGY:PACKAGE0", "rapl:1/energy_uj", 130e9},
    {"alder-lake", "powercap:::ENERGY_UJ:ZONE0_SUBZONE0", "rapl:0:0/energy_uj", 18e6},
    {"skylake-sp", "powercap:::POWER_LIMIT_B_UW:ZONE1", "1/constraint_1_power", 150e6, true},
    {"sapphire-rapids", "coretemp:::hwmon1:temp33_input", "hwmon1/temp33_input", 35000, true},
    {"grace", "coretemp:::hwmon3:power1_average", "hwmon3/device/power1_average", 10e6, true},
    {"linux", "net:::eth0:rx:bytes", "/proc/net/dev", 4000},
    {"power9", "stealtime:::CPU2", "/proc/stat", 20000},
    {"skylake-sp", "infiniband:::mlx4_0_1_ext:port_xmit_data", "port_xmit_data", 2000},
    {"skylake-sp", "lustre:::scratch/stats_llread", "000/stats", 4000},
    {"sapphire-rapids", "lustre:::scratch/stats_llwrite", "000/stats", 8000},
    {"linux", "io:::syscw", "/proc/self/io", 1, true},
    {"zen4", "rocm_smi:::power_average:device=0:sensor=0", "power1_average", 42e6, true},
    {"zen4", "cray_pm:::PM_ENERGY:NODE", "pm_counters/energy", 2013},
};

#define EACH_METER(meter) \
    for (const struct meter *(meter) = meters; (meter) < meters + LENGTH(meters); (meter)++)

static void exercise(void)
{
    for (papillon_sim_link_t link = 0; link < PAPILLON_SIM_LINKS; link++)
        papillon_sim_transfer(link, 4000, 8000);
    assert_ok(papillon_sim_steal(1, 20 * MILLISECOND));
    run(DO(NANOSECONDS) = 4 * SECOND);
    idle(6 * SECOND);
}

/* Without the PMU, so that rapl reads files. */
static void move_to(const char *machine)
{
    PAPI_shutdown();
    assert_nothing_open();
    use_machine(machine);
    papillon_sim_set_paranoid(2);
    init_library();
}

static void each_counts_resets_and_accumulates(void **state)
{
    EACH_METER(meter)
    {
        move_to(meter->machine);
        int set = running_set_named(meter->name);
        exercise();
        assert_near(read_one(set), meter->value, 1e-5);
        assert_int_equal(status_of(set, 0), PAPILLON_EXACT);
        assert_int_equal(quality_of(set, 0).origin, PAPILLON_SIMULATED);
        if (meter->is_level)
            continue;
        long long sum = 0;
        assert_ok(PAPI_reset(set));
        for (int i = 0; i < 3; i++) {
            exercise();
            assert_ok(PAPI_accum(set, &sum));
        }
        assert_near(sum, 3 * meter->value, 1e-5);
    }
}

enum { GONE, FAILING, EMPTY, NOT_AVAILABLE, FAULTS };

static void inject(const char *file, int fault)
{
    if (fault >= EMPTY)
        assert_ok(papillon_sim_set_text(file, fault == EMPTY ? "" : "N/A\n"));
    else
        assert_ok(
            papillon_sim_set_files(file, fault == GONE ? PAPILLON_SIM_GONE : PAPILLON_SIM_FAILING));
}

static void a_fault_is_an_error_for_as_long_as_it_lasts(void **state)
{
    EACH_METER(meter)
    {
        for (int fault = 0; fault < FAULTS; fault++) {
            move_to(meter->machine);
            int set = running_set_named(meter->name), later = set_named(meter->name);
            exercise();
            inject(meter->file, fault);
            long long value = -1;
            if (PAPI_read(set, &value) != PAPI_ESYS || value != -1)
                fail_msg("fault %d let %s read %lld", fault, meter->name, value);
            assert_contains(last_error(), meter->file);
            assert_int_equal(PAPI_start(later), PAPI_ESYS);

            assert_ok(papillon_sim_set_files(meter->file, PAPILLON_SIM_SOUND));
            assert_near(read_one(set), meter->value, 1e-5);
            inject(meter->file, fault);
            assert_int_equal(PAPI_stop(set, &value), PAPI_ESYS);
            assert_int_equal(state_of(set) & PAPI_RUNNING, 0);
        }
    }
}

static void a_fault_from_the_first_gives_no_event(void **state)
{
    EACH_METER(meter)
    {
        for (int fault = 0; fault < FAULTS; fault++) {
            move_to(meter->machine);
            inject(meter->file, fault);
            if (PAPI_add_named_event(empty_set(), meter->name) == PAPI_OK)
                fail_msg("fault %d let %s be added", fault, meter->name);
        }
    }
}

static void lost_permission_stops_new_sets_only(void **state)
{
    EACH_METER(meter)
    {
        move_to(meter->machine);
        int set = running_set_named(meter->name);
        assert_ok(papillon_sim_set_files(meter->file, PAPILLON_SIM_FORBIDDEN));
        exercise();
        assert_near(read_one(set), meter->value, 1e-5);
        assert_refused(PAPI_add_named_event(empty_set(), meter->name), PAPI_EPERM, "may not read");

        move_to(meter->machine);
        assert_ok(papillon_sim_set_files(meter->file, PAPILLON_SIM_FORBIDDEN));
        /* A component that cannot even list its events has none. */
        int verdict = PAPI_add_named_event(empty_set(), meter->name);
        assert_true(verdict == PAPI_EPERM || verdict == PAPI_ENOEVNT);
        assert_contains(last_error(), "may not read");
    }
}

static void wraps_after_permission_is_lost_are_counted_or_owned_up_to(void **state)
{
    move_to("zen4");
    int set = running_set_named("rapl:::PACKAGE_ENERGY:PACKAGE0");
    assert_ok(papillon_sim_set_files("energy_uj", PAPILLON_SIM_FORBIDDEN));
    idle(3600 * SECOND);
    double joules = read_set(set).value[0] / 1e9;
    assert_true(status_of(set, 0) != PAPILLON_EXACT || fabs(joules - 88 * 3600) < 1);
}

static void a_lost_pmu_refuses_new_sets_with_the_remedy(void **state)
{
    int set = running_set_named("rapl:::PACKAGE_ENERGY:PACKAGE0");
    papillon_sim_set_paranoid(2);
    assert_ok(papillon_sim_set_files("energy_uj", PAPILLON_SIM_FORBIDDEN));
    idle(SECOND);
    assert_near(read_one(set), 40e9, 1e-5);
    assert_refused(PAPI_add_named_event(empty_set(), "rapl:::PACKAGE_ENERGY:PACKAGE0"), PAPI_EPERM,
                   "perf_event_paranoid=0");
}

static void a_wrap_just_after_the_start_loses_nothing(void **state)
{
    move_to("skylake-sp");
    assert_ok(papillon_sim_set_number(ZONE "1/energy_uj", 262143328850 - 1000));
    assert_ok(papillon_sim_set_number(ZONE "1:0/energy_uj", 65712999613));
    int set =
        running_set_named("rapl:::PACKAGE_ENERGY:PACKAGE1", "powercap:::ENERGY_UJ:ZONE1_SUBZONE0");
    idle(10 * SECOND);
    struct set_reading reading = read_set(set);
    assert_near(reading.value[0], 400e9, 1e-6);
    assert_near(reading.value[1], 80e6, 1e-6);
    assert_int_equal(reading.quality[0].status, PAPILLON_EXACT);
}

static void dies_add_up_by_either_route_and_none_may_be_missing(void **state)
{
    setenv("PAPILLON_SIM_DIES", "2", 1);
    for (int paranoid = 0; paranoid <= 2; paranoid += 2) {
        move_to("skylake-sp");
        papillon_sim_set_paranoid(paranoid);
        assert_ok(papillon_sim_bind(50));
        int set =
            running_set_named("rapl:::PACKAGE_ENERGY:PACKAGE0", "rapl:::PACKAGE_ENERGY:PACKAGE1",
                              "rapl:::DRAM_ENERGY:PACKAGE1", "powercap:::ENERGY_UJ:ZONE1");
        exercise();
        struct set_reading reading = read_set(set);
        const double expected[] = {400e9, 410e9, 81e9, 410e6};
        for (size_t i = 0; i < LENGTH(expected); i++)
            assert_near(reading.value[i], expected[i], 1e-5);
    }
    /* Without its name, a zone could be a die of any package. */
    static const char *const files[] = {"rapl:1/energy_uj", "rapl:1/"};
    int verdicts[LENGTH(files)];
    for (size_t i = 0; i < LENGTH(files); i++) {
        move_to("skylake-sp");
        assert_ok(papillon_sim_set_files(files[i], PAPILLON_SIM_FORBIDDEN));
        verdicts[i] = PAPI_add_named_event(empty_set(), "rapl:::PACKAGE_ENERGY:PACKAGE0");
    }
    unsetenv("PAPILLON_SIM_DIES");
    assert_int_equal(verdicts[0], PAPI_EPERM);
    assert_int_equal(verdicts[1], PAPI_ENOEVNT);
    assert_contains(last_error(), "could lack a die");
}

static void a_port_that_saturates_or_is_cleared_is_not_exact(void **state)
{
    int set = running_set_named("mlx4_0_1:port_xmit_data", "mlx4_0_1:port_rcv_data");
    assert_ok(papillon_sim_transfer(PAPILLON_SIM_INFINIBAND, 4096, UINT64_C(20) << 30));
    assert_reads(set, UINT32_MAX, 1024);
    assert_int_equal(status_of(set, 0), PAPILLON_STALE);
    assert_int_equal(status_of(set, 1), PAPILLON_EXACT);
    assert_ok(PAPI_reset(set));
    assert_ok(papillon_sim_set_number(PORT "port_xmit_data", 0));
    read_set(set);
    assert_int_not_equal(status_of(set, 0), PAPILLON_EXACT);
    assert_ok(PAPI_reset(set));
    assert_ok(papillon_sim_transfer(PAPILLON_SIM_INFINIBAND, 0, 40));
    assert_reads(set, 10, 0);
    assert_int_equal(status_of(set, 0), PAPILLON_EXACT);
}

static void a_write_to_a_limit_reports_each_failure(void **state)
{
    static const struct {
        const char *machine, *name, *file;
        long long first;
    } limits[] = {{"skylake-sp", "POWER_LIMIT_A_UW:ZONE1", "power_limit_uw", 125000000},
                  {"zen4", "power_cap:device=0:sensor=0", "power1_cap", 300000000}};
    for (size_t i = 0; i < LENGTH(limits); i++) {
        move_to(limits[i].machine);
        int set = running_set_named(limits[i].name);
        long long lower[] = {100000000};
        assert_ok(papillon_sim_set_files(limits[i].file, PAPILLON_SIM_READ_ONLY));
        assert_int_equal(PAPI_write(set, lower), PAPI_EPERM);
        assert_ok(papillon_sim_set_files(limits[i].file, PAPILLON_SIM_FAILING));
        assert_int_equal(PAPI_write(set, lower), PAPI_ESYS);
        assert_ok(papillon_sim_set_files(limits[i].file, PAPILLON_SIM_SOUND));
        assert_int_equal(PAPI_write(set, (long long[]){limits[i].first + 1000000}), PAPI_EINVAL);
        assert_reads(set, limits[i].first);

        assert_ok(PAPI_write(set, lower));
        uint64_t writes = papillon_sim_call_count(PAPILLON_SIM_FILE_WRITE);
        assert_ok(PAPI_reset(set));
        assert_stops(set, lower[0]);
        PAPI_shutdown();
        assert_int_equal(papillon_sim_call_count(PAPILLON_SIM_FILE_WRITE), writes);
    }
}

static void count_energy_files(const char *path, void *count)
{
    *(int *)count += strcmp(path, ZONE "1/energy_uj") == 0;
}

static void a_search_for_files_to_capture_says_when_it_is_cut_short(void **state)
{
    int count = 0;
    assert_ok(papillon_list_node_files(count_energy_files, &count));
    assert_true(count > 0);
    assert_ok(papillon_sim_fail(PAPILLON_SIM_ALLOCATE, 1, 0));
    assert_int_equal(papillon_list_node_files(count_energy_files, &count), PAPI_ENOMEM);
    assert_int_equal(papillon_list_node_files(NULL, NULL), PAPI_EINVAL);
    assert_int_equal(papillon_read_node_file(NULL, &count, 1), -EINVAL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scripted_test_on("skylake-sp", each_counts_resets_and_accumulates),
        scripted_test_on("skylake-sp", a_fault_is_an_error_for_as_long_as_it_lasts),
        scripted_test_on("skylake-sp", a_fault_from_the_first_gives_no_event),
        scripted_test_on("skylake-sp", lost_permission_stops_new_sets_only),
        scripted_test_on("skylake-sp", wraps_after_permission_is_lost_are_counted_or_owned_up_to),
        scripted_test_on("skylake-sp", a_lost_pmu_refuses_new_sets_with_the_remedy),
        scripted_test_on("skylake-sp", a_wrap_just_after_the_start_loses_nothing),
        scripted_test_on("skylake-sp", dies_add_up_by_either_route_and_none_may_be_missing),
        scripted_test_on("skylake-sp", a_port_that_saturates_or_is_cleared_is_not_exact),
        scripted_test_on("skylake-sp", a_write_to_a_limit_reports_each_failure),
        scripted_test_on("skylake-sp", a_search_for_files_to_capture_says_when_it_is_cut_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
