/* papillon diff --fail-above compares only whole runs that were taken in the same way. */
#include "reports.h"

#define GATE "papillon diff --fail-above 2 "
#define RUN "papillon --sim linux run -q "
#define STAT "papillon --source scripted stat -e PAPI_TOT_INS --format json "

#define assert_gate_fails(arguments, cause) \
    do {                                    \
        assert_status(1, GATE arguments);   \
        assert_contains(last.err, cause);   \
    } while (0)

static void a_command_that_crashed_or_failed_does_not_pass(void **state)
{
    assert_runs(
        STAT "-o good true; " STAT "-o crashed sh -c 'kill -SEGV $$'; " STAT
             "-o failed false; " STAT
             "-o stopped sh -c 'trap \"exit 0\" TERM; sh -c \"kill $PPID\"; while :; do :; done'");
    assert_gate_fails("good crashed", "the new run was ended by signal 11");
    assert_gate_fails("crashed good", "the old run was ended by signal 11");
    assert_gate_fails("good failed", "the new run ended with status 1, and the old with 0");
    assert_gate_fails("good stopped", "the new run was ended by signal 15");
    assert_runs("grep -v '\"ended\"' crashed >first-release; " GATE "failed failed");
    assert_gate_fails("good first-release", "signal 11");

    assert_runs("papillon diff --format json good crashed");
    assert_contains(spelling(at("obstacles/0")), "signal 11");
    assert_at("not comparable", "values/0/verdict");
}

static void regions_of_a_run_that_was_cut_short_do_not_pass(void **state)
{
    static const char *const cases[][2] = {
        {"actor +a 10 -a raise 15", "ended by SIGTERM"},
        {"sh -c 'actor +a 10 -a; actor +b raise 9'", "ended by signal 9"},
        {"sh -c 'actor +a 10 -a; exit 3'", "ended with status 3, and the old with 0"},
        {"actor +a 10", "more regions unfinished"},
    };
    assert_runs(RUN "-d old actor +a 10 -a +b 10 -b");
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_runs(RUN "-d new %s; " REPORT " new >new.json", cases[i][0]);
        assert_gate_fails("old new", cases[i][1]);
        assert_gate_fails("old new.json", cases[i][1]);
    }
    assert_runs(GATE "new new.json");
}

static void a_job_that_lost_a_rank_does_not_pass(void **state)
{
    /* This launcher does not tell the job's size. */
    assert_runs("for r in 0 1; do PMIX_RANK=$r " RUN "actor +a 10 -a; done; mv papi_hl_output old; "
                "cp old/*0.json one; " REPORT " one >saved; " GATE "one one");
    assert_gate_fails("old one", "reports of 1 ranks, and the old of 2");
    assert_gate_fails("old saved", "reports of 1 ranks");

    assert_runs("for r in 0 1; do PMIX_RANK=$r " RUN
                "actor +a 5 -a exit $((3 * r)); done; papillon report");
    assert_contains(last.out, "Note: the program ended with status 3");
    assert_gate_fails("old papi_hl_output", "ended with status 3, and the old with 0");
}

static void the_first_releases_total_of_a_shared_counter_is_excused(void **state)
{
#define THREADS(adds)                                                                        \
    RUN "-e sde:::Actor::tasks -d " #adds " actor add 0 repeat 3 [ thread [ +a 1 add " #adds \
        " -a ] ]; "
    assert_runs(THREADS(100) THREADS(110) REPORT
                " 100 | sed '/\"status\"/d; s/: 300,/: 100,/' >old; " GATE "old 100");
    assert_contains(last.out, "+200.00 %  simulated  excused");
    assert_contains(last.err, "record it again");
    assert_gate_fails("old 110", "1 of 1 values rose");
    assert_runs(REPORT " 100 | sed 's/: 300,/: 100,/' >present");
    assert_gate_fails("present 100", "1 of 1 values rose");
}

static void what_differs_in_machine_or_mode_does_not_pass(void **state)
{
    assert_runs(STAT "-o old true; PAPILLON_SIM=power9 " STAT "-o power true; "
                     "sed 's/user and kernel/user/' old >user");
    assert_gate_fails("old power", "differ in the machine: simulated linux, then simulated power9");
    assert_gate_fails("old user", "differ in the modes counted: user and kernel, then user");
    assert_runs(RUN "-d a actor +a 2 -a; " RUN "-d b actor papi all-modes +a 2 -a; "
                    "PAPILLON_SIM=power9 PAPI_OUTPUT_DIRECTORY=c actor +a 2 -a");
    assert_gate_fails("a b", "modes counted: user, then user and kernel");
    assert_gate_fails("a c", "differ in the machine");
}

