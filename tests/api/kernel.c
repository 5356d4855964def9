/* The production library on this machine's kernel, with page faults as the known quantity. */
#include "support/scripted.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/utsname.h>

enum { PAGES = 500 };

/* Sanitizers fault in shadow pages of their own, and any program may fault on its code. */
#define assert_faults(value, pages) assert_in_range(value, pages, (pages) + STRAY)
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
enum { STRAY = 5000 };
#else
enum { STRAY = 150 };
#endif

static void fault(int pages)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), size = pages * page;
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(memory, size, MADV_NOHUGEPAGE);
    for (size_t offset = 0; offset < size; offset += page)
        memory[offset] = 1;
    munmap(memory, size);
}

static int faults(void)
{
    return code_of("perf::PAGE-FAULTS");
}

static long long first_value(int set)
{
    long long values[2] = {0};
    assert_ok(PAPI_read(set, values));
    return values[0];
}

static int open_descriptors(void)
{
    int count = 0;
    DIR *folder = opendir("/proc/self/fd");
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static int descriptors_before;

static int init(void **state)
{
    descriptors_before = open_descriptors();
    return PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT;
}

static int shut_down_and_count(void **state)
{
    PAPI_shutdown();
    assert_int_equal(open_descriptors(), descriptors_before);
    return 0;
}

static void query_and_add_agree_for_every_preset(void **state)
{
    int set = empty_set();
    for (int code = PAPI_PRESET_MASK; code != PAPI_END; code++) {
        assert_int_equal(PAPI_query_event(code), PAPI_add_event(set, code));
        assert_ok(PAPI_cleanup_eventset(set));
    }
}

static void after_removing_the_first_event_the_second_still_counts(void **state)
{
    int set = set_of(code_of("perf::TASK-CLOCK"), faults());
    assert_ok(PAPI_remove_named_event(set, "perf::TASK-CLOCK"));
    assert_ok(PAPI_start(set));
    fault(PAGES);
    assert_ok(PAPI_stop(set, NULL));
    fault(PAGES);
    assert_faults(first_value(set), PAGES);
}

static __thread volatile int overflows;

static void count_overflow(int set, void *address, long long vector, void *context)
{
    overflows += PAPI_read(set, &(long long){0}) == PAPI_OK && vector == 1 && address && context;
}

static void *overflow_on_faults(void *code)
{
    int set = PAPI_NULL;
    long long value = 0;
    REQUIRE(PAPI_create_eventset(&set) == PAPI_OK && PAPI_add_event(set, *(int *)code) == PAPI_OK);
    REQUIRE(PAPI_overflow(set, *(int *)code, 100, 0, count_overflow) == PAPI_OK);
    REQUIRE(PAPI_start(set) == PAPI_OK);
    fault(PAGES);
    REQUIRE(PAPI_stop(set, &value) == PAPI_OK && value >= PAGES);
#ifdef __SANITIZE_THREAD__
    REQUIRE(overflows > 0); /* it holds signals back, and merges them */
#else
    REQUIRE(overflows == value / 100);
#endif
    return NULL;
}

static void each_thread_gets_its_own_overflows(void **state)
{
    pthread_t threads[3];
    int code = faults();
    for (size_t i = 0; i < LENGTH(threads); i++)
        threads[i] = spawn(overflow_on_faults, &code);
    for (size_t i = 0; i < LENGTH(threads); i++)
        join(threads[i]);
    assert_int_equal(overflows, 0);
    assert_int_equal(open_descriptors(), descriptors_before);
}

static void the_timer_brings_software_overflows(void **state)
{
    int clock = code_of("perf::TASK-CLOCK"), set = set_of(clock);
    assert_ok(PAPI_overflow(set, clock, 1, PAPI_OVERFLOW_FORCE_SW, count_overflow));
    assert_ok(PAPI_start(set));
    while (overflows < 3)
        first_value(set); /* most ticks fall inside this call */
    assert_ok(PAPI_stop(set, NULL));
    overflows = 0;
}

static void both_kinds_of_multiplexing_count(void **state)
{
    for (int mode = PAPI_MULTIPLEX_DEFAULT; mode <= PAPI_MULTIPLEX_FORCE_SW; mode++) {
        int set = empty_set();
        assert_ok(PAPI_set_opt(PAPI_MULTIPLEX, &(PAPI_option_t){.multiplex = {set, 0, mode}}));
        assert_ok(PAPI_add_events(set, LIST(int, faults(), code_of("perf::TASK-CLOCK"))));
        assert_ok(PAPI_start(set));
        fault(PAGES);
        assert_faults(first_value(set), PAGES);
    }
}

static void stop_and_shut_down(int set)
{
    fault(20 * PAGES);
    REQUIRE(PAPI_reset(set) == PAPI_OK && PAPI_stop(set, NULL) == PAPI_OK);
    PAPI_shutdown();
}

static void a_child_leaves_its_parents_counters_running(void **state)
{
    int set = running_set_of(faults());
    fault(PAGES);
    in_child(stop_and_shut_down, set);
    fault(PAGES);
    assert_faults(first_value(set), 2 * PAGES);
}

static void an_inheriting_set_counts_a_child(void **state)
{
    int set = set_of(faults());
    assert_ok(PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {set, PAPI_INHERIT_ALL}}));
    assert_ok(PAPI_start(set));
    in_child(fault, PAGES);
    assert_faults(first_value(set), PAGES);
}

