/* The other components, and files that are not as they should be. */
#include "tree.h"

#include <sys/stat.h>
#include <unistd.h>

#define HWMON "sys/class/hwmon/"
#define PORT "sys/class/infiniband/mlx5_0/ports/1/"
#define MOUNT "sys/kernel/debug/lustre/llite/my-fs-ffff0"
#define HEADING "Inter-|   Receive |  Transmit\n face |bytes    packets|bytes\n"

static void a_machine_without_any_says_why(void **state)
{
    const char *const *name = NAMES("rapl", "powercap", "coretemp", "net", "io", "infiniband",
                                    "lustre", "stealtime", "rocm_smi", "cray_pm");
    for (; *name; name++) {
        assert_int_equal(component_named(*name)->disabled, PAPI_ENOSUPP);
        assert_contains(component_named(*name)->disabled_reason, "; or unset PAPILLON_SYSROOT");
    }
    assert_refused(look_up("PACKAGE_ENERGY:PACKAGE0", &(int){0}), PAPI_ENOEVNT, "no RAPL");
    assert_int_equal(look_up("OFFCORE_RESPONSE_0:NO_SUCH_MASK", &(int){0}), PAPI_ENOEVNT);
    assert_lacks(last_error(), "infiniband");
}

static void case_matters_only_where_it_tells_devices_apart(void **state)
{
    put("proc/net/dev", HEADING "wan: 1\nWAN: 2\nlo: 3\n");
    assert_stops(running_set_named("net:::wan:rx:bytes:total", "net:::WAN:rx:byte:total",
                                   "net:::LO:RX:BYTE:TOTAL"),
                 1, 2, 3);
}

static void every_kind_of_sensor_is_listed_in_order(void **state)
{
    put(HWMON "hwmon10/name", "coretemp\n");
    put(HWMON "hwmon10/temp57_input", "-1500\n");
    put(HWMON "hwmon10/temp57_label", "Core 55\n");
    put(HWMON "hwmon10/temp9_input", "41000");
    put(HWMON "hwmon10/temp9_max", "90000\n");
    put(HWMON "hwmon2/device/power1_average", "61000000\r\n");
    put(HWMON "hwmon2/device/power1_average_interval", "50\n");
    put(HWMON "hwmon2/device/power1_oem_info", "Grace Power Socket 0\n");
    put(HWMON "hwmon2/energy1_input", "10\n");
    put(HWMON "hwmon2/fan1_input", "N/A\n");
    assert_string_equal(listing_of("coretemp"), "hwmon2:power1_average hwmon2:energy1_input "
                                                "hwmon10:temp9_input hwmon10:temp57_input ");
    assert_contains(info_of("hwmon10:temp57_input").long_descr, "coretemp, Core 55");
    assert_contains(info_of("hwmon2:power1_average").long_descr, "Grace Power Socket 0");
    int set =
        running_set_named("hwmon10:temp57_input", "hwmon10:temp9_input", "hwmon2:power1_average",
                          "hwmon2:energy1_input", "hwmon2:energy1_input:total");
    put(HWMON "hwmon2/energy1_input", "25\n");
    assert_ok(PAPI_reset(set));
    put(HWMON "hwmon2/energy1_input", "29\n");
    assert_stops(set, -1500, 41000, 61000000, 4, 29);
}

static void a_bad_file_is_never_a_number(void **state)
{
    const char *path = HWMON "hwmon0/temp1_input";
    put(path, "1\n");
    int set = running_set_named("hwmon0:temp1_input");
    long long value;
    const char *const *text = NAMES("", "\n5\n", "N/A (no PMA)\n", "12abc\n", "1.5\n", "-\n",
                                    "18446744073709551616\n", "-9223372036854775809\n");
    for (; *text; text++) {
        put(path, "%s", *text);
        assert_refused(PAPI_read(set, &value), PAPI_ESYS, "temp1_input holds no number");
    }
    assert_ok(unlink(path));
    assert_refused(PAPI_read(set, &value), PAPI_ESYS, "does not have this event's device");
    assert_ok(mkfifo(path, S_IRWXU));
    assert_refused(PAPI_read(set, &value), PAPI_ESYS, "temp1_input");
    put(path, "7\n");
    assert_stops(set, 7);
}

static void put_interfaces(int longer, int shorter)
{
    put("proc/net/dev",
        HEADING "virbr1-nic: %d 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0\n"
                "  virbr1:%d 2 3 4 5 6 7 8 9 10 11 12 13 14 15 %d\n",
        longer, shorter, shorter);
}

static void an_interface_is_matched_whole_in_either_spelling(void **state)
{
    put_interfaces(0, 100);
    int set =
        running_set_named("net:::virbr1:rx:bytes", "net:::virbr1:rx:byte", "virbr1-nic:rx:bytes",
                          "virbr1:tx:compresse", "virbr1:tx:colls:total");
    put_interfaces(7, 150);
    assert_reads(set, 50, 50, 7, 50, 14);
    put("proc/net/dev", HEADING);
    assert_refused(PAPI_read(set, (long long[5]){0}), PAPI_ESYS, "/proc/net/dev");
    put_interfaces(8, 3); /* it was made anew */
    read_set(set);
    assert_int_equal(status_of(set, 0), PAPILLON_ABSENT);
    assert_int_equal(status_of(set, 2), PAPILLON_EXACT);
}

