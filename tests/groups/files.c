/* Users' group files, and -g in each command. */
#include "support/printed.h"

#include <math.h>
#include <stdio.h>

#define RUN "papillon --sim linux --source scripted run -q -g "
#define STEADY " $BUILD/tests/groups/steady"
#define REPORT " && papillon report --format json && rm -r papi_hl_output"

static void write_own(const char *text)
{
    assert_runs("rm -f own");
    FILE *file = fopen("work/own", "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

static void assert_metric(const char *name, double expected)
{
    json_t *value = at("runs/0/regions/0/derived/%s", name);
    assert_true(json_is_number(value));
    assert_near(json_number_value(value), expected, 1e-9);
}

static void a_formula_takes_events_metrics_time_and_numbers(void **state)
{
    write_own("[_accesses]\nformula = PAPI_LD_INS + {sim::STORES}\n"
              "[minimal]\nformula = min(_accesses, 1e12, 5e8) * 2.5e-3\n"
              "[per_flop]\nformula = minimal / flops\n"
              "[rate]\nformula = branch-misses * line_size / seconds + 2 * -0.5\n"
              "[chosen]\nformula on skx, zen? = 1\nformula = NO_SUCH_EVENT\n"
              "formula on other SI* = 2 * PAPI_TOT_INS\nformula = 3\n");
    assert_runs(RUN "own" STEADY " && rm own" REPORT);
    assert_metric("minimal", 1e6);
    assert_metric("per_flop", 1 / 220.0);
    assert_metric("rate", 320e6 - 1);
    assert_metric("chosen", 2e9);
    assert_null(at("runs/0/regions/0/derived/_accesses"));
}

static void a_file_is_read_however_it_was_saved(void **state)
{
    static const char *const texts[] = {
        "[twice]\nlabel = two times\nformula = 2 * PAPI_TOT_INS\n",
        "\xef\xbb\xbf[twice]\r\nlabel = two times\r\nformula = 2 * PAPI_TOT_INS\r\n\r\n",
        "[twice]\rlabel = two times\rformula = 2 * PAPI_TOT_INS",
        "# caf\xe9\n; too\n\t[ twice ]  # it\n Label=\"two times\"\nFORMULA\t=2*PAPI_TOT_INS # x\n",
        "[twice]\nlabel =\xc2\xa0two\xc2\xa0times\nformula = '2\xc2\xa0* PAPI_TOT_INS'\n",
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        write_own(texts[i]);
        assert_runs(RUN "own" STEADY REPORT);
        assert_metric("twice", 2e9);
        assert_at("two times", "runs/0/derived/0/label");
    }
}

static void a_bad_line_is_named_and_nothing_runs(void **state)
{
    static const char *const cases[][2] = {
        {"[a]\r\n\r\nformula = 1 +\r\n", "own:3: the formula \"1 +\" needs a name"},
        {"[a]\nformula = (1\n", "own:2: the formula \"(1\" needs an operator or a closing"},
        {"[a]\nformula = {cycles\n", "own:2: the formula"},
        {"[a]\nformula = 1e30\n", "own:2: the formula"},
        {"[a]\nformula = 1,5 * cycles\n", "own:2: the formula"},
        {"[a]\n\nformula = PAPI_TOT_INZ\n", "own:3: 'PAPI_TOT_INZ' is no earlier metric"},
        {"[a]\nformula = b\n[b]\nformula = 1\n", "own:2: 'b' is no earlier metric"},
        {"[_a]\nformula = _a\n[b]\nformula = _a\n", "own:2: '_a' is no earlier metric"},
        {"[a]\nformula = flops-ipc\n", "a minus needs blanks"},
        {"[a]\nlabel = x\n[b]\nformula = 1\n", "own:1: [a] has no line 'formula"},
        {"[a]\nformula = 1\n[a]\n", "own:3: [a] is already on line 1"},
        {"[a]\nformula = cpu/event=1,umask=2/\n", "an event with slashes goes in braces"},
        {"[PAPI_TOT_INS]\nformula = PAPI_TOT_INS\n", "own:1: an event is named PAPI_TOT_INS too"},
        {"[a b]\n", "own:1: a metric's name"},
        {"[seconds]\n", "own:1: the name 'seconds' is taken"},
        {"[a\n", "own:1: a metric begins"},
        {"formula = 1\n", "own:1: only 'description'"},
        {"[a]\nlable = x\n", "own:2: 'lable' is not expected"},
        {"[a]\nnote = x\n", "own:2: 'note' is not expected"},
        {"[a]\nunit = x\nunit = y\n", "own:3: 'unit' is given twice"},
        {"[a]\nformula for skx = 1\n", "own:2: write 'formula = ...'"},
        {"[a]\nformula = 1\n  + 2\n", "own:3: expected [metric]"},
        {"[a]\noptional = maybe\n", "own:2: optional takes"},
        {"[a]\nleast_seconds = 1s\n", "own:2: least_seconds takes"},
        {"[_a]\nformula = 1+1+1+1+1+1+1+1+1\n[b]\nformula = _a+_a+_a+_a+_a+_a+_a+_a\n",
         "own:4: the formula has more than 127 terms"},
        {"", "own: it defines no metric"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_own(cases[i][0]);
        assert_status(1, "papillon --sim linux stat -g own echo ran");
        assert_contains(last.err, cases[i][1]);
        assert_string_equal(last.out, "");
    }
}

static void what_is_no_group_is_refused(void **state)
{
    assert_status(1, "papillon run -g cpi,flop echo ran");
    assert_contains(last.err, "'flop' is none of the groups cpi, flops,");
    assert_string_equal(last.out, "");
    assert_status(1, "papillon stat -g /dev/zero true");
    assert_contains(last.err, "at most 64 KiB");
    assert_status(1, "printf '\\377\\376[\\000' >wide; papillon stat -g wide true");
    assert_contains(last.err, "save it as UTF-8");
    assert_status(1, "papillon stat -g . true");
    assert_contains(last.err, "Is a directory");
    assert_status(2, "papillon stat -g , true");
    assert_status(1, "PAPILLON_SIM_PARANOID=two papillon --sim linux stat -g cpi true");
    assert_contains(last.err, "PAPILLON_SIM_PARANOID must be");
    write_own("[ipc]\nformula = 1\n");
    assert_status(1, "papillon stat -g cpi -g own true");
    assert_contains(last.err, "both cpi and own define ipc");
}

static void an_event_is_counted_once_under_the_users_name(void **state)
{
    assert_runs(RUN "CPI,cpi -e PAPI_TOT_INS,perf_event:::perf::TASK-CLOCK" STEADY REPORT);
    assert_metric("ipc", 0.5);
    assert_metric("cpus_used", 1);
    assert_int_equal(json_object_size(at("runs/0/regions/0/values")), 2 + 3);
}

static void stat_gives_the_other_metrics_and_the_reason_for_the_rest(void **state)
{
    assert_runs("papillon --sim zen4 stat -g flops,cpi --format json workload faults 2000");
    assert_true(json_is_number(json_object_get(named("metrics", "flop_rate"), "value")));
    assert_string_equal(text_of(named("metrics", "cpi"), "quality"), "simulated");
    assert_null(named("metrics", "dp_flop_rate"));
    assert_contains(last.err, "no dp_flops, dp_flop_rate: cannot count PAPI_DP_OPS: this CPU");

    write_own("[none]\nformula = 1 / (page-faults - page-faults)\n");
    assert_runs("papillon --sim linux stat -g own true");
    assert_contains(last.err, "none: its formula divides by 0");
}

static void the_ranks_of_a_job_merge_with_their_metrics(void **state)
{
    write_own("[half]\nformula = rusage:::page_faults / 2\n");
    assert_runs("for rank in 0 1; do OMPI_COMM_WORLD_RANK=$rank OMPI_COMM_WORLD_SIZE=2 "
                "papillon stat -g own -o rank%%r.json true; done; rm own; "
                "papillon report --format json rank?.json");
    assert_metric("half",
                  json_number_value(at("runs/0/regions/0/values/rusage:::page_faults/inclusive")) /
                      2);
}

static void a_saved_result_of_stat_keeps_its_metrics(void **state)
{
    write_own("[half]\nformula = rusage:::page_faults / 2\n");
    assert_runs("papillon stat -g own --format json -o saved true; rm own; papillon report saved");
    assert_contains(last.out, "half");
}

static void single_metrics_can_be_named(void **state)
{
    assert_runs(RUN "vector_share,ipc" STEADY REPORT);
    assert_metric("vector_share", 100 * 160 / 220.0);
    assert_null(at("runs/0/regions/0/derived/cpi"));
}

static void regions_refuse_a_level(void **state)
{
    write_own("[peak]\nformula = rusage:::peak_memory / 1024\n");
    assert_runs(RUN "own" STEADY REPORT);
    assert_contains(last.out, "no peak: rusage:::peak_memory is a level");
}

static void diff_does_not_compare_an_estimate_with_a_measurement(void **state)
{
    assert_runs("for level in 0 1; do PAPILLON_SIM_PARANOID=$level papillon --sim zen4 stat -g "
                "memory --format json -o $level workload faults 2000; done; papillon diff 0 1 | "
                "grep memory_bytes");
    assert_contains(last.out, "not comparable");
    assert_runs("papillon diff 0 0");
    assert_null(strstr(last.out, "not comparable"));
    assert_status(1, "papillon diff -e memory_bytes --fail-above 5 0 0");
    assert_contains(last.err, "no metric");
}

static void simulated_controllers_see_a_commands_traffic(void **state)
{
    assert_runs("papillon --sim sapphire-rapids stat -g memory_bytes -e PAPI_L3_TCM --format json "
                "workload faults 50000");
    assert_true(value_of("uncore_imc/cas_count_read/") > 0.99 * 64 * value_of("PAPI_L3_TCM"));
    assert_runs(
        "papillon --sim sapphire-rapids stat -g memory --format csv true | grep ^memory_by");
    assert_contains(last.out, ",node");
}

static void damaged_definitions_leave_the_counts(void **state)
{
    static const char *const cases[][2] = {{"s/\\[{/[[/", "metrics are damaged"},
                                           {"s/N1|/N7|/", "no cpi: its definition is damaged"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_runs(RUN "cpi" STEADY
                        " && sed -i '/metric_definitions/%s' papi_hl_output/*.json" REPORT,
                    cases[i][0]);
        assert_at("1000000000", "runs/0/regions/0/values/PAPI_TOT_INS/inclusive");
        assert_contains(last.out, cases[i][1]);
    }
}

static void list_and_explain_say_what_this_machine_gives(void **state)
{
    assert_runs("papillon --sim zen4 list groups");
    assert_contains(last.out, "flops         3 of 7 metrics");
    assert_runs("papillon --sim zen4 list --format json vector_share");
    assert_at("flops", "groups/0/name");
    assert_contains(spelling(at("groups/0/metrics/2/error")), "PAPI_DP_OPS");
    assert_null(at("groups/1"));

    assert_runs("papillon --sim skylake-sp explain retiring");
    assert_contains(last.out, "_retiring = UOPS_RETIRED:RETIRE_SLOTS");
    assert_runs("PAPILLON_SIM_PARANOID=2 papillon --sim skylake-sp explain memory");
    assert_contains(last.out, "Formula    PAPI_L3_TCM * line_size");
    assert_contains(last.out, "perf_event_paranoid");
    assert_runs("papillon --sim bgq explain retiring");
    assert_contains(last.out, "Why        top-down needs");
    write_own("[a]\nlabel = \033[2J\nformula on skx = 1\n");
    assert_runs("papillon --sim linux explain own");
    assert_contains(last.out, "there is no formula for this CPU (sim");
    assert_null(strchr(last.out, '\033'));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_formula_takes_events_metrics_time_and_numbers, empty_the_folder),
        cmocka_unit_test_setup(a_file_is_read_however_it_was_saved, empty_the_folder),
        cmocka_unit_test_setup(a_bad_line_is_named_and_nothing_runs, empty_the_folder),
        cmocka_unit_test_setup(what_is_no_group_is_refused, empty_the_folder),
        cmocka_unit_test_setup(an_event_is_counted_once_under_the_users_name, empty_the_folder),
        cmocka_unit_test_setup(stat_gives_the_other_metrics_and_the_reason_for_the_rest,
                               empty_the_folder),
        cmocka_unit_test_setup(the_ranks_of_a_job_merge_with_their_metrics, empty_the_folder),
        cmocka_unit_test_setup(a_saved_result_of_stat_keeps_its_metrics, empty_the_folder),
        cmocka_unit_test_setup(single_metrics_can_be_named, empty_the_folder),
        cmocka_unit_test_setup(regions_refuse_a_level, empty_the_folder),
        cmocka_unit_test_setup(diff_does_not_compare_an_estimate_with_a_measurement,
                               empty_the_folder),
        cmocka_unit_test_setup(simulated_controllers_see_a_commands_traffic, empty_the_folder),
        cmocka_unit_test_setup(damaged_definitions_leave_the_counts, empty_the_folder),
        cmocka_unit_test_setup(list_and_explain_say_what_this_machine_gives, empty_the_folder),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