static void an_attached_set_counts_from_the_exec(void **state)
{
    int go_ahead[2];
    assert_int_equal(pipe(go_ahead), 0);
    pid_t child = fork();
    if (child == 0) {
        close(go_ahead[1]);
        REQUIRE(read(go_ahead[0], &(char){0}, 1) == 0);
        fault(20 * PAGES);
        execlp("true", "true", NULL);
        _exit(1);
    }
    int whole = set_of(faults()), from_exec = set_of(faults());
    assert_ok(PAPI_attach(whole, child));
    assert_ok(PAPI_attach(from_exec, child));
    assert_ok(PAPI_start(whole));
    assert_ok(papillon_start_on_exec(from_exec));
    close(go_ahead[0]);
    close(go_ahead[1]);
    assert_child_succeeds(child);
    assert_in_range(first_value(from_exec), 1, PAGES);
    assert_true(first_value(whole) - first_value(from_exec) >= 20LL * PAGES);
}

static void a_set_on_a_cpu_counts_there(void **state)
{
    cpu_set_t before, one;
    int cpu = sched_getcpu(), set = bound_set();
    sched_getaffinity(0, sizeof before, &before);
    CPU_ZERO(&one);
    CPU_SET(cpu, &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    assert_ok(PAPI_set_opt(PAPI_CPU_ATTACH, &(PAPI_option_t){.cpu = {set, cpu}}));
    assert_ok(PAPI_add_event(set, faults()));
    assert_ok(PAPI_start(set));
    fault(PAGES);
    assert_faults(first_value(set), PAGES);
    sched_setaffinity(0, sizeof before, &before);
}

static void running_out_of_descriptors_is_an_error_that_passes(void **state)
{
    struct rlimit before;
    int set = set_of(faults()), clock = code_of("perf::TASK-CLOCK");
    getrlimit(RLIMIT_NOFILE, &before);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){3, before.rlim_max});
    const PAPI_hw_info_t *hardware = PAPI_get_hardware_info();
    int result = PAPI_add_event(set, clock);
    setrlimit(RLIMIT_NOFILE, &before);
    assert_null(hardware);
    assert_true(PAPI_get_hardware_info()->totalcpus > 0);
    assert_refused(result, PAPI_ECOUNT, "ulimit -n");
    assert_ok(PAPI_add_event(set, clock));
    assert_ok(PAPI_start(set));
    fault(PAGES);
    assert_faults(first_value(set), PAGES);
}

