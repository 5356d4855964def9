/* Components, names and the node's description, through PAPI. */
#include "node.h"

static const struct {
    const char *name, *first_event;
    int events;
} components[] = {
    {"linux-bgq", "PEVT_AXU_INSTR_COMMIT", 277},
    {"bgpm/L2Unit", "L2Unit:::PEVT_L2_HITS", 32},
    {"bgpm/IOUnit", "IOUnit:::PEVT_MU_PKT_INJ", 44},
    {"bgpm/NWUnit", "NWUnit:::PEVT_NW_USER_PP_SENT", 31},
    {"bgpm/CNKUnit", "CNKUnit:::PEVT_CNKNODE_MUINT", 30},
};

static void count_once(int code)
{
    int set = empty_set();
    assert_ok(PAPI_add_event(set, code));
    assert_ok(PAPI_start(set));
    assert_stops(set, 0);
    discard(set);
}

static void every_listed_event_is_described_and_can_be_counted(void **state)
{
    static PAPI_event_info_t info;
    for (int index = 0; index < (int)LENGTH(components); index++) {
        assert_int_equal(PAPI_get_component_index(components[index].name), index);
        assert_int_equal(PAPI_get_component_info(index)->num_native_events,
                         components[index].events);
        int code = PAPI_NATIVE_MASK, events = 0;
        assert_ok(PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, index));
        assert_string_equal(papillon_event_name(code), components[index].first_event);
        do {
            assert_ok(PAPI_get_event_info(code, &info));
            assert_true(strlen(info.long_descr) > strlen(info.short_descr));
            assert_int_equal(code_of(info.symbol), code);
            count_once(code);
            events++;
        } while (PAPI_enum_cmp_event(&code, PAPI_ENUM_EVENTS, index) == PAPI_OK);
        assert_int_equal(events, components[index].events);
    }
}

static void names_take_any_case_and_either_prefix(void **state)
{
    set_named("pevt_xu_br_commit", "bgpm/L2Unit:::PEVT_L2_HITS", "PEVT_L2_MISSES");
    assert_int_equal(try_set(NAMES("IOUnit:::PEVT_L2_HITS"), 0), PAPI_ENOEVNT);
    assert_refused(try_set(NAMES("L2Unit:::PEVT_CYCLES"), 0), PAPI_ENOEVNT, "leave out the prefix");
    assert_refused(try_set(NAMES("nonsense"), 0), PAPI_ENOEVNT, "Blue Gene/Q has no event");
    assert_refused(try_set(NAMES("PEVT_CYCLES:1"), 0), PAPI_ENOEVNT, "no qualifier");
}

static void a_mask_event_has_one_code_and_keeps_its_name(void **state)
{
    const char *name = "PEVT_INST_XU_GRP_MASK:837800";
    char back[PAPI_MAX_STR_LEN];
    assert_ok(PAPI_event_code_to_name(code_of(name), back));
    assert_string_equal(back, name);
    assert_int_equal(code_of(name), code_of(back));
    assert_int_not_equal(code_of(name), code_of("PEVT_INST_XU_GRP_MASK:837801"));
}

static void a_bad_mask_is_refused_and_shifts_no_position(void **state)
{
    static const char *const bad[][2] = {
        {"", "hexadecimal"},           {":", "hexadecimal"},
        {":0x", "hexadecimal"},        {":12G", "hexadecimal"},
        {":-1", "hexadecimal"},        {": 80", "hexadecimal"},
        {":80:1", "hexadecimal"},      {":0", "out of range"},
        {":10000000", "out of range"}, {":10000000000000080", "out of range"},
    };
    int set = set_named("PEVT_INST_XU_GRP_MASK:0x200");
    for (size_t i = 0; i < LENGTH(bad); i++) {
        char name[64];
        snprintf(name, sizeof name, "PEVT_INST_XU_GRP_MASK%s", bad[i][0]);
        assert_refused(PAPI_add_named_event(set, name), PAPI_ENOEVNT, bad[i][1]);
    }
    assert_refused(PAPI_add_named_event(set, "PEVT_INST_QFPU_GRP_MASK:400000"), PAPI_ENOEVNT,
                   "1 to 3FFFFF");
    char long_name[400];
    snprintf(long_name, sizeof long_name, "pevt_inst_xu_grp_mask:%0300x", UPC_P_XU_OGRP_ST);
    assert_ok(PAPI_add_named_event(set, long_name));
    assert_ok(PAPI_start(set));
    run(DO(LOADS) = 5);
    run(DO(STORES) = 60);
    assert_stops(set, 5, 60);
}

