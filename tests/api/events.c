/* Names, codes, descriptions, availability and listings. */
#include "support/scripted.h"

static PAPI_event_info_t info;

static const char *name_of(int code)
{
    static char name[PAPI_MAX_STR_LEN];
    assert_ok(PAPI_event_code_to_name(code, name));
    return name;
}

static void each_spelling_has_its_own_code(void **state)
{
    const char *spellings[] = {"perf::TASK-CLOCK", "perf::task-clock", "TASK-CLOCK"};
    for (size_t i = 0; i < LENGTH(spellings); i++) {
        assert_int_equal(code_of(spellings[i]), PAPI_NATIVE_MASK + i);
        assert_string_equal(name_of(PAPI_NATIVE_MASK + i), spellings[i]);
    }
    assert_int_equal(code_of("perf::TASK-CLOCK"), PAPI_NATIVE_MASK);
    assert_int_equal(code_of("perf_event:::perf::TASK-CLOCK"), PAPI_NATIVE_MASK);
}

static void names_drop_the_default_pmu_and_keep_other_components(void **state)
{
    assert_string_equal(name_of(code_of("sim::LOADS")), "LOADS");
    int faults = code_of("rusage:::minor_faults");
    assert_string_equal(name_of(faults), "rusage:::minor_faults");
    assert_int_equal(PAPI_get_event_component(faults), PAPI_get_component_index("rusage"));
    assert_int_equal(PAPI_get_event_component(PAPI_TOT_CYC), 0);
    assert_int_equal(PAPI_get_event_component(PAPI_NATIVE_MASK + 99), PAPI_ENOEVNT);
}

static void codes_stay_valid_as_the_table_grows(void **state)
{
    char name[64];
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < 500; i++) {
            snprintf(name, sizeof name, "perf::CYCLES:cpu=%d", i);
            assert_int_equal(code_of(name), PAPI_NATIVE_MASK + i);
            assert_string_equal(name_of(PAPI_NATIVE_MASK + i), name);
        }
    }
}

static void every_preset_translates_both_ways(void **state)
{
    for (int i = 0; i < PAPI_END_idx; i++)
        assert_int_equal(code_of(name_of(PAPI_PRESET_MASK | i)), PAPI_PRESET_MASK | i);
    assert_string_equal(name_of(PAPI_REF_CYC), "PAPI_REF_CYC");
    assert_int_equal(code_of("PAPI_tot_Cyc"), PAPI_TOT_CYC);
}

