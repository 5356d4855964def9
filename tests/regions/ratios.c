/* User events that are not plain counts: their formulas are applied last, to merged operands. */
#include "reports.h"

#define DEFINE                                                                              \
    "printf '%%s\\n' CPU,sim EVENT,IPC,DERIVED_INFIX,N0/N1,PAPI_TOT_INS,PAPI_TOT_CYC "      \
    "EVENT,RATE,DERIVED_PS,PAPI_TOT_CYC,PAPI_TOT_INS "                                      \
    "EVENT,HALF,DERIVED_INFIX,0.5*N0,PAPI_TOT_INS "                                         \
    "EVENT,PLUS,DERIVED_INFIX,N0+5,PAPI_TOT_INS "                                           \
    "EVENT,CPI,DERIVED_INFIX,N1/N0,PAPI_TOT_INS,CYCLES "                                    \
    "EVENT,NEVER,DERIVED_INFIX,'N0/(N0-N0)',CYCLES EVENT,NO,DERIVED_INFIX,N0/2,sde:::a::b " \
    "EVENT,BOTH,DERIVED_ADD,PAPI_TOT_INS,sde:::Actor::tasks "                               \
    ">events; export PAPI_USER_EVENTS_FILE=events; "
#define VALUE(id, event) PATH(id) "values/" event "/"
#define SIM_STAT "papillon --sim linux stat --format json "

static const char *const modes[] = {"detail", "aggregate"};

static void each_region_has_its_own_ratio(void **state)
{
    for (size_t i = 0; i < LENGTH(modes); i++) {
        assert_runs(DEFINE
                    "PAPILLON_REGIONS=%s PAPI_EVENTS=IPC,RATE,CPI,CYCLES actor +busy 100 -busy "
                    "+idle stall 300 -idle +again 100 stall 100 -again; cat papi_hl_output/*",
                    modes[i]);
        assert_at("0", REGION(1) "RATE");
        assert_at("500000000", REGION(2) "RATE");
        assert_at("", "papillon/threads/0/unrounded/CPI/1");
        assert_int_equal(json_object_size(at("event_definitions")), 4);
        assert_runs(REPORT);
        assert_at("0.5", VALUE(0, "IPC") "inclusive");
        assert_at("0", VALUE(1, "IPC") "inclusive");
        assert_at("0.25", VALUE(2, "IPC") "inclusive");
        assert_at("1000000000", VALUE(0, "RATE") "inclusive");
        assert_at("0", VALUE(1, "RATE") "inclusive");
        assert_at("null", VALUE(1, "CPI") "inclusive");
        assert_at("600", VALUE(1, "CYCLES") "inclusive");
        assert_at("ratio", "runs/0/metrics/2/type");
        assert_int_equal(json_array_size(at("runs/0/metrics")), 6);
    }
}

static void ratios_are_never_added_or_subtracted(void **state)
{
    for (size_t i = 0; i < LENGTH(modes); i++) {
        /* 400 instructions in 2,000 cycles; 100 in 1,000 of them are in b. */
        assert_runs(
            DEFINE
            "export PAPILLON_REGIONS=%s PAPI_EVENTS=IPC,CPI,HALF,PLUS; rm -rf papi*; "
            "PMI_RANK=0 actor +a stall 200 -a +a 100 -a thread [ +a +b 100 stall 400 -b -a ]; "
            "PMI_RANK=1 actor +a 200 -a; " REPORT,
            modes[i]);
        assert_at("0.2", VALUE(0, "IPC") "inclusive");
        assert_at("0.3", VALUE(0, "IPC") "exclusive");
        assert_at("0", VALUE(0, "IPC") "visit_min");
        assert_at("0.5", VALUE(0, "IPC") "visit_max");
        assert_at("0.1", VALUE(0, "IPC") "threads/min");
        assert_at("0.125", VALUE(0, "IPC") "ranks/min");
        assert_at("5", VALUE(0, "CPI") "inclusive");
        assert_at("2", VALUE(0, "CPI") "visit_min");
        assert_at("405", VALUE(0, "PLUS") "inclusive");
    }
    assert_runs(DEFINE "PAPI_EVENTS=HALF actor repeat 3 [ +a 1 -a ]; " REPORT);
    assert_at("1.5", VALUE(0, "HALF") "inclusive");
    assert_at("delta", "runs/0/metrics/2/type");
}

