#include "simulated.h"

#define CAP "powercap_ppc:::CURRENT_POWER"

static int write_cap(int set, long long watts)
{
    return PAPI_write(set, &watts);
}

static void the_three_limits_are_listed_and_read(void **state)
{
    static const long long expected[] = {500, 3050, 3050};
    const PAPI_component_info_t *info = component_named("powercap_ppc");
    int code = PAPI_NATIVE_MASK, listed = 0;
    for (int step = PAPI_ENUM_FIRST; PAPI_enum_cmp_event(&code, step, info->CmpIdx) == PAPI_OK;
         step = PAPI_ENUM_EVENTS) {
        assert_int_equal(read_set(running_set_named(papillon_event_name(code))).raw[0],
                         expected[listed++ % 3]);
    }
    assert_int_equal(listed, 3);
    assert_int_equal(info->num_native_events, 3);
    assert_ok(look_up("powercap_ppc:::min_power", &code));
    assert_int_not_equal(PAPI_enum_cmp_event(&code, PAPI_NTV_ENUM_UMASKS, info->CmpIdx), PAPI_OK);
}

static void the_cap_is_described_as_a_cap_and_unknown_names_are_refused(void **state)
{
    int code;
    PAPI_event_info_t info = info_of(CAP);
    assert_contains(info.long_descr, "not the power drawn");
    assert_string_equal(info.units, "W");
    assert_int_equal(look_up("powercap_ppc:::POWER", &code), PAPI_ENOEVNT);
}

static void a_written_cap_holds_the_power_down_and_outlives_the_library(void **state)
{
    int cap = running_set_named(CAP, "powercap_ppc:::MAX_POWER");
    int sensors =
        running_set_named("PWRSYS:occ=0", "FREQA:occ=1", "PROCPWRTHROT:occ=0:accumulator");
    assert_ok(PAPI_write(cap, (long long[]){700, 1}));
    run(DO(NANOSECONDS) = SECOND);
    struct set_reading reading = read_set(sensors);
    assert_int_equal(reading.raw[0], 700);
    assert_in_range(reading.raw[1], 2000, 2999);
    assert_true(reading.raw[2] > 0);
    assert_int_equal(read_set(cap).raw[1], 3050);

    PAPI_shutdown();
    init_library();
    cap = running_set_named(CAP);
    papillon_sim_shorten_reads(PAPILLON_SIM_FILE_READ, 1);
    assert_int_equal(read_set(cap).raw[0], 700);
    assert_ok(write_cap(cap, 0));
    assert_int_equal(read_set(cap).raw[0], 3050);
}

static void a_write_without_the_cap_in_the_set_changes_nothing(void **state)
{
    assert_ok(write_cap(running_set_named("powercap_ppc:::MIN_POWER"), 800));
    assert_int_equal(papillon_sim_call_count(PAPILLON_SIM_FILE_WRITE), 0);
}

static void a_cap_out_of_range_is_refused_with_the_range(void **state)
{
    static const long long refused[] = {499, 3051, -1, (1LL << 32) + 600};
    int set = running_set_named(CAP);
    for (size_t i = 0; i < LENGTH(refused); i++) {
        assert_int_equal(write_cap(set, refused[i]), PAPI_EINVAL);
        assert_contains(papillon_last_error(), "500 to 3050");
    }
    assert_int_equal(read_set(set).raw[0], 3050);
    assert_ok(write_cap(set, 500));
    assert_ok(write_cap(set, 3050));
}

static void users_who_may_not_write_can_still_read(void **state)
{
    assert_int_equal(papillon_sim_occ_allow_capping(0), 0);
    int set = running_set_named(CAP);
    assert_int_equal(write_cap(set, 800), PAPI_EPERM);
    assert_contains(papillon_last_error(), "system-powercap/powercap-current: permission denied");
    assert_int_equal(read_set(set).raw[0], 3050);
}

static void failed_reads_and_writes_of_the_cap_are_errors(void **state)
{
    long long value;
    int set = running_set_named(CAP);
    papillon_sim_fail(PAPILLON_SIM_FILE_WRITE, 1, EIO);
    assert_int_equal(write_cap(set, 800), PAPI_ESYS);
    assert_int_equal(papillon_sim_occ_freeze(0, 1), 0);
    assert_int_equal(write_cap(set, 800), PAPI_ESYS);
    assert_int_equal(PAPI_read(set, &value), PAPI_ESYS);
    assert_contains(papillon_last_error(), "OCC is down");
}

static void a_child_that_closed_its_descriptors_can_begin_again(void **state)
{
    int code;
    assert_ok(look_up("PWRSYS:occ=0", &code) || look_up(CAP, &code));
    pid_t child = fork();
    if (child == 0) {
        for (int fd = 3; fd < 64; fd++)
            close(fd);
        /* The other order gives each file another's number. */
        _exit(PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT || look_up(CAP, &code) ||
              look_up("PWRSYS:occ=0", &code));
    }
    assert_child_succeeds(child);
}

int run_powercap_tests(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_three_limits_are_listed_and_read),
        TEST(the_cap_is_described_as_a_cap_and_unknown_names_are_refused),
        TEST(a_written_cap_holds_the_power_down_and_outlives_the_library),
        TEST(a_write_without_the_cap_in_the_set_changes_nothing),
        TEST(a_cap_out_of_range_is_refused_with_the_range),
        TEST(users_who_may_not_write_can_still_read),
        TEST(failed_reads_and_writes_of_the_cap_are_errors),
        TEST(a_child_that_closed_its_descriptors_can_begin_again),
    };
    return cmocka_run_group_tests_name("powercap", tests, NULL, NULL);
}
