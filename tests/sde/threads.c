/* Threads and forks. What is asserted holds for every interleaving. */
#include "library.h"

#include <sched.h>
#include <semaphore.h>
#include <sys/mman.h>

enum { WORKERS = 4, TURNS = 5000 };

static void *counter, *recorder, *elements;
static int finished;

static void make_events(void)
{
    counter = new_counter("c", DELTA);
    recorder = new_recorder("r");
    elements = new_counting_set("s");
    finished = 0;
}

static int finished_so_far(void)
{
    return __atomic_load_n(&finished, __ATOMIC_ACQUIRE);
}

static void finish(void)
{
    __atomic_add_fetch(&finished, 1, __ATOMIC_RELEASE);
}

/* Records worker * TURNS + turn. */
static void *update_all(void *worker)
{
    for (long long turn = 0; turn < TURNS; turn++) {
        long long key = turn % 50;
        assert_ok(papi_sde_inc_counter(counter, 3));
        record(recorder, (intptr_t)worker * TURNS + turn);
        assert_ok(papi_sde_counting_set_insert(elements, sizeof key, sizeof key, &key, 0));
    }
    finish();
    return NULL;
}

static void check_each_workers_order(long long length, long long block)
{
    long long next[3 * WORKERS] = {0}, *series = block_of(block);
    for (long long i = 0; i < length; i++)
        assert_int_equal(series[i] % TURNS, next[series[i] / TURNS]++);
    free(series);
}

static void no_update_is_lost_as_threads_come_and_go_and_a_reader_accumulates(void **state)
{
    make_events();
    int totals = running_set_named("c", "s"), series = running_set_named("r", "r:CNT", "r:MED");
    long long increments = 0, inserts = 0, values[3];
    for (int wave = 0; wave < 3; wave++) {
        pthread_t threads[WORKERS];
        for (int i = 0; i < WORKERS; i++)
            threads[i] = spawn(update_all, wave * WORKERS + i);
        for (bool is_last = false; !is_last; sched_yield()) {
            is_last = finished_so_far() == (wave + 1) * WORKERS;
            values[0] = values[1] = 0;
            assert_ok(PAPI_accum(totals, values));
            increments += values[0];
            inserts += take_list(values[1]);
            assert_ok(PAPI_read(series, values));
            check_each_workers_order(values[1], values[0]);
            free(block_of(values[2]));
        }
        for (int i = 0; i < WORKERS; i++)
            join(threads[i]);
    }
    const long long all = 3LL * WORKERS * TURNS;
    assert_true(increments == 3 * all && inserts == all && values[1] == all);
    assert_int_equal(take_element(read_now("r:MED")), all / 2);
}

enum { RELAY = 70, LEGS = 3 };
static sem_t batons[RELAY];
static long long next_in_relay;

static void *run_relay(void *runner)
{
    for (int leg = 0; leg < LEGS; leg++) {
        assert_ok(sem_wait(&batons[(intptr_t)runner]));
        for (intptr_t i = 0; i <= (intptr_t)runner % 3; i++)
            record(recorder, next_in_relay++);
        assert_ok(sem_post(&batons[((intptr_t)runner + 1) % RELAY]));
    }
    return NULL;
}

static void threads_that_take_turns_keep_the_overall_order(void **state)
{
    make_events();
    pthread_t threads[RELAY];
    for (int i = 0; i < RELAY; i++)
        assert_ok(sem_init(&batons[i], 0, i == 0));
    for (int i = 0; i < RELAY; i++)
        threads[i] = spawn(run_relay, i);
    for (int i = 0; i < RELAY; i++)
        join(threads[i]);
    check_counts_up(next_in_relay);
}

static void a_recorder_can_be_reset_while_others_record_and_read(void **state)
{
    make_events();
    int set = running_set_named("r:CNT", "r");
    pthread_t thread = spawn(update_all, 0);
    while (!finished_so_far()) {
        long long values[2];
        assert_ok(papi_sde_reset_recorder(recorder));
        sched_yield();
        assert_ok(PAPI_read(set, values));
        long long *series = block_of(values[1]);
        for (long long i = 1; i < values[0]; i++)
            assert_int_equal(series[i], series[0] + i);
        free(series);
    }
    join(thread);
}

static void *create_the_same_events(void *unused)
{
    for (int i = 0; i < 200; i++) {
        char name[16];
        void *set;
        snprintf(name, sizeof name, "s%d", i);
        assert_ok(papi_sde_create_counting_set(papi_sde_init("Shared"), name, &set));
        assert_ok(papi_sde_counting_set_insert(set, 1, 1, "x", 0));
    }
    return NULL;
}