static void a_misspelt_name_gets_the_nearest(void **state)
{
    static const char *const cases[][2] = {
        {"PAPI_TOT_CYCS", "did you mean PAPI_TOT_CYC?"},
        {"papi_tot_ins", "did you mean PAPI_TOT_INS?"},
        {"TOT_ISN", "did you mean PAPI_TOT_INS?"},
        {"MEMORY_ACESSES", "did you mean MEMORY_ACCESSES?"},
        {"rusage:::minor_fault", "did you mean rusage:::minor_faults?"},
        {"peak_memory", "did you mean rusage:::peak_memory?"},
        {"zzzzzzzzzzzzzzzz", "'papillon list' shows the names"},
        {"", "is empty"},
        {"cuda:::sm_active", "no component \"cuda\""},
        {"perf:::TASK-CLOCK", "no component \"perf\""},
        {"perf::CYCLES:nonsense=1", "nonsense"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        int code = 7;
        assert_refused(PAPI_event_name_to_code(cases[i][0], &code), PAPI_ENOEVNT, cases[i][1]);
        assert_int_equal(code, 7);
    }
}

static void an_unknown_name_is_not_blamed_on_the_last_component_asked(void **state)
{
    PAPI_shutdown();
    use_machine("bgq");
    init_library();
    assert_int_equal(PAPI_query_named_event("zzzzzzzzzzzzzzzz"), PAPI_ENOEVNT);
    assert_null(strstr(papillon_last_error(), "CNK"));
}

static void each_reason_for_a_refusal_has_its_own_message(void **state)
{
    papillon_sim_set_paranoid(3);
    assert_refused(PAPI_query_event(PAPI_TOT_CYC), PAPI_EPERM, "perf_event_paranoid");
    papillon_sim_set_paranoid(2);
    assert_ok(PAPI_query_event(PAPI_TOT_CYC));
    papillon_sim_set_pmu(0);
    assert_refused(PAPI_query_event(PAPI_TOT_CYC), PAPI_ENOEVNT, "no hardware counters");
    assert_contains(papillon_last_error(), "PAPI_TOT_CYC");
    assert_ok(PAPI_query_named_event("perf::PAGE-FAULTS"));
}

static void long_names_are_refused(void **state)
{
    static char name[10001];
    memset(name, 'A', sizeof name - 1);
    assert_refused(PAPI_query_named_event(name), PAPI_EINVAL, "limit of 4095");
    assert_int_equal(PAPI_add_named_event(empty_set(), name), PAPI_EINVAL);
    name[PAPILLON_MAX_NAME_LENGTH] = '\0';
    assert_int_equal(PAPI_query_named_event(name), PAPI_ENOEVNT);
    memcpy(name + 2000, ":::", 3); // NOLINT(bugprone-not-null-terminated-result)
    assert_refused(PAPI_query_named_event(name), PAPI_ENOEVNT, "it has perf_event");
}

static void null_pointers_are_refused(void **state)
{
    int code = 0;
    assert_refused(PAPI_event_name_to_code(NULL, &code), PAPI_EINVAL, "'name' is NULL");
    assert_int_equal(PAPI_event_name_to_code("PAPI_TOT_CYC", NULL), PAPI_EINVAL);
    assert_int_equal(PAPI_event_code_to_name(PAPI_TOT_CYC, NULL), PAPI_EINVAL);
    assert_int_equal(PAPI_get_event_info(PAPI_TOT_CYC, NULL), PAPI_EINVAL);
    assert_int_equal(PAPI_query_named_event(NULL), PAPI_EINVAL);
    assert_int_equal(PAPI_enum_event(NULL, PAPI_ENUM_FIRST), PAPI_EINVAL);
}

static void codes_that_mean_nothing_are_refused(void **state)
{
    static const int cases[][3] = {
        /* code, from a look-up, from an add */
        {PAPI_END, PAPI_ENOEVNT, PAPI_ENOEVNT},
        {PAPI_PRESET_MASK | 128, PAPI_ENOTPRESET, PAPI_ENOTPRESET},
        {5, PAPI_ENOTPRESET, PAPI_EINVAL},
        {PAPI_NATIVE_MASK + 9, PAPI_ENOEVNT, PAPI_ENOCMP},
        {PAPI_UE_MASK, PAPI_ENOEVNT, PAPI_ENOEVNT},
    };
    char name[PAPI_MAX_STR_LEN];
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_int_equal(PAPI_query_event(cases[i][0]), cases[i][1]);
        assert_int_equal(PAPI_get_event_info(cases[i][0], &info), cases[i][1]);
        assert_int_equal(PAPI_event_code_to_name(cases[i][0], name), cases[i][1]);
        assert_refused(PAPI_add_event(empty_set(), cases[i][0]), cases[i][2],
                       "no event has the code");
    }
}

static int count_agreeing_presets(void)
{
    int set = empty_set(), available = 0;
    for (int code = PAPI_PRESET_MASK; code != PAPI_END; code++) {
        int answer = PAPI_query_event(code);
        assert_int_equal(PAPI_add_event(set, code), answer);
        assert_ok(PAPI_cleanup_eventset(set));
        assert_ok(PAPI_get_event_info(code, &info));
        assert_int_equal(info.count > 0, answer == PAPI_OK);
        available += answer == PAPI_OK;
    }
    return available;
}

static void query_and_add_agree_for_every_preset(void **state)
{
    assert_in_range(count_agreeing_presets(), 80, PAPI_END_idx - 1);
    papillon_sim_set_paranoid(3);
    assert_int_equal(count_agreeing_presets(), 0);
    papillon_sim_set_paranoid(2);
    papillon_sim_set_pmu(0);
    assert_int_equal(count_agreeing_presets(), 0);
}

static void a_preset_shows_how_it_is_counted(void **state)
{
    assert_ok(PAPI_get_event_info(PAPI_L1_TCH, &info));
    assert_string_equal(info.symbol, "PAPI_L1_TCH");
    assert_int_equal(info.event_type, PAPI_PRESET_BIT_CACH | PAPI_PRESET_BIT_L1);
    assert_string_equal(info.derived, "DERIVED_POSTFIX");
    assert_string_equal(info.postfix, "N0|N1|+|N2|-|");
    assert_int_equal(info.count, 3);
    assert_string_equal(info.name[2], "L1_MISSES");
    assert_int_equal(info.code[2], code_of("sim::L1_MISSES"));

    assert_ok(PAPI_get_event_info(PAPI_BR_PRC, &info));
    assert_string_equal(info.derived, "DERIVED_SUB");
    assert_ok(PAPI_get_event_info((int)info.code[0], &info));
    assert_contains(info.long_descr, "masks:");
    assert_int_equal(info.count, 0);
}

static int walk(int code, int modifier, int *at_end)
{
    int steps = 0;
    while ((*at_end = PAPI_enum_event(&code, modifier)) == PAPI_OK)
        steps++;
    return steps;
}