static void count_own_faults(void)
{
    int set = PAPI_NULL;
    long long value = 0;
    REQUIRE(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
    REQUIRE(PAPI_create_eventset(&set) == PAPI_OK && set == 0);
    REQUIRE(PAPI_add_named_event(set, "perf::PAGE-FAULTS") == PAPI_OK &&
            PAPI_start(set) == PAPI_OK);
    fault(PAGES);
    REQUIRE(PAPI_stop(set, &value) == PAPI_OK && value >= PAGES);
}

static void a_child_whose_fork_ran_no_handlers_counts_itself(void **state)
{
    running_set_of(faults());
    pid_t child = (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
    if (child == 0) {
        count_own_faults();
        syscall(SYS_exit_group, 0);
    }
    assert_child_succeeds(child);
}

/* With the counters stopped, the child's first region is where the library learns of the fork. */
static void such_a_child_reports_only_its_own_regions(void **state)
{
    char folder[] = "/tmp/papillon-fork-XXXXXX", command[200];
    assert_non_null(mkdtemp(folder));
    pid_t parent = fork();
    if (parent == 0) {
        setenv("PAPI_OUTPUT_DIRECTORY", folder, 1);
        setenv("PAPI_EVENTS", "NONE", 1);
        REQUIRE(PAPI_hl_region_begin("of_parent") == PAPI_OK);
        REQUIRE(PAPI_hl_region_end("of_parent") == PAPI_OK);
        PAPI_shutdown();
        int status = -1;
        if (syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) != 0)
            _exit(wait(&status) < 0 || status != 0);
        REQUIRE(PAPI_hl_region_begin("of_child") == PAPI_OK);
        REQUIRE(PAPI_hl_region_end("of_child") == PAPI_OK);
        exit(0);
    }
    assert_child_succeeds(parent);
    snprintf(command, sizeof command,
             "names=$(grep -rhoE 'of_(parent|child)' %s); rm -r %s; test \"$names\" = of_child",
             folder, folder);
    assert_int_equal(system(command), 0);
}

static void reuse_the_descriptors(int set)
{
    enum { LAST = 800 };
    int own = open("/dev/zero", O_RDONLY);
    for (int fd = STDERR_FILENO + 1; fd < LAST; fd++)
        dup2(own, fd);
    REQUIRE(PAPI_read(set, &(long long){0}) == PAPI_ESYS);
    count_own_faults();
    for (int fd = STDERR_FILENO + 1; fd < LAST; fd++)
        REQUIRE(read(fd, &(char){0}, 1) == 1);
}

static void a_child_that_closed_our_descriptors_keeps_its_files(void **state)
{
    in_child(reuse_the_descriptors, running_set_of(faults()));
}

static void exec_while_armed(int code)
{
    int set = PAPI_NULL, held[2];
    REQUIRE(PAPI_create_eventset(&set) == PAPI_OK && PAPI_add_event(set, code) == PAPI_OK);
    REQUIRE(PAPI_overflow(set, code, 10, 0, count_overflow) == PAPI_OK &&
            PAPI_start(set) == PAPI_OK);
    REQUIRE(pipe(held) == 0);
    if (fork() == 0) { /* its copy of the descriptor keeps the event alive */
        close(held[1]);
        _exit((int)read(held[0], &(char){0}, 1));
    }
    execlp("true", "true", NULL);
    _exit(1);
}

static void an_armed_event_ends_at_an_exec(void **state)
{
    struct utsname kernel;
    uname(&kernel);
    if (strverscmp(kernel.release, "5.13") < 0)
        skip();
    in_child(exec_while_armed, faults());
}

static void ask_for_an_option(int signal)
{
    overflows += PAPI_get_opt(PAPI_LIB_VERSION, NULL) == PAPI_VERSION;
}

static void a_programs_own_handler_never_waits_for_its_thread(void **state)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = ask_for_an_option}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
    while (overflows < 300)
        assert_int_equal(PAPI_get_opt(PAPI_LIB_VERSION, NULL), PAPI_VERSION);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 0}}, NULL);
    signal(SIGALRM, SIG_IGN);
    overflows = 0;
}

#define kernel_test(test) cmocka_unit_test_setup_teardown(test, init, shut_down_and_count)

int main(void)
{
    init(NULL);
    if (PAPI_query_named_event("perf::PAGE-FAULTS") != PAPI_OK)
        skip_program(papillon_last_error());
    PAPI_shutdown();
    const struct CMUnitTest tests[] = {
        kernel_test(query_and_add_agree_for_every_preset),
        kernel_test(after_removing_the_first_event_the_second_still_counts),
        kernel_test(each_thread_gets_its_own_overflows),
        kernel_test(the_timer_brings_software_overflows),
        kernel_test(both_kinds_of_multiplexing_count),
        kernel_test(a_child_leaves_its_parents_counters_running),
        kernel_test(an_inheriting_set_counts_a_child),
        kernel_test(an_attached_set_counts_from_the_exec),
        kernel_test(a_set_on_a_cpu_counts_there),
        kernel_test(running_out_of_descriptors_is_an_error_that_passes),
        kernel_test(a_child_whose_fork_ran_no_handlers_counts_itself),
        kernel_test(such_a_child_reports_only_its_own_regions),
        kernel_test(a_child_that_closed_our_descriptors_keeps_its_files),
        kernel_test(an_armed_event_ends_at_an_exec),
        kernel_test(a_programs_own_handler_never_waits_for_its_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
