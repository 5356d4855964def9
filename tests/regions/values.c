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
        region_test(the_extremes_of_negative_doubles_are_in_order),
        region_test(an_event_stays_stale_after_a_later_sound_reading),
    };
    return run_region_tests(tests);
}
