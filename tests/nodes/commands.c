/* The papillon command on each node, with the timed source. */
#include "support/printed.h"

#define BUSY "sh -c 'i=0; while [ $i -lt 30000 ]; do i=$((i + 1)); done'"

static void stat_counts_its_default_events(void **state)
{
    assert_runs("papillon --sim %s stat --format json -o out -- " BUSY " && cat out",
                (char *)*state);
    size_t i;
    json_t *event;
    /* A shell's peak cannot always be told from that of the command which starts it. */
    json_array_foreach (at("events"), i, event)
        if (event != named("events", "rusage:::peak_memory") &&
            !json_is_number(json_object_get(event, "value")))
            fail_msg("%s: %s", text_of(event, "name"), text_of(event, "error"));
    /* The timed mix has 900 instructions, 120 of them branches, in 1000 cycles. */
    assert_near(value_of("PAPI_TOT_INS") / value_of("PAPI_TOT_CYC"), 0.9, 0.05);
    assert_near(value_of("PAPI_BR_INS") / value_of("PAPI_TOT_CYC"), 0.12, 0.05);
    assert_true(value_of("PAPI_BR_MSP") > 0);
    assert_string_equal(text_of(named("events", "PAPI_TOT_INS"), "quality"), "simulated");
}

static void braces_with_a_common_event_give_way(void **state)
{
    assert_runs("papillon --sim skylake-sp stat -e '{r00c4,r02c4},{r00c4,r08c4},{r00c4,r10c4},"
                "{r02c4,r00c5}' true");
    assert_contains(last.err, "the parts of {r00c4, r10c4} took separate turns");
}

#define PASSES "papillon --sim skylake-sp stat --passes --format json "
#define THREE_PASSES "-e PAPI_DP_OPS,r02c4,r08c4,r10c4,r00c5,PAPI_BR_INS,perf::PAGE-FAULTS "

static void passes_are_announced_before_the_first_of_them(void **state)
{
    assert_runs(PASSES "-r 2 " THREE_PASSES "sh -c 'echo working'");
    assert_contains(last.err, "3 passes, so the command runs 6 times");
    assert_true(strstr(last.err, "pass 3: ") < strstr(last.err, "working"));
    assert_int_equal(occurrences(last.err, "working"), 6);
    assert_at("2", "runs");
    assert_at("3", "passes");
    assert_non_null(json_object_get(named("events", "PAPI_BR_INS"), "stddev"));
    assert_runs("papillon --sim skylake-sp stat --passes " THREE_PASSES "true");
    assert_contains(last.err, "In 3 passes; the times are those of the first");
}

static void a_preset_that_never_fits_is_announced_as_its_natives(void **state)
{
    assert_runs(PASSES "-e PAPI_FP_OPS,FP_ARITH_INST_RETIRED:0x03 true");
    assert_at("2", "passes");
    assert_int_equal(occurrences(last.err, "FP_ARITH_INST_RETIRED:"), 5);
}

static void events_that_fit_take_one_silent_pass(void **state)
{
    assert_runs(PASSES "-e '{PAPI_TOT_INS,PAPI_TOT_CYC},rusage:::cpu_time' sh -c 'echo working'");
    assert_string_equal(last.err, "working\n");
    assert_null(at("passes"));
    assert_runs("papillon stat --passes --format json -e rusage:::cpu_time sh -c 'echo working'");
    assert_string_equal(last.err, "working\n");
}

static void another_status_is_other_work(void **state)
{
    assert_status(1, PASSES THREE_PASSES "mkdir made");
    assert_contains(last.err, "did different work (exit status: 0 in pass 1, 1 in pass 2)");
    assert_int_equal(occurrences(last.err, "different work"), 1);
}

/* The first of these runs does far more than the others. */
#define FIRST_DOES(what) "sh -c 'i=0; mkdir $0 2>&- && " what "; true' "
#define FIRST_WORKS FIRST_DOES("while [ $i -lt 100000 ]; do i=$((i + 1)); done")

static double metric(const char *name)
{
    return json_number_value(json_object_get(named("metrics", name), "value"));
}

static void a_metric_is_of_one_pass(void **state)
{
    for (int repeats = 1; repeats <= 2; repeats++) {
        assert_runs(PASSES "-r %d -g topdown " FIRST_WORKS "top%d", repeats, repeats);
        assert_contains(last.err, "different work");
        /* The timed mix has 30 stalls of the front end in 1000 cycles. */
        assert_near(metric("frontend_bound"), 3, 0.01);
        assert_string_equal(text_of(named("metrics", "frontend_bound"), "status"), "exact");
    }
}

