/* Init and shutdown, components, information, timers and error codes. */
#include "support/scripted.h"

#include <errno.h>
#include <linux/perf_event.h>

static void only_known_versions_are_accepted(void **state)
{
    assert_refused(PAPI_library_init(0x07030000), PAPI_EINVAL, "7.3.0");
    assert_contains(papillon_last_error(), "this library is PAPI 7.2");
    assert_int_equal(PAPI_library_init(0x07020100), PAPI_EINVAL);
    assert_int_equal(PAPI_is_initialized(), PAPI_NOT_INITED);
    assert_int_equal(PAPI_library_init(0x07020000), 0x07020000);
    assert_int_equal(PAPI_is_initialized(), PAPI_LOW_LEVEL_INITED);
}

static void the_version_given_outranks_the_soname(void **state)
{
    assert_int_equal(PAPI_library_init(0x07010000), 0x07010000);
    PAPI_event_info_t info = {.num_quals = -1};
    assert_ok(PAPI_get_event_info(PAPI_BR_CN, &info));
    assert_true(info.event_type == 0xc0 && info.num_quals == -1);
    init_library();
    assert_ok(PAPI_get_event_info(PAPI_BR_CN, &info));
    assert_true(info.event_type == 0x180 && info.num_quals == 0);
}

static void a_second_init_changes_nothing_unless_it_may_steal(void **state)
{
    int set = running_set_of(PAPI_LD_INS);
    init_library();
    run(DO(LOADS) = 3);
    assert_reads(set, 3);

    setenv("PAPI_ALLOW_STOLEN", "1", 1);
    init_library();
    assert_string_equal(getenv("PAPI_ALLOW_STOLEN"), "stolen");
    unsetenv("PAPI_ALLOW_STOLEN");
    assert_int_equal(PAPI_num_events(set), PAPI_ENOEVST);
}

static void assert_calls_need_init(void)
{
    int number = PAPI_NULL;
    long long values[1];
    char name[PAPI_MAX_STR_LEN];
    void *data = NULL;
    static PAPI_event_info_t info;
    PAPI_option_t option = {.domain = {0, 0, PAPI_DOM_USER}};
    int results[] = {
        PAPI_create_eventset(&number),
        PAPI_event_name_to_code("PAPI_TOT_CYC", &number),
        PAPI_event_code_to_name(PAPI_NATIVE_MASK, name),
        PAPI_get_event_info(PAPI_TOT_CYC, &info),
        PAPI_query_event(PAPI_TOT_CYC),
        PAPI_enum_event(&number, PAPI_ENUM_FIRST),
        PAPI_get_event_component(PAPI_TOT_CYC),
        PAPI_add_event(0, PAPI_TOT_CYC),
        PAPI_add_named_event(0, "PAPI_TOT_CYC"),
        PAPI_start(0),
        PAPI_read(0, values),
        PAPI_read(1000, values),
        PAPI_stop(0, values),
        PAPI_cleanup_eventset(0),
        PAPI_thread_init(PAPI_thread_id),
        PAPI_register_thread(),
        PAPI_list_threads(NULL, &number),
        PAPI_get_thr_specific(0, &data),
        PAPI_set_thr_specific(0, data),
        PAPI_get_opt(PAPI_CLOCKRATE, NULL),
        PAPI_set_opt(PAPI_DOMAIN, &option),
        PAPI_destroy_eventset(&(int){0}),
        PAPI_assign_eventset_component(0, 0),
        PAPI_overflow(0, PAPI_TOT_CYC, 0, 0, NULL),
        papillon_get_scope(PAPI_TOT_CYC, &(papillon_scope_t){0}),
        papillon_which_fit(PAPI_NULL, NULL, 0, NULL),
        papillon_keep_together(0, &(int){PAPI_TOT_CYC}, 1),
        papillon_get_perf_attr(PAPI_TOT_CYC, PAPI_DOM_USER, 0, &(struct perf_event_attr){0}),
    };
    for (size_t i = 0; i < LENGTH(results); i++)
        if (results[i] != PAPI_ENOINIT)
            fail_msg("call %zu gave %d", i, results[i]);
    assert_contains(papillon_last_error(), "PAPI_library_init");
    assert_null(PAPI_get_hardware_info());
    assert_null(PAPI_get_executable_info());
    assert_null(PAPI_get_shared_lib_info());
}

static void calls_before_init_and_after_shutdown_are_refused(void **state)
{
    PAPI_shutdown();
    assert_calls_need_init();
    init_library();
    running_set_of(PAPI_TOT_CYC);
    PAPI_shutdown();
    assert_calls_need_init();
}

