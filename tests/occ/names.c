/* Names, listings and descriptions of sensors. */
#include "simulated.h"

static int first_event(void)
{
    int code = PAPI_NATIVE_MASK;
    assert_ok(PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, component_named("sensors_ppc")->CmpIdx));
    return code;
}

static const char *step_from(const char *name, int modifier)
{
    int code;
    assert_ok(look_up(name, &code));
    if (PAPI_enum_cmp_event(&code, modifier, component_named("sensors_ppc")->CmpIdx) != PAPI_OK)
        return "";
    return papillon_event_name(code) + strlen("sensors_ppc:::");
}

static void the_event_count_is_what_a_listing_gives(void **state)
{
    const PAPI_component_info_t *info = component_named("sensors_ppc");
    int listed = 1;
    for (int code = first_event(); PAPI_enum_cmp_event(&code, PAPI_ENUM_EVENTS, info->CmpIdx) == 0;)
        listed++;
    /* Each socket has 34 counters, with one event; the other 589 sensors have ten. */
    assert_int_equal(listed, 5958);
    assert_int_equal(info->num_native_events, listed);
    assert_int_equal(info->available_granularities, PAPI_GRN_SYS);
    assert_int_equal(info->available_domains, PAPI_DOM_ALL);
}

static void a_listing_goes_from_one_occ_to_the_first_sensor_of_the_next(void **state)
{
    assert_string_equal(papillon_event_name(first_event()), "sensors_ppc:::CURVDD:occ=0");
    assert_string_equal(step_from("MEMSPM7:occ=0:accumulator", PAPI_ENUM_EVENTS), "CURVDD:occ=1");
    assert_string_equal(step_from("MEMSPM7:occ=1:accumulator", PAPI_ENUM_EVENTS), "");
    hold(1, "CURVDD", 5700);
    assert_int_equal(read_set(running_set_named("CURVDD:occ=1")).raw[0], 57);
}

static void the_added_qualifiers_are_listed_under_their_sensor(void **state)
{
    static const char *const steps[][2] = {
        {"PWRSYS:occ=0", "PWRSYS:occ=0:value"},
        {"PWRSYS:occ=0:value", "PWRSYS:occ=0:mean"},
        {"PWRSYS:occ=0:mean", "PWRSYS:occ=0:energy"},
        {"PWRSYS:occ=0:energy", ""},
        {"PWRSYS:occ=0:min", ""},
        {"UTIL:occ=1:mean", ""},
        {"PROCOTTHROT:occ=0:accumulator", "PROCOTTHROT:occ=0:value"},
        {"PROCOTTHROT:occ=0:value", ""},
    };
    for (size_t i = 0; i < LENGTH(steps); i++)
        assert_string_equal(step_from(steps[i][0], PAPI_NTV_ENUM_UMASKS), steps[i][1]);
}

static void eight_occs_are_all_found(void **state)
{
    papillon_sim_occ_node_t node = {
        .firmware = "op920", .occs = 8, .master = 5, .uptime_ns = SECOND};
    assert_int_equal(papillon_sim_occ_replace(&node), 0);
    hold(7, "PWRPROC", 177);
    hold(5, "PWRSYS", 1999);
    assert_int_equal(component_named("sensors_ppc")->num_native_events,
                     8 * (286 * 10 + 34) + 17 * 10);
    struct set_reading reading = read_set(running_set_named("PWRPROC:occ=7", "PWRSYS:occ=5"));
    assert_int_equal(reading.raw[0], 177);
    assert_int_equal(reading.raw[1], 1999);
}

static void bad_names_are_refused_with_the_reason(void **state)
{
    static const char *const cases[][2] = {
        {"PWRSYS:occ=0x", ":occ=N"},
        {"PWRSYS:occ=9", "no such OCC"},
        {"PWRSYS:occ=2", "OCCs here: 0 to 1"},
        {"PWRSYS:occ=-1", ":occ=N"},
        {"PWRSYS:occ=x", ":occ=N"},
        {"PWRSYS:occ=00", ":occ=N"},
        {"PWRSYS:occ=", ":occ=N"},
        {"PWRSYS", "write PWRSYS:occ=0"},
        {"PWRSYS:min:occ=0", "first qualifier"},
        {"PWRSYS:occ=1", "lacks the sensor; write PWRSYS:occ=0"},
        {"PWRSYS:occ=0:", ":energy"},
        {"PWRSYS:occ=0:min:max", "at most one"},
        {"UTIL:occ=0:energy", "one of :mean"},
        {"PROCOTTHROT:occ=0", "is a counter"},
        {"PWRSY:occ=0", "PWRSY"},
        {":occ=0", "no OCC has such a sensor"},
        {"A123456789B123456789C123456789D123456789E123456789F123456789G123456789:occ=0", "such a"},
    };
    int code;
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_int_equal(look_up(cases[i][0], &code), PAPI_ENOEVNT);
        assert_contains(papillon_last_error(), cases[i][1]);
    }
    assert_ok(look_up("pwrsys:OCC=0:Csm_Min", &code));
}

static void codes_that_name_no_event_are_refused(void **state)
{
    char name[PAPI_MAX_STR_LEN];
    PAPI_event_info_t info;
    int beyond = first_event() + 100000;
    assert_int_equal(PAPI_event_code_to_name(beyond, name), PAPI_ENOEVNT);
    assert_int_not_equal(PAPI_get_event_info(beyond, &info), PAPI_OK);
    assert_int_not_equal(PAPI_add_event(set_named("UTIL:occ=0"), beyond), PAPI_OK);
}