static void a_rate_is_over_the_time_of_its_pass(void **state)
{
    assert_runs(PASSES "-e PAPI_DP_OPS,PAPI_SP_OPS " FIRST_DOES("sleep 2") "slept");
    assert_contains(last.err, "the passes took different times");
    double first_ns = json_number_value(at("elapsed_ns"));
    assert_near(1000 * value_of("PAPI_DP_OPS") / metric("dp_flop_rate"), first_ns, 1e-6);
    double second_ns = 1000 * value_of("PAPI_SP_OPS") / metric("sp_flop_rate");
    assert_true(second_ns > 0 && second_ns < first_ns / 2);
}

static void what_spans_unlike_passes_is_an_estimate(void **state)
{
    assert_runs(PASSES "-e PAPI_FP_OPS,PAPI_BR_INS " FIRST_WORKS "spread");
    assert_string_equal(text_of(named("events", "PAPI_FP_OPS"), "status"), "scaled");
    assert_string_equal(text_of(named("events", "PAPI_BR_INS"), "status"), "exact");
    assert_true(json_is_true(json_object_get(named("metrics", "flop_rate"), "estimate")));
}

static void a_report_of_passes_has_no_exact_ratio(void **state)
{
    assert_runs(PASSES "-o saved " THREE_PASSES "true && papillon report --format json saved");
    assert_at("dp_flop_rate", "runs/0/derived/0/name");
    assert_at("scaled", "runs/0/derived/0/status");
    assert_contains(last.out, "totals of several passes");
}

static void every_pass_gets_the_same_input(void **state)
{
    assert_runs("printf 'head\\nbody\\n' >in; { read line; " PASSES THREE_PASSES "cat; } <in");
    assert_int_equal(occurrences(last.err, "body"), 3);
    assert_lacks(last.err, "head");
    assert_runs("seq 100000 | " PASSES "-r 2 " THREE_PASSES "wc -l");
    assert_int_equal(occurrences(last.err, "100000\n"), 6);
    assert_lacks(last.err, "running");
    assert_runs("papillon --sim skylake-sp stat -r 2 " THREE_PASSES "cat <in");
    assert_int_equal(occurrences(last.out, "body"), 1);
    assert_status(1, "echo | TMPDIR=nowhere " PASSES THREE_PASSES "echo working");
    assert_contains(last.err, "set TMPDIR");
    assert_lacks(last.err, "working");
}

static void an_interruption_leaves_the_later_passes_absent(void **state)
{
    assert_status(143, PASSES THREE_PASSES "sh -c 'mkdir once || "
                                           "{ sh -c \"kill -TERM $PPID\"; exec sleep 20; }'");
    assert_true(value_of("PAPI_DP_OPS") > 0);
    assert_contains(text_of(named("events", "PAPI_BR_INS"), "error"),
                    "stopped before the end of its pass");
    assert_at("signal 15", "ended");
}

static void a_search_that_is_cut_short_says_so(void **state)
{
    assert_runs(PASSES "-e $(seq -s, -f r00c4:period=%%g 21) true");
    assert_contains(last.err, "6 passes (the fewest that a short search found)");
}

#define on(node) cmocka_unit_test_prestate(stat_counts_its_default_events, node)

int main(void)
{
    const struct CMUnitTest tests[] = {
        on("skylake-sp"),
        on("sapphire-rapids"),
        on("alder-lake"),
        on("zen4"),
        on("grace"),
        cmocka_unit_test(braces_with_a_common_event_give_way),
        cmocka_unit_test(passes_are_announced_before_the_first_of_them),
        cmocka_unit_test(a_preset_that_never_fits_is_announced_as_its_natives),
        cmocka_unit_test(events_that_fit_take_one_silent_pass),
        cmocka_unit_test(another_status_is_other_work),
        cmocka_unit_test(a_metric_is_of_one_pass),
        cmocka_unit_test(a_rate_is_over_the_time_of_its_pass),
        cmocka_unit_test(what_spans_unlike_passes_is_an_estimate),
        cmocka_unit_test(a_report_of_passes_has_no_exact_ratio),
        cmocka_unit_test(every_pass_gets_the_same_input),
        cmocka_unit_test(an_interruption_leaves_the_later_passes_absent),
        cmocka_unit_test(a_search_that_is_cut_short_says_so),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