static void an_arm_core_s_number_is_the_same_machine_as_its_name(void **state)
{
    assert_runs(STAT "-o any true; for m in 0xd0c 0x001 A64FX 'Neoverse N1' 'Neoverse V2'; do "
                     "sed \"/\\\"machine\\\"/s/simulated linux/$m/\" any >${m#* }; done");
    assert_runs(GATE "0xd0c N1 && " GATE "N1 0xd0c && " GATE "0x001 A64FX");
    assert_gate_fails("0xd0c V2", "differ in the machine: 0xd0c, then Neoverse V2");
}

static void what_an_older_file_does_not_state_is_no_difference(void **state)
{
    assert_runs(STAT
                "-o new true; grep -vE '\"(domain|ended|machine|status|covers)\"' new >old; " GATE
                "old new");
    assert_runs(
        "sed 's/\"notes\": \\[/&\"perf events count user mode only; kernel...\",/' old >user");
    assert_gate_fails("user new", "modes counted: user, then");
}

static void stale_values_do_not_pass(void **state)
{
    assert_runs(STAT "-o old true; sed '/\"quality\"/s/simulated/stale/' old >stale; " GATE
                     "old old");
    assert_gate_fails("old stale", "cannot be checked");
    assert_contains(last.out, "stale in new");
    assert_gate_fails("stale old", "cannot be checked");
    assert_contains(last.out, "stale in old");

    /* The sensor does not move in so short a region. */
    assert_runs(
        "export PAPILLON_SIM=power9 PAPI_EVENTS=sensors_ppc:::PWRSYS:occ=0:energy; "
        "PAPI_OUTPUT_DIRECTORY=a actor +a 1000000000 -a; PAPI_OUTPUT_DIRECTORY=b actor +a 1 -a");
    assert_gate_fails("a b", "cannot be checked");
    assert_contains(last.out, "stale in new");
}

static void an_earlier_run_cannot_pass_for_one_without_regions(void **state)
{
    static const char *const commands[] = {"true", "actor +a raise 9", "./missing"};
    for (size_t i = 0; i < LENGTH(commands); i++) {
        assert_runs("rm -rf new; " RUN "-d new actor +a 10 -a; " REPORT " new >old.json; " RUN
                    "-d new %s; ls new",
                    commands[i]);
        assert_contains(last.err, "left no region report; the earlier one is now in");
        assert_int_equal(occurrences(last.out, "papi_hl_output-"), 1);
        assert_gate_fails("old.json new", "no .json files");
        assert_runs(GATE "old.json new/papi_hl_output-*");
    }
    /* Under a name that is taken, and in PAPI's own folder. */
    assert_runs("cp -r new/papi* new/papi_hl_output; " RUN "-d new true; mkdir new/papi_hl_output; "
                "echo {} >new/papi_hl_output/rank_000000.json; " RUN "-d new true; ls new");
    assert_int_equal(occurrences(last.out, "papi_hl_output-"), 3);
    assert_int_equal(occurrences(last.out, "\n"), 3);
}

static void a_rank_without_regions_clears_only_an_earlier_job(void **state)
{
#define RANK(job, rank) "PMI_JOBID=" #job " PMI_SIZE=2 PMI_RANK=" #rank " " RUN
    assert_runs(RANK(1, 0) "actor +a -a; " RANK(1, 1) "true; ls papi_hl_output");
    assert_contains(last.err, "rank 1 left no region report (it marked no region");
    assert_runs(RANK(2, 1) "true; " RANK(2, 0) "true; test ! -e papi_hl_output");
    assert_int_equal(occurrences(last.err, "the earlier one is now in"), 1);
    assert_runs("actor +serial -serial; " RANK(3, 1) "true; test ! -e papi_hl_output");
}

static void run_says_which_report_is_missing_and_why(void **state)
{
    assert_status(128 + 9, RUN "actor +a raise 9");
    assert_contains(last.err, "the command left no region report (signal 9 ended it");
    assert_status(128 + 9, RANK(1, 1) "actor +a raise 9");
    assert_contains(last.err, "rank 1 left no region report (signal 9 ended it");
    assert_runs(RUN "sh -c 'for r in 1 2 5; do PMI_SIZE=7 PMI_RANK=$r actor +a -a; done'");
    assert_contains(last.err, "there is no region report of ranks 0, 3-4, 6\n");
    assert_runs(RUN "sh -c 'for r in $(seq 0 2 20); do PMI_SIZE=21 PMI_RANK=$r actor +a -a; done'");
    assert_contains(last.err, " 13, 15 and more\n");

    /* Another job moves the folder before run looks into it. */
    assert_runs(RANK(2, 0) "sh -c 'actor +a -a; PMI_JOBID=3 PMI_RANK=1 actor +b -b'");
    assert_string_equal(last.err, "");
}

