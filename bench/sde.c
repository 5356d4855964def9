/* Software-defined events against what a library would write by hand, and their memory. */
#include "bench.h"

#include <papi.h>
#include <pthread.h>
#include <sde_lib.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { MILLION = 1000000, COUNTERS = 100000, THREADS = 64 };

static papi_handle_t library;
static void *counter, *recorder, *elements;

static int watch(const char *name)
{
    int set = PAPI_NULL;
    BENCH_CHECK(PAPI_create_eventset(&set) == PAPI_OK &&
                PAPI_add_named_event(set, name) == PAPI_OK);
    BENCH_CHECK(PAPI_start(set) == PAPI_OK);
    return set;
}

static long long read_one(int set)
{
    long long value;
    BENCH_CHECK(PAPI_read(set, &value) == PAPI_OK);
    return value;
}

static long long scrambled(long n)
{
    uint64_t mixed = (uint64_t)n * UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ mixed >> 32) * UINT64_C(0xbf58476d1ce4e5b9);
    return (long long)mixed;
}

/* Unlike the wall clock, this leaves out the time that other programs take. */
static double cpu_ns(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

/* ---- Updates: the mean, with the page faults of fresh memory ---- */

enum { ROUNDS = 200, ROUND_SIZE = 20000 };

static long long total, *series;
static size_t series_length;
static pthread_mutex_t series_lock = PTHREAD_MUTEX_INITIALIZER;

static void append_under_lock(long long value)
{
    pthread_mutex_lock(&series_lock);
    series[series_length++] = value;
    pthread_mutex_unlock(&series_lock);
}

BENCH_LOOP(increment, papi_sde_inc_counter(counter, 1))
BENCH_LOOP(add_atomically, __atomic_fetch_add(&total, 1, __ATOMIC_RELAXED))
BENCH_LOOP(record, papi_sde_record(recorder, sizeof(long long), &(long long){scrambled(i)}))
BENCH_LOOP(append, append_under_lock(scrambled(i)))

struct worker {
    pthread_t thread;
    bench_fn loop;
    int *absent;
    uint64_t start, end;
    double cpu_ns;
};

static void *work(void *argument)
{
    struct worker *worker = argument;
    __atomic_sub_fetch(worker->absent, 1, __ATOMIC_ACQ_REL);
    while (__atomic_load_n(worker->absent, __ATOMIC_ACQUIRE))
        continue;
    worker->start = bench_now();
    double before = cpu_ns();
    worker->loop(NULL, ROUND_SIZE);
    worker->cpu_ns = cpu_ns() - before;
    worker->end = bench_now();
    return NULL;
}

/* Whether @p other ran for most of the time that @p worker did. */
static bool ran_beside(const struct worker *worker, const struct worker *other)
{
    uint64_t start = worker->start < other->start ? worker->start : other->start;
    uint64_t end = worker->end > other->end ? worker->end : other->end;
    return other->cpu_ns > 0.6 * (double)(end - start);
}

/* Of the rounds in which the threads overlapped; NaN if there were none. */
static double cost_on_threads(bench_fn loop, int count)
{
    size_t bytes = sizeof *series * ROUNDS * ROUND_SIZE * 2;
    series = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    series_length = 0;
    double ns = 0, calls = 0;
    for (int round = 0; round < ROUNDS; round++) {
        struct worker workers[2];
        int absent = count;
        for (int i = 0; i < count; i++) {
            workers[i] = (struct worker){.loop = loop, .absent = &absent};
            BENCH_CHECK(pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0);
        }
        for (int i = 0; i < count; i++)
            pthread_join(workers[i].thread, NULL);
        if (count == 1 ||
            (ran_beside(&workers[0], &workers[1]) && ran_beside(&workers[1], &workers[0]))) {
            ns += workers[0].cpu_ns;
            calls += ROUND_SIZE;
        }
    }
    munmap(series, bytes);
    return ns / calls;
}

static void time_updates(void)
{
    static const struct {
        const char *name, *event;
        int threads;
        bench_fn ours;
        const char *baseline_name;
        bench_fn baseline;
    } cases[] = {
        {"inc_1_thread", "sde:::Bench::counter", 1, increment, "atomic add", add_atomically},
        {"inc_2_threads", "sde:::Bench::counter", 2, increment, "atomic add", add_atomically},
        {"record_1_thread", "sde:::Bench::series:CNT", 1, record, "mutex, array", append},
        {"record_2_threads", "sde:::Bench::series:CNT", 2, record, "mutex, array", append},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        if (!bench_wanted(cases[i].name))
            continue;
        papi_sde_reset_recorder(recorder);
        int set = watch(cases[i].event);
        double ours = cost_on_threads(cases[i].ours, cases[i].threads);
        BENCH_CHECK(read_one(set) == (long long)cases[i].threads * ROUNDS * ROUND_SIZE);
        bench_report(cases[i].name, ours, cases[i].baseline_name,
                     cost_on_threads(cases[i].baseline, cases[i].threads));
    }
}

/* ---- Counting sets and quantiles ---- */

static void time_counting_set(const long long *keys)
{
    void *tree = NULL;
    double start = cpu_ns();
    for (long i = 0; i < MILLION; i++)
        BENCH_CHECK(papi_sde_counting_set_insert(elements, sizeof *keys, sizeof *keys, &keys[i],
                                                 0) == SDE_OK);
    double middle = cpu_ns();
    for (long i = 0; i < MILLION; i++)
        BENCH_CHECK(tsearch(&keys[i], &tree, papi_sde_compare_long_long));
    bench_report("set_insert_1e6", (middle - start) / MILLION, "tsearch",
                 (cpu_ns() - middle) / MILLION);
}

static void time_quantiles(long long *keys)
{
    papi_sde_reset_recorder(recorder);
    record(NULL, MILLION);
    int set = watch("sde:::Bench::series:MED");
    double start = cpu_ns();
    long long *median = GET_SDE_RECORDER_ADDRESS(read_one(set), long long);
    double middle = cpu_ns();
    qsort(keys, MILLION, sizeof *keys, papi_sde_compare_long_long);
    bench_report("quantiles_1e6", middle - start, "qsort", cpu_ns() - middle);
    BENCH_CHECK(*median == keys[MILLION / 2]);
    free(median);
}

/* ---- Memory ---- */

static void *counters[COUNTERS];
static pthread_barrier_t all_done;

static double resident_bytes(void)
{
    char text[100];
    FILE *file = fopen("/proc/self/statm", "r");
    BENCH_CHECK(file && fgets(text, sizeof text, file));
    fclose(file);
    return strtod(strchr(text, ' '), NULL) * getpagesize();
}

/* Each pass over the counters is followed by a wait for the measurement. */
static void *increment_all(void *passes)
{
    for (const int *turns = passes; *turns >= 0; turns++) {
        for (int i = 0; i < COUNTERS; i++)
            for (int turn = 0; turn < *turns; turn++)
                papi_sde_inc_counter(counters[i], 1);
        pthread_barrier_wait(&all_done);
        pthread_barrier_wait(&all_done);
    }
    return NULL;
}

static double after_next_pass(void)
{
    pthread_barrier_wait(&all_done);
    double bytes = resident_bytes();
    pthread_barrier_wait(&all_done);
    return bytes;
}

static void measure_memory(void)
{
    /* No increment, for the threads' own memory; a few; then enough to make every counter busy. */
    static int passes[] = {0, 1, 8, 1, -1};
    memset(counters, 1, sizeof counters);
    papi_handle_t many = papi_sde_init("Many");
    double empty = resident_bytes();
    for (int i = 0; i < COUNTERS; i++) {
        char name[32];
        snprintf(name, sizeof name, "counter_%d", i);
        BENCH_CHECK(papi_sde_create_counter(many, name, PAPI_SDE_INSTANT, &counters[i]) == SDE_OK);
    }
    printf("memory: %.0f bytes for each of %d counters\n", (resident_bytes() - empty) / COUNTERS,
           COUNTERS);

    pthread_t threads[THREADS];
    pthread_barrier_init(&all_done, NULL, THREADS + 1);
    for (int i = 0; i < THREADS; i++)
        BENCH_CHECK(pthread_create(&threads[i], NULL, increment_all, passes) == 0);
    double idle = after_next_pass(), quiet = after_next_pass();
    after_next_pass();
    double busy = after_next_pass();
    printf("memory: for each of %d threads, %.1f KiB with all counters quiet and %.1f KiB with all "
           "busy\n",
           THREADS, (quiet - idle) / THREADS / 1024, (busy - idle) / THREADS / 1024);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    BENCH_CHECK(read_one(watch("sde:::Many::counter_7")) == 10LL * THREADS);
    papi_sde_shutdown(many);
}

int main(int argc, char **argv)
{
    bench_begin("Software-defined events", argc, argv);
    library = papi_sde_init("Bench");
    BENCH_CHECK(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
    papi_sde_create_counter(library, "counter", PAPI_SDE_DELTA, &counter);
    papi_sde_create_recorder(library, "series", sizeof(long long), papi_sde_compare_long_long,
                             &recorder);
    papi_sde_create_counting_set(library, "elements", &elements);
    BENCH_CHECK(counter && recorder && elements);

    /* First, while the heap has no freed memory to hide the growth in. */
    if (bench_wanted("memory"))
        measure_memory();
    time_updates();
    static long long keys[MILLION];
    for (long i = 0; i < MILLION; i++)
        keys[i] = scrambled(i);
    if (bench_wanted("set_insert_1e6"))
        time_counting_set(keys);
    if (bench_wanted("quantiles_1e6"))
        time_quantiles(keys);
    return EXIT_SUCCESS;
}
