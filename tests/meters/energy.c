/* rapl, powercap and cray_pm. */
#include "tree.h"

#include <unistd.h>

#define ZONE "sys/class/powercap/intel-rapl:"
#define RANGE 262143328850LL

static void put_zone(const char *number, const char *name, long long energy)
{
    char path[128];
    sprintf(path, ZONE "%s/name", number);
    put(path, "%s\n", name);
    sprintf(path, ZONE "%s/max_energy_range_uj", number);
    put(path, "%lld\n", RANGE);
    sprintf(path, ZONE "%s/energy_uj", number);
    put(path, "%lld\n", energy);
}

static void a_wrap_loses_nothing(void **state)
{
    put_zone("0", "package-0", RANGE - 400);
    int set = running_set_named("rapl:::PACKAGE_ENERGY:PACKAGE0", "powercap:::ENERGY_UJ:ZONE0");
    put_zone("0", "package-0", 600);
    assert_reads(set, 1000000, 1000);
    assert_int_equal(status_of(set, 0), PAPILLON_EXACT);
    put_zone("0", "package-0", RANGE - 1);
    assert_reads(set, (RANGE + 399) * 1000, RANGE + 399);
    put_zone("0", "package-0", 0);
    assert_stops(set, (RANGE + 400) * 1000, RANGE + 400);
}

static void a_file_that_shows_its_range_has_not_wrapped(void **state)
{
    put_zone("0", "package-0", RANGE - 7);
    int set = running_set_named("powercap:::ENERGY_UJ:ZONE0");
    put_zone("0", "package-0", RANGE);
    assert_reads(set, 7);
    assert_reads(set, 7);
    put_zone("0", "package-0", 5);
    assert_stops(set, 12);
}

static void a_node_with_a_nameless_zone_has_no_total(void **state)
{
    put_zone("0", "package-0", 0);
    put_zone("1", "", 0);
    assert_int_equal(look_up("rapl:::PACKAGE_ENERGY", &(int){0}), PAPI_ENOEVNT);
    int set = running_set_named("rapl:::PACKAGE_ENERGY:PACKAGE0");
    put_zone("0", "package-0", 3);
    assert_stops(set, 3000);
}

static void a_wrap_at_an_unknown_point_is_absent(void **state)
{
    put_zone("0", "package-0", 5000);
    assert_ok(unlink(ZONE "0/max_energy_range_uj"));
    int set = running_set_named("powercap:::ENERGY_UJ:ZONE0");
    put(ZONE "0/energy_uj", "70\n");
    read_set(set);
    assert_int_equal(status_of(set, 0), PAPILLON_ABSENT);
    assert_ok(PAPI_reset(set));
    put(ZONE "0/energy_uj", "75\n");
    assert_stops(set, 5);
    assert_int_equal(status_of(set, 0), PAPILLON_EXACT);
}

static void a_counter_that_has_not_moved_is_stale(void **state)
{
    put_zone("0", "package-0", 5000);
    int set = running_set_named("powercap:::ENERGY_UJ:ZONE0");
    assert_stops(set, 0);
    assert_int_equal(status_of(set, 0), PAPILLON_STALE);
}

static void sets_keep_their_own_baselines(void **state)
{
    put_zone("0", "package-0", 100);
    int early = running_set_named("ENERGY_UJ:ZONE0");
    put_zone("0", "package-0", 130);
    int late = running_set_named("ENERGY_UJ:ZONE0");
    put_zone("0", "package-0", 137);
    long long total = 1000;
    assert_ok(PAPI_accum(late, &total));
    put_zone("0", "package-0", 139);
    assert_ok(PAPI_accum(late, &total));
    assert_int_equal(total, 1009);
    assert_stops(early, 39);
    put_zone("0", "package-0", 500);
    assert_ok(PAPI_start(early));
    put_zone("0", "package-0", 501);
    assert_stops(early, 1);
}

static void put_dies(long long first, long long second)
{
    put_zone("0", "package-3-die-0", first);
    put_zone("0:0", "dram", 10 * first);
    put_zone("a", "package-3-die-1", second);
    put_zone("a:0", "dram", 10 * second);
}

static void dies_add_up(void **state)
{
    put_dies(0, 0);
    put(ZONE "0/enabled", "1\n");
    put(ZONE "a/enabled", "0\n");
    int set =
        running_set_named("PACKAGE_ENERGY:PACKAGE3", "DRAM_ENERGY:PACKAGE3", "ENERGY_UJ:ZONE3",
                          "ENERGY_UJ:ZONE3_SUBZONE0", "ENABLED:ZONE3", "ENABLED:ZONE3_DIE1");
    put_dies(5, 7);
    assert_stops(set, 12000, 120000, 12, 120, 1, 0);
    papillon_scope_t scope;
    assert_ok(papillon_get_scope(code_of("PACKAGE_ENERGY:PACKAGE3"), &scope));
    assert_true(scope.kind == PAPILLON_SOCKET && scope.instance == 3);
}

static void amds_package_is_counted_once_and_its_core_is_not_all_cores(void **state)
{
    put("sys/devices/system/cpu/modalias", "cpu:type:x86,ven0002fam0019mod0011:feature:,0000\n");
    put_zone("0", "package-0-die-0", 0);
    put_zone("0:0", "core", 0);
    put_zone("1", "package-0-die-1", 0);
    assert_string_equal(listing_of("rapl"), "PACKAGE_ENERGY:PACKAGE0 PACKAGE_ENERGY_CNT:PACKAGE0 ");
    assert_contains(info_of("ENERGY_UJ:ZONE0_SUBZONE0").long_descr, "one core only");
    int set = running_set_named("PACKAGE_ENERGY:PACKAGE0");
    put_zone("0", "package-0-die-0", 9);
    put_zone("1", "package-0-die-1", 9);
    assert_stops(set, 9000);
}

