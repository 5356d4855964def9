/* What the command shows of the node's components. Watts are those of docs/nodes.md. */
#include "support/printed.h"

#include <stdbool.h>
#include <unistd.h>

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

static void the_energy_group_speaks_of_this_kind_of_machine(void **state)
{
    assert_runs("papillon --sim sapphire-rapids stat -g energy true");
    assert_contains(last.err, "no energy, node_power: only a bare-metal POWER9 or a Cray has");
}

#define PORT "sys/class/infiniband/qib0/ports/1"

static void stat_says_why_a_meter_is_not_exact(void **state)
{
    assert_runs("mkdir -p " PORT "/counters sys/cray/pm_counters; echo 4 >" PORT "/state; "
                "echo 4294967295 >" PORT "/counters/port_rcv_data; "
                "echo 9 >" PORT "/counters/link_downed; echo 7 J >sys/cray/pm_counters/energy");
    sh("PAPILLON_SYSROOT=. papillon stat -e qib0_1:port_rcv_data,qib0_1:link_downed,PM_ENERGY:NODE "
       "sh -c 'echo 0 >" PORT "/counters/link_downed'");
    assert_contains(last.err, "port_rcv_data: the counter is stuck at its ceiling");
    assert_contains(last.err, "link_downed: its counter went backwards");
    assert_contains(last.err, "NODE: a meter stood still");
}

static void a_short_run_gets_an_estimate_of_its_energy(void **state)
{
    static const char *const modes[] = {"", "-I 100000"};
    bool has_stalled = false;
    for (size_t i = 0; i < LENGTH(modes); i++) {
        assert_runs("mkdir -p sys/cray/pm_counters; echo 7 J >sys/cray/pm_counters/energy; "
                    "PAPILLON_SYSROOT=. papillon stat %s --format json -e PM_ENERGY:NODE "
                    "sh -c 'echo 94 J >sys/cray/pm_counters/energy'",
                    modes[i]);
        assert_true(value_of("PM_ENERGY:NODE") == 87);
        if (json_integer_value(at("elapsed_ns")) < 900000000)
            assert_at("scaled", "events/0/status");
        else
            has_stalled = true;
    }
    if (has_stalled) {
        print_message("SKIPPED: the host stalled, so a run was not short\n");
        skip();
    }
}

static void a_commands_output_is_its_own(void **state)
{
    skip_if_emulated("answers for /proc itself");
    if (access("/proc/self/io", R_OK) != 0) {
        print_message("SKIPPED: this kernel has no /proc/self/io\n");
        skip();
    }
    static const char *const modes[] = {"", "-I 100000"};
    for (size_t i = 0; i < LENGTH(modes); i++) {
        assert_runs("papillon stat %s -e io:::wchar,io:::syscw --format csv sh -c 'echo 123456'",
                    modes[i]);
        assert_contains(last.out, "io:::wchar,7,");
        assert_contains(last.out, "io:::syscw,1,");
    }
}

static void a_running_process_gets_no_row_that_can_never_be_filled(void **state)
{
    assert_runs(ORDINARY_USER "papillon --sim linux stat --format csv -p $$ true");
    assert_contains(last.out, "TASK-CLOCK");
    assert_int_equal(occurrences(last.out, "context_switches"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_stat_has_joules_and_watts),
        cmocka_unit_test(an_ordinary_user_is_told_once_what_to_ask_for),
        cmocka_unit_test(the_energy_group_speaks_of_this_kind_of_machine),
        cmocka_unit_test(stat_says_why_a_meter_is_not_exact),
        cmocka_unit_test(a_short_run_gets_an_estimate_of_its_energy),
        cmocka_unit_test(a_commands_output_is_its_own),
        cmocka_unit_test(a_running_process_gets_no_row_that_can_never_be_filled),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
