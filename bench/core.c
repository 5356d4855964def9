/* The core's operations, each against the bare system calls or instructions that it needs. */
#include "bench.h"

#include <linux/perf_event.h>
#include <papi.h>
#include <papillon.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { EVENTS = 4, TIMES = 100 };

static const struct {
    const char *name;
    uint64_t config;
} events[EVENTS] = {
    {"perf::PAGE-FAULTS", PERF_COUNT_SW_PAGE_FAULTS},
    {"perf::MINOR-FAULTS", PERF_COUNT_SW_PAGE_FAULTS_MIN},
    {"perf::TASK-CLOCK", PERF_COUNT_SW_TASK_CLOCK},
    {"perf::MAJOR-FAULTS", PERF_COUNT_SW_PAGE_FAULTS_MAJ},
};

/* The same events twice: as an event set and as bare descriptors. */
struct counters {
    int count, set, fds[EVENTS];
    long long values[1 + EVENTS];
};

static void open_set(struct counters *c)
{
    c->set = PAPI_NULL;
    BENCH_CHECK(PAPI_create_eventset(&c->set) == PAPI_OK);
    for (int i = 0; i < c->count; i++)
        BENCH_CHECK(PAPI_add_named_event(c->set, events[i].name) == PAPI_OK);
}

static void close_set(struct counters *c)
{
    BENCH_CHECK(PAPI_cleanup_eventset(c->set) == PAPI_OK &&
                PAPI_destroy_eventset(&c->set) == PAPI_OK);
}

static void open_bare(struct counters *c)
{
    for (int i = 0; i < c->count; i++) {
        struct perf_event_attr attr = {.size = sizeof attr,
                                       .type = PERF_TYPE_SOFTWARE,
                                       .config = events[i].config,
                                       .read_format = c->count > 1 ? PERF_FORMAT_GROUP : 0,
                                       .disabled = i == 0,
                                       .pinned = i == 0,
                                       .exclude_kernel = 1};
        c->fds[i] =
            (int)syscall(SYS_perf_event_open, &attr, 0L, -1L, i ? (long)c->fds[0] : -1L, 0L);
        BENCH_CHECK(c->fds[i] >= 0);
    }
}

static void close_bare(struct counters *c)
{
    for (int i = c->count - 1; i >= 0; i--)
        close(c->fds[i]);
}

#define C ((struct counters *)state)
#define READ_BARE BENCH_CHECK(read(C->fds[0], C->values, sizeof C->values) > 0)
#define SWITCH_BARE(how) BENCH_CHECK(ioctl(C->fds[0], PERF_EVENT_IOC_##how, 0) == 0)

BENCH_LOOP(build_set, open_set(C), close_set(C))
BENCH_LOOP(build_bare, open_bare(C), close_bare(C))
BENCH_LOOP(start_stop_set,
           BENCH_CHECK(PAPI_start(C->set) == PAPI_OK && PAPI_stop(C->set, C->values) == PAPI_OK))
BENCH_LOOP(start_stop_bare, SWITCH_BARE(ENABLE), SWITCH_BARE(DISABLE), READ_BARE)
BENCH_LOOP(read_set, BENCH_CHECK(PAPI_read(C->set, C->values) == PAPI_OK))
BENCH_LOOP(accum_set, BENCH_CHECK(PAPI_accum(C->set, C->values) == PAPI_OK))
BENCH_LOOP(reset_set, BENCH_CHECK(PAPI_reset(C->set) == PAPI_OK))
BENCH_LOOP(read_bare, READ_BARE)

