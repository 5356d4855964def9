/* The Linux HAL's files, memory, clocks, tasks and symbols, on the real system. */
#include "support/tasks.h"

#include "hal/clock.h"
#include "hal/environment.h"
#include "hal/files.h"
#include "hal/memory.h"
#include "hal/symbols.h"
#include "hal/task.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>

#define SYSROOT FIXTURES "/sysroot"

static void sizes_that_overflow_are_refused_and_empty_blocks_are_not(void **state)
{
    char *block = ppl_hal_alloc(0, 8);
    assert_non_null(block);
    assert_null(ppl_hal_resize(block, SIZE_MAX / 2 + 2, 2));
    block = ppl_hal_resize(block, 0, 8);
    assert_non_null(block);
    free(block);
    assert_null(ppl_hal_map_pages(SIZE_MAX / 2));
}

static void an_empty_variable_names_no_file(void **state)
{
    assert_int_equal(ppl_hal_env_set("HAL_TEST", ""), 0);
    assert_string_equal(ppl_hal_env("HAL_TEST"), "");
    assert_null(ppl_hal_env_path("HAL_TEST"));
    assert_int_equal(ppl_hal_env_set("A=B", "c"), -EINVAL);
}

static void the_sysroot_moves_firmware_files_and_no_others(void **state)
{
    assert_int_equal(ppl_hal_file_open("/sys/firmware/greeting", false), -ENOENT);
    setenv("PAPILLON_SYSROOT", SYSROOT, 1);
    int moved = ppl_hal_file_open("/sys/firmware/greeting", false);
    int unmoved = ppl_hal_file_open("/proc/self/stat", false);
    assert_true(moved >= 0 && unmoved >= 0);

    char text[16] = "";
    assert_int_equal(ppl_hal_file_size(moved), 6);
    assert_int_equal(ppl_hal_file_read(moved, text, sizeof text, 1), 5);
    assert_string_equal(text, "ello\n");
    assert_int_equal(ppl_hal_file_write(moved, "x", 1, 0), -EBADF);
    assert_int_equal(fcntl(moved, F_GETFD), FD_CLOEXEC);
    ppl_hal_file_close(moved);
    ppl_hal_file_close(unmoved);
    assert_int_equal(ppl_hal_file_size(moved), -EBADF);

    char too_long[PATH_MAX] = "";
    setenv("PAPILLON_SYSROOT", memset(too_long, '/', sizeof too_long - 1), 1);
    assert_int_equal(ppl_hal_file_open("/sys/firmware/greeting", false), -ENAMETOOLONG);
    unsetenv("PAPILLON_SYSROOT");
}

static bool note_name(const char *name, void *names)
{
    stpcpy(strchr(names, 0), name);
    return false;
}

static void texts_and_folders_follow_the_sysroot(void **state)
{
    char text[16], names[64] = "";
    setenv("PAPILLON_SYSROOT", SYSROOT, 1);
    assert_int_equal(ppl_hal_file_text("/sys/firmware/greeting", text, sizeof text), 6);
    assert_string_equal(text + 1, "ello\n");
    assert_int_equal(ppl_hal_file_text("/sys/firmware/greeting", text, 4), 3);
    assert_string_equal(text + 1, "el");
    assert_int_equal(ppl_hal_file_text("/sys/firmware", text, sizeof text), -EISDIR);
    assert_string_equal(text, "");

    assert_int_equal(ppl_hal_folder_list("/sys/firmware", note_name, names), 0);
    assert_string_equal(names, "greeting");
    assert_int_equal(ppl_hal_folder_list("/sys/firmware/greeting", note_name, names), -ENOTDIR);
    assert_int_equal(ppl_hal_folder_list("/sys/firmware/none", note_name, names), -ENOENT);

    char too_long[PATH_MAX] = "";
    setenv("PAPILLON_SYSROOT", memset(too_long, '/', sizeof too_long - 1), 1);
    assert_int_equal(ppl_hal_file_text("/sys/firmware/greeting", text, sizeof text), -ENAMETOOLONG);
    unsetenv("PAPILLON_SYSROOT");
}

enum { ENTRIES = 300 };

static bool remove_numbered(const char *name, void *sum)
{
    *(long *)sum += strtol(name, NULL, 10);
    return unlink(name) != 0;
}

static void a_long_folder_is_listed_whole_and_its_fifos_hold_nothing_up(void **state)
{
    char folder[] = "hal.XXXXXX", text[16];
    assert_int_equal(chdir(mkdtemp(folder)), 0);
    for (int i = 1; i <= ENTRIES; i++) {
        snprintf(text, sizeof text, "%d", i);
        assert_int_equal(mkfifo(text, 0600), 0);
    }
    assert_int_equal(ppl_hal_file_text("1", text, sizeof text), 0);
    int fd = ppl_hal_file_open("1", false);
    assert_int_equal(ppl_hal_file_read(fd, text, sizeof text, 0), -ESPIPE);
    ppl_hal_file_close(fd);

    long sum = 0;
    assert_int_equal(ppl_hal_folder_list(".", remove_numbered, &sum), 0);
    assert_int_equal(sum, ENTRIES * (ENTRIES + 1) / 2);
    assert_int_equal(chdir(".."), 0);
    assert_int_equal(rmdir(folder), 0);
}