static void reset_works_while_running_and_write_does_not(void **state)
{
    int set = set_named(LOAD_EVENT);
    assert_ok(PAPI_start(set));
    run(DO(LOADS) = 5);
    assert_ok(PAPI_reset(set));
    run(DO(LOADS) = 60);
    assert_refused(PAPI_write(set, (long long[]){1}), PAPI_ECMP, "cannot write");
    assert_stops(set, 60);
}

static void a_domain_is_honoured_or_refused(void **state)
{
    static const papillon_sim_work_t in_kernel = {.count[PAPILLON_SIM_STORES] = 40, .in_kernel = 1};
    static const int domains[][2] = {{PAPI_DOM_ALL, 43}, {PAPI_DOM_KERNEL, 40}, {PAPI_DOM_USER, 3}};
    assert_int_equal(PAPI_get_component_info(0)->default_domain, PAPI_DOM_USER | PAPI_DOM_KERNEL);
    int set = set_named("PAPI_SR_INS");
    for (size_t i = 0; i < LENGTH(domains); i++) {
        assert_ok(set_domain(set, domains[i][0]));
        assert_ok(PAPI_start(set));
        run(DO(STORES) = 3);
        assert_ok(papillon_sim_run(&in_kernel));
        assert_stops(set, domains[i][1]);
    }
    assert_refused(PAPI_add_event(set, PAPI_TOT_CYC), PAPI_ECNFLCT, "cannot tell one domain");
    assert_refused(PAPI_set_multiplex(set), PAPI_ENOSUPP, "only plain sets");
    assert_refused(PAPI_add_named_event(set, "PEVT_L2_HITS"), PAPI_ENOSUPP, "only plain sets");
    assert_refused(try_set(NAMES("PAPI_SR_INS"), 1), PAPI_ECNFLCT, "another domain");
}

static void sets_can_be_made_and_destroyed_for_ever(void **state)
{
    setenv("BG_PROCESSESPERNODE", "64", 1); /* which leaves room for 68 sets */
    for (int i = 0; i < 100; i++)
        count_once(PAPI_TOT_CYC);
    for (int i = 0; i < 68; i++)
        set_named("PAPI_TOT_CYC");
    assert_refused(try_set(NAMES("PAPI_TOT_CYC"), 0), PAPI_ECOUNT, "BGPM_SETS_PER_THREAD");
}

static void a_program_keeps_its_own_use_of_bgpm(void **state)
{
    assert_ok(Bgpm_Init(BGPM_MODE_SWDISTRIB));
    int own = BGPM_SET(PEVT_CNKHWT_SYSCALL);
    count_once(PAPI_TOT_CYC);
    PAPI_shutdown();
    assert_int_equal(Bgpm_NumEvents(own), 1);
    assert_int_equal(Bgpm_ExitOnError(0), 1);
    assert_int_equal(Bgpm_PrintOnError(0), 1);
}

static void shutdown_leaves_bgpm_as_it_was_found(void **state)
{
    assert_ok(PAPI_start(set_named("PAPI_TOT_CYC", "PEVT_L2_HITS", "PEVT_NW_SENT")));
    PAPI_shutdown();
    assert_ok(Bgpm_Init(BGPM_MODE_HWDISTRIB));
    init_library();
    struct worker *other = hire(4);
    assert_int_equal(ON(other, try_set, NAMES("PAPI_TOT_CYC"), 0), PAPI_ECNFLCT);
    assert_contains(error_of(other), "another mode");
}

static void overfill_a_set(void)
{
    PAPI_shutdown();
    set_up_papi(NULL);
    int set = set_named("PEVT_CYCLES"), result = PAPI_OK;
    for (unsigned id = PEVT_INST_XU_FLD; result == PAPI_OK; id++)
        result = PAPI_add_named_event(set, Bgpm_GetEventIdLabel(id));
    printf("%d after %d", result, PAPI_num_events(set));
}

static void bgpm_never_prints_or_exits(void **state)
{
    char output[256];
    assert_ok(run_on_own_node(overfill_a_set, output, sizeof output));
    assert_string_equal(output, "-8 after 24");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PAPI_TEST(every_listed_event_is_described_and_can_be_counted),
        PAPI_TEST(names_take_any_case_and_either_prefix),
        PAPI_TEST(a_mask_event_has_one_code_and_keeps_its_name),
        PAPI_TEST(a_bad_mask_is_refused_and_shifts_no_position),
        PAPI_TEST(reset_works_while_running_and_write_does_not),
        PAPI_TEST(a_domain_is_honoured_or_refused),
        PAPI_TEST(sets_can_be_made_and_destroyed_for_ever),
        PAPI_TEST(a_program_keeps_its_own_use_of_bgpm),
        PAPI_TEST(shutdown_leaves_bgpm_as_it_was_found),
        PAPI_TEST(bgpm_never_prints_or_exits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) + test_overflow() + test_presets() +
           test_sharing() + test_threads() + test_units();
}
