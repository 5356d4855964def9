/* What a release wrote is read with the same values, and what it printed is still printed. */
#include "likeness.h"
#include "regions/reports.h"

#include <glob.h>

#define GATE "papillon diff --fail-above 0 "
#define NESTED "actor +main 1000 +step 200 '?step' -step +step 600 -step -main"
#define RUN_NESTED "papillon --sim linux run -q -e PAPI_TOT_INS,PAPI_TOT_CYC,PAPI_FP_OPS "
#define STAT "papillon --sim linux stat -e PAPI_TOT_INS,PAPI_TOT_CYC "

/* Runs "papillon COMMAND --format F ARGUMENTS" in the fixture's folder, for CSV and JSON. */
static void assert_both_formats(const char *fixture, const char *command, const char *arguments)
{
    static const char *const formats[] = {"csv", "json"};
    for (size_t i = 0; i < LENGTH(formats); i++) {
        char file[64];
        snprintf(file, sizeof file, "%s.%s", command, formats[i]);
        assert_runs("cd \"$STORED/%s\"; PAPILLON_SYSROOT=node papillon %s --format %s %s", fixture,
                    command, formats[i], arguments);
        assert_printed(SAME_VALUES, fixture, file);
    }
}

static void for_each_fixture(const char *pattern, size_t count, void (*check)(const char *fixture))
{
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, count);
    for (size_t i = 0; i < count; i++)
        check(found.gl_pathv[i] + strlen(STORED "/"));
    globfree(&found);
}

#define for_each_run(check) for_each_fixture(STORED "/regions/*", 19, check)
#define for_each_stat(check) for_each_fixture(STORED "/stat/*", 8, check)

static void check_report(const char *fixture)
{
    assert_both_formats(fixture, "report", "files");
}

static void region_files_give_the_same_reports(void **state)
{
    for_each_run(check_report);
}

static void check_diff_of_regions(const char *fixture)
{
    assert_both_formats(fixture, "diff", "files files");
}

static void check_diff_of_stat(const char *fixture)
{
    assert_both_formats(fixture, "diff", "result.json result.json");
}

static void results_give_the_same_comparisons(void **state)
{
    for_each_run(check_diff_of_regions);
    for_each_stat(check_diff_of_stat);
    assert_both_formats("changes/regions", "diff",
                        "../../regions/detail/files ../../regions/grown/files");
    assert_both_formats("changes/stat", "diff",
                        "../../stat/simulated/result.json ../../stat/repeated/result.json");
}

static void check_gate_of_regions(const char *fixture)
{
    static const char *const pairs[] = {"files files", "report.json report.json",
                                        "report.json files", "files report.json"};
    for (size_t i = 0; i < LENGTH(pairs); i++) {
        /* A run that a signal ended is no baseline. */
        int fails = !strcmp(fixture, "regions/terminated");
        if (sh("cd \"$STORED/%s\"; " GATE "%s", fixture, pairs[i]) != fails)
            fail_msg("%s, %s: %s%s", fixture, pairs[i], last.out, last.err);
    }
}

static void check_gate_of_stat(const char *fixture)
{
    if (sh("cd \"$STORED/%s\"; " GATE "result.json result.json", fixture) != 0)
        fail_msg("%s: %s%s", fixture, last.out, last.err);
}

static void results_pass_against_themselves_and_their_reports(void **state)
{
    for_each_run(check_gate_of_regions);
    for_each_stat(check_gate_of_stat);
}

static void a_stored_baseline_passes_the_same_work_and_fails_more(void **state)
{
    static const char *const baselines[] = {"detail/files", "detail/report.json",
                                            "aggregate/files"};
    assert_runs(RUN_NESTED "-d same " NESTED "; " RUN_NESTED "-d more " NESTED " +main 2 -main");
    for (size_t i = 0; i < LENGTH(baselines); i++) {
        assert_runs(GATE "\"$STORED/regions/%s\" same/papi_hl_output", baselines[i]);
        assert_status(1, GATE "\"$STORED/regions/%s\" more/papi_hl_output", baselines[i]);
    }
    /* No scripted work is done, so nothing can have risen. */
    assert_runs("PAPILLON_SIM_SOURCE=scripted " STAT "--format json -o new.json true && " GATE
                "\"$STORED/stat/simulated/result.json\" new.json");
}

static void a_captured_node_gives_the_same_sensors(void **state)
{
    assert_both_formats("capture", "sensors", "");
}

static void fresh_stat_has_every_column_and_member(void **state)
{
    assert_runs(STAT "--format json true");
    assert_printed(SAME_SHAPE, "stat/simulated", "result.json");
    assert_runs(STAT "--format json -r 3 true");
    assert_printed(SAME_SHAPE, "stat/repeated", "result.json");
    assert_runs(STAT "--format csv -r 3 true");
    assert_printed(SAME_SHAPE, "stat/repeated", "another.csv");
}

static void fresh_regions_have_every_column_and_member(void **state)
{
    static const struct {
        const char *command, *file;
    } outputs[] = {
        {"report --format csv", "report.csv"},
        {"report --format json", "report.json"},
        {"diff --format csv papi_hl_output papi_hl_output", "diff.csv"},
        {"diff --format json papi_hl_output papi_hl_output", "diff.json"},
    };
    assert_runs(RUN_NESTED NESTED);
    for (size_t i = 0; i < LENGTH(outputs); i++) {
        assert_runs("papillon %s", outputs[i].command);
        assert_printed(SAME_SHAPE, "regions/detail", outputs[i].file);
    }
    assert_runs("PMI_RANK=0 PMI_SIZE=3 papillon --sim linux run -q -d rank "
                "-e PAPI_FP_OPS,perf::TASK-CLOCK actor +solve 10 -solve; cat rank/*/*");
    assert_printed(SAME_SHAPE, "regions/ranks", "files/rank_000000.json");
}

static void fresh_sensors_have_every_column_and_member(void **state)
{
    assert_runs("papillon --sim power9 --source scripted sensors --format csv");
    assert_printed(SAME_SHAPE, "capture", "sensors.csv");
    assert_runs("papillon --sim power9 --source scripted sensors --format json");
    assert_printed(SAME_SHAPE, "capture", "sensors.json");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        region_test(region_files_give_the_same_reports),
        region_test(results_give_the_same_comparisons),
        region_test(results_pass_against_themselves_and_their_reports),
        region_test(a_stored_baseline_passes_the_same_work_and_fails_more),
        region_test(a_captured_node_gives_the_same_sensors),
        region_test(fresh_stat_has_every_column_and_member),
        region_test(fresh_regions_have_every_column_and_member),
        region_test(fresh_sensors_have_every_column_and_member),
    };
    setenv("STORED", STORED, 1);
    return run_region_tests(tests);
}
