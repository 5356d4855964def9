/* The rusage component on the simulated machine, where every count is known. */
#include "support/scripted.h"

#include <errno.h>

static int set;

static int set_up(void **state)
{
    use_machine("linux");
    papillon_sim_set_paranoid(3);
    init_library();
    set = empty_set();
    return 0;
}

static void work(void)
{
    papillon_sim_run(&(papillon_sim_work_t){.count = {[PAPILLON_SIM_NANOSECONDS] = 7000000,
                                                      [PAPILLON_SIM_MINOR_FAULTS] = 500,
                                                      [PAPILLON_SIM_MAJOR_FAULTS] = 3}});
    papillon_sim_run(&(papillon_sim_work_t){.count = {[PAPILLON_SIM_NANOSECONDS] = 2000000,
                                                      [PAPILLON_SIM_VOLUNTARY_SWITCHES] = 40,
                                                      [PAPILLON_SIM_FORCED_SWITCHES] = 1},
                                            .in_kernel = 1});
}

static void every_listed_event_counts_where_perf_event_is_forbidden(void **state)
{
    static const struct {
        const char *name, *units;
        long long value;
    } events[] = {
        {"rusage:::user_time", "ns", 7000000},   {"rusage:::system_time", "ns", 2000000},
        {"rusage:::cpu_time", "ns", 9000000},    {"rusage:::minor_faults", "", 500},
        {"rusage:::major_faults", "", 3},        {"rusage:::page_faults", "", 503},
        {"rusage:::voluntary_switches", "", 40}, {"rusage:::forced_switches", "", 1},
        {"rusage:::context_switches", "", 41},   {"rusage:::peak_memory", "bytes"},
    };
    int component = PAPI_get_component_index("rusage"), code = PAPI_NATIVE_MASK;
    PAPI_event_info_t info;
    for (size_t i = 0; i < LENGTH(events); i++) {
        assert_int_equal(
            PAPI_enum_cmp_event(&code, i ? PAPI_ENUM_EVENTS : PAPI_ENUM_FIRST, component), PAPI_OK);
        assert_int_equal(PAPI_get_event_info(code, &info), PAPI_OK);
        assert_string_equal(info.symbol, events[i].name);
        assert_string_equal(info.units, events[i].units);
        assert_int_equal(info.value_type == PAPI_VALUETYPE_ABSOLUTE, !events[i].value);
        assert_int_equal(PAPI_add_event(set, code), PAPI_OK);
        assert_true(PAPI_enum_cmp_event(&(int){code}, PAPI_NTV_ENUM_UMASKS, component) < 0);
    }
    assert_true(PAPI_enum_cmp_event(&code, PAPI_ENUM_EVENTS, component) < 0);
    assert_int_equal(PAPI_get_component_info(component)->num_native_events, LENGTH(events));

    long long values[LENGTH(events)];
    work();
    assert_int_equal(PAPI_start(set), PAPI_OK);
    work();
    assert_int_equal(PAPI_stop(set, NULL), PAPI_OK);
    work();
    assert_int_equal(PAPI_read(set, values), PAPI_OK);
    for (size_t i = 0; events[i].value; i++)
        assert_int_equal(values[i], events[i].value);
}

static void names_ignore_case_and_a_misspelt_one_gets_a_suggestion(void **state)
{
    assert_int_equal(PAPI_add_named_event(set, "rusage:::PAGE_FAULTS"), PAPI_OK);
    assert_int_equal(PAPI_add_named_event(set, "rusage:::cpu_tim"), PAPI_ENOEVNT);
    assert_contains(papillon_last_error(), "cpu_time");
}

static void an_add_without_memory_leaves_the_earlier_events_working(void **state)
{
    assert_int_equal(PAPI_add_named_event(set, "rusage:::page_faults"), PAPI_OK);
    int result = PAPI_ENOMEM;
    for (unsigned nth = 1; result != PAPI_OK; nth++) {
        assert_int_equal(result, PAPI_ENOMEM);
        papillon_sim_fail(PAPILLON_SIM_ALLOCATE, nth, 0);
        result = PAPI_add_named_event(set, "rusage:::cpu_time");
        papillon_sim_clear_faults();

        long long values[2];
        assert_int_equal(PAPI_start(set), PAPI_OK);
        work();
        assert_int_equal(PAPI_stop(set, values), PAPI_OK);
        assert_int_equal(values[0], 503);
    }
}

static void each_refusal_has_its_code_and_remedy(void **state)
{
    static const struct {
        int errnum, code;
        const char *remedy;
    } refusals[] = {{ESRCH, PAPI_ESYS, "before the task is reaped"},
                    {EACCES, PAPI_EPERM, "/stat"},
                    {EPERM, PAPI_EPERM, "/stat"},
                    {EMFILE, PAPI_ESYS, "errno 24"}};
    assert_int_equal(PAPI_add_named_event(set, "rusage:::cpu_time"), PAPI_OK);
    for (size_t i = 0; i < LENGTH(refusals); i++) {
        papillon_sim_fail(PAPILLON_SIM_TASK_USAGE, 1, refusals[i].errnum);
        assert_int_equal(PAPI_start(set), refusals[i].code);
        assert_contains(papillon_last_error(), refusals[i].remedy);
    }
    assert_int_equal(PAPI_start(set), PAPI_OK);
}

#define set_test(name) cmocka_unit_test_setup_teardown(name, set_up, shut_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        set_test(every_listed_event_counts_where_perf_event_is_forbidden),
        set_test(names_ignore_case_and_a_misspelt_one_gets_a_suggestion),
        set_test(an_add_without_memory_leaves_the_earlier_events_working),
        set_test(each_refusal_has_its_code_and_remedy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
