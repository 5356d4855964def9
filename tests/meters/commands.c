/* What the command shows of the node's components. Watts are those of docs/simulation.md. */
#include "support/printed.h"

#define ORDINARY_USER "PAPILLON_SIM_FORBID=energy_uj PAPILLON_SIM_PARANOID=2 "

static double metric(const char *name)
{
    json_t *value = json_object_get(named("metrics", name), "value");
    assert_true(json_is_number(value));
    return json_number_value(value);
}

static void plain_stat_has_joules_and_watts(void **state)
{
    assert_runs("papillon --sim sapphire-rapids stat --format json -o /dev/stdout sleep 0.1");
    double package = value_of("rapl:::PACKAGE_ENERGY"), dram = value_of("rapl:::DRAM_ENERGY");
    /* The sleep is real, so only what idling takes for certain is known. */
    assert_true(package >= 2 * 110 * 0.099 * 1e9);
    assert_near(metric("package_power") / metric("dram_power"), package / dram, 1e-6);
    assert_null(named("metrics", "platform_power"));

    assert_runs("papillon --sim grace stat -g energy --format json -o /dev/stdout sleep 0.1");
    assert_near(metric("gpu_energy"), value_of("nvml:::energy") / 1e3, 1e-6);
    assert_runs("papillon --sim zen4 stat -g energy --format json -o /dev/stdout sleep 0.2");
    assert_near(metric("energy"), value_of("cray_pm:::PM_ENERGY:NODE"), 0);
}

static void an_ordinary_user_is_told_once_what_to_ask_for(void **state)
{
    assert_runs(ORDINARY_USER "papillon --sim skylake-sp stat true");
    assert_int_equal(occurrences(last.err, "ask the administrator for read access"), 1);
    sh(ORDINARY_USER "papillon --sim skylake-sp list rapl");
    assert_contains(last.err, "ask the administrator for read access");
    sh("papillon --sim grace list rapl");
    assert_contains(last.err, "shows no RAPL");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_stat_has_joules_and_watts),
        cmocka_unit_test(an_ordinary_user_is_told_once_what_to_ask_for),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
