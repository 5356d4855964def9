/* Blue Gene/Q's EMON component. Expected watts are k times volts times amperes, worked by hand. */
#include "support/scripted.h"

#include <errno.h>

/* As a program that uses EMON beside PAPI does. */
#define EMON_DEFINE_GLOBALS
#include <spi/include/emon/emon.h>

static const struct {
    const char *name;
    double idle, busy;
} domains[] = {{"EMON_DOMAIN_ALL", 1448.6, 2351},
               {"DOMAIN8", 60, 60},
               {"DOMAIN7", 57.6, 72},
               {"DOMAIN6", 48, 72},
               {"DOMAIN4", 99, 99},
               {"DOMAIN3", 160, 160},
               {"DOMAIN2", 224, 448},
               {"DOMAIN1", 800, 1440}};

static void values_follow_the_name_and_the_load(void **state)
{
    int set = empty_set();
    for (size_t i = 0; i < LENGTH(domains); i++)
        add_named(set, domains[i].name);
    struct set_reading at_rest = read_set(started(set));
    run(DO(NANOSECONDS) = SECOND);
    assert_ok(PAPI_reset(set));
    struct set_reading at_work = read_set(set);
    for (size_t i = 0; i < LENGTH(domains); i++) {
        assert_true(at_work.quality[i].is_double);
        assert_near(at_rest.value[i], domains[i].idle, 1e-9);
        assert_near(at_work.value[i], domains[i].busy, 1e-9);
        assert_near(read_double(running_set_named(domains[i].name)), domains[i].busy, 1e-9);
    }
    assert_ok(EMON_SetupPowerMeasurement());
    assert_near(EMON_GetPower(), domains[0].busy, 1e-9);
}

static void a_set_may_hold_the_cpu_too_and_accum_adds_doubles(void **state)
{
    int set = started(add_named(set_of(PAPI_LD_INS), "DOMAIN2"));
    union {
        long long whole[2];
        double real[2];
    } totals = {{0}};
    run(DO(LOADS) = 5, DO(NANOSECONDS) = SECOND);
    assert_ok(PAPI_accum(set, totals.whole));
    idle(SECOND);
    assert_ok(PAPI_accum(set, totals.whole));
    assert_int_equal(totals.whole[0], 5);
    assert_near(totals.real[1], 448 + 224, 1e-9);
}

static void events_are_levels_in_watts_that_threads_share(void **state)
{
    assert_int_equal(component_named("EMON")->num_native_events, LENGTH(domains));
    for (size_t i = 0; i < LENGTH(domains); i++) {
        PAPI_event_info_t info = info_of(domains[i].name);
        assert_string_equal(info.units, "W");
        assert_int_equal(info.data_type, PAPI_DATATYPE_FP64);
        assert_int_equal(info.value_type, PAPI_VALUETYPE_ABSOLUTE);
        int code;
        papillon_scope_t scope;
        assert_ok(PAPI_event_name_to_code(domains[i].name, &code));
        assert_int_equal(code, info.event_code);
        assert_ok(papillon_get_scope(code, &scope));
        assert_int_equal(scope.kind, PAPILLON_NODE);
    }
}

static void a_failed_setup_or_read_is_an_error(void **state)
{
    long long value;
    assert_ok(papillon_sim_fail(PAPILLON_SIM_EMON, 1, ENODEV));
    assert_refused(look_up("DOMAIN1", &(int){0}), PAPI_ENOEVNT, "does not answer");
    int set = running_set_named("DOMAIN1");
    assert_ok(papillon_sim_fail(PAPILLON_SIM_EMON, 1, 0));
    assert_refused(PAPI_read(set, &value), PAPI_ESYS, "power monitor");
    assert_near(read_double(set), 800, 1e-9);
}

static void an_old_board_lacks_the_seventh_domain(void **state)
{
    papillon_sim_cnk_use_old_fpga();
    assert_refused(PAPI_add_event(empty_set(), code_of("DOMAIN7")), PAPI_ENOEVNT, "too old");
    assert_near(read_double(running_set_named("EMON_DOMAIN_ALL")), 1448.6 - 57.6, 1e-9);
}

static void other_programs_never_ask_the_monitor(void **state)
{
    assert_true(PAPI_num_components() > PAPI_get_component_index("EMON"));
    assert_stops(running_set_of(PAPI_LD_INS), 0);
    assert_int_equal(papillon_sim_call_count(PAPILLON_SIM_EMON), 0);
}

#define on_bgq(test) scripted_test_on("bgq", test)

int main(void)
{
    event_prefix = "EMON:::";
    const struct CMUnitTest tests[] = {
        on_bgq(values_follow_the_name_and_the_load),
        on_bgq(a_set_may_hold_the_cpu_too_and_accum_adds_doubles),
        on_bgq(events_are_levels_in_watts_that_threads_share),
        on_bgq(a_failed_setup_or_read_is_an_error),
        on_bgq(an_old_board_lacks_the_seventh_domain),
        on_bgq(other_programs_never_ask_the_monitor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
