/* What a region records of estimates, doubles and slow sensors. */
#include "reports.h"

/* Six counters take turns of 1 ms, so the last event is not counted in the first. */
#define MULTIPLEXED                                                                              \
    "PAPI_MULTIPLEX=1 PAPI_EVENTS=PAPI_TOT_CYC,PAPI_FP_INS,PAPI_BR_INS,PAPI_LD_INS,PAPI_SR_INS," \
    "PAPI_L1_DCM,PAPI_TOT_INS "

#define ENERGY "sensors_ppc:::PWRSYS:occ=0:energy"

static double instructions_in(int region)
{
    return json_number_value(at("runs/0/regions/%d/values/PAPI_TOT_INS/inclusive", region));
}

/* The actor does one instruction in each nanosecond. */
static void a_region_that_begins_before_an_events_turn_gets_its_share_by_time(void **state)
{
    static const char *const modes[] = {"detail", "aggregate"};
    for (size_t i = 0; i < LENGTH(modes); i++) {
        assert_runs(MULTIPLEXED "PAPILLON_REGIONS=%s actor +all 800000 +rest 3200000 -rest -all "
                                "&& " REPORT,
                    modes[i]);
        assert_near(instructions_in(0), 4000000, 1e-6);
        assert_near(instructions_in(1), 3200000, 1e-6);
    }
}

#define SIX_OTHERS "PAPI_TOT_CYC,PAPI_FP_INS,PAPI_BR_INS,PAPI_L1_DCM,PAPI_TLB_DM,PAPI_TOT_INS"
#define MORE "PAPI_BR_MSP,PAPI_TLB_IM,PAPI_HW_INT,PAPI_BR_TKN "
#define PHASES "actor +all repeat 3 [ access 7000000x100 access 41000000x1 ] -all && " REPORT

static double in_all(const char *event)
{
    json_t *value = json_object_get(at(PATH(0) "values"), event);
    return json_number_value(json_object_get(value, "inclusive"));
}

static void events_in_braces_take_the_same_turns(void **state)
{
    assert_runs("PAPI_MULTIPLEX=1 PAPI_EVENTS=PAPI_LD_INS," SIX_OTHERS ",PAPI_SR_INS," MORE PHASES);
    assert_true(fabs(in_all("PAPI_LD_INS") / in_all("PAPI_SR_INS") - 3) > 0.03);
    assert_runs("rm -r papi_hl_output; PAPI_MULTIPLEX=1 PAPI_EVENTS='PAPI_LD_INS," SIX_OTHERS
                ",{PAPI_SR_INS,PAPI_LD_INS},{PAPI_TOT_INS,PAPI_LD_INS}'," MORE PHASES);
    assert_near(in_all("PAPI_LD_INS") / in_all("PAPI_SR_INS"), 3, 1e-6);
    assert_near(in_all("PAPI_TOT_INS") / in_all("PAPI_SR_INS"), 4, 1e-6);
    assert_lacks(last.err, "separate turns");
}

/* In the order of the list, the instructions would take the loads into a bundle that is full. */
static void braces_with_a_common_event_give_way(void **state)
{
    assert_runs(
        "PAPI_MULTIPLEX=1 PAPI_EVENTS='{PAPI_TOT_INS,PAPI_LD_INS},{PAPI_TOT_INS,PAPI_TOT_CYC},"
        "{PAPI_TOT_INS,PAPI_FP_INS,PAPI_BR_INS,PAPI_L1_DCM},PAPI_TLB_DM,"
        "{PAPI_LD_INS,PAPI_SR_INS}'," MORE PHASES);
    assert_near(in_all("PAPI_LD_INS") / in_all("PAPI_SR_INS"), 3, 1e-6);
    assert_contains(last.err, "in braces with 'PAPI_TOT_INS' take separate turns");
}

static void the_operands_of_a_ratio_take_the_same_turns(void **state)
{
    assert_runs(
        "printf '%%s\\n' CPU,sim EVENT,RATIO,DERIVED_INFIX,N0/N1,PAPI_LD_INS,PAPI_SR_INS >events;"
        "PAPI_USER_EVENTS_FILE=events PAPI_MULTIPLEX=1 PAPI_EVENTS=PAPI_LD_INS," SIX_OTHERS
        ",RATIO," MORE PHASES);
    assert_near(in_all("RATIO"), 3, 1e-6);
}

static void braces_that_are_too_full_are_counted_with_a_warning(void **state)
{
    assert_runs("PAPI_MULTIPLEX=1 PAPI_EVENTS='{PAPI_SR_INS," SIX_OTHERS
                "}' actor +all access 100000000x1 -all && " REPORT);
    assert_near(in_all("PAPI_SR_INS"), 100000000, 1e-6);
    assert_contains(last.err, "in braces with 'PAPI_SR_INS' take separate turns");
}

static void top_down_events_take_their_turns_with_their_slots(void **state)
{
    static const char *const nodes[][2] = {{"sapphire-rapids", "cpu"}, {"alder-lake", "cpu_core"}};
    for (size_t i = 0; i < LENGTH(nodes); i++) {
        assert_runs("rm -rf papi_hl_output; pmu=%s; PAPILLON_SIM=%s PAPI_MULTIPLEX=1 "
                    "PAPI_EVENTS=\"PAPI_LST_INS,PAPI_L1_DCM,PAPI_TLB_DM,PAPI_L2_LDM,"
                    "{$pmu/slots,name=slots/,$pmu/topdown-retiring,name=retiring/,"
                    "$pmu/topdown-be-bound,name=back/}\" "
                    "actor +all repeat 3 [ 7000000 stall 41000000 ] -all && " REPORT,
                    nodes[i][1], nodes[i][0]);
        assert_contains(last.out, "\"scaled\"");
        assert_true(in_all("retiring") > 0);
        assert_near(in_all("retiring") + in_all("back"), in_all("slots"), 1e-6);
    }
}

static void the_extremes_of_negative_doubles_are_in_order(void **state)
{
    assert_runs("PAPILLON_REGIONS=aggregate PAPI_EVENTS=sde:::Actor::level=instant actor "
                "level -2.5 +a -a level -0.5 +a -a level -7.5 +a -a && " REPORT);
    assert_at("-7.5", PATH(0) "values/sde:::Actor::level/visit_min");
    assert_at("-0.5", PATH(0) "values/sde:::Actor::level/visit_max");
}

/* A sensor is not updated within 10 ns. */
static void an_event_stays_stale_after_a_later_sound_reading(void **state)
{
    static const char *const cases[][2] = {{"+long 1000000000 -long", "simulated"},
                                           {"+short 10 -short +long 1000000000 -long", "stale"}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_runs("PAPILLON_SIM=power9 PAPI_EVENTS=" ENERGY " actor %s && cat papi_hl_output/*",
                    cases[i][0]);
        assert_at(cases[i][1], "papillon/events/" ENERGY "/quality");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        region_test(a_region_that_begins_before_an_events_turn_gets_its_share_by_time),
        region_test(events_in_braces_take_the_same_turns),
        region_test(braces_with_a_common_event_give_way),
        region_test(the_operands_of_a_ratio_take_the_same_turns),
        region_test(braces_that_are_too_full_are_counted_with_a_warning),
        region_test(top_down_events_take_their_turns_with_their_slots),
        region_test(the_extremes_of_negative_doubles_are_in_order),
        region_test(an_event_stays_stale_after_a_later_sound_reading),
    };
    return run_region_tests(tests);
}