static void an_instant_ratio_is_that_of_the_readings(void **state)
{
    for (size_t i = 0; i < LENGTH(modes); i++) {
        assert_runs(DEFINE "PAPILLON_REGIONS=%s PAPI_EVENTS=IPC=instant actor +a 100 -a "
                           "+b stall 100 '?b' -b; " REPORT,
                    modes[i]);
        assert_at("0.5", VALUE(0, "IPC") "inclusive");
        assert_at("0.25", VALUE(1, "IPC") "inclusive");
    }
}

static void operands_of_different_scopes_are_merged_each_in_its_own(void **state)
{
    assert_runs(DEFINE
                "PAPI_EVENTS=BOTH actor add 0 +a 1 thread [ +a 20 add 300 -a ] 1 -a; " REPORT);
    assert_at("322", VALUE(0, "BOTH") "inclusive");
}

static void ranks_that_define_an_event_differently_give_no_total(void **state)
{
    assert_runs(DEFINE
                "export PAPI_EVENTS=IPC; PMI_RANK=0 actor +a 2 -a; sed -i s,N0/N1,N1/N0, events; "
                "PMI_RANK=1 actor +a 2 -a; " REPORT);
    assert_at("null", VALUE(0, "IPC") "inclusive");
}

static void stat_keeps_the_fraction(void **state)
{
    assert_runs(DEFINE SIM_STAT
                "-r 2 -e IPC,PAPI_TOT_INS,PAPI_TOT_CYC,RATE,NEVER,NO workload spin 20");
    /* The timed source's mix. */
    assert_near(value_of("IPC"), 0.9, 1e-4);
    assert_near(value_of("IPC"), value_of("PAPI_TOT_INS") / value_of("PAPI_TOT_CYC"), 1e-12);
    assert_near(json_number_value(at("events/0/max")), 0.9, 1e-4);
    assert_near(value_of("RATE"), 0.9 * 2e9, 1e-4);
    assert_at("simulated", "events/0/quality");
    assert_at("absent", "events/4/quality");
    assert_at("its formula divides by 0", "events/4/error");
    assert_contains(spelling(at("events/5/error")), "papillon run");
    assert_int_equal(json_array_size(at("events")), 6);
}

static void baselines_with_whole_numbers_for_ratios_still_pass(void **state)
{
#define OLD_STAT(value)                                                                            \
    "echo '{\"format\":1,\"events\":[{\"name\":\"IPC\",\"quality\":\"simulated\",\"value\":" value \
    "}]}' | "
    assert_runs(DEFINE SIM_STAT "-o new -e IPC workload spin 5; " OLD_STAT(
        "0") "papillon diff --fail-above 2 - new");
    assert_status(1, "sed 's/\"value\": 0/\"value\": 1/' new >more; " OLD_STAT(
                         "0") "papillon diff --fail-above 2 - more");
    assert_status(1, "papillon diff --fail-above 2 new more");

    assert_runs(
        DEFINE
        "PAPI_EVENTS=CPI actor +a 2 -a; " REPORT
        " | sed '/\"formula\"/d; /\"status\"/d; s/\"inclusive\": 2,/\"inclusive\": -1,/' >old; "
        "papillon diff --fail-above 2 old papi_hl_output");
    assert_contains(last.out, "excused");
    assert_contains(last.err, "record it again");
}

static void a_ratio_is_compared_only_with_one_of_the_same_formula(void **state)
{
    assert_runs(DEFINE "export PAPI_EVENTS=IPC; actor +a 2 stall 1 -a; " REPORT " >old; "
                       "papillon diff --fail-above 0 papi_hl_output old && papillon diff "
                       "--fail-above 0 old papi_hl_output");
    assert_lacks(last.out, "0.00 %");
    assert_status(1, DEFINE "sed -i s,N0/N1,N0/N1/2, events; PAPI_EVENTS=IPC actor +a 2 -a; "
                            "papillon diff --fail-above 2 old papi_hl_output");
    assert_contains(last.out, "not comparable");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        region_test(each_region_has_its_own_ratio),
        region_test(ratios_are_never_added_or_subtracted),
        region_test(an_instant_ratio_is_that_of_the_readings),
        region_test(operands_of_different_scopes_are_merged_each_in_its_own),
        region_test(ranks_that_define_an_event_differently_give_no_total),
        region_test(stat_keeps_the_fraction),
        region_test(baselines_with_whole_numbers_for_ratios_still_pass),
        region_test(a_ratio_is_compared_only_with_one_of_the_same_formula),
    };
    return run_region_tests(tests);
}
