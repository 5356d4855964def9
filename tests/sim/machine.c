/* Machines, clocks, files and faults. */
#include "kernel.h"

#include "hal/clock.h"
#include "hal/files.h"
#include "hal/memory.h"
#include "hal/system.h"
#include "machine/machine.h"
#include "machine/part.h"

#include <sys/resource.h>

static const char paranoid_file[] = "/proc/sys/kernel/perf_event_paranoid";

static void machines_describe_themselves(void **state)
{
    static const struct {
        const char *name, *model;
        int cpus, mhz, levels, data_bytes, line_bytes;
    } machines[] = {{"linux", "simulated linux", 8, 2000, 3, 32768, 64},
                    {"POWER9", "simulated power9", 128, 3000, 3, 32768, 128},
                    {"bgq", "simulated bgq", 64, 1600, 2, 16384, 64}};
    for (size_t i = 0; i < LENGTH(machines); i++) {
        use_machine(machines[i].name);
        PAPI_hw_info_t info = {0};
        assert_int_equal(ppl_hal_hardware_info(&info), 0);
        assert_string_equal(info.model_string, machines[i].model);
        assert_int_equal(info.totalcpus, machines[i].cpus);
        assert_int_equal(info.cpu_max_mhz, machines[i].mhz);
        assert_int_equal(info.mem_hierarchy.levels, machines[i].levels);
        assert_int_equal(info.mem_hierarchy.level[0].cache[0].size, machines[i].data_bytes);
        assert_int_equal(info.mem_hierarchy.level[0].cache[0].line_size, machines[i].line_bytes);
        assert_int_equal(ppl_hal_origin(), PAPILLON_SIMULATED);
        assert_int_equal(papillon_sim_bind(machines[i].cpus), -EINVAL);
        assert_int_equal(papillon_sim_bind(machines[i].cpus - 1), 0);
        assert_int_equal(ppl_hal_current_cpu(), machines[i].cpus - 1);
    }
}

static void unknown_names_leave_the_machine_alone(void **state)
{
    run(DO(LOADS) = 7);
    assert_int_equal(papillon_sim_reset("vax", "scripted"), -EINVAL);
    assert_int_equal(papillon_sim_reset("linux", "guessed"), -EINVAL);
    assert_int_equal(papillon_sim_total(PAPILLON_SIM_LOADS), 7);
}

/* This test comes first: the environment is read when the machine is first used. */
static void bad_setting_is_reported_with_the_choices(void **state)
{
    static const char *const cases[][3] = {{"PAPILLON_SIM", "vax", "alder-lake, zen4 or grace"},
                                           {"PAPILLON_SIM_SOURCE", "guessed", "timed, scripted"}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        pid_t child = fork();
        if (child == 0) {
            const char *why = "";
            setenv(cases[i][0], cases[i][1], 1);
            _exit(ppl_hal_machine_check(&why) != -EINVAL || !strstr(why, cases[i][0]) ||
                  !strstr(why, cases[i][1]) || !strstr(why, cases[i][2]));
        }
        assert_child_succeeds(child);
    }
}

static void *note_cpu(void *cpu)
{
    *(int *)cpu = ppl_hal_current_cpu();
    return NULL;
}

static void bgq_threads_take_idle_cores_and_give_them_back(void **state)
{
    int first = -1, second = -1;
    use_machine("bgq");
    assert_int_equal(ppl_hal_current_cpu(), 0);
    in_thread(note_cpu, &first);
    in_thread(note_cpu, &second);
    assert_int_equal(first, 4);
    assert_int_equal(second, 4);
    assert_int_equal(ppl_hal_perf_open(ATTR(INSTRUCTIONS), 0, -1, -1), -ENOSYS);
}

static void time_moves_only_when_told(void **state)
{
    uint64_t real = ppl_hal_real_ns(), steady = ppl_hal_steady_ns(), cycles = ppl_hal_cycles();
    run(DO(LOADS) = 1000000);
    assert_int_equal(ppl_hal_steady_ns(), steady);

    run(DO(CYCLES) = 2000);
    run(DO(NANOSECONDS) = 500);
    assert_int_equal(papillon_sim_sleep(30), 0);
    assert_int_equal(ppl_hal_real_ns() - real, 1530);
    assert_int_equal(ppl_hal_steady_ns() - steady, 1530);
    assert_int_equal(ppl_hal_cycles() - cycles, 3060);
    assert_int_equal(ppl_hal_cpu_ns(0), 1500);
    assert_int_equal(ppl_sim_busy_ns(), 1500);
    assert_int_equal(papillon_sim_total(PAPILLON_SIM_CYCLES), 3000);
}

static void *fault_five_times(void *unused)
{
    papillon_sim_do(PAPILLON_SIM_MINOR_FAULTS, 5);
    return unused;
}

