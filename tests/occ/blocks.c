/* Sensor files that are damaged, missing or out of reach. */
#include "simulated.h"

static void assert_only_occ_1_is_disabled(const char *reason)
{
    int code;
    const PAPI_component_info_t *info = component_named("sensors_ppc");
    assert_int_equal(info->disabled, 0);
    assert_true(info->partially_disabled);
    assert_contains(info->partially_disabled_reason, "OCC 1");
    assert_contains(info->partially_disabled_reason, reason);
    assert_int_equal(info->num_native_events, 303 * 10 + 34);
    assert_int_equal(look_up("PWRPROC:occ=1", &code), PAPI_ENOEVNT);
    assert_contains(papillon_last_error(), reason);
    assert_int_equal(read_set(running_set_named("PWRPROC:occ=0")).raw[0], 90);
}

static void a_corrupt_field_disables_its_occ_alone_and_is_named(void **state)
{
    static const struct {
        unsigned offset, width;
        uint64_t value;
        const char *reason;
    } cases[] = {
        {0, 1, 0, "valid byte is 0"},
        {1, 1, 2, "header version is 2"},
        {2, 2, 0, "sensor count is 0"},
        {2, 2, 1153, "sensor count is 1153"},
        {2, 2, 321, "name entry 320: the name's length"},
        {4, 1, 0, "readings version"},
        {8, 4, 0, "names offset is 0"},
        {8, 4, 0xFFFFFFF0, "names offset"},
        {8, 4, PING + 8, "names offset"},
        {8, 4, BLOCK - 2 * ENTRY, "sensor count"},
        {12, 1, 9, "names version"},
        {13, 1, 47, "entry size is 47"},
        {16, 4, BLOCK - 0x9FFF, "ping offset"},
        {20, 4, PING + 0x9FFF, "pong offset"},
        {20, 4, 0xFFFFF000, "pong offset"},
        {NAME_TABLE + 34, 1, 3, "name entry 0: the structure type is 3"},
        {NAME_TABLE + 35, 4, 7, "reading offset is 7"},
        {NAME_TABLE + 35, 4, 0xA000 - 47, "reading offset"},
        {NAME_TABLE + ENTRY + 5, 1, 'd', "CURVDd is used twice"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_int_equal(shut_down(state) + fresh_library(state), 0);
        poke(BLOCK + cases[i].offset, cases[i].width, cases[i].value);
        assert_only_occ_1_is_disabled(cases[i].reason);
    }
}

static void a_truncated_block_disables_its_occ_alone(void **state)
{
    assert_int_equal(papillon_sim_occ_truncate(2 * BLOCK - 1), 0);
    assert_only_occ_1_is_disabled("truncated block's length is 153599");
}

static void a_later_occ_works_without_the_first(void **state)
{
    poke(1, 1, 7);
    int code = PAPI_NATIVE_MASK;
    assert_ok(PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, component_named("sensors_ppc")->CmpIdx));
    assert_string_equal(papillon_event_name(code), "sensors_ppc:::CURVDD:occ=1");
}

static void without_a_sound_block_the_component_is_disabled(void **state)
{
    poke(1, 1, 7);
    poke(BLOCK + 13, 1, 0);
    const PAPI_component_info_t *info = component_named("sensors_ppc");
    assert_int_not_equal(info->disabled, 0);
    assert_contains(info->disabled_reason, "OCC 0 is disabled: the header version");
    assert_contains(info->disabled_reason, "OCC 1 is disabled: the name entry size");
    assert_int_equal(papillon_sim_occ_truncate(0), 0);
    assert_contains(component_named("sensors_ppc")->disabled_reason,
                    "is 0 but must be that of 1 to 8");
    assert_int_equal(papillon_sim_resources().descriptors, 0);
}