static void compare_counting(int count, const char *const names[4])
{
    struct counters c = {.count = count};
    open_set(&c);
    open_bare(&c);
    bench_compare(&(struct bench_case){names[0], start_stop_set, "enable, disable, read()",
                                       start_stop_bare, TIMES},
                  &c);
    BENCH_CHECK(PAPI_start(c.set) == PAPI_OK && ioctl(c.fds[0], PERF_EVENT_IOC_ENABLE, 0) == 0);
    const bench_fn readers[] = {read_set, accum_set, reset_set};
    for (int i = 0; i < 3; i++)
        bench_compare(&(struct bench_case){names[1 + i], readers[i], "read()", read_bare, TIMES},
                      &c);
    BENCH_CHECK(PAPI_stop(c.set, NULL) == PAPI_OK);
    close_set(&c);
    close_bare(&c);
}

/* Start-up happens once in a process, so each batch has its own, forked before any init. */
static uint64_t in_new_process(void (*step)(struct counters *), uint64_t *shared)
{
    pid_t child = fork();
    if (child == 0) {
        uint64_t start = bench_now();
        step(&(struct counters){.count = 1});
        *shared = bench_now() - start;
        _exit(0);
    }
    int status;
    BENCH_CHECK(child > 0 && waitpid(child, &status, 0) == child && status == 0);
    return *shared;
}

static void init_and_open(struct counters *c)
{
    BENCH_CHECK(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
    open_set(c);
}

static uint64_t first_event(void *shared, long times)
{
    (void)times;
    return in_new_process(init_and_open, shared);
}

static uint64_t first_event_bare(void *shared, long times)
{
    (void)times;
    return in_new_process(open_bare, shared);
}

static const char *volatile wanted_name = "perf::TASK-CLOCK";
static volatile long long sink;

BENCH_LOOP(name_to_code, BENCH_CHECK(PAPI_event_name_to_code(wanted_name, &(int){0}) == PAPI_OK))
BENCH_LOOP(compare_name,
           BENCH_CHECK(strlen(wanted_name) && strcmp(wanted_name, events[2].name) == 0))
BENCH_LOOP(real_nsec, sink = PAPI_get_real_nsec())
BENCH_LOOP(real_clock, clock_gettime(CLOCK_REALTIME, &(struct timespec){0}))
BENCH_LOOP(real_cyc, sink = PAPI_get_real_cyc())
#ifdef __x86_64__
BENCH_LOOP(cycle_counter, sink = (long long)__builtin_ia32_rdtsc())
#define CYCLES_BASELINE "rdtsc", cycle_counter
#else
#define CYCLES_BASELINE "clock_gettime()", real_clock
#endif

static void require_perf_events(void)
{
    struct perf_event_attr attr = {.size = sizeof attr,
                                   .type = PERF_TYPE_SOFTWARE,
                                   .config = events[0].config,
                                   .disabled = 1,
                                   .exclude_kernel = 1};
    /* It stays open: the kernel's first event after a pause patches code, for milliseconds. */
    if (syscall(SYS_perf_event_open, &attr, 0L, -1L, -1L, 0L) < 0)
        bench_skip("this machine does not allow perf_event_open");
}

int main(int argc, char **argv)
{
    bench_begin("core", argc, argv);
    require_perf_events();
    uint64_t *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    BENCH_CHECK(shared != MAP_FAILED);
    bench_compare(&(struct bench_case){"init_first_event", first_event, "perf_event_open()",
                                       first_event_bare, 1},
                  shared);

    BENCH_CHECK(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
    static const struct bench_case cases[] = {
        {"name_to_code", name_to_code, "strlen(), strcmp()", compare_name, 2000},
        {"real_nsec", real_nsec, "clock_gettime()", real_clock, 2000},
        {"real_cyc", real_cyc, CYCLES_BASELINE, 2000},
        {"build_set_4", build_set, "4 perf_event_open(), 4 close()", build_bare, 4},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
        bench_compare(&cases[i], &(struct counters){.count = EVENTS});
    compare_counting(1, (const char *[]){"start_stop_1", "read_1", "accum_1", "reset_1"});
    compare_counting(EVENTS, (const char *[]){"start_stop_4", "read_4", "accum_4", "reset_4"});
    return EXIT_SUCCESS;
}
