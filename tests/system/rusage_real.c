/* The rusage component on the real kernel, held against getrusage() and wait4(). */
#include "support/sets.h"
#include "support/tasks.h"

#include <stdbool.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>

enum { FAULTS, CPU_TIME, SWITCHES, PEAK, EVENTS };
enum { PAGES = 2000, TICK_NS = 10000000 };

static int started_set(pid_t task, bool inherit)
{
    int set = set_named("rusage:::minor_faults", "rusage:::cpu_time", "rusage:::context_switches",
                        "rusage:::peak_memory");
    if (task)
        assert_int_equal(PAPI_attach(set, task), PAPI_OK);
    PAPI_option_t option = {.inherit = {.eventset = set, .inherit = inherit}};
    assert_int_equal(PAPI_set_opt(PAPI_INHERIT, &option), PAPI_OK);
    return started(set);
}

/* A sanitizer's own memory would fault too. */
__attribute__((no_sanitize("address", "thread"))) static void *touch_pages(void *unused)
{
    size_t page = sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, PAGES * page, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(pages, PAGES * page, MADV_NOHUGEPAGE);
    for (size_t i = 0; i < PAGES; i++)
        pages[i * page] = 1;
    munmap(pages, PAGES * page);
    return unused;
}

static void touch_pages_on_a_thread_and_in_a_child(void)
{
    in_thread(touch_pages, NULL);
    if (fork() == 0)
        _exit(touch_pages(NULL) != NULL);
    wait(NULL);
}

static void a_thread_counts_itself_and_its_family_only_if_asked(void **state)
{
    long long own[EVENTS], family[EVENTS], before = PAPI_get_virt_nsec();
    int own_set = started_set(0, false), family_set = started_set(0, true);
    long long begun = PAPI_get_virt_nsec();
    touch_pages(NULL);
    touch_pages_on_a_thread_and_in_a_child();
    long long done = PAPI_get_virt_nsec();
    assert_int_equal(PAPI_stop(own_set, own), PAPI_OK);
    assert_int_equal(PAPI_stop(family_set, family), PAPI_OK);

    assert_in_range(own[FAULTS], PAGES, 2 * PAGES - 1);
    assert_in_range(family[FAULTS], 3 * PAGES, 5 * PAGES);
    /* Each of the two modes is rounded to a microsecond. */
    assert_in_range(own[CPU_TIME], done - begun - 2000, PAPI_get_virt_nsec() - before + 2000);
    assert_true(own[PEAK] > PAGES / 2 * sysconf(_SC_PAGESIZE));
}

/* The child is stopped whenever the test looks at it. */
static pid_t stopped_child(void (*work)(void))
{
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_NAME, "a) 1 2 (3\n4");
        raise(SIGSTOP);
        work();
        raise(SIGSTOP);
        _exit(0);
    }
    waitid(P_PID, child, &(siginfo_t){0}, WSTOPPED | WNOWAIT);
    return child;
}

static void resume_until(pid_t child, int condition)
{
    kill(child, SIGCONT);
    waitid(P_PID, child, &(siginfo_t){0}, condition | WNOWAIT);
}

static long long reap_cpu_ns(pid_t child, struct rusage *usage)
{
    assert_int_equal(wait4(child, NULL, 0, usage), child);
    return (usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) * 1000000000LL +
           (usage->ru_utime.tv_usec + usage->ru_stime.tv_usec) * 1000LL;
}

static void touch_pages_alone(void)
{
    touch_pages(NULL);
}

/* ThreadSanitizer and qemu-user add one, and then the task's own time is known only in ticks. */
static bool has_second_thread(pid_t process)
{
    char path[64];
    struct stat tasks;
    snprintf(path, sizeof path, "/proc/%d/task", process);
    assert_int_equal(stat(path, &tasks), 0);
    return tasks.st_nlink > 3; /* ".", ".." and one for each thread */
}

static void another_process_is_followed_to_its_end(void **state)
{
    long long live[EVENTS], ended[EVENTS];
    pid_t child = stopped_child(touch_pages_alone);
    int set = started_set(child, false);
    resume_until(child, WSTOPPED);
    assert_int_equal(PAPI_read(set, live), PAPI_OK);
    assert_in_range(live[FAULTS], PAGES, 2 * PAGES - 1);
    assert_int_equal(live[CPU_TIME] % TICK_NS, 0);
    bool is_family = has_second_thread(child);

    resume_until(child, WEXITED);
    assert_int_equal(PAPI_read(set, ended), PAPI_OK);
    assert_int_equal(status_of(set, PEAK), PAPILLON_EXACT);
    assert_true(ended[SWITCHES] > 0);
    for (int i = 0; i < EVENTS; i++)
        assert_true(ended[i] >= live[i]);
    struct rusage usage;
    long long total_ns = reap_cpu_ns(child, &usage);
    assert_in_range(ended[CPU_TIME], 0, total_ns);
    assert_true(ended[CPU_TIME] > 0 || total_ns >= TICK_NS || is_family);

    assert_int_equal(PAPI_stop(set, ended), PAPI_ESYS);
    assert_contains(papillon_last_error(), "WNOWAIT");
}

