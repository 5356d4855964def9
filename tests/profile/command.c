/* What papillon profile saves and prints, whatever it measures. */
#include "support/printed.h"

#define PROFILE "papillon profile -e page-faults:u:period=10 "
#define AS_RANK(rank) \
    "SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=" #rank " "

static void it_keeps_the_commands_output_and_status(void **state)
{
    assert_status(3, PROFILE "sh -c 'echo mine; exit 3'");
    assert_string_equal(last.out, "mine\n");
    assert_contains(last.err, "papillon report --by tree papillon-profile.json");
    assert_runs("cat papillon-profile.json");
    assert_at("3", "exit_status");
}

static void quiet_prints_no_table(void **state)
{
    assert_runs(PROFILE "-q true");
    assert_lacks(last.err, "inclusive");
    assert_runs(PROFILE "-n 1 true");
    assert_contains(last.err, "inclusive");
}

static void only_the_usual_file_keeps_its_earlier_profile(void **state)
{
    assert_runs(PROFILE "echo first && " PROFILE "echo second");
    assert_runs("cat papillon-profile.json.old");
    assert_at("first", "command/1");
    assert_runs(PROFILE "-o mine true && " PROFILE "-o mine true && ls mine*");
    assert_string_equal(last.out, "mine\n");
}

static void a_command_that_does_not_start_leaves_the_earlier_profile(void **state)
{
    assert_runs(PROFILE "echo first");
    assert_status(127, PROFILE "no-such-program");
    assert_runs("cat papillon-profile.json*");
    assert_at("first", "command/1");
}

static void each_rank_has_its_file_and_only_the_first_prints(void **state)
{
    assert_runs(AS_RANK(0) PROFILE "true");
    assert_contains(last.err, "rank 0 alone");
    assert_runs(AS_RANK(1) PROFILE "true");
    assert_lacks(last.err, "inclusive");
    assert_runs("papillon report --format json papillon-profile.0.json papillon-profile.1.json");
    assert_at("2", "ranks");
}

static void a_file_that_cannot_be_made_stops_the_run(void **state)
{
    assert_status(1, PROFILE "-o nowhere/p echo ran");
    assert_contains(last.err, "nowhere/p");
    assert_string_equal(last.out, "");
}

static void the_tables_are_printed_if_saving_fails(void **state)
{
    assert_status(1, "mkdir gone && " PROFILE "-q -o gone/p rm -r gone");
    assert_contains(last.err, "gone/p");
    assert_contains(last.err, "inclusive");
}

static void mistakes_in_the_options_are_named(void **state)
{
    static const char *const cases[][2] = {
        {"", "name a command"}, {"-F 0 true", "-F"}, {"-n many true", "many"}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_status(2, "papillon profile %s", cases[i][0]);
        assert_contains(last.err, cases[i][1]);
    }
}

int main(void)
{
    skip_without_perf();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_keeps_the_commands_output_and_status),
        cmocka_unit_test(quiet_prints_no_table),
        cmocka_unit_test(only_the_usual_file_keeps_its_earlier_profile),
        cmocka_unit_test_setup(a_command_that_does_not_start_leaves_the_earlier_profile,
                               empty_the_folder),
        cmocka_unit_test(each_rank_has_its_file_and_only_the_first_prints),
        cmocka_unit_test(a_file_that_cannot_be_made_stops_the_run),
        cmocka_unit_test(the_tables_are_printed_if_saving_fails),
        cmocka_unit_test(mistakes_in_the_options_are_named),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