static void some_calls_work_before_init(void **state)
{
    assert_int_equal(PAPI_get_opt(PAPI_LIB_VERSION, NULL), PAPI_VERSION);
    assert_true(PAPI_num_components() >= 2);
    assert_int_equal(PAPI_get_component_index("perf_event"), 0);
    assert_string_equal(PAPI_get_component_info(0)->short_name, "perf");
    assert_non_null(PAPI_strerror(PAPI_EINVAL));
    assert_int_equal(papillon_origin(), PAPILLON_SIMULATED);
    assert_true(strspn(papillon_version(), "0123456789.") == strlen(papillon_version()));
}

static void a_shutdown_forgets_codes_and_handles(void **state)
{
    int first = code_of("sim::LOADS");
    int second = code_of("sim::STORES");
    running_set_of(first, second);
    PAPI_shutdown();
    init_library();
    assert_null(papillon_event_name(second));
    assert_int_equal(code_of("sim::STORES"), first);
    assert_int_equal(empty_set(), 0);
}

static void init_touches_no_component(void **state)
{
    init_library();
    assert_int_equal(papillon_sim_call_count(PAPILLON_SIM_PERF_OPEN), 0);
    assert_int_equal(papillon_sim_call_count(PAPILLON_SIM_FILE_OPEN), 0);
    assert_int_equal(papillon_sim_call_count(PAPILLON_SIM_ENCODING), 0);
    assert_int_equal(papillon_sim_call_count(PAPILLON_SIM_SYSTEM_INFO), 0);
}

static void component_info_is_complete(void **state)
{
    int available = 0;
    for (int i = 0; i < PAPI_END_idx; i++)
        available += PAPI_query_event(PAPI_PRESET_MASK | i) == PAPI_OK;
    const PAPI_component_info_t *cpu = PAPI_get_component_info(0);
    assert_string_equal(cpu->name, "perf_event");
    assert_int_equal(cpu->disabled, PAPI_OK);
    assert_int_equal(cpu->num_cntrs, 6);
    assert_int_equal(PAPI_num_hwctrs(), 6);
    assert_int_equal(cpu->num_preset_events, available);
    for (int i = 0; i < PAPI_num_components(); i++) {
        const PAPI_component_info_t *info = PAPI_get_component_info(i);
        assert_int_equal(info->CmpIdx, i);
        assert_int_equal(PAPI_get_component_index(info->name), i);
        assert_int_equal(info->disabled != PAPI_OK, info->disabled_reason[0] != '\0');
    }
    assert_null(PAPI_get_component_info(PAPI_num_components()));
    assert_null(PAPI_get_component_info(-1));
    assert_refused(PAPI_get_component_index("perf"), PAPI_ENOCMP, "it has perf_event, rusage");
    assert_int_equal(PAPI_get_component_index(NULL), PAPI_EINVAL);
    assert_int_equal(PAPI_num_cmp_hwctrs(99), PAPI_ECMP);
}

static void disable_the_cpu(int unused)
{
    int set = PAPI_NULL, code = PAPI_NATIVE_MASK;
    REQUIRE(PAPI_disable_component_by_name("nothing") == PAPI_ENOCMP);
    REQUIRE(PAPI_disable_component(99) == PAPI_ENOCMP);
    REQUIRE(PAPI_disable_component_by_name("perf_event") == PAPI_OK);
    REQUIRE(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
    REQUIRE(PAPI_get_component_info(0)->disabled == 1);
    REQUIRE(PAPI_disable_component(1) == PAPI_ENOINIT);
    REQUIRE(PAPI_create_eventset(&set) == PAPI_OK);
    REQUIRE(PAPI_add_event(set, PAPI_TOT_CYC) == PAPI_ECMP_DISABLED);
    REQUIRE(strstr(papillon_last_error(), "the program disabled it"));
    REQUIRE(PAPI_assign_eventset_component(set, 0) == PAPI_ECMP_DISABLED);
    REQUIRE(PAPI_set_domain(PAPI_DOM_USER) == PAPI_ECMP_DISABLED);
    REQUIRE(PAPI_set_granularity(PAPI_GRN_THR) == PAPI_ECMP_DISABLED);
    REQUIRE(PAPI_add_named_event(set, "perf::CYCLES") == PAPI_ENOEVNT);
    REQUIRE(PAPI_add_named_event(set, "perf_event:::perf::CYCLES") == PAPI_ENOEVNT);
    REQUIRE(strstr(papillon_last_error(), "the program disabled it"));
    REQUIRE(PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, 0) == PAPI_ENOCMP);
    REQUIRE(PAPI_add_named_event(set, "rusage:::minor_faults") == PAPI_OK);
}

static void a_disabled_component_says_why(void **state)
{
    in_child(disable_the_cpu, 0);
}