static void the_platform_and_other_views_are_not_packages(void **state)
{
    put_zone("0", "package-0", 0);
    put_zone("1", "psys", 0);
    put_zone("2", "package-1", 0);
    put_zone("3", "psys-1", 0);
    put_zone("4", "package-1", 0);
    put("sys/class/powercap/intel-rapl-mmio:0/name", "package-0\n");
    put("sys/class/powercap/intel-rapl-mmio:0/energy_uj", "0\n");
    int set = running_set_named("PACKAGE_ENERGY:PACKAGE0", "PACKAGE_ENERGY:PACKAGE1",
                                "PSYS_ENERGY:PACKAGE0", "powercap:::ENERGY_UJ:PSYS");
    put_zone("0", "package-0", 1);
    put("sys/class/powercap/intel-rapl-mmio:0/energy_uj", "1\n");
    put_zone("2", "package-1", 2);
    put_zone("1", "psys", 8);
    put_zone("3", "psys-1", 8);
    put_zone("4", "package-1", 2);
    assert_stops(set, 1000, 2000, 8000, 8);
}

static void steps_and_ratings_follow_from_the_zone(void **state)
{
    put_zone("0", "package-0", 0);
    put(ZONE "0/constraint_0_max_power_uw", "95500000\n");
    int steps = running_set_named("PACKAGE_ENERGY_CNT:PACKAGE0");
    put_zone("0", "package-0", 61035); /* the kernel takes a step for 61.035 uJ */
    assert_stops(steps, 1000);
    assert_near(read_double(running_set_named("rapl:::THERMAL_SPEC:PACKAGE0")), 95.5, 0);
}

#define LIMIT_A ZONE "0/constraint_0_power_limit_uw"
#define LIMIT_B ZONE "0/constraint_1_power_limit_uw"

static int set_of_limits(void)
{
    put_zone("0", "package-0", 0);
    put(LIMIT_A, "300000000\n");
    put(ZONE "0/constraint_0_max_power_uw", "150000000\n");
    put(LIMIT_B, "180000000\n");
    put(ZONE "0/constraint_1_max_power_uw", "376000000\n");
    return running_set_named("ENERGY_UJ:ZONE0", "POWER_LIMIT_A_UW:ZONE0", "POWER_LIMIT_B_UW:ZONE0");
}

static void a_limit_is_set_and_put_back(void **state)
{
    int set = set_of_limits();
    assert_ok(PAPI_write(set, (long long[]){77, 90000000, 180000000}));
    assert_reads(set, 0, 90000000, 180000000);
    assert_ok(PAPI_reset(set));
    PAPI_shutdown();
    assert_string_equal(line_of(LIMIT_A), "90000000");
    init_library();

    set = set_of_limits();
    assert_ok(PAPI_write(set, (long long[]){0, 90000000, 376000000}));
    assert_ok(PAPI_write(set, (long long[]){0, 300000000, 180000000}));
    assert_string_equal(line_of(LIMIT_A), "300000000");
}

static void a_write_out_of_range_changes_no_limit(void **state)
{
    int set = set_of_limits();
    const long long wrong[] = {376000001, 150, 0, -1};
    for (size_t i = 0; i < LENGTH(wrong); i++)
        assert_refused(PAPI_write(set, (long long[]){0, 90000000, wrong[i]}), PAPI_EINVAL,
                       "write 1000000 to 376000000 microwatts");
    assert_reads(set, 0, 300000000, 180000000);
    assert_ok(unlink(LIMIT_A));
    assert_refused(PAPI_write(set, (long long[]){0, 90000000, 180000000}), PAPI_ESYS,
                   "did not take");
}

static void crays_meters_are_named_by_their_part(void **state)
{
    put("sys/cray/pm_counters/energy", "1000 J 1734094386309238 us\n");
    put("sys/cray/pm_counters/accel2_power", "263 W 1734094386469990 us\n");
    put("sys/cray/pm_counters/cpu0_temp", "48 C 1734094386460680 us\n");
    put("sys/cray/pm_counters/power_cap", "0 W\n");
    put("sys/cray/pm_counters/freshness", "7\n");
    put("sys/cray/pm_counters/version", "3\n");
    assert_string_equal(listing_of("cray_pm"), "PM_POWER:ACCEL2 PM_TEMP:CPU0 PM_ENERGY:NODE "
                                               "PM_FRESHNESS PM_POWER_CAP:NODE ");
    int set = running_set_named("cray_pm:::PM_ENERGY:NODE", "PM_POWER:ACCEL2", "PM_TEMP:CPU0");
    put("sys/cray/pm_counters/energy", "1087 J 1734094386409238 us\n");
    assert_stops(set, 87, 263, 48);
}

int run_energy_tests(void)
{
    const struct CMUnitTest tests[] = {
        tree_test(a_wrap_loses_nothing),
        tree_test(a_file_that_shows_its_range_has_not_wrapped),
        tree_test(a_node_with_a_nameless_zone_has_no_total),
        tree_test(a_wrap_at_an_unknown_point_is_absent),
        tree_test(a_counter_that_has_not_moved_is_stale),
        tree_test(sets_keep_their_own_baselines),
        tree_test(dies_add_up),
        tree_test(amds_package_is_counted_once_and_its_core_is_not_all_cores),
        tree_test(the_platform_and_other_views_are_not_packages),
        tree_test(steps_and_ratings_follow_from_the_zone),
        tree_test(a_limit_is_set_and_put_back),
        tree_test(a_write_out_of_range_changes_no_limit),
        tree_test(crays_meters_are_named_by_their_part),
    };
    return cmocka_run_group_tests_name("energy", tests, NULL, NULL);
}
