/* Braces and passes in stat, against the true counts of programs whose work is the same each time.
 */
#include "support/printed.h"

#define STAT(node) "papillon --sim " node " --source traced stat --format json "
#define PLAIN "\"$BUILD/tests/traced/plain\" "

static const char *status_of(const char *event)
{
    return text_of(named("events", event), "status");
}

static double share_of(const char *event)
{
    return json_number_value(json_object_get(named("events", event), "share"));
}

/* The simulator spreads a traced command's work evenly over its turns; cli/kernel has phases. */
static void events_in_braces_have_the_same_share_of_the_time(void **state)
{
#define AROUND(middle) \
    "-e 'r04c7,r01c7,r02c4,r08c4," middle ",r10c4,r00c5,r20c7' " PLAIN "vectors 3000000"
    assert_runs(STAT("skylake-sp") AROUND("r08c7"));
    assert_true(fabs(share_of("r08c7") - share_of("r04c7")) > 0.001);
    assert_runs(STAT("skylake-sp") AROUND("{r08c7,r04c7}"));
    assert_string_equal(status_of("r08c7"), "scaled");
    assert_near(share_of("r08c7"), share_of("r04c7"), 1e-12);
    assert_near(value_of("r08c7"), 3000000, 1e-4);
    assert_string_equal(last.err, "");
}

static void braces_that_are_too_full_are_counted_with_a_note(void **state)
{
    assert_runs(STAT("skylake-sp") "-e '{PAPI_FP_OPS,PAPI_TOT_INS}' " PLAIN "vectors 5000000");
    assert_near(value_of("PAPI_FP_OPS"), 6 * 5000000, 0.1);
    assert_string_equal(status_of("PAPI_FP_OPS"), "scaled");
    assert_contains(last.err, "{PAPI_FP_OPS, PAPI_TOT_INS} took separate turns");
}

static void passes_give_true_counts_even_of_a_preset_that_never_fits(void **state)
{
#define MANY "-e 'PAPI_FP_OPS,{PAPI_DP_OPS,PAPI_TOT_INS},{PAPI_SP_OPS,PAPI_TOT_INS},PAPI_BR_INS' "
    assert_runs(STAT("skylake-sp") "--passes -r 2 " MANY "-o passes " PLAIN
                                   "vectors 1000; cat passes");
    assert_int_equal(value_of("PAPI_FP_OPS"), 6000);
    assert_int_equal(value_of("PAPI_DP_OPS"), 2000);
    assert_int_equal(value_of("PAPI_SP_OPS"), 4000);
    assert_string_equal(status_of("PAPI_FP_OPS"), "exact");
    assert_string_equal(spelling(json_object_get(named("events", "PAPI_FP_OPS"), "stddev")), "0");
    assert_null(json_object_get(named("events", "PAPI_FP_OPS"), "formula"));
    assert_lacks(last.err, "different work");

    assert_runs(STAT("skylake-sp") "--passes " MANY "-o more " PLAIN "vectors 1100");
    assert_runs("papillon diff --fail-above 1 passes passes");
    assert_status(1, "papillon diff --fail-above 1 passes more");
    assert_contains(last.out, "PAPI_FP_OPS");
    assert_contains(last.out, "10.0");
}

#define MORE_THE_SECOND_TIME \
    " sh -c 'if [ -e seen ]; then n=$1; else n=$2; fi; : >seen; exec \"$0\" vectors $n' " PLAIN

static void other_work_in_a_later_pass_is_noted(void **state)
{
    assert_runs("rm -f seen;" STAT(
        "skylake-sp") "--passes -e PAPI_DP_OPS,PAPI_SP_OPS" MORE_THE_SECOND_TIME "900000 1000");
    assert_contains(last.out, "the passes did different work (instructions: ");

    /* These passes are full, so that the instructions have no counter. */
#define FULL       \
    "--passes -e " \
    "'{rc2,rc3,rc4,rc8,PAPI_LD_INS,r76},{PAPI_SR_INS,PAPI_BR_INS,PAPI_BR_CN,PAPI_FP_OPS,r76}'"
    assert_runs("rm seen;" STAT("zen4") FULL MORE_THE_SECOND_TIME "30000000 1000");
    assert_contains(last.out, "different work (CPU time: ");
    assert_runs("rm seen;" STAT("zen4") FULL MORE_THE_SECOND_TIME "900000 1000");
    assert_contains(last.out, "different work (r76: ");
}

static void top_down_shares_add_up_in_turns_and_in_passes(void **state)
{
    static const char *const nodes[][2] = {{"sapphire-rapids", "cpu"}, {"alder-lake", "cpu_core"}};
    for (size_t i = 0; i < 2 * LENGTH(nodes); i++) {
        assert_runs("pmu=%s; " STAT(
                        "%s") "%s -e \"PAPI_LST_INS,PAPI_L1_DCM,PAPI_TLB_DM,PAPI_L2_LDM,"
                              "{$pmu/slots,name=slots/,$pmu/topdown-retiring,name=a/,"
                              "$pmu/topdown-bad-spec,name=b/,$pmu/topdown-fe-bound,name=c/,"
                              "$pmu/topdown-be-bound,name=d/,PAPI_TOT_INS}\" " PLAIN "sort 30000",
                    nodes[i / 2][1], nodes[i / 2][0], i % 2 ? "--passes" : "");
        assert_string_equal(status_of("a"), i % 2 ? "exact" : "scaled");
        assert_near(value_of("a") + value_of("b") + value_of("c") + value_of("d"),
                    value_of("slots"), 1e-4);
        assert_near(value_of("a"), value_of("PAPI_TOT_INS"), 1e-6);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_in_braces_have_the_same_share_of_the_time),
        cmocka_unit_test(braces_that_are_too_full_are_counted_with_a_note),
        cmocka_unit_test(passes_give_true_counts_even_of_a_preset_that_never_fits),
        cmocka_unit_test(other_work_in_a_later_pass_is_noted),
        cmocka_unit_test(top_down_shares_add_up_in_turns_and_in_passes),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
