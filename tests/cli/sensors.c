/* papillon sensors and capture on nodes other than POWER9. Figures are from docs/nodes.md. */
#include "support/printed.h"

#define ON(machine) "papillon --sim " machine " --source scripted "
#define REPLAY "PAPILLON_SYSROOT=node timeout 60 papillon "
#define NET "mkdir -p node/proc/net; >node/proc/net/dev "
#define ZEROS " 0 0 0 0 0 0 0"
#define HWMON "node/sys/class/hwmon/hwmon0/"

static json_t *sensor(const char *name)
{
    json_t *found = named("sensors", name);
    if (!found)
        fail_msg("there is no %s", name);
    return found;
}

static double number_of(const char *name, const char *key)
{
    assert_true(json_is_number(json_object_get(sensor(name), key)));
    return json_number_value(json_object_get(sensor(name), key));
}

static void counters_become_rates_in_units_for_people(void **state)
{
    assert_runs(ON("skylake-sp") "sensors --watch 1h --count 2 --format json | tail -1");
    assert_near(number_of("PACKAGE_ENERGY:PACKAGE1", "value"), 40, 1e-6);
    assert_near(number_of("DRAM_ENERGY:PACKAGE0", "energy_joules"), 8 * 3600.26, 1e-6);
    assert_string_equal(text_of(sensor("DRAM_ENERGY:PACKAGE0"), "unit"), "W");
    assert_string_equal(text_of(sensor("DRAM_ENERGY:PACKAGE0"), "component"), "rapl");
    assert_near(number_of("mgmt0:rx:bytes", "value"), 200000, 0);
    assert_near(number_of("mgmt0:tx:packets", "total"), 3600260, 0);
    assert_string_equal(text_of(sensor("mlx4_0_1_ext:port_rcv_data"), "unit"), "bytes/s");
    assert_near(number_of("hwmon1:temp17_input", "value"), 35, 0);
    assert_near(number_of("POWER_LIMIT_A_UW:ZONE1", "value"), 125, 0);
    assert_string_equal(text_of(sensor("CPU64"), "quality"), "simulated");
}

static void energy_is_shown_once_or_as_a_part(void **state)
{
    assert_runs(ON("alder-lake") "sensors --all --format json");
    assert_int_equal(occurrences(last.out, "\"energy_joules\""), 4);
    assert_string_equal(text_of(sensor("PP0_ENERGY:PACKAGE0"), "part_of"), "package");
    assert_string_equal(text_of(sensor("PACKAGE_ENERGY:PACKAGE0"), "part_of"), "platform");
    assert_null(json_object_get(sensor("PSYS_ENERGY:PACKAGE0"), "part_of"));
    assert_runs(ON("skylake-sp") "sensors --format json rapl:::PACKAGE_ENERGY");
    assert_int_equal(occurrences(last.out, "\"energy_joules\""), 2);
    assert_runs(ON("alder-lake") "sensors -c powercap --format json");
    assert_near(number_of("ENERGY_UJ:ZONE0", "value"), 5, 1e-4);

    assert_runs(ON("zen4") "sensors -w 10s -n 2 --format json | tail -1");
    assert_near(number_of("PM_POWER:NODE", "value"), 200, 0);
    assert_near(number_of("PM_POWER:NODE", "energy_joules"), 2052, 0);
    assert_null(named("sensors", "PM_ENERGY:NODE"));
    assert_null(named("sensors", "hwmon1:power1_average"));
    assert_string_equal(text_of(sensor("PACKAGE_ENERGY:PACKAGE0"), "part_of"), "cpu");
    assert_runs(ON("zen4") "sensors PM_ENERGY:NODE");
    assert_contains(last.out, " ~200  W ");

    assert_runs(ON("grace") "sensors");
    assert_int_equal(occurrences(last.out, ":device_0:power "), 1);
    assert_contains(last.out, "Do not add up the watts");
    assert_runs(ON("bgq") "sensors --format json");
    assert_string_equal(text_of(sensor("DOMAIN1"), "part_of"), "board");
}

static void prometheus_gets_base_units_and_counters(void **state)
{
    assert_runs(ON("zen4") "sensors --format prometheus");
    static const char *const lines[] = {
        "# TYPE papillon_node_energy_joules_total counter\n",
        "energy_joules_total{component=\"cray_pm\",sensor=\"PM_POWER:NODE\",origin=\"simulated\"} "
        "1000052\n",
        "transferred_bytes_total{component=\"net\",sensor=\"mgmt0:rx:bytes\",origin=\"simulated\"} "
        "52000\n",
        "frequency_hertz{component=\"rocm_smi\",sensor=\"gpu_clk_freq_System:device=0:current\","
        "origin=\"simulated\"} 800000000\n",
        "power_setting_watts{component=\"rocm_smi\",sensor=\"power_cap:device=0:sensor=0\","
        "origin=\"simulated\"} 300\n",
        "sensor=\"hwmon0:temp1_input\",origin=\"simulated\",quality=\"simulated\","
        "description=\"Temperature: k10temp, Tctl\"} 1\n"};
    for (size_t i = 0; i < LENGTH(lines); i++)
        assert_int_equal(occurrences(last.out, lines[i]), 1);
    assert_lacks(last.out, "/s\"");
    assert_runs(ON("zen4") "sensors --format prometheus | sed 's/} .*//' | sort | uniq -d");
    assert_string_equal(last.out, "");
}