/* ./dev integration shows what the wait is for. */
static void a_signalled_rank_ends_with_or_without_the_others_reports(void **state)
{
    assert_status(128 + 15, RANK(1, 1) "actor +a -a; " RANK(1, 0) "actor +a raise 15");
    assert_string_equal(last.err, "");
    assert_status(3, RANK(2, 0) "actor on-term handle +a raise 15 -a exit 3");
    assert_runs(REPORT);
    assert_at("1", "runs/0/ranks");
}

static void numbers_that_a_tool_has_respelt_read_the_same(void **state)
{
    assert_runs(RUN "-d old actor +a +b 100 -b -a +c +d 100 -d -c; " RUN
                    "-d new actor +a +b 150 -b -a +c 100 -c; " REPORT
                    " old >clean; sed -E 's/: (-?[0-9]+)(,?)$/: \\1.0\\2/' clean >reals; "
                    "sed -E 's/:\"(-?[0-9]{1,9})\"/:\\1.0e0/' old/*/* >regions; grep -c "
                    "'\"parent\": 0.0' reals");
    assert_status(1, GATE "clean new >expected");
    assert_runs(GATE "reals new >a; " GATE
                     "regions new >b; cmp expected a && cmp expected b && cat a");
    assert_int_equal(occurrences(last.out, "above the limit"), 2);
}

static void a_baseline_whose_tree_is_broken_is_refused(void **state)
{
    static const char *const cases[][2] = {
        {"s/\"parent\": 0/\"parent\": 7/", "not an earlier region"},
        {"s/\"parent\": 0/\"parent\": 0.5/", "not an earlier region"},
        {"s/\"id\": 0/\"id\": 5/", "out of order"},
        {"s/\"id\": 1/\"id\": 1.5/", "not a whole number"},
        {"s/\"format\": 1/\"format\": 2/", "not a result of this version"},
        {"$s/$/{}/", "more text follows"},
        {"s/\"name\": \"cycles/\"name\": \"real_time_nsec/", "lists 'real_time_nsec' twice"},
        {"s/\"name\": \"cycles/\"title\": \"cycles/", "lacks its name"},
    };
    assert_runs("actor +a +b 2 -b -a; " REPORT " >clean");
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_status(1, "sed '%s' clean >bad; " GATE "bad clean", cases[i][0]);
        assert_contains(last.err, cases[i][1]);
    }
    assert_runs("actor +a -a; " REPORT " papi_hl_output* >two");
    assert_gate_fails("two clean", "holds 2 runs");
}

/* stat lists a name that it could not look up as often as it was given. */
static void an_uncounted_event_may_be_listed_twice(void **state)
{
    assert_runs("echo '{\"format\":1,\"events\":[{\"name\":\"X\",\"value\":null},"
                "{\"name\":\"X\",\"value\":null},{\"name\":\"E\",\"value\":3}]}' >old; " GATE
                "old old");
    assert_contains(last.out, "None of the 1 values checked");
    assert_runs("sed s/null/4/1 old >first; sed s/null/4/2 old >second");
    assert_gate_fails("first old", "lists 'X' twice");
    assert_gate_fails("second old", "lists 'X' twice");
}

static void either_side_may_be_a_pipe(void **state)
{
    assert_runs("actor +a 100 -a; cp papi_hl_output/* old; actor +a 110 -a; mkfifo fifo");
    assert_status(1, "cat old >fifo & " REPORT " | " GATE "fifo /dev/stdin");
    assert_contains(last.out, "+10.00 %");
    assert_runs("cat old | " GATE "papi_hl_output -");
    assert_contains(last.out, "-9.09 %");
    assert_status(1, "true | " GATE "old -");
    assert_contains(last.err, "-: the file is empty");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        region_test(a_command_that_crashed_or_failed_does_not_pass),
        region_test(regions_of_a_run_that_was_cut_short_do_not_pass),
        region_test(a_job_that_lost_a_rank_does_not_pass),
        region_test(the_first_releases_total_of_a_shared_counter_is_excused),
        region_test(what_differs_in_machine_or_mode_does_not_pass),
        region_test(an_arm_core_s_number_is_the_same_machine_as_its_name),
        region_test(what_an_older_file_does_not_state_is_no_difference),
        region_test(stale_values_do_not_pass),
        region_test(an_earlier_run_cannot_pass_for_one_without_regions),
        region_test(a_rank_without_regions_clears_only_an_earlier_job),
        region_test(run_says_which_report_is_missing_and_why),
        region_test(a_signalled_rank_ends_with_or_without_the_others_reports),
        region_test(numbers_that_a_tool_has_respelt_read_the_same),
        region_test(a_baseline_whose_tree_is_broken_is_refused),
        region_test(an_uncounted_event_may_be_listed_twice),
        region_test(either_side_may_be_a_pipe),
    };
    return run_region_tests(tests);
}
