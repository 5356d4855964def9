/* The node's meters and statistics. Expected values are worked out from docs/nodes.md. */
#include "kernel.h"

#include "hal/files.h"
#include "hal/system.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define ZONE "/sys/class/powercap/intel-rapl"
#define PORT "/sys/class/infiniband/mlx4_0/ports/1/counters/"

static const char *text_of(const char *path)
{
    static char text[8192];
    assert_true(ppl_hal_file_text(path, text, sizeof text) >= 0);
    return text;
}

static double number_of(const char *path)
{
    return strtod(text_of(path), NULL);
}

static long failure_of(const char *path)
{
    char text[64];
    return ppl_hal_file_text(path, text, sizeof text);
}

static void assert_holds(const char *path, const char *part)
{
    if (!strstr(text_of(path), part))
        fail_msg("%s lacks \"%s\":\n%s", path, part, text_of(path));
}

static void work_on(unsigned cpu, uint64_t seconds)
{
    assert_int_equal(papillon_sim_bind(cpu), 0);
    assert_int_equal(papillon_sim_do(PAPILLON_SIM_NANOSECONDS, seconds * SECOND), 0);
}

static int open_energy(uint64_t config, int cpu)
{
    uint32_t type = (uint32_t)number_of("/sys/bus/event_source/devices/power/type");
    return open_for(ATTR(.type = type, .config = config, WITH_TIMES), -1, cpu, -1);
}

static double joules_of(int fd)
{
    return (double)count_of(fd) / 4294967296.0;
}

static void energy_follows_the_work_by_both_routes(void **state)
{
    /* Ten seconds, in four of which CPU 2 works. */
    static const struct {
        const char *machine, *zone, *name;
        double range;
        int config, cpu;
        double joules;
    } zones[] = {{"skylake-sp", ":0", "package-0\n", 262143328850, 2, 0, 410},
                 {"skylake-sp", ":1", "package-1\n", 262143328850, 2, 32, 400},
                 {"skylake-sp", ":0:0", "dram\n", 65712999613, 3, 0, 81},
                 {"sapphire-rapids", ":0", "package-0\n", 262143328850, 2, 0, 1110},
                 {"sapphire-rapids", ":1:0", "dram\n", 262143328850, 3, 64, 100},
                 {"alder-lake", ":0", "package-0\n", 262143328850, 2, 0, 58},
                 {"alder-lake", "-mmio:0", "package-0\n", 262143328850, 2, 0, 58},
                 {"alder-lake", ":0:0", "core\n", 262143328850, 1, 0, 18},
                 {"alder-lake", ":0:1", "uncore\n", 262143328850, 4, 0, 5},
                 {"alder-lake", ":1", "psys\n", 262143328850, 5, 0, 130},
                 {"zen4", ":0", "package-0\n", 65532610987, 2, 0, 892},
                 {"zen4", ":0:0", "core\n", 65532610987, 0, 0, 5}};
    for (size_t i = 0; i < LENGTH(zones); i++) {
        use_machine(zones[i].machine);
        char path[128];
        char *file = stpcpy(stpcpy(path, ZONE), zones[i].zone);
        stpcpy(file, "/name");
        assert_string_equal(text_of(path), zones[i].name);
        stpcpy(file, "/max_energy_range_uj");
        assert_near(number_of(path), zones[i].range, 0);
        stpcpy(file, "/energy_uj");

        work_on(2, 1);
        double before = number_of(path);
        int fd = zones[i].config ? open_energy((uint64_t)zones[i].config, zones[i].cpu) : -1;
        work_on(2, 4);
        papillon_sim_sleep(6 * SECOND);
        assert_near((number_of(path) - before) / 1e6, zones[i].joules, 2e-5);
        if (fd >= 0)
            assert_near(joules_of(fd), zones[i].joules, 2e-5);
    }
    assert_holds("/sys/devices/system/cpu/modalias", "ven0002fam0019mod0011");
}

static void an_event_of_energy_counts_only_while_enabled(void **state)
{
    use_machine("skylake-sp");
    int fd = open_energy(2, 0);
    papillon_sim_sleep(SECOND);
    control(fd, PERF_EVENT_IOC_DISABLE);
    work_on(0, 5);
    control(fd, PERF_EVENT_IOC_ENABLE);
    work_on(0, 2);
    assert_near(joules_of(fd), 125, 2e-5);
    assert_int_equal(reading_of(fd).enabled, 3 * SECOND);
    assert_int_equal(reading_of(fd).running, 3 * SECOND);
}