static void usage_follows_the_script(void **state)
{
    run(DO(NANOSECONDS) = 70, DO(MINOR_FAULTS) = 3);
    papillon_sim_run(
        &(papillon_sim_work_t){.count = {[PAPILLON_SIM_NANOSECONDS] = 9}, .in_kernel = 1});
    in_thread(fault_five_times, NULL);

    struct ppl_hal_usage own, family;
    assert_int_equal(ppl_hal_task_usage(ppl_hal_task_id(), false, &own), 0);
    assert_int_equal(ppl_hal_task_usage(ppl_hal_task_id(), true, &family), 0);
    assert_int_equal(own.user_ns, 70);
    assert_int_equal(own.system_ns, 9);
    assert_int_equal(own.minor_faults, 3);
    assert_int_equal(family.minor_faults, 8);
    assert_int_equal(ppl_hal_task_usage(0x7ffffff0, false, &own), -ESRCH);
}

static void bad_scripts_are_refused(void **state)
{
    assert_int_equal(papillon_sim_run(NULL), -EINVAL);
    assert_int_equal(papillon_sim_do(PAPILLON_SIM_ACTIVITIES, 1), -EINVAL);
    assert_int_equal(papillon_sim_fail(PAPILLON_SIM_CALL_KINDS, 1, 0), -EINVAL);
    assert_int_equal(papillon_sim_fail(PAPILLON_SIM_ALLOCATE, 0, 0), -EINVAL);
    assert_int_equal(papillon_sim_shorten_reads(PAPILLON_SIM_ALLOCATE, 1), -EINVAL);
    assert_int_equal(papillon_sim_during(PAPILLON_SIM_PERF_READ, 1, NULL, NULL), -EINVAL);
    assert_int_equal(papillon_sim_take_counters(7), -EINVAL);
    papillon_sim_reset("linux", "timed");
    assert_int_equal(papillon_sim_do(PAPILLON_SIM_LOADS, 1), -ENOTSUP);
    assert_int_equal(papillon_sim_sleep(1), -ENOTSUP);
}

static bool allocates(void)
{
    void *block = ppl_hal_alloc(1, 1);
    bool succeeded = block != NULL;
    free(block);
    return succeeded;
}

static void only_the_nth_call_fails(void **state)
{
    assert_true(allocates());
    papillon_sim_fail(PAPILLON_SIM_ALLOCATE, 2, 0);
    assert_true(allocates());
    assert_int_equal(ppl_hal_task_check(getpid()), 0);
    assert_false(allocates());
    assert_true(allocates());
    assert_int_equal(papillon_sim_call_count(PAPILLON_SIM_ALLOCATE), 4);
    assert_int_equal(papillon_sim_clear_faults(), 1);
    assert_int_equal(papillon_sim_clear_faults(), 0);
}

static void sweep_counts_calls_of_every_kind(void **state)
{
    papillon_sim_fail_from(PAPILLON_SIM_ANY_CALL, 2, 0);
    assert_true(allocates());
    assert_int_equal(ppl_hal_file_open(paranoid_file, false), -EMFILE);
    assert_null(ppl_hal_map_pages(1));
    papillon_sim_fail(PAPILLON_SIM_PERF_OPEN, 1, EPERM);
    assert_int_equal(ppl_hal_perf_open(ATTR(INSTRUCTIONS), 0, -1, -1), -EPERM);
    assert_int_equal(papillon_sim_clear_faults(), 3);
    assert_true(allocates());
}

static void files_are_the_simulated_machines(void **state)
{
    char text[8] = "";
    assert_int_equal(ppl_hal_file_open("/sys/devices/system/cpu/online", false), -ENOENT);
    assert_int_equal(ppl_hal_file_open(paranoid_file, true), -EACCES);
    int fd = ppl_hal_file_open(paranoid_file, false);
    assert_int_equal(ppl_hal_file_read(fd, text, sizeof text, 0), 3);
    assert_string_equal(text, "-1\n");
    assert_int_equal(ppl_hal_file_write(fd, "2", 1, 0), -EBADF);

    papillon_sim_set_paranoid(2);
    papillon_sim_shorten_reads(PAPILLON_SIM_FILE_READ, 1);
    assert_int_equal(ppl_hal_file_read(fd, text, sizeof text, 0), 1);
    assert_int_equal(text[0], '2');
    assert_int_equal(ppl_hal_file_read(fd, text, sizeof text, 2), 0);
    ppl_hal_file_close(fd);
}

static void a_text_is_whole_however_short_the_reads_or_else_empty(void **state)
{
    char text[8];
    papillon_sim_shorten_reads(PAPILLON_SIM_FILE_READ, 1);
    assert_int_equal(ppl_hal_file_text(paranoid_file, text, sizeof text), 3);
    assert_string_equal(text, "-1\n");
    assert_int_equal(ppl_hal_file_text(paranoid_file, text, 2), 1);
    assert_string_equal(text, "-");

    papillon_sim_fail(PAPILLON_SIM_FILE_READ, 2, EIO);
    assert_int_equal(ppl_hal_file_text(paranoid_file, text, sizeof text), -EIO);
    assert_string_equal(text, "");
    papillon_sim_fail(PAPILLON_SIM_FILE_OPEN, 1, EACCES);
    assert_int_equal(
        ppl_hal_file_text(paranoid_file, memcpy(text, "old", sizeof "old"), sizeof text), -EACCES);
    assert_string_equal(text, "");
    assert_int_equal(ppl_hal_file_text("/sys/devices/system/cpu/online", text, sizeof text),
                     -ENOENT);
    assert_int_equal(papillon_sim_resources().descriptors, 0);
}

