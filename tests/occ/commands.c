/* The programs, and the production library on a capture. */
#include "support/tasks.h"
#include "sysroot.h"

#include <fcntl.h>
#include <jansson.h>
#include <sys/stat.h>

#define PAPILLON "'" PAPILLON_PROGRAM "' "
#define SIMULATED PAPILLON "--sim power9 --source scripted "
#define CAP_FILE OPAL "powercap/system-powercap/powercap-current"

static struct outcome succeed(const char *command)
{
    assert_runs("%s", command);
    return last;
}

static void a_capture_of_format_1_can_be_replayed(void **state)
{
    copy_capture(CAPTURE);
    init_library();
    int cap = running_set_named("powercap_ppc:::CURRENT_POWER");
    struct set_reading reading =
        read_set(running_set_named("PWRSYS:occ=0", "CURVDD:occ=0:value", "TEMPGPU2:occ=0"));
    assert_int_equal(reading.raw[0], 653);
    assert_true(reading.value[1] == 71.25);
    assert_int_equal(reading.quality[2].status, PAPILLON_ABSENT);
    assert_int_equal(read_set(cap).raw[0], 3050);
    assert_ok(PAPI_write(cap, (long long[]){600}));
    assert_int_equal(read_set(cap).raw[0], 600);
}

static void a_cap_file_that_was_edited_is_read_or_refused(void **state)
{
    static const struct {
        const char *text;
        long long watts;
    } cases[] = {
        {"900", 900}, {"901 \\r\\n", 901}, {"", -1}, {"9x\\n", -1}, {"12345678901\\n", -1}};
    copy_capture(CAPTURE);
    init_library();
    int set = running_set_named("powercap_ppc:::CURRENT_POWER");
    for (size_t i = 0; i < LENGTH(cases); i++) {
        long long watts = -1;
        assert_runs("printf '%s' >" CAP_FILE, cases[i].text);
        assert_int_equal(PAPI_read(set, &watts), cases[i].watts < 0 ? PAPI_ESYS : PAPI_OK);
        assert_int_equal(watts, cases[i].watts);
    }
}

/* Gives the number of the first check that fails. */
static int act_as_a_daemon(int sensors, int cap)
{
    enum { FIRST = 3, END = 64 };
    long long value;
    if (PAPI_read(sensors, &value) != PAPI_OK || PAPI_read(cap, &value) != PAPI_OK)
        return 1;
    for (int fd = FIRST; fd < END; fd++)
        close(fd);
    if (PAPI_read(cap, &value) != PAPI_ESYS)
        return 2;
    for (int fd = FIRST; fd < END; fd++)
        open("own", O_RDONLY);
    if (PAPI_read(cap, &value) != PAPI_ESYS || PAPI_read(sensors, &value) != PAPI_ESYS ||
        !strstr(papillon_last_error(), "the program has closed"))
        return 3;
    PAPI_shutdown();
    for (int fd = FIRST; fd < END; fd++) {
        if (fcntl(fd, F_GETFD) < 0)
            return 4;
    }
    return 0;
}

static void a_child_that_reuses_descriptors_keeps_its_files_to_itself(void **state)
{
    copy_capture(CAPTURE);
    succeed("echo 1234 >own");
    init_library();
    int sensors = running_set_named("PWRSYS:occ=0"),
        cap = running_set_named("powercap_ppc:::CURRENT_POWER");
    pid_t child = fork();
    if (child == 0)
        _exit(act_as_a_daemon(sensors, cap));
    assert_child_succeeds(child);
}

static void a_file_of_more_than_eight_blocks_is_refused(void **state)
{
    copy_capture(CAPTURE);
    assert_int_equal(truncate(IMAGE_PATH, 8 * BLOCK + 1), 0);
    init_library();
    assert_contains(component_named("sensors_ppc")->disabled_reason, "1 to 8 blocks");
    assert_status(1, PAPILLON "capture copy");
}