static void dies_share_their_package(void **state)
{
    setenv("PAPILLON_SIM_DIES", "2", 1);
    use_machine("alder-lake");
    const char *why;
    assert_int_equal(ppl_hal_machine_check(&why), -EINVAL);
    use_machine("skylake-sp");
    unsetenv("PAPILLON_SIM_DIES");
    assert_string_equal(text_of(ZONE ":1/name"), "package-0-die-1\n");
    assert_string_equal(text_of(ZONE ":2/name"), "package-1-die-0\n");
    assert_string_equal(text_of("/sys/bus/event_source/devices/power/cpumask"), "0,16,32,48\n");
    assert_string_equal(text_of("/sys/devices/system/cpu/cpu48/topology/die_id"), "1\n");
    int first = open_energy(2, 0), second = open_energy(2, 16);
    work_on(17, 2);
    assert_near(joules_of(first), 40, 2e-5);
    assert_near(joules_of(second), 45, 2e-5);
}

static void counters_wrap_and_stick(void **state)
{
    use_machine("skylake-sp");
    assert_int_equal(papillon_sim_set_number(ZONE ":1/energy_uj", 262143328850 - 10000000), 0);
    papillon_sim_sleep(SECOND);
    assert_near(number_of(ZONE ":1/energy_uj"), 30e6, 1e-5);
    assert_int_equal(papillon_sim_set_number(ZONE ":1/name", 1), -ENOENT);

    assert_int_equal(papillon_sim_transfer(PAPILLON_SIM_INFINIBAND, 8192, UINT64_C(20) << 30), 0);
    assert_string_equal(text_of(PORT "port_rcv_data"), "2048\n");
    assert_string_equal(text_of(PORT "port_rcv_packets"), "2\n");
    assert_string_equal(text_of(PORT "port_xmit_data"), "4294967295\n");
    assert_int_equal(papillon_sim_set_number(PORT "port_xmit_data", 0), 0);
    papillon_sim_transfer(PAPILLON_SIM_INFINIBAND, 0, 40);
    assert_string_equal(text_of(PORT "port_xmit_data"), "10\n");
}

static void limits_take_only_what_their_field_holds(void **state)
{
    static const char limit[] = ZONE ":0/constraint_0_power_limit_uw";
    use_machine("skylake-sp");
    int fd = ppl_hal_file_open(limit, true);
    assert_int_equal(ppl_hal_file_write(fd, "100130000\n", 10, 0), 10);
    static const char *const bad[] = {"", "-1", "5 W", "4096000000", "99999999999999999999999"};
    for (size_t i = 0; i < LENGTH(bad); i++)
        assert_int_equal(ppl_hal_file_write(fd, bad[i], strlen(bad[i]), 0), -EINVAL);
    assert_string_equal(text_of(limit), "100125000\n");
    assert_int_equal(ppl_hal_file_open(ZONE ":0/energy_uj", true), -EACCES);
    papillon_sim_set_files("power_limit", PAPILLON_SIM_READ_ONLY);
    assert_int_equal(ppl_hal_file_open(limit, true), -EACCES);
    assert_string_equal(text_of(limit), "100125000\n");
}

static void levels_follow_the_load(void **state)
{
    use_machine("grace");
    assert_holds("/sys/class/hwmon/hwmon2/device/power1_oem_info", "CPU Power Socket 0");
    assert_near(number_of("/sys/class/hwmon/hwmon2/device/power1_average"), 40e6, 0);
    work_on(3, 1);
    papillon_sim_sleep(SECOND);
    assert_near(number_of("/sys/class/hwmon/hwmon2/device/power1_average"), 41.25e6, 0);

    use_machine("sapphire-rapids");
    work_on(127, 1);
    assert_near(number_of("/sys/class/hwmon/hwmon1/temp33_input"), 36000, 0);
    assert_near(number_of("/sys/class/hwmon/hwmon1/temp32_input"), 35000, 0);

    use_machine("zen4");
    work_on(0, 4);
    assert_string_equal(text_of("/sys/cray/pm_counters/energy"), "1000813 J 1577836804000000 us\n");
    assert_holds("/sys/cray/pm_counters/cpu_power", "91 W ");
    papillon_sim_set_number("/sys/class/drm/card1/device/hwmon/hwmon1/temp1_input", 70000);
    assert_near(number_of("/sys/class/hwmon/hwmon1/temp1_input"), 70000, 0);
}