static void the_table_of_a_large_node_is_short_and_has_the_busiest(void **state)
{
    assert_runs(NET "; for i in $(seq 49); do echo \"eth$i: $i" ZEROS " 0" ZEROS "\"; done "
                    ">node/proc/net/dev; for i in '' $(seq 0 479); do echo \"cpu$i" ZEROS
                    " 5\"; done >node/proc/stat; ulimit -n 64;" REPLAY "sensors");
    assert_in_range(occurrences(last.out, "\n"), 20, 30);
    assert_contains(last.out, "\neth49:rx:bytes ");
    assert_lacks(last.out, "\neth1:rx:bytes ");
    assert_contains(last.out, "\nTOTAL ");
    assert_contains(last.out, "\n1248 more");
    assert_runs(REPLAY "sensors --format csv");
    assert_int_equal(occurrences(last.out, "\n"), 1 + 49 * 16 + 481);
    assert_runs(REPLAY "sensors 'eth1:?x:bytes' cpu480");
    assert_int_equal(occurrences(last.out, " exact "), 3);
}

static void any_event_of_the_node_can_be_named(void **state)
{
    assert_runs(ON("skylake-sp") "sensors --format json uncore_imc/cas_count_read/");
    assert_string_equal(text_of(sensor("uncore_imc/cas_count_read/"), "unit"), "bytes/s");
    assert_runs(ON("power9") "sensors --format json -c net,powercap_ppc -c net");
    assert_near(number_of("CURRENT_POWER", "value"), 3050, 0);
    assert_int_equal(occurrences(last.out, "\"lo:rx:bytes\""), 1);
}

static void users_text_stays_text(void **state)
{
    assert_runs(NET "printf '=a\"b\\\\,\\377\\033c: 7" ZEROS " 0" ZEROS "\\n'; mkdir -p " HWMON
                    "; echo -5500 >" HWMON "temp1_input; echo '\"}, x' >" HWMON "temp1_label");
    assert_runs(REPLAY "sensors");
    assert_contains(last.out, "\n=a\"b\\,\\xff\\x1bc:rx:bytes ");
    assert_runs(REPLAY "sensors --format csv");
    assert_contains(last.out, ",,\"'=a\"\"b\\,\\xff\\x1bc:rx:bytes\",0,bytes/s,exact,,,net,7,");
    assert_runs(REPLAY "sensors --format json");
    assert_near(number_of("=a\"b\\,\xef\xbf\xbd\033c:rx:bytes", "total"), 7, 0);
    assert_near(number_of("hwmon0:temp1_input", "value"), -5.5, 0);
    assert_runs(REPLAY "sensors --format prometheus");
    assert_contains(last.out, "sensor=\"=a\\\"b\\\\,\\\\xff\\\\x1bc:rx:bytes\"");
    assert_contains(last.out, "description=\"Temperature: \\\"}, x\"} 1\n");
}

static void a_meter_that_fails_is_absent_alone_and_comes_back(void **state)
{
    assert_runs("mkdir -p " HWMON "; echo 1000 >" HWMON "temp1_input; echo 2000 >" HWMON
                "temp2_input; put() { echo $1 >new; mv new " HWMON "temp1_input; };"
                "await() { while read -r line; do case $line in *$1*) return; esac; done; exit 1; "
                "};" REPLAY "sensors -w 10ms --format csv | { await temp1_input,1,; put N/A; "
                "await temp1_input,,C,absent; read -r line; echo \"$line\"; put 3000; "
                "await temp1_input,3,C,exact; }");
    assert_contains(last.out, "temp2_input,2,C,exact");
    assert_int_equal(occurrences(last.err, "temp1_input holds no number"), 1);
}

static void a_counter_that_stands_still_gives_no_rate(void **state)
{
    assert_runs(ON("skylake-sp") "capture node; echo 4294967295 >node/sys/class/infiniband/mlx4_0/"
                                 "ports/1/counters/port_rcv_data");
    assert_runs(REPLAY "sensors --format csv");
    assert_contains(last.out, ",simulated,,PACKAGE_ENERGY:PACKAGE0,,W,stale,");
    assert_contains(last.out, "port_rcv_data,,bytes/s,stale,,,infiniband,17179869180,bytes,");
}

static void what_a_user_may_not_read_is_explained(void **state)
{
    assert_runs("export PAPILLON_SIM_FORBID=energy_uj;" ON("zen4") "sensors --format json");
    assert_string_equal(last.err, "");
    assert_near(number_of("PACKAGE_ENERGY:PACKAGE0", "value"), 88, 1e-4);
    assert_runs("export PAPILLON_SIM_FORBID=energy_uj PAPILLON_SIM_PARANOID=2;" ON(
        "zen4") "sensors;" ON("zen4") "capture node");
    assert_int_equal(occurrences(last.out, "ask the administrator"), 1);
    assert_contains(last.err, "leaving out /sys/class/powercap/intel-rapl:0/energy_uj: Permission");
}