static void a_captured_node_is_replayed_with_its_origin_and_never_overwritten(void **state)
{
    assert_contains(succeed(SIMULATED "capture node").out, "PAPILLON_SYSROOT=node");
    assert_string_equal(file_text(CAP_FILE), "3050\n");
    assert_status(1, SIMULATED "capture node");

    char *table = succeed(PAPILLON "sensors pwrsys 'TEMPGPU?' | tr -s ' '").out;
    assert_contains(table, "simulated node in node");
    assert_contains(table, "Socket 0 (occ=0)\nSensor Value Unit Quality Description\n"
                           "TEMPGPU0 35 C stale Temperature of GPU 0\n");
    assert_contains(table, "PWRSYS 554 W stale Power of the whole node\n1 never sampled");
    assert_contains(table, "Socket 1");
    assert_null(strstr(table, "TEMPGPU0MEM"));
}

static void a_node_without_a_cap_is_captured_byte_for_byte(void **state)
{
    copy_image(CAPTURE "/sys/firmware/opal/" IMAGE_NAME);
    assert_contains(succeed(PAPILLON "capture a/b").err, "leaving out the power cap");
    succeed("diff -r node/sys a/b/sys");
    assert_contains(file_text("a/b/capture.json"), "\"format\": 1, \"origin\": \"measured\"");
}

static void odd_names_stay_text_in_every_format(void **state)
{
    copy_capture(CAPTURE);
    overwrite(IMAGE_PATH, NAME_TABLE, "=Z\",\n\xff\033[2J\0\0\0\0\0\0\"\\\0\0", 20);
    succeed("for f in table csv json prometheus; do " PAPILLON
            "sensors =Z --format $f -o $f & done; wait");
    assert_contains(file_text("table"), "=Z\",\\x0a\\xff\\x1b[2J  71.25");
    assert_contains(file_text("csv"),
                    "Z,simulated,0,\"'=Z\"\",\\x0a\\xff\\x1b[2J\",71.25,\"\"\"\\x5c\",stale,,\n");
    assert_contains(file_text("prometheus"),
                    "papillon_occ_reading{occ=\"0\",sensor=\"=Z\\\",\\\\x0a\\\\xff\\\\x1b[2J\","
                    "origin=\"simulated\",unit=\"\\\"\\\\x5c\"} 71.25\n");

    const char *name;
    double value;
    json_t *document = json_load_file("json", 0, NULL);
    assert_int_equal(
        json_unpack(document, "{s[{ss sF}!]}", "sensors", "name", &name, "value", &value), 0);
    assert_string_equal(name, "=Z\",\\x0a\\xff\\x1b[2J");
    assert_true(value == 71.25);
    json_decref(document);
}

static void a_watch_repeats_in_each_format(void **state)
{
    struct stat before, after;
    succeed("echo old >prometheus; ln prometheus held; echo earlier >json");
    succeed("w() { " SIMULATED "sensors --watch 10ms --count 3 \"$@\"; }; w >table & "
            "w --format csv -o csv PWRSYS & w --format json -o json -a TEMPGPU2MEM & "
            "w --format prometheus -o prometheus & wait");
    assert_contains(file_text("table"), "simulated power9 machine");
    assert_int_equal(occurrences(file_text("table"), "\nPWRPROC "), 6);
    assert_contains(file_text("table"), "simulated  ▁▁▁ ");
    assert_null(strstr(file_text("table"), "UTILC"));

    assert_int_equal(occurrences(file_text("csv"), "time,origin,occ,sensor"), 1);
    assert_int_equal(occurrences(file_text("csv"), ",simulated,0,PWRSYS,554,W,simulated,0,stale\n"),
                     3);
    assert_int_equal(occurrences(file_text("json"), "\n{\"format\":1,"), 3);
    assert_contains(file_text("json"), "\"value\":null,\"unit\":\"C\",\"quality\":\"absent\"");

    char *metrics = file_text("prometheus");
    assert_int_equal(occurrences(metrics, "# TYPE papillon_occ_power_watts gauge\n"), 1);
    assert_contains(metrics, "volts{occ=\"1\",sensor=\"VOLTVDN\",origin=\"simulated\"} 0.9\n");
    assert_contains(metrics, "energy_joules_total{occ=\"0\",sensor=\"PWRSYS\"");
    assert_null(strstr(metrics, "TEMPGPU2"));
    /* Whoever had the old file open never sees a part of the new one. */
    assert_int_equal(stat("held", &before) + stat("prometheus", &after), 0);
    assert_int_equal(before.st_size, strlen("old\n"));
    assert_int_not_equal(before.st_ino, after.st_ino);
}