static void an_ended_family_gives_what_only_waiting_reveals(void **state)
{
    long long values[EVENTS], alone[EVENTS];
    pid_t child = stopped_child(touch_pages_on_a_thread_and_in_a_child);
    int set = started_set(child, true), thread_elsewhere = started_set(child, false);
    resume_until(child, WSTOPPED);
    int late_set = started_set(child, true);
    assert_int_equal(PAPI_read(set, values), PAPI_OK);
    assert_in_range(values[FAULTS], 2 * PAGES, 4 * PAGES);
    assert_int_equal(status_of(set, SWITCHES), PAPILLON_ABSENT);
    assert_int_equal(status_of(set, PEAK), PAPILLON_ABSENT);

    resume_until(child, WEXITED);
    assert_int_equal(PAPI_stop(late_set, values), PAPI_OK);
    assert_int_equal(status_of(late_set, SWITCHES), PAPILLON_ABSENT);
    assert_int_equal(PAPI_stop(thread_elsewhere, alone), PAPI_OK);
    assert_true(alone[FAULTS] < PAGES);
    assert_int_equal(PAPI_stop(set, values), PAPI_OK);
    assert_int_equal(status_of(set, PEAK), PAPILLON_EXACT);

    struct rusage usage;
    long long total_ns = reap_cpu_ns(child, &usage);
    assert_in_range(values[CPU_TIME], 1, total_ns);
    assert_in_range(values[FAULTS], 2 * PAGES, usage.ru_minflt);
    assert_true(values[PEAK] >= usage.ru_maxrss * 1024);
}

static void *read_elsewhere(void *set)
{
    static long long values[EVENTS];
    return PAPI_read(*(int *)set, values) == PAPI_OK ? values : NULL;
}

static void a_coarser_reading_from_another_thread_does_not_go_backwards(void **state)
{
    for (int inherit = 0; inherit <= 1; inherit++) {
        long long first[EVENTS], *second;
        int set = started_set(0, inherit);
        assert_int_equal(PAPI_read(set, first), PAPI_OK);
        second = in_thread(read_elsewhere, &set);
        assert_non_null(second);
        for (int i = 0; i < EVENTS; i++)
            assert_true(second[i] >= first[i]);
    }
}

/* Another thread learns the total exactly, but the kernel's part only in whole ticks. */
static void system_time_read_from_another_thread_does_not_go_backwards(void **state)
{
    int set = running_set_named("rusage:::system_time");
    for (int round = 0; round < 10; round++) {
        touch_pages(NULL);
        long long own = read_one(set), *coarse = in_thread(read_elsewhere, &set);
        assert_true(coarse && coarse[0] >= own);
    }
}

enum { MIB = 1 << 20, PROGRAM = 48 * MIB, PARENT = 256 * MIB };

__attribute__((no_sanitize("address", "thread"))) static void *hold(size_t bytes)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE;
    return mmap(NULL, bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
}

static bool is_program_s(int set)
{
    long long values[EVENTS];
    papillon_quality_t qualities[EVENTS];
    return PAPI_read(set, values) == PAPI_OK && papillon_get_quality(set, qualities) == PAPI_OK &&
           qualities[PEAK].status == PAPILLON_EXACT && values[PEAK] > PROGRAM - MIB &&
           values[PEAK] < PARENT;
}

/* What this file's program does when a test runs it anew. */
static int be_small_program(const char *role)
{
    munmap(hold(PROGRAM), PROGRAM);
    if (!strcmp(role, "watched"))
        return raise(SIGSTOP);
    REQUIRE(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
    int own = started_set(0, false), family = started_set(0, true);
    REQUIRE(is_program_s(own) && is_program_s(family));
    REQUIRE(system("true") == 0 && is_program_s(own));
    REQUIRE(is_program_s(family) == !strcmp(role, "first"));
    munmap(hold(PARENT + PROGRAM), PARENT + PROGRAM);
    long long values[EVENTS];
    REQUIRE(PAPI_read(own, values) == PAPI_OK && values[PEAK] > PARENT + PROGRAM - MIB);
    return 0;
}

static void exec_as(const char *role)
{
    _exit(execl("/proc/self/exe", "small", role, NULL));
}

static void a_program_s_peak_is_neither_its_parent_s_nor_an_earlier_child_s(void **state)
{
    skip_if_emulated("cannot start another program");
    void *ballast = hold(PARENT);
    for (int has_child = 0; has_child <= 1; has_child++) {
        int status;
        pid_t child = fork();
        if (child == 0) {
            if (has_child && fork() == 0)
                _exit(0);
            wait(NULL);
            exec_as(has_child ? "after a child" : "first");
        }
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_int_equal(status, 0);
    }
    munmap(ballast, PARENT);
}

static void exec_watched(void)
{
    exec_as("watched");
}

static void a_child_s_peak_is_its_program_s_or_absent(void **state)
{
    skip_if_emulated("cannot start another program");
    long long values[EVENTS];
    void *ballast = hold(PARENT);
    pid_t child = stopped_child(exec_watched);
    int early = started_set(child, true);
    resume_until(child, WSTOPPED);
    int late = started_set(child, false);
    munmap(ballast, PARENT);
    assert_true(is_program_s(early) && is_program_s(late));

    resume_until(child, WEXITED);
    assert_ok(PAPI_stop(early, values));
    assert_int_equal(status_of(early, PEAK), PAPILLON_ABSENT);
    assert_ok(PAPI_stop(late, values));
    assert_int_equal(status_of(late, PEAK), PAPILLON_ABSENT);
    assert_int_equal(waitpid(child, NULL, 0), child);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return be_small_program(argv[1]);
    const struct CMUnitTest tests[] = {
        library_test(a_thread_counts_itself_and_its_family_only_if_asked),
        library_test(another_process_is_followed_to_its_end),
        library_test(an_ended_family_gives_what_only_waiting_reveals),
        library_test(a_coarser_reading_from_another_thread_does_not_go_backwards),
        library_test(system_time_read_from_another_thread_does_not_go_backwards),
        library_test(a_program_s_peak_is_neither_its_parent_s_nor_an_earlier_child_s),
        library_test(a_child_s_peak_is_its_program_s_or_absent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