static void a_capture_replays_the_same_events_and_levels(void **state)
{
    static const char *const machines[] = {"skylake-sp", "sapphire-rapids", "alder-lake", "zen4",
                                           "grace"};
    for (size_t i = 0; i < LENGTH(machines); i++) {
        /* A rate has a total, and the columns after the sensor's are of its value. */
        assert_runs(
            "rm -rf node; sim='papillon --source scripted --sim %s'; $sim capture node &&"
            "levels() { grep -v ,nvml, | awk -F, '{ print $2, $4, $11 == \"\" ? $5 : \"\", "
            "$6 }' | sort; } && { $sim sensors --format csv | levels >live &" REPLAY
            "sensors --format csv | levels >replayed; wait; } && test $(wc -l <live) -gt 80 "
            "&& diff live replayed >&2 && test -z \"$(find node ! -type f ! -type d)\"",
            machines[i]);
    }
    assert_contains(last.err, "leaving out nvml");
    assert_runs(REPLAY
                "capture again && diff -r node/sys again/sys && diff -r node/proc again/proc");
    assert_status(1, "mkdir other; ln -s .. other/sys;" REPLAY "capture other");
    assert_contains(last.err, "already holds a capture");
}

static void power9_is_captured_as_ever_unless_all_is_asked_for(void **state)
{
    assert_runs(ON("power9") "capture few; test ! -e few/proc");
    assert_string_equal(last.err, "");
    assert_runs(ON("power9") "capture --all node;" REPLAY "sensors -c net lo:rx:bytes");
    assert_contains(last.out, "\nlo:rx:bytes ");
    assert_runs("printf '\\7' | dd conv=notrunc bs=1 seek=1 status=none "
                "of=node/sys/firmware/opal/exports/occ_inband_sensors;" REPLAY
                "capture bad && diff -r node/sys bad/sys");
    assert_contains(last.err, "OCC 0 is disabled");
    assert_contains(last.err, "image is corrupt");
}

static void fifos_and_links_to_elsewhere_are_passed_over(void **state)
{
    assert_runs(ON("zen4") "capture node; echo 77 >secret; ln -sf \"$PWD/secret\" " HWMON
                           "temp1_input; rm node/proc/stat; mkfifo node/proc/stat;" REPLAY
                           "capture copy; test ! -e copy/proc/stat -a -f copy/proc/net/dev");
    assert_contains(last.err, "/proc/stat: it is not a regular file");
    assert_contains(last.err, "temp1_input: it is a link that leaves the folder");

#define ALL_FIFOS "for f in $(find node ! -type d); do rm $f; mkfifo $f; done;"
    assert_status(1, ALL_FIFOS REPLAY "sensors");
    assert_status(1, REPLAY "capture none");
    assert_runs(REPLAY "stat true");
    assert_status(1, "rm -r node;" ON("power9") "capture node;" ALL_FIFOS REPLAY "sensors");
    assert_status(1, REPLAY "capture none");
    assert_runs(REPLAY "stat true && test ! -e none");
}

static void mistakes_get_a_message_and_a_status(void **state)
{
    static const struct {
        const char *options, *message;
        int status;
    } cases[] = {{"nonsense", "no sensor matches 'nonsense'", 1},
                 {"-c net,nonsense", "no component 'nonsense'", 1},
                 {"-c infiniband", "no active port", 1},
                 {"-c rusage", "no meters of the node", 1},
                 {"-c ,", "takes a list", 2},
                 {"-c net,sensors_ppc", "ask for it alone", 2}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_status(cases[i].status, ON("zen4") "sensors %s", cases[i].options);
        assert_contains(last.err, cases[i].message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(counters_become_rates_in_units_for_people, empty_the_folder),
        cmocka_unit_test_setup(energy_is_shown_once_or_as_a_part, empty_the_folder),
        cmocka_unit_test_setup(prometheus_gets_base_units_and_counters, empty_the_folder),
        cmocka_unit_test_setup(the_table_of_a_large_node_is_short_and_has_the_busiest,
                               empty_the_folder),
        cmocka_unit_test_setup(any_event_of_the_node_can_be_named, empty_the_folder),
        cmocka_unit_test_setup(users_text_stays_text, empty_the_folder),
        cmocka_unit_test_setup(a_meter_that_fails_is_absent_alone_and_comes_back, empty_the_folder),
        cmocka_unit_test_setup(a_counter_that_stands_still_gives_no_rate, empty_the_folder),
        cmocka_unit_test_setup(what_a_user_may_not_read_is_explained, empty_the_folder),
        cmocka_unit_test_setup(a_capture_replays_the_same_events_and_levels, empty_the_folder),
        cmocka_unit_test_setup(power9_is_captured_as_ever_unless_all_is_asked_for,
                               empty_the_folder),
        cmocka_unit_test_setup(fifos_and_links_to_elsewhere_are_passed_over, empty_the_folder),
        cmocka_unit_test_setup(mistakes_get_a_message_and_a_status, empty_the_folder),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