static long load_from_pipe(size_t length, size_t limit, char **text)
{
    static char bytes[4096];
    int ends[2];
    char path[64];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], memset(bytes, 'x', length), length), length);
    close(ends[1]);
    snprintf(path, sizeof path, "/proc/self/fd/%d", ends[0]);
    long result = ppl_hal_file_load(path, limit, text);
    close(ends[0]);
    return result;
}

static void a_file_is_loaded_whole_up_to_the_limit(void **state)
{
    char *text = NULL;
    assert_int_equal(load_from_pipe(4096, 4095, &text), -EFBIG);
    assert_int_equal(ppl_hal_file_load("/dev/zero", 100000, &text), -EFBIG);
    assert_int_equal(ppl_hal_file_load(SYSROOT, 100, &text), -EISDIR);
    assert_int_equal(ppl_hal_file_load(SYSROOT "/none", 100, &text), -ENOENT);
    assert_null(text);
    assert_int_equal(load_from_pipe(4096, 4096, &text), 4096);
    assert_int_equal(strlen(text), 4096);
    free(text);
}

static uint64_t libc_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
}

#define assert_follows(clock, reading)         \
    do {                                       \
        uint64_t before = libc_ns(clock);      \
        uint64_t value = (reading);            \
        uint64_t after = libc_ns(clock);       \
        assert_in_range(value, before, after); \
    } while (0)

static void clocks_agree_with_the_c_library(void **state)
{
    uint64_t cycles = ppl_hal_cycles();
    assert_follows(CLOCK_REALTIME, ppl_hal_real_ns());
    assert_follows(CLOCK_MONOTONIC, ppl_hal_steady_ns());
    assert_follows(CLOCK_BOOTTIME, ppl_hal_uptime_ns());
    assert_follows(CLOCK_THREAD_CPUTIME_ID, ppl_hal_cpu_ns(0));
    assert_follows(CLOCK_THREAD_CPUTIME_ID, ppl_hal_cpu_ns(ppl_hal_task_id()));
    assert_int_equal(ppl_hal_cpu_ns(getppid()), 0);
    assert_true(ppl_hal_cycles() > cycles);
}

static int wrong_ids;

static void check_id(void)
{
    wrong_ids += ppl_hal_task_id() != syscall(SYS_gettid);
}

/* These run while the HAL's own fork handlers are half way through. */
__attribute__((constructor(101))) static void register_before_the_hal(void)
{
    check_id();
    pthread_atfork(check_id, check_id, check_id);
}

static void *check_id_on_thread(void *unused)
{
    check_id();
    return unused;
}

static void the_task_id_is_right_on_threads_and_throughout_a_fork(void **state)
{
    assert_int_equal(ppl_hal_on_fork(check_id, check_id, check_id), 0);
    check_id();
    pid_t child = fork();
    check_id();
    if (child == 0)
        _exit(wrong_ids + (ppl_hal_process_id() != ppl_hal_task_id()));
    int status;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);

    in_thread(check_id_on_thread, NULL);
    assert_int_equal(wrong_ids, 0);
}

static void only_living_tasks_exist(void **state)
{
    assert_int_equal(ppl_hal_task_check(getpid()), 0);
    assert_int_equal(ppl_hal_task_check(1), 0);
    const long absent[] = {0, -1, INT_MAX, (1L << 32) + getpid()};
    for (size_t i = 0; i < LENGTH(absent); i++) {
        assert_int_equal(ppl_hal_task_check(absent[i]), -ESRCH);
        assert_int_equal(ppl_hal_task_usage(absent[i], i % 2, &(struct ppl_hal_usage){0}), -ESRCH);
    }
}

static void symbols_are_found_in_local_libraries_once_they_are_loaded(void **state)
{
    assert_ptr_equal(ppl_hal_find_symbol("getppid"), dlsym(RTLD_DEFAULT, "getppid"));
    assert_null(ppl_hal_find_symbol("plugin_answer"));
    assert_null(ppl_hal_load_symbol("libabsent.so", "plugin_answer"));
    assert_null(dlerror());

    int *answer = ppl_hal_load_symbol(PLUGIN, "plugin_answer");
    assert_non_null(answer);
    assert_int_equal(*answer, 42);
    assert_null(dlsym(RTLD_DEFAULT, "plugin_answer"));
    assert_ptr_equal(ppl_hal_find_symbol("plugin_answer"), answer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_that_overflow_are_refused_and_empty_blocks_are_not),
        cmocka_unit_test(an_empty_variable_names_no_file),
        cmocka_unit_test(the_sysroot_moves_firmware_files_and_no_others),
        cmocka_unit_test(texts_and_folders_follow_the_sysroot),
        cmocka_unit_test(a_long_folder_is_listed_whole_and_its_fifos_hold_nothing_up),
        cmocka_unit_test(a_file_is_loaded_whole_up_to_the_limit),
        cmocka_unit_test(clocks_agree_with_the_c_library),
        cmocka_unit_test(the_task_id_is_right_on_threads_and_throughout_a_fork),
        cmocka_unit_test(only_living_tasks_exist),
        cmocka_unit_test(symbols_are_found_in_local_libraries_once_they_are_loaded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
