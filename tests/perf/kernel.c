/* The perf_event component on the real kernel, with the software events that every machine has. */
#include "perf/hidden_exec.h"
#include "support/sets.h"
#include "support/tasks.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>

/* Code, stack and sanitizers take faults of their own. */
enum { PAGES = 2000, STRAY = PAGES / 4 };

#define assert_about(count, pages) assert_in_range(count, pages, (pages) + STRAY)

__attribute__((no_sanitize("address", "thread"))) static void cause_faults(size_t pages)
{
    size_t page = (size_t)getpagesize(), size = pages * page;
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(memory, size, MADV_NOHUGEPAGE);
    for (size_t i = 0; i < pages; i++)
        ((volatile char *)memory)[i * page] = 1;
    munmap(memory, size);
}

static void assert_counts_faults(int set, int position)
{
    long long values[4];
    for (int run = 0; run < 2; run++) {
        cause_faults(PAGES);
        assert_ok(PAPI_start(set));
        cause_faults(PAGES);
        assert_ok(PAPI_stop(set, values));
        assert_about(values[position], PAGES);
    }
}

static void a_set_counts_as_it_grows_and_shrinks(void **state)
{
    (void)state;
    int set = set_named("perf::PAGE-FAULTS");
    assert_counts_faults(set, 0);
    add_named(set, "perf::TASK-CLOCK", "perf::MINOR-FAULTS");
    assert_counts_faults(set, 0);
    assert_counts_faults(set, 2);
    assert_ok(PAPI_remove_named_event(set, "perf::PAGE-FAULTS"));
    assert_counts_faults(set, 1);
    assert_ok(PAPI_set_multiplex(set));
    assert_counts_faults(set, 1);
    assert_int_equal(status_of(set, 1), PAPILLON_EXACT);
}

static void sleeps_are_context_switches_or_absent(void **state)
{
    (void)state;
    long long values[2];
    struct rusage before, after;
    int set = set_named("task-clock", "context-switches");
    assert_ok(PAPI_start(set));
    getrusage(RUSAGE_THREAD, &before);
    for (int i = 0; i < 5; i++)
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
    getrusage(RUSAGE_THREAD, &after);
    assert_ok(PAPI_stop(set, values));
    assert_true(values[0] > 0);
    if (PAPI_get_component_info(0)->available_domains & PAPI_DOM_KERNEL)
        assert_true(values[1] >= after.ru_nvcsw - before.ru_nvcsw);
    else
        assert_int_equal(status_of(set, 1), PAPILLON_ABSENT);
}

static void children_count_only_when_inherited(void **state)
{
    (void)state;
    long long own, all[2];
    int plain = set_named("faults"), inherited = bound_set();
    assert_ok(set_inherit(inherited));
    assert_ok(PAPI_start(add_named(inherited, "task-clock", "faults")));
    assert_ok(PAPI_start(plain));
    pid_t child = fork();
    if (child == 0) {
        /* Nothing that the child does to its copies may stop the parent's counters. */
        PAPI_stop(inherited, NULL);
        PAPI_shutdown();
        cause_faults(4 * (size_t)PAGES);
        _exit(0);
    }
    assert_child_succeeds(child);
    cause_faults(PAGES);
    assert_ok(PAPI_stop(plain, &own));
    assert_ok(PAPI_stop(inherited, all));
    assert_about(own, PAGES);
    assert_in_range(all[1], 5 * PAGES, 6 * PAGES);
}

static void an_attached_task_is_counted_from_its_exec_to_its_end(void **state)
{
    (void)state;
    int gate[2];
    assert_int_equal(pipe(gate), 0);
    pid_t child = fork();
    if (child == 0) {
        close(gate[1]);
        if (read(gate[0], &(char){0}, 1) == 0)
            cause_faults(PAGES);
        execlp("true", "true", (char *)NULL);
        _exit(1);
    }
    int whole = set_named("task-clock", "faults"), from_exec = set_named("task-clock", "faults");
    assert_ok(PAPI_attach(whole, (unsigned long)child));
    assert_ok(PAPI_attach(from_exec, (unsigned long)child));
    assert_ok(PAPI_start(whole));
    assert_ok(papillon_start_on_exec(from_exec));
    close(gate[0]);
    close(gate[1]);
    assert_child_succeeds(child);

    long long all[2], late[2];
    assert_ok(PAPI_stop(whole, all));
    assert_ok(PAPI_stop(from_exec, late));
    assert_true(late[1] > 0);
    assert_about(all[1] - late[1], PAGES);
}

static volatile int overflows;

static void count_overflow(int set, void *address, long long vector, void *context)
{
    (void)set, (void)context;
    overflows += address && vector == 2;
}

static void each_run_overflows_once_for_each_whole_threshold(void **state)
{
    (void)state;
    enum { THRESHOLD = PAGES * 2 / 3 };
    long long values[2];
    int set = set_named("task-clock", "faults");
    assert_ok(PAPI_overflow(set, code_of("faults"), THRESHOLD, 0, count_overflow));
    for (int run = 1; run <= 3; run++) {
        assert_ok(PAPI_start(set));
        cause_faults(PAGES);
        assert_ok(PAPI_stop(set, values));
        assert_about(values[1], PAGES);
        assert_int_equal(overflows, run);
    }
}