static void a_bad_occ_is_reported_and_the_others_shown(void **state)
{
    succeed("mkdir -p " OPAL "exports; '" BLOCKGEN "' occs=3 image=" IMAGE_PATH);
    overwrite(IMAGE_PATH, 13, "\0", 1);
    overwrite(IMAGE_PATH, BLOCK + PING, "\0", 1);
    overwrite(IMAGE_PATH, BLOCK + PONG, "\0", 1);
    sh(PAPILLON "sensors PWRMEM --format csv");
    assert_int_equal(last.status, 1);
    assert_contains(last.err, "OCC 0 is disabled: the name entry size");
    assert_contains(last.err, "OCC 1: neither buffer");
    assert_int_equal(occurrences(last.out, "PWRMEM"), 1);
    assert_contains(last.out, ",2,PWRMEM,22,W,");
}

static void stat_adds_the_nodes_energy_and_mean_power(void **state)
{
    char *report = succeed(PAPILLON "--sim power9 stat --format json -o - true").out;
    assert_contains(report, "PWRSYS:occ=0:energy");
    assert_contains(report, "node_power");
}

static void stat_says_why_it_lacks_the_energy_of_a_node_with_sensors(void **state)
{
    assert_null(strstr(succeed(PAPILLON "stat true").err, "energy"));
    copy_capture(CAPTURE);
    assert_contains(succeed(PAPILLON "stat true").err, "sensors are a replay of");
    overwrite(IMAGE_PATH, 1, "\7", 1);
    assert_contains(succeed(PAPILLON "stat true").err,
                    "energy: OCC 0 is disabled: the header version");
}

static void mistakes_get_a_message_and_a_status(void **state)
{
    static const struct {
        const char *command, *message;
        int status;
    } cases[] = {
        {PAPILLON "sensors", "node holds no sensors", 1},
        {"PAPILLON_SYSROOT=/dev/null " PAPILLON "sensors", "point PAPILLON_SYSROOT at a capture",
         1},
        {PAPILLON "capture copy; s=$?; test ! -e copy && exit $s", "nothing was saved", 1},
        {PAPILLON "capture", "name one folder", 2},
        {PAPILLON "sensors -c sensors_ppc", "open node/sys/firmware/", 1},
        {PAPILLON "--sim bgq sensors -c sensors_ppc", "--sim power9", 1},
        {SIMULATED "capture /dev/null/x", "cannot make the folder", 1},
        {SIMULATED "sensors nonsense", "no sensor matches 'nonsense'", 1},
        {SIMULATED "sensors -o no/such/folder", "cannot write", 1},
        {SIMULATED "sensors --watch 0", "10ms to 24h", 2},
        {SIMULATED "sensors --watch nan", "10ms to 24h", 2},
        {SIMULATED "sensors --count 2", "needs --watch", 2},
        {SIMULATED "sensors --format xml", "prometheus", 2},
        {"'" BLOCKGEN "' occs=9", "from 1 to 8", 2},
        {"'" BLOCKGEN "' run=1 occs=2", "before the actions", 2},
        {"'" BLOCKGEN "' occ=1 sensor=PWRSYS", "has no sensor", 2},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        sh("%s", cases[i].command);
        assert_contains(last.err, cases[i].message);
        assert_int_equal(last.status, cases[i].status);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_capture_of_format_1_can_be_replayed),
        TEST(a_cap_file_that_was_edited_is_read_or_refused),
        TEST(a_child_that_reuses_descriptors_keeps_its_files_to_itself),
        TEST(a_file_of_more_than_eight_blocks_is_refused),
        TEST(a_captured_node_is_replayed_with_its_origin_and_never_overwritten),
        TEST(a_node_without_a_cap_is_captured_byte_for_byte),
        TEST(odd_names_stay_text_in_every_format),
        TEST(a_watch_repeats_in_each_format),
        TEST(a_bad_occ_is_reported_and_the_others_shown),
        TEST(stat_adds_the_nodes_energy_and_mean_power),
        TEST(stat_says_why_it_lacks_the_energy_of_a_node_with_sensors),
        TEST(mistakes_get_a_message_and_a_status),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
