/* What papillon-validate says of sound machines, of broken ones, and of those that lack things. */
#include "support/machine.h"
#include "support/tasks.h"

#include "checks.h"

#include <errno.h>
#include <fnmatch.h>
#include <papillon_sim_occ.h>

/* The machine counts this percentage of one activity. */
static struct miscount {
    papillon_sim_activity_t activity;
    unsigned percent;
} miscount;

int __real_papillon_sim_run(const papillon_sim_work_t *work);

int __wrap_papillon_sim_run(const papillon_sim_work_t *work)
{
    papillon_sim_work_t counted = *work;
    if (miscount.activity)
        counted.count[miscount.activity] = work->count[miscount.activity] * miscount.percent / 100;
    return __real_papillon_sim_run(&counted);
}

static char output[1 << 15];

static void dispatch(void *arguments)
{
    char **argv = arguments;
    int argc = 0;
    while (argv[argc])
        argc++;
    exit(cli_dispatch(&validate_command, argv[0], argc, argv));
}

/* In a child, which starts with the test's machine and leaves it alone. */
static int validate(char **argv)
{
    int status = run_apart(dispatch, argv, output, sizeof output);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

#define assert_exit(status, ...)                                                        \
    do {                                                                                \
        if (validate((char *[]){"papillon-validate", ##__VA_ARGS__, NULL}) != (status)) \
            fail_msg("the status is not %d:\n%s", status, output);                      \
    } while (0)

static int lines_like(const char *pattern)
{
    static char copy[sizeof output];
    char *rest = memcpy(copy, output, sizeof output);
    int count = 0;
    for (const char *line; (line = strsep(&rest, "\n"));)
        count += fnmatch(pattern, line, 0) == 0;
    return count;
}

#define assert_lines(pattern, count)                                       \
    do {                                                                   \
        if (lines_like(pattern) != (count))                                \
            fail_msg("not %d lines like %s:\n%s", count, pattern, output); \
    } while (0)

static void use_sound_machine(const char *name)
{
    miscount = (struct miscount){0};
    use_machine(name);
}

static void sound_machines_pass(void **state)
{
    static const struct {
        const char *name, *own_line;
        int skips;
    } machines[] = {
        {"linux", "ok * - rusage:::minor_faults over 400 new pages: 400,*", 9},
        {"power9", "ok * - PWRSYS:occ=0 is plausible: 554 W,*", 8},
        {"bgq", "ok * - L2Unit:::*: 524288,*", 25},
    };
    for (size_t i = 0; i < LENGTH(machines); i++) {
        char line[64];
        use_sound_machine(machines[i].name);
        assert_exit(0);
        snprintf(line, sizeof line, "# machine: simulated %s", machines[i].name);
        assert_lines(line, 1);
        snprintf(line, sizeof line, "1..%d", lines_like("ok *"));
        assert_lines(line, 1);
        assert_lines(machines[i].own_line, 1);
        assert_lines("ok * # SKIP ?*", machines[i].skips);
        assert_lines("ok * - multiplexed *: * from *", 1);
        assert_lines("# no hardware counter*", 0);
    }
}

static void one_percent_of_the_loads_missing_fails_the_events_that_count_them(void **state)
{
    static const char *const machines[] = {"linux", "power9", "bgq"};
    for (size_t i = 0; i < LENGTH(machines); i++) {
        use_sound_machine(machines[i]);
        miscount = (struct miscount){PAPILLON_SIM_LOADS, 99};
        assert_exit(1);
        assert_lines("not ok * - PAPI_LD_INS *: 990000, expected 1000000", 1);
        assert_lines("not ok * - PAPI_TOT_INS *: 6390000, expected 6400000", 1);
        assert_lines("not ok * - PAPI_reset and PAPI_accum of PAPI_TOT_INS*", 1);
        assert_lines("not ok * - nested sets of PAPI_TOT_INS*", 1);
        assert_lines("ok * - PAPI_SR_INS *: 1600000,*", 1);
    }
}

static void too_many_faults_fail_the_counts_and_the_overflow(void **state)
{
    use_sound_machine("linux");
    miscount = (struct miscount){PAPILLON_SIM_MINOR_FAULTS, 120};
    assert_exit(1);
    assert_lines("not ok * - rusage:::minor_faults *: 480, expected 400", 1);
    assert_lines("not ok * - overflow of perf::PAGE-FAULTS *: 12 calls, expected 10", 1);
    assert_lines("not ok * PAPI_TOT_INS*", 0);
}

static void a_slow_cycle_counter_fails(void **state)
{
    use_sound_machine("linux");
    miscount = (struct miscount){PAPILLON_SIM_CYCLES, 10};
    assert_exit(1, "--skip", "multiplexed*");
    assert_lines("not ok * - PAPI_TOT_CYC *: 560000,*", 1);
}

static void lose_the_stores(void *unused)
{
    miscount = (struct miscount){PAPILLON_SIM_STORES, 0};
}

static void an_estimate_that_departs_from_the_plain_count_fails(void **state)
{
    use_sound_machine("linux");
    /* With the other checks skipped, the plain set is the first to be opened. */
    papillon_sim_during(PAPILLON_SIM_PERF_OPEN, 5, lose_the_stores, NULL);
    assert_exit(1, "--skip", "[!m]*");
    assert_lines("not ok * - multiplexed against plain PAPI_TOT_INS: * within 10 %", 1);
}

static void a_frozen_occ_fails_and_its_neighbour_passes(void **state)
{
    use_sound_machine("power9");
    assert_int_equal(papillon_sim_occ_freeze(1, 1), 0);
    assert_exit(1);
    assert_lines("not ok * - *:occ=1 advances: stale*", 3);
    assert_lines("not ok * - PWRPROC:occ=1 has the energy *: 0 J,*", 1);
    assert_lines("not ok *", 4);
}

static void an_energy_counter_that_stands_still_fails(void **state)
{
    use_sound_machine("zen4");
    assert_ok(papillon_sim_set_text("/energy_uj", "5\n"));
    assert_exit(1);
    assert_lines("not ok * - powercap:::ENERGY_UJ:ZONE0 is a plausible power: 0 W*", 1);
    assert_lines("ok * - rapl:::PACKAGE_ENERGY is a plausible power: 91 W*", 1);
}

static void an_impossible_temperature_fails(void **state)
{
    use_sound_machine("power9");
    assert_int_equal(papillon_sim_occ_pin(0, "TEMPNEST", 255), 0);
    assert_exit(1);
    assert_lines("not ok * - TEMPNEST:occ=0 is plausible*", 1);
    assert_lines("not ok *", 1);
}

static void power10_s_temperature_is_checked_under_its_own_name(void **state)
{
    use_sound_machine("power9");
    assert_ok(papillon_sim_occ_replace(
        &(papillon_sim_occ_node_t){.firmware = "p10", .occs = 1, .uptime_ns = 1000000000}));
    assert_ok(papillon_sim_occ_pin(0, "TEMPNEST0", 255));
    assert_exit(1);
    assert_lines("not ok * - TEMPNEST0:occ=0 is plausible*", 1);
    assert_lines("not ok *", 1);
}

static void a_damaged_sensor_file_is_a_failure_and_no_skip(void **state)
{
    static const uint64_t lengths[] = {100, 200000};
    for (size_t i = 0; i < LENGTH(lengths); i++) {
        use_sound_machine("power9");
        assert_int_equal(papillon_sim_occ_truncate(lengths[i]), 0);
        assert_exit(1);
        assert_lines("not ok * - sensors_ppc reads every OCC: ?*", 1);
    }
}

static void a_failing_call_is_a_failure_and_no_skip(void **state)
{
    use_sound_machine("linux");
    papillon_sim_fail_from(PAPILLON_SIM_PERF_IOCTL, 1, EIO);
    assert_exit(1);
    assert_lines("not ok * - perf::PAGE-FAULTS *: error -*", 1);
}

static void what_the_machine_lacks_is_skipped_with_the_reason(void **state)
{
    use_sound_machine("linux");
    papillon_sim_set_pmu(0);
    assert_exit(0);
    assert_lines("ok * - PAPI_TOT_INS * # SKIP *no hardware counters*", 1);
    assert_lines("ok * - perf::PAGE-FAULTS *: 400,*", 1);
    assert_lines("# no hardware counter was checked", 1);

    use_sound_machine("linux");
    papillon_sim_set_paranoid(3);
    assert_exit(0);
    assert_lines("ok * - perf::PAGE-FAULTS * # SKIP *perf_event_paranoid*", 1);
    assert_lines("ok * - rusage:::minor_faults *: 400,*", 1);
}

static void checking_nothing_is_no_pass(void **state)
{
    use_sound_machine("power9");
    assert_exit(1, "--skip", "*");
    assert_lines("Bail out! nothing could be checked", 1);
    assert_int_equal(lines_like("ok *"), lines_like("ok * # SKIP by request"));
}

static void a_library_that_cannot_start_bails_out(void **state)
{
    use_sound_machine("linux");
    papillon_sim_fail_from(PAPILLON_SIM_ANY_CALL, 1, 0);
    assert_exit(1);
    assert_lines("Bail out! ?*", 1);
}

static void bad_arguments_are_usage_errors(void **state)
{
    assert_exit(2, "--skip");
    assert_exit(2, "now");
    assert_lines("*unexpected argument 'now'", 1);
    assert_exit(0, "--help");
    assert_lines("Usage: papillon-validate *", 1);
}

int main(void)
{
    unsetenv("PAPILLON_SIM");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sound_machines_pass),
        cmocka_unit_test(one_percent_of_the_loads_missing_fails_the_events_that_count_them),
        cmocka_unit_test(too_many_faults_fail_the_counts_and_the_overflow),
        cmocka_unit_test(a_slow_cycle_counter_fails),
        cmocka_unit_test(an_estimate_that_departs_from_the_plain_count_fails),
        cmocka_unit_test(a_frozen_occ_fails_and_its_neighbour_passes),
        cmocka_unit_test(an_energy_counter_that_stands_still_fails),
        cmocka_unit_test(an_impossible_temperature_fails),
        cmocka_unit_test(power10_s_temperature_is_checked_under_its_own_name),
        cmocka_unit_test(a_damaged_sensor_file_is_a_failure_and_no_skip),
        cmocka_unit_test(a_failing_call_is_a_failure_and_no_skip),
        cmocka_unit_test(what_the_machine_lacks_is_skipped_with_the_reason),
        cmocka_unit_test(checking_nothing_is_no_pass),
        cmocka_unit_test(a_library_that_cannot_start_bails_out),
        cmocka_unit_test(bad_arguments_are_usage_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