static void running_out_of_descriptors_leaves_the_set_as_it_was(void **state)
{
    (void)state;
    int set = set_named("faults"), lowest_free = open("/dev/null", O_RDONLY);
    close(lowest_free);
    int kept = 0;
    for (int fd = lowest_free; fd < FD_SETSIZE; fd++)
        kept += fcntl(fd, F_GETFD) == FD_CLOEXEC;
    assert_int_equal(kept, 1);
    struct rlimit old;
    getrlimit(RLIMIT_NOFILE, &old);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){(rlim_t)lowest_free, old.rlim_max});
    int status = PAPI_add_named_event(set, "minor-faults");
    setrlimit(RLIMIT_NOFILE, &old);
    assert_refused(status, PAPI_ECOUNT, "ulimit -n");
    assert_counts_faults(set, 0);
    assert_counts_faults(add_named(set, "minor-faults"), 1);
}

static void close_all_and_open_files(int unused)
{
    enum { FILES = 200 };
    long long values[2];
    int sets[] = {running_set_named("task-clock"), running_set_named("task-clock", "faults"),
                  started(multiplexed_set_named("faults"))};
    closefrom(3);
    for (int i = 0; i < FILES; i++)
        REQUIRE(open("/proc/self/exe", O_RDONLY) == 3 + i);
    for (size_t i = 0; i < LENGTH(sets); i++)
        REQUIRE(PAPI_read(sets[i], values) == PAPI_ESYS && strstr(papillon_last_error(), "closed"));
    for (int fd = 3; fd < 3 + FILES; fd++)
        REQUIRE(lseek(fd, 0, SEEK_CUR) == 0);

    /* Even a file that does get the number gives no value, and stays open. */
    for (int fd = 3 + FILES; fd < FD_SETSIZE; fd++)
        dup2(3, fd);
    for (size_t i = 0; i < LENGTH(sets); i++)
        REQUIRE(PAPI_read(sets[i], values) == PAPI_ESYS);
    PAPI_shutdown();
    for (int fd = 3; fd < FD_SETSIZE; fd++)
        REQUIRE(fcntl(fd, F_GETFD) == 0);
}

static void a_program_that_closes_our_descriptors_gets_errors_and_keeps_its_files(void **state)
{
    in_child(close_all_and_open_files, 0);
}

static void close_all_and_stop(int unused)
{
    int set = set_named("task-clock", "faults");
    REQUIRE(PAPI_overflow(set, code_of("faults"), 100, 0, count_overflow) == PAPI_OK);
    REQUIRE(PAPI_start(set) == PAPI_OK);
    closefrom(3);
    REQUIRE(PAPI_stop(set, NULL) == PAPI_ESYS);
    overflows = 0;
    cause_faults(PAGES);
    REQUIRE(overflows == 0);
}

static void a_stop_ends_the_overflows_even_without_the_descriptors(void **state)
{
    in_child(close_all_and_stop, 0);
}

static void a_program_that_the_kernel_hides_is_refused_with_the_cause(void **state)
{
    for (int hidden = 0; hidden < 2; hidden++) {
        int gate, set = set_named("task-clock");
        pid_t child = fork_waiting(&gate, hidden ? exec_hidden : exec_plainly);
        assert_ok(PAPI_attach(set, (unsigned long)child));
        assert_ok(papillon_start_on_exec(set));
        close(gate);
        assert_child_succeeds(child);
        if (hidden)
            assert_refused(PAPI_stop(set, NULL), PAPI_EPERM, "set-uid");
        else
            assert_ok(PAPI_stop(set, NULL));
    }
}

static void a_preset_is_available_exactly_when_it_can_be_added(void **state)
{
    (void)state;
    int set = bound_set();
    for (unsigned i = 0; i < PAPI_END_idx; i++) {
        int code = (int)(PAPI_PRESET_MASK | i), available = PAPI_query_event(code) == PAPI_OK;
        assert_int_equal(PAPI_add_event(set, code) == PAPI_OK, available);
        assert_ok(PAPI_cleanup_eventset(set));
    }
}

#define REAL(test) cmocka_unit_test_setup_teardown(test, start_library, stop_library)

int main(void)
{
    const struct CMUnitTest tests[] = {
        REAL(a_set_counts_as_it_grows_and_shrinks),
        REAL(sleeps_are_context_switches_or_absent),
        REAL(children_count_only_when_inherited),
        REAL(an_attached_task_is_counted_from_its_exec_to_its_end),
        REAL(each_run_overflows_once_for_each_whole_threshold),
        REAL(running_out_of_descriptors_leaves_the_set_as_it_was),
        REAL(a_program_that_closes_our_descriptors_gets_errors_and_keeps_its_files),
        REAL(a_stop_ends_the_overflows_even_without_the_descriptors),
        REAL(a_program_that_the_kernel_hides_is_refused_with_the_cause),
        REAL(a_preset_is_available_exactly_when_it_can_be_added),
    };
    start_library(NULL);
    if (PAPI_get_component_info(0)->disabled)
        skip_program(PAPI_get_component_info(0)->disabled_reason);
    stop_library(NULL);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