static void threads_that_create_the_same_events_share_them(void **state)
{
    int set = empty_set();
    assert_ok(PAPI_add_named_event(set, "sde:::Shared::s199"));
    started(set);
    pthread_t threads[WORKERS];
    for (int i = 0; i < WORKERS; i++)
        threads[i] = spawn(create_the_same_events, i);
    for (int i = 0; i < WORKERS; i++)
        join(threads[i]);
    assert_int_equal(take_list(read_one(set)), WORKERS);
    assert_ok(papi_sde_shutdown(papi_sde_init("Shared")));
}

/* ---- Removal while others read ---- */

static void *read_until_finished(void *name)
{
    for (int set = running_set_named(name); !finished_so_far(); sched_yield())
        for (int i = 0; i < 20; i++)
            assert_in_range(read_one(set) + 1, 0, 1);
    assert_ok(PAPI_unregister_thread());
    return NULL;
}

static void a_variable_can_be_unmapped_as_soon_as_it_is_unregistered(void **state)
{
    finished = 0;
    pthread_t readers[] = {spawn(read_until_finished, (intptr_t) "v"),
                           spawn(read_until_finished, (intptr_t) "g")};
    for (int i = 0; i < 100; i++) {
        long long *page = mmap(NULL, sizeof *page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        add_variable("v", DELTA, page);
        add_to_group("v", "g", PAPI_SDE_SUM);
        sched_yield();
        assert_ok(papi_sde_unregister_counter(library, "v"));
        assert_ok(munmap(page, sizeof *page));
    }
    finish();
    join(readers[0]);
    join(readers[1]);
}

static sem_t entered, may_return;

static long long block_in_callback(void *unused)
{
    assert_ok(sem_post(&entered));
    assert_ok(sem_wait(&may_return));
    finish();
    return 0;
}

static void *start_on(void *name)
{
    running_set_named(name);
    return NULL;
}

static pthread_t block_a_reader(void)
{
    assert_ok(sem_init(&entered, 0, 0));
    assert_ok(sem_init(&may_return, 0, 0));
    add_callback("f", INSTANT, block_in_callback, NULL);
    pthread_t reader = spawn(start_on, (intptr_t) "f");
    assert_ok(sem_wait(&entered));
    return reader;
}

static void *release_once_unregistered(void *unused)
{
    while (papi_sde_get_counter_handle(library, "f"))
        sched_yield();
    assert_ok(sem_post(&may_return));
    return NULL;
}

static void unregistering_waits_for_its_own_callback_and_no_other(void **state)
{
    make_events();
    pthread_t reader = block_a_reader();
    assert_ok(papi_sde_unregister_counter(library, "c"));
    assert_int_equal(finished_so_far(), 0);

    pthread_t releaser = spawn(release_once_unregistered, 0);
    assert_ok(papi_sde_unregister_counter(library, "f"));
    assert_int_equal(finished_so_far(), 1);
    join(reader);
    join(releaser);
}

/* ---- Forks ---- */

static int use_everything_in_child(int set)
{
    long long before[2], after[2], one = 1;
    int failures = PAPI_read(set, before) != PAPI_OK;
    failures |= papi_sde_inc_counter(counter, 1) | papi_sde_record(recorder, sizeof one, &one);
    failures |= papi_sde_counting_set_insert(elements, sizeof one, sizeof one, &one, 0);
    failures |= PAPI_read(set, after) || after[0] != before[0] + 1 || after[1] != before[1] + 1;
    return failures || papi_sde_create_counter(library, "new", DELTA, NULL) ||
           papi_sde_shutdown(library);
}

static void a_child_can_use_everything_whatever_other_threads_were_doing(void **state)
{
    make_events();
    int set = running_set_named("c", "r:CNT");
    pthread_t reader = block_a_reader();
    for (int i = 0; i < 8; i++) {
        pthread_t worker = spawn(update_all, 0);
        pid_t child = fork();
        if (child == 0)
            _exit(use_everything_in_child(set));
        assert_child_succeeds(child);
        join(worker);
    }
    assert_ok(sem_post(&may_return));
    join(reader);
    assert_reads(set, 8LL * 3 * TURNS, 8LL * TURNS);
}

int test_threads(void)
{
    const struct CMUnitTest threads[] = {
        SDE_TEST(no_update_is_lost_as_threads_come_and_go_and_a_reader_accumulates),
        SDE_TEST(threads_that_take_turns_keep_the_overall_order),
        SDE_TEST(a_recorder_can_be_reset_while_others_record_and_read),
        SDE_TEST(threads_that_create_the_same_events_share_them),
        SDE_TEST(a_variable_can_be_unmapped_as_soon_as_it_is_unregistered),
        SDE_TEST(unregistering_waits_for_its_own_callback_and_no_other),
        SDE_TEST(a_child_can_use_everything_whatever_other_threads_were_doing),
    };
    return cmocka_run_group_tests(threads, NULL, NULL);
}