static void steal_time_follows_the_cpu_and_not_the_line(void **state)
{
    const char *format = "cpu  1 2 3 4 5 6 7 %d 0 0\n%scpu10 1 2 3 4 5 6 7 %d 0 0\nintr %9000d\n";
    put("proc/stat", format, 10, "cpu1 1 2 3 4 5 6 7 8 0 0\n", 2, 0);
    assert_string_equal(listing_of("stealtime"), "TOTAL CPU2 CPU11 ");
    int set = running_set_named("stealtime:::TOTAL", "CPU11"), offline = running_set_named("CPU2");
    put("proc/stat", format, 15, "", 5, 0);
    assert_stops(set, 50000, 30000);
    assert_int_equal(PAPI_read(offline, &(long long){0}), PAPI_ESYS);
}

static void a_saturated_counter_is_not_exact(void **state)
{
    put(PORT "state", "4: ACTIVE\n");
    put(PORT "counters/port_xmit_data", "4294967290\n");
    put(PORT "counters/port_xmit_packets", "4294967290\n");
    put(PORT "counters/link_downed", "255\n");
    put(PORT "hw_counters/SwLinkUp,32", "255\n");
    put("sys/class/infiniband/mlx5_1/ports/1/state", "1: DOWN\n");
    put("sys/class/infiniband/mlx5_1/ports/1/counters/link_downed", "0\n");
    assert_string_equal(listing_of("infiniband"),
                        "mlx5_0_1:link_downed mlx5_0_1_ext:port_xmit_data "
                        "mlx5_0_1:port_xmit_packets mlx5_0_1_ext:SwLinkUp,32 ");
    int set = running_set_named("mlx5_0_1:port_xmit_data", "mlx5_0_1_ext:port_xmit_packets",
                                "mlx5_0_1:link_downed", "mlx5_0_1_ext:SwLinkUp,32");
    put(PORT "counters/port_xmit_data", "4294967295\n");
    put(PORT "counters/port_xmit_packets", "4294967300\n");
    assert_stops(set, 5, 10, 0, 0);
    const papillon_status_t expected[] = {PAPILLON_STALE, PAPILLON_EXACT, PAPILLON_STALE,
                                          PAPILLON_EXACT};
    for (int i = 0; i < 4; i++)
        assert_int_equal(status_of(set, i), expected[i]);
}

static void lustres_lines_may_be_yet_to_come(void **state)
{
    put(MOUNT "a/stats", "snapshot_time 1.5 secs.nsecs\n");
    put(MOUNT "a/read_ahead_stats",
        "snapshot_time 1.5 secs.nsecs\nread_but_discarded 3 samples [pages]\n");
    put(MOUNT "b/stats", "snapshot_time 1.5 secs.nsecs\nwrite_bytes 1 samples [bytes] 9 9 9\n");
    assert_int_equal(occurrences(listing_of("lustre"), " "), 5);
    int set = running_set_named("my-fs-ffff0a/stats_llwrite", "lustre:::my-fs/stats_llwrite",
                                "my-fs-ffff0a/stats_wrong_readahead");
    put(MOUNT "a/stats",
        "snapshot_time 2.5 secs.nsecs\nwrite_bytes 2 samples [bytes] 10 30 40 1000\n");
    put(MOUNT "a/read_ahead_stats",
        "snapshot_time 2.5 secs.nsecs\nread_but_discarded 8 samples [pages]\n");
    put(MOUNT "b/stats", "snapshot_time 2.5 secs.nsecs\nwrite_bytes 2 samples [bytes] 2 9 11\n");
    assert_reads(set, 40, 42, 5);
    put(MOUNT "a/stats", "N/A\n");
    assert_int_equal(PAPI_read(set, (long long[3]){0}), PAPI_ESYS);
}

static void amds_gpus_are_numbered_among_themselves(void **state)
{
    put("sys/class/drm/card0/device/vendor", "0x1a03\n");
    put("sys/class/drm/card2-DP-1/device/vendor", "0x1002\n");
    put("sys/class/drm/card2/device/vendor", "0x1002\n");
    put("sys/class/drm/card10/device/vendor", "0x1002\n");
    put("sys/class/drm/card10/device/gpu_busy_percent", "42\n");
    put("sys/class/drm/card10/device/hwmon/hwmon4/power1_cap", "289000000\n");
    put("sys/class/drm/card10/device/hwmon/hwmon4/power1_cap_min", "200000000\n");
    put("sys/class/drm/card10/device/hwmon/hwmon4/power1_cap_max", "332000000\n");
    assert_int_equal(look_up("rocm_smi:::busy_percent:device=0", &(int){0}), PAPI_ENOEVNT);
    int set = running_set_named("busy_percent:device=1", "power_cap:device=1:sensor=0");
    assert_refused(PAPI_write(set, (long long[]){0, 199000000}), PAPI_EINVAL,
                   "200000000 to 332000000");
    assert_ok(PAPI_write(set, (long long[]){0, 250000000}));
    assert_stops(set, 42, 250000000);
}

int run_table_tests(void)
{
    const struct CMUnitTest tests[] = {
        tree_test(a_machine_without_any_says_why),
        tree_test(case_matters_only_where_it_tells_devices_apart),
        tree_test(every_kind_of_sensor_is_listed_in_order),
        tree_test(a_bad_file_is_never_a_number),
        tree_test(an_interface_is_matched_whole_in_either_spelling),
        tree_test(steal_time_follows_the_cpu_and_not_the_line),
        tree_test(a_saturated_counter_is_not_exact),
        tree_test(lustres_lines_may_be_yet_to_come),
        tree_test(amds_gpus_are_numbered_among_themselves),
    };
    return cmocka_run_group_tests_name("tables", tests, NULL, NULL);
}