static void descriptions_name_the_right_thing(void **state)
{
    static const char *const cases[][2] = {
        {"VOLTVDDSENSE:occ=0", "core rail (Vdd)"},
        {"VOLTVDNSENSE:occ=0", "nest rail (Vdn)"},
        {"VOLTDROOPCNTQ5:occ=0:accumulator", "Large voltage droops in quad 5"},
        {"VOLTDROOPCNTC07:occ=0:accumulator", "Small voltage droops in core 7,"},
        {"NOTBZEC12:occ=1", "core 12 was not busy"},
        {"NOTFINC00:occ=1", "core 0 finished no instruction"},
        {"TEMPGPU1MEM:occ=0", "memory of GPU 1"},
        {"PWRAPSSCH0:occ=0", "channel 0 (the whole node)"},
        {"PWRAPSSCH15:occ=0", "channel 15 (unused)"},
        {"PWRSYS:occ=0:min", "since the OCC last started"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        PAPI_event_info_t info = info_of(cases[i][0]);
        assert_contains(info.long_descr, cases[i][1]);
    }
}

static void descriptions_give_the_decoded_rate_and_the_update_period(void **state)
{
    PAPI_event_info_t fast = info_of("PWRSYS:occ=0"), slow = info_of("TEMPDIMM00:occ=0");
    assert_contains(fast.long_descr, " 2000 samples a second");
    assert_contains(slow.long_descr, " 15.625 samples a second");
    assert_contains(fast.long_descr, "every 40 ms");
}

static void every_sensor_of_every_firmware_is_described(void **state)
{
    static const char *const firmwares[] = {"master", "p10"};
    for (size_t i = 0; i < LENGTH(firmwares); i++) {
        assert_int_equal(shut_down(state) + fresh_library(state), 0);
        papillon_sim_occ_node_t node = {.firmware = firmwares[i], .occs = 1, .uptime_ns = SECOND};
        assert_int_equal(papillon_sim_occ_replace(&node), 0);
        const uint8_t *bytes = image();
        for (size_t k = 0; k < big_endian(bytes + 2, 2); k++) {
            char name[PAPI_MAX_STR_LEN];
            snprintf(name, sizeof name, "%s:occ=0:value", bytes + NAME_TABLE + k * ENTRY);
            PAPI_event_info_t info = info_of(name);
            assert_null(strstr(info.short_descr, "not know"));
            assert_in_range(strlen(info.short_descr), 10, sizeof info.short_descr - 2);
        }
    }
}

static void types_and_units_follow_the_qualifier(void **state)
{
    static const struct {
        const char *name, *units;
        int type, timescope;
    } cases[] = {
        {"CURVDD:occ=0", "A", PAPI_DATATYPE_INT64, PAPI_TIMESCOPE_POINT},
        {"PWRVDD:occ=0:accumulator", "W", PAPI_DATATYPE_INT64, PAPI_TIMESCOPE_POINT},
        {"PWRVDD:occ=0:energy", "uJ", PAPI_DATATYPE_INT64, PAPI_TIMESCOPE_SINCE_START},
        {"PWRVDD:occ=0:mean", "W", PAPI_DATATYPE_FP64, PAPI_TIMESCOPE_SINCE_START},
        {"MRDM0:occ=0:value", "GBs", PAPI_DATATYPE_FP64, PAPI_TIMESCOPE_POINT},
        {"MEMOTTHROT:occ=0:accumulator", "#", PAPI_DATATYPE_INT64, PAPI_TIMESCOPE_SINCE_START},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        PAPI_event_info_t info = info_of(cases[i].name);
        assert_string_equal(info.units, cases[i].units);
        assert_int_equal(info.data_type, cases[i].type);
        assert_int_equal(info.timescope, cases[i].timescope);
    }
}

static void names_may_fill_their_field_and_hold_any_bytes(void **state)
{
    hold(0, "TEMPNEST", 42);
    uint64_t entry = entry_of(0, "TEMPNEST");
    assert_int_equal(papillon_sim_occ_corrupt(entry, "A:\\\n\xff\"6789012345unit", 20), 0);
    const char *name = "A\\x3a\\x5c\\x0a\\xff\"6789012345:occ=0";
    assert_string_equal(step_from("VOLTDROOPCNTQ5:occ=0:accumulator", PAPI_ENUM_EVENTS), name);
    PAPI_event_info_t info = info_of(name);
    assert_string_equal(info.units, "unit");
    assert_contains(info.short_descr, "does not know");
    assert_int_equal(read_set(running_set_named(name)).raw[0], 42);
}

int run_name_tests(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_event_count_is_what_a_listing_gives),
        TEST(a_listing_goes_from_one_occ_to_the_first_sensor_of_the_next),
        TEST(the_added_qualifiers_are_listed_under_their_sensor),
        TEST(eight_occs_are_all_found),
        TEST(bad_names_are_refused_with_the_reason),
        TEST(codes_that_name_no_event_are_refused),
        TEST(descriptions_name_the_right_thing),
        TEST(descriptions_give_the_decoded_rate_and_the_update_period),
        TEST(every_sensor_of_every_firmware_is_described),
        TEST(types_and_units_follow_the_qualifier),
        TEST(names_may_fill_their_field_and_hold_any_bytes),
    };
    return cmocka_run_group_tests_name("names", tests, NULL, NULL);
}
