/* Regions of multiplexed events. The actor does one instruction in each nanosecond. */
#include "reports.h"

/* Six counters take turns of 1 ms, so the last event is not counted in the first. */
#define MULTIPLEXED                                                                              \
    "PAPI_MULTIPLEX=1 PAPI_EVENTS=PAPI_TOT_CYC,PAPI_FP_INS,PAPI_BR_INS,PAPI_LD_INS,PAPI_SR_INS," \
    "PAPI_L1_DCM,PAPI_TOT_INS "

static double instructions_in(int region)
{
    return json_number_value(at("runs/0/regions/%d/values/PAPI_TOT_INS/inclusive", region));
}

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        region_test(a_region_that_begins_before_an_events_turn_gets_its_share_by_time),
    };
    return run_region_tests(tests);
}