static void information_describes_the_machine_and_the_program(void **state)
{
    const PAPI_hw_info_t *hardware = PAPI_get_hardware_info();
    assert_contains(hardware->model_string, "simulated linux");
    assert_int_equal(hardware->cpu_max_mhz, 2000);
    assert_ptr_equal(PAPI_get_hardware_info(), hardware);

    static int in_data = 1;
    const PAPI_exe_info_t *program = PAPI_get_executable_info();
    assert_contains(program->fullname, "test_api_library");
    assert_in_range((uintptr_t)&in_data, (uintptr_t)program->address_info.data_start,
                    (uintptr_t)program->address_info.bss_end);
    assert_ptr_equal(PAPI_get_executable_info(), program);

    assert_non_null(PAPI_get_shared_lib_info());
    const PAPI_shlib_info_t *libraries = PAPI_get_shared_lib_info();
    int found = 0;
    for (int i = 0; i < libraries->count; i++)
        found += strstr(libraries->map[i].name, "libpapi.so") != NULL;
    assert_int_equal(found, 1);

    PAPI_dmem_info_t memory;
    assert_ok(PAPI_get_dmem_info(&memory));
    assert_int_equal(memory.pagesize, sysconf(_SC_PAGESIZE));
    assert_int_equal(PAPI_get_dmem_info(NULL), PAPI_EINVAL);
}

static void information_that_cannot_be_had_is_an_error(void **state)
{
    PAPI_dmem_info_t memory;
    papillon_sim_fail_from(PAPILLON_SIM_SYSTEM_INFO, 1, EMFILE);
    assert_null(PAPI_get_hardware_info());
    assert_null(PAPI_get_executable_info());
    assert_null(PAPI_get_shared_lib_info());
    assert_int_equal(PAPI_get_opt(PAPI_CLOCKRATE, NULL), PAPI_ESYS);
    assert_refused(PAPI_get_dmem_info(&memory), PAPI_ESYS, strerror(EMFILE));
    papillon_sim_fail_from(PAPILLON_SIM_SYSTEM_INFO, 1, ENOMEM);
    assert_int_equal(PAPI_get_dmem_info(&memory), PAPI_ENOMEM);
    papillon_sim_clear_faults();
    assert_non_null(PAPI_get_hardware_info());
}

static void virtual_time_stands_still_while_the_thread_sleeps(void **state)
{
    long long (*timers[])(void) = {PAPI_get_real_nsec, PAPI_get_real_usec, PAPI_get_real_cyc,
                                   PAPI_get_virt_nsec, PAPI_get_virt_usec, PAPI_get_virt_cyc};
    long long before[LENGTH(timers)];
    for (size_t i = 0; i < LENGTH(timers); i++)
        before[i] = timers[i]();
    run(DO(NANOSECONDS) = 3 * MILLISECOND);
    papillon_sim_sleep(4 * MILLISECOND);
    const long long expected[] = {7000000, 7000, 14000000, 3000000, 3000, 6000000};
    for (size_t i = 0; i < LENGTH(timers); i++)
        assert_int_equal(timers[i]() - before[i], expected[i]);
}

static void each_code_has_its_own_phrase(void **state)
{
    for (int code = 0; code > -PAPI_NUM_ERRORS; code--)
        for (int other = 0; other > code; other--)
            assert_string_not_equal(PAPI_strerror(code), PAPI_strerror(other));
    assert_null(PAPI_strerror(-PAPI_NUM_ERRORS));
    assert_null(PAPI_strerror(1));
}

static void a_simulated_value_is_never_called_exact(void **state)
{
    static const struct {
        papillon_quality_t quality;
        const char *name;
    } cases[] = {
        {{PAPILLON_EXACT, PAPILLON_MEASURED}, "exact"},
        {{PAPILLON_SCALED, PAPILLON_MEASURED}, "scaled"},
        {{PAPILLON_EXACT, PAPILLON_SIMULATED}, "simulated"},
        {{PAPILLON_SCALED, PAPILLON_TRACED}, "traced"},
        {{PAPILLON_STALE, PAPILLON_SIMULATED}, "stale"},
        {{PAPILLON_ABSENT, PAPILLON_MEASURED}, "absent"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_string_equal(papillon_quality_name(&cases[i].quality), cases[i].name);
    papillon_quality_t quality;
    assert_ok(papillon_get_quality(running_set_of(PAPI_TOT_INS), &quality));
    assert_string_equal(papillon_quality_name(&quality), "simulated");
    assert_string_equal(papillon_quality_name(NULL), "absent");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_before_init(only_known_versions_are_accepted),
        test_before_init(the_version_given_outranks_the_soname),
        scripted_test(a_second_init_changes_nothing_unless_it_may_steal),
        test_before_init(calls_before_init_and_after_shutdown_are_refused),
        test_before_init(some_calls_work_before_init),
        scripted_test(a_shutdown_forgets_codes_and_handles),
        test_before_init(init_touches_no_component),
        scripted_test(component_info_is_complete),
        test_before_init(a_disabled_component_says_why),
        scripted_test(information_describes_the_machine_and_the_program),
        scripted_test(information_that_cannot_be_had_is_an_error),
        scripted_test(virtual_time_stands_still_while_the_thread_sleeps),
        scripted_test(each_code_has_its_own_phrase),
        scripted_test(a_simulated_value_is_never_called_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