static void presets_are_listed_by_each_modifier(void **state)
{
    int code = PAPI_TOT_CYC, end = 0;
    assert_ok(PAPI_enum_event(&code, PAPI_ENUM_FIRST));
    assert_int_equal(code, PAPI_L1_DCM);
    int available = PAPI_get_component_info(0)->num_preset_events;
    const int cases[][3] = {
        {PAPI_ENUM_EVENTS, 107, PAPI_EINVAL},
        {PAPI_PRESET_ENUM_CPU, 107, PAPI_ENOEVNT},
        {PAPI_PRESET_ENUM_AVAIL, available - 1, PAPI_EINVAL},
        {PAPI_PRESET_ENUM_CPU_AVAIL, available - 1, PAPI_ENOEVNT},
        {PAPI_PRESET_ENUM_FIRST_COMP, 0, PAPI_ENOEVNT},
        {PAPI_PRESET_ENUM_BR, 0, PAPI_EINVAL},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_int_equal(walk(PAPI_L1_DCM, cases[i][0], &end), cases[i][1]);
        assert_int_equal(end, cases[i][2]);
    }
    assert_int_equal(PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, 1), PAPI_ENOEVNT);
    assert_int_equal(PAPI_enum_event(&(int){PAPI_UE_MASK}, PAPI_ENUM_FIRST), PAPI_ENOEVNT);
    assert_int_equal(PAPI_enum_event(&(int){-1}, PAPI_ENUM_EVENTS), PAPI_ENOEVNT);
    assert_int_equal(PAPI_enum_event(&(int){5}, PAPI_ENUM_FIRST), PAPI_EINVAL);
}

static void every_listed_native_translates_both_ways(void **state)
{
    for (int component = 0; component < PAPI_num_components(); component++) {
        if (PAPI_get_component_info(component)->disabled)
            continue;
        int code = PAPI_NATIVE_MASK, listed = 0, status;
        for (int modifier = PAPI_ENUM_FIRST;
             (status = PAPI_enum_cmp_event(&code, modifier, component)) == PAPI_OK;
             modifier = PAPI_ENUM_EVENTS, listed++) {
            assert_int_equal(code_of(name_of(code)), code);
            assert_ok(PAPI_get_event_info(code, &info));
            assert_int_equal(info.component_index, component);
            assert_true(info.long_descr[0]);
        }
        assert_int_equal(status, PAPI_EINVAL);
        assert_int_equal(listed, PAPI_get_component_info(component)->num_native_events);
    }
    assert_int_equal(PAPI_enum_cmp_event(&(int){PAPI_NATIVE_MASK}, PAPI_ENUM_FIRST, 99),
                     PAPI_ENOCMP);
    assert_int_equal(PAPI_enum_event(&(int){PAPI_NATIVE_MASK}, PAPI_NTV_ENUM_GROUPS), PAPI_EINVAL);
    assert_int_equal(PAPI_enum_event(&(int){PAPI_NATIVE_MASK + 9999}, PAPI_ENUM_EVENTS),
                     PAPI_ENOEVNT);
}

static void two_walks_over_masks_do_not_disturb_each_other(void **state)
{
    int stalls = code_of("STALLS"), atomics = code_of("ATOMICS");
    const char *expected[] = {"STALLS:FRONTEND", "ATOMICS:SUCCEEDED", "STALLS:BACKEND",
                              "ATOMICS:FAILED"};
    for (size_t i = 0; i < LENGTH(expected); i++) {
        int *code = i % 2 ? &atomics : &stalls;
        assert_ok(PAPI_enum_event(code, PAPI_NTV_ENUM_UMASKS));
        assert_string_equal(name_of(*code), expected[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scripted_test(each_spelling_has_its_own_code),
        scripted_test(names_drop_the_default_pmu_and_keep_other_components),
        scripted_test(codes_stay_valid_as_the_table_grows),
        scripted_test(every_preset_translates_both_ways),
        scripted_test(a_misspelt_name_gets_the_nearest),
        scripted_test(an_unknown_name_is_not_blamed_on_the_last_component_asked),
        scripted_test(each_reason_for_a_refusal_has_its_own_message),
        scripted_test(long_names_are_refused),
        scripted_test(null_pointers_are_refused),
        scripted_test(codes_that_mean_nothing_are_refused),
        scripted_test(query_and_add_agree_for_every_preset),
        scripted_test(a_preset_shows_how_it_is_counted),
        scripted_test(presets_are_listed_by_each_modifier),
        scripted_test(every_listed_native_translates_both_ways),
        scripted_test(two_walks_over_masks_do_not_disturb_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