static void traffic_shows_in_the_statistics(void **state)
{
    use_machine("skylake-sp");
    papillon_sim_transfer(PAPILLON_SIM_ETHERNET, 3001, 10);
    assert_holds("/proc/net/dev", "  eth0:    3001       3    0");
    papillon_sim_transfer(PAPILLON_SIM_LUSTRE, 0, 4096);
    assert_holds("/proc/fs/lustre/llite/scratch-ffff8d2c41a7e000/stats",
                 "secs.nsecs\nwrite_bytes               1 samples [bytes] 4096 4096 4096\n");
    papillon_sim_steal(1, 30000000);
    assert_holds("/proc/stat", "\ncpu1 0 0 0 0 0 0 0 3 0 0\n");
    assert_int_equal(papillon_sim_steal(64, 1), -EINVAL);

    papillon_sim_transfer(PAPILLON_SIM_DISK, 7, 9);
    pid_t child = fork();
    if (child == 0) {
        papillon_sim_transfer(PAPILLON_SIM_LOOPBACK, 55, 55);
        _exit(strncmp(text_of("/proc/self/io"), "rchar: 0\n", 9) != 0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_holds("/proc/self/io", "rchar: 7\nwchar: 9\n");
    assert_holds("/proc/net/dev", "    lo:      55");
}

static bool count_entry(const char *name, void *count)
{
    ++*(int *)count;
    return false;
}

static void files_fail_as_they_are_told(void **state)
{
    use_machine("skylake-sp");
    char text[32];
    int fd = ppl_hal_file_open(ZONE ":1/energy_uj", false), entries = 0;
    assert_int_equal(papillon_sim_set_files("energy_uj", PAPILLON_SIM_FORBIDDEN), 0);
    assert_int_equal(failure_of(ZONE ":1/energy_uj"), -EACCES);
    assert_true(ppl_hal_file_read(fd, text, sizeof text, 0) > 0);
    papillon_sim_set_files("energy_uj", PAPILLON_SIM_FAILING);
    assert_int_equal(failure_of(ZONE ":1/energy_uj"), -ENODATA);
    papillon_sim_set_text("energy_uj", "N/A\n");
    assert_string_equal(text_of(ZONE ":1/energy_uj"), "N/A\n");
    papillon_sim_set_text("energy_uj", "");
    assert_int_equal(failure_of(ZONE ":1/energy_uj"), 0);
    papillon_sim_set_text("energy_uj", NULL);

    papillon_sim_set_files("intel-rapl:1", PAPILLON_SIM_GONE);
    assert_int_equal(ppl_hal_file_read(fd, text, sizeof text, 0), -ENODEV);
    assert_int_equal(failure_of(ZONE ":1/name"), -ENOENT);
    assert_true(number_of(ZONE ":0/energy_uj") > 0);
    assert_int_equal(ppl_hal_folder_list("/sys/class/powercap", count_entry, &entries), 0);
    assert_int_equal(entries, 3);
    assert_int_equal(papillon_sim_set_files("no such file", PAPILLON_SIM_GONE), -ENOENT);

    setenv("PAPILLON_SIM_FORBID", "energy_uj", 1);
    use_machine("zen4");
    unsetenv("PAPILLON_SIM_FORBID");
    assert_int_equal(failure_of(ZONE ":0/energy_uj"), -EACCES);
}

static void the_hosts_statistics_never_show(void **state)
{
    use_machine("bgq");
    int entries = 0;
    assert_int_equal(failure_of("/proc/net/dev"), -ENOENT);
    assert_int_equal(failure_of("/proc/stat"), -ENOENT);
    assert_int_equal(failure_of("/proc/self/io"), -ENOENT);
    assert_int_equal(ppl_hal_folder_list("/proc/fs", count_entry, &entries), -ENOENT);
    assert_int_equal(papillon_sim_transfer(PAPILLON_SIM_ETHERNET, 1, 1), -ENODEV);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        machine_test(energy_follows_the_work_by_both_routes),
        machine_test(an_event_of_energy_counts_only_while_enabled),
        machine_test(dies_share_their_package),
        machine_test(counters_wrap_and_stick),
        machine_test(limits_take_only_what_their_field_holds),
        machine_test(levels_follow_the_load),
        machine_test(traffic_shows_in_the_statistics),
        machine_test(files_fail_as_they_are_told),
        machine_test(the_hosts_statistics_never_show),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