static long read_nothing(const struct ppl_sim_file *file, void *bytes, size_t size, uint64_t offset)
{
    return 0;
}

static const struct ppl_sim_file *device_file(size_t index)
{
    static const struct ppl_sim_file files[] = {
        {"/sys/class/toy/b/name", read_nothing}, {"/sys/class/toy/ab", read_nothing},
        {"/sys/class/toy/a/name", read_nothing}, {"/sys/class/toy/b/input", read_nothing},
        {"/sys/class/toys/c", read_nothing},     {"/proc/toy/d", read_nothing}};
    return index < LENGTH(files) ? &files[index] : NULL;
}

static const struct ppl_sim_part toy_part = {.file = device_file};
PPL_SIM_JOIN(toy_part);

/* It reads a file, as a walk does, which would hang under the machine's lock. */
static bool note_name(const char *name, void *names)
{
    char text[8];
    assert_int_equal(ppl_hal_file_text("/sys/class/toy/ab", text, sizeof text), 0);
    stpcpy(stpcpy(strchr(names, 0), name), " ");
    return strcmp(name, "input") == 0;
}

static void assert_lists(const char *folder, int result, const char *expected)
{
    char names[64] = "";
    assert_int_equal(ppl_hal_folder_list(folder, note_name, names), result);
    assert_string_equal(names, expected);
}

static bool is_named(const char *name, void *wanted)
{
    return strcmp(name, wanted) == 0;
}

static void folders_hold_the_files_of_the_parts(void **state)
{
    assert_lists("/sys/class/toy", 0, "a ab b ");
    assert_lists("/sys/class/toy/", 0, "a ab b ");
    assert_lists("/sys/class/toy/b", 1, "input ");
    assert_lists("/proc/toy", 0, "d ");
    assert_lists("/sys/class/to", -ENOENT, "");
    assert_lists("/sys/class/toy/ab", -ENOTDIR, "");
    assert_lists("/sys/devices/virtual", -ENOENT, "");
    assert_int_equal(ppl_hal_folder_list("/proc/self", is_named, "stat"), 1);

    papillon_sim_fail(PAPILLON_SIM_FILE_OPEN, 1, EACCES);
    assert_lists("/sys/class/toy", -EACCES, "");
    papillon_sim_fail(PAPILLON_SIM_FILE_READ, 1, EIO);
    assert_lists("/sys/class/toy", -EIO, "");
}

static void a_users_texts_and_folders_meet_no_faults(void **state)
{
    char text[8];
    papillon_sim_fail_from(PAPILLON_SIM_ANY_CALL, 1, 0);
    assert_int_equal(ppl_hal_file_text("/dev/zero", text, sizeof text), 7);
    assert_int_equal(ppl_hal_folder_list("/dev", is_named, "zero"), 1);
    assert_int_equal(papillon_sim_clear_faults(), 0);
}

static void resources_are_counted(void **state)
{
    int file = ppl_hal_file_open("/proc/self/stat", false), event = open_event(ATTR(INSTRUCTIONS));
    const volatile struct perf_event_mmap_page *page = ppl_hal_perf_map(event);
    void *pages = ppl_hal_map_pages(1);
    papillon_sim_resources_t held = papillon_sim_resources();
    papillon_sim_resources_t expected = {.descriptors = 2, .event_pages = 1, .mappings = 1};
    assert_memory_equal(&held, &expected, sizeof held);

    ppl_hal_unmap_pages(pages, 1);
    ppl_hal_perf_close(event);
    ppl_hal_perf_unmap(page);
    ppl_hal_file_close(file);
    held = papillon_sim_resources();
    assert_memory_equal(&held, &(papillon_sim_resources_t){0}, sizeof held);
}

static void events_obey_the_limit_on_descriptors(void **state)
{
    struct rlimit before;
    getrlimit(RLIMIT_NOFILE, &before);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, before.rlim_max});
    int refused = ppl_hal_perf_open(ATTR(INSTRUCTIONS), 0, -1, -1);
    setrlimit(RLIMIT_NOFILE, &before);
    assert_int_equal(refused, -EMFILE);
    open_event(ATTR(INSTRUCTIONS));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_setting_is_reported_with_the_choices),
        cmocka_unit_test(machines_describe_themselves),
        cmocka_unit_test(bgq_threads_take_idle_cores_and_give_them_back),
        machine_test(unknown_names_leave_the_machine_alone),
        machine_test(time_moves_only_when_told),
        machine_test(usage_follows_the_script),
        machine_test(bad_scripts_are_refused),
        machine_test(only_the_nth_call_fails),
        machine_test(sweep_counts_calls_of_every_kind),
        machine_test(files_are_the_simulated_machines),
        machine_test(a_text_is_whole_however_short_the_reads_or_else_empty),
        machine_test(folders_hold_the_files_of_the_parts),
        machine_test(a_users_texts_and_folders_meet_no_faults),
        machine_test(resources_are_counted),
        machine_test(events_obey_the_limit_on_descriptors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