static void an_unreadable_file_is_told_from_a_missing_one(void **state)
{
    static const struct {
        int errnum, code;
        const char *cause, *remedy;
    } cases[] = {
        {EACCES, PAPI_EPERM, "permission denied", "chmod"},
        {EPERM, PAPI_EPERM, "permission denied", "chgrp"},
        {ENOENT, PAPI_ENOSUPP, "no such file", "PAPILLON_SYSROOT"},
        {EMFILE, PAPI_ESYS, "no file descriptors", "ulimit"},
        {EISDIR, PAPI_ESYS, "folder", "capture"},
        {EIO, PAPI_ESYS, "OCC is down", "try again"},
        {ENXIO, PAPI_ESYS, "errno 6", "log"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        papillon_sim_fail_from(PAPILLON_SIM_FILE_OPEN, 1, cases[i].errnum);
        const PAPI_component_info_t *info = component_named("sensors_ppc");
        assert_int_equal(info->disabled, cases[i].code);
        assert_contains(info->disabled_reason, "/sys/firmware/opal/exports/occ_inband_sensors");
        assert_contains(info->disabled_reason, cases[i].cause);
        assert_contains(info->disabled_reason, cases[i].remedy);
    }
    papillon_sim_clear_faults();
    assert_int_equal(component_named("sensors_ppc")->disabled, 0);
}

/* Gives the first failure; otherwise checks the values. */
static int measure(void)
{
    static const char *const names[] = {"sensors_ppc:::PWRPROC:occ=0",
                                        "sensors_ppc:::PWRMEM:occ=1:energy",
                                        "powercap_ppc:::MIN_POWER"};
    long long values[LENGTH(names)];
    int set = PAPI_NULL, status = PAPI_create_eventset(&set);
    for (size_t i = 0; i < LENGTH(names) && status == PAPI_OK; i++)
        status = PAPI_add_named_event(set, names[i]);
    if (status != PAPI_OK || (status = PAPI_start(set)) != PAPI_OK)
        return status;
    idle(25 * STEP);
    status = PAPI_stop(set, values);
    if (status == PAPI_OK) {
        assert_int_equal(values[0], 90);
        assert_near((double)values[1], 22.0 * 25 * STEP / 1000, 1e-5);
        assert_int_equal(values[2], 500);
    }
    return status;
}

static void any_failing_call_gives_an_error_and_leaks_nothing(void **state)
{
    unsigned failures = 0;
    for (unsigned nth = 1;; nth++) {
        papillon_sim_fail(PAPILLON_SIM_ANY_CALL, nth, 0);
        failures += measure() != PAPI_OK;
        if (papillon_sim_clear_faults() == 0)
            break;
        assert_ok(measure());
        assert_int_equal(shut_down(state) + fresh_library(state), 0);
    }
    assert_true(failures > 40);
}

static void a_file_can_be_copied_whole_or_in_part(void **state)
{
    char text[16] = "", long_name[300] = "";
    papillon_sim_shorten_reads(PAPILLON_SIM_FILE_READ, 2);
    const char *name = "powercap/system-powercap/powercap-max";
    assert_int_equal(papillon_read_opal_file(name, text, 3), 3);
    assert_string_equal(text, "305");
    assert_int_equal(papillon_read_opal_file(name, text, sizeof text), 5);
    assert_int_equal(papillon_read_opal_file("nothing", text, sizeof text), PAPI_ENOSUPP);
    assert_int_equal(papillon_read_opal_file(NULL, text, sizeof text), PAPI_EINVAL);
    assert_int_equal(papillon_read_opal_file(name, NULL, 1), PAPI_EINVAL);
    memset(long_name, 'x', sizeof long_name - 1);
    assert_int_equal(papillon_read_opal_file(long_name, text, sizeof text), PAPI_EINVAL);
    papillon_sim_fail(PAPILLON_SIM_FILE_READ, 2, EIO);
    assert_int_equal(papillon_read_opal_file(name, text, sizeof text), PAPI_ESYS);
}

int run_block_tests(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_corrupt_field_disables_its_occ_alone_and_is_named),
        TEST(a_truncated_block_disables_its_occ_alone),
        TEST(a_later_occ_works_without_the_first),
        TEST(without_a_sound_block_the_component_is_disabled),
        TEST(an_unreadable_file_is_told_from_a_missing_one),
        TEST(any_failing_call_gives_an_error_and_leaks_nothing),
        TEST(a_file_can_be_copied_whole_or_in_part),
    };
    return cmocka_run_group_tests_name("blocks", tests, NULL, NULL);
}
