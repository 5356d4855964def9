/* Failed allocations and leaks. The linker sends the static libsde's requests through here. */
#include "library.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>

static long calls_before_failure = -1, failures, live_blocks, mapped_bytes;
static bool is_out_of_pages;

static bool is_due(void)
{
    bool fails = calls_before_failure >= 0 && calls_before_failure-- == 0;
    failures += fails;
    return fails;
}

static void *counted(void *block)
{
    live_blocks += block != NULL;
    return block;
}

void *__real_malloc(size_t), *__real_calloc(size_t, size_t), *__real_realloc(void *, size_t);
void *__real_mmap(void *, size_t, int, int, int, off_t);
char *__real_strdup(const char *);
int __real_munmap(void *, size_t);
void __real_free(void *);
long __real_syscall(long, ...);

void *__wrap_malloc(size_t size)
{
    return is_due() ? NULL : counted(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size)
{
    return is_due() ? NULL : counted(__real_calloc(count, size));
}

char *__wrap_strdup(const char *text)
{
    return is_due() ? NULL : counted(__real_strdup(text));
}

void *__wrap_realloc(void *block, size_t size)
{
    if (!block)
        return __wrap_malloc(size);
    return is_due() ? NULL : __real_realloc(block, size);
}

void __wrap_free(void *block)
{
    live_blocks -= block != NULL;
    __real_free(block);
}

void *__wrap_mmap(void *address, size_t size, int protection, int flags, int file, off_t offset)
{
    if (is_out_of_pages || is_due())
        return MAP_FAILED;
    mapped_bytes += (long)size;
    return __real_mmap(address, size, protection, flags, file, offset);
}

int __wrap_munmap(void *address, size_t size)
{
    mapped_bytes -= (long)size;
    return __real_munmap(address, size);
}

/* The other programs have membarrier(2); this one runs as on a kernel without. */
long __wrap_syscall(long number, long first, long second, long third)
{
    return number == SYS_membarrier ? -1 : __real_syscall(number, first, second, third);
}

/* Makes the call again if the chosen allocation failed in it, which must have changed nothing. */
#define PERSIST(call)                              \
    do {                                           \
        long before_ = failures;                   \
        int status_ = (call);                      \
        if (failures != before_) {                 \
            assert_int_equal(status_, SDE_ENOMEM); \
            status_ = (call);                      \
        }                                          \
        assert_ok(status_);                        \
    } while (0)

static void never_called(int set, void *address, long long vector, void *context)
{
    fail();
}

static int open_library(void)
{
    library = papi_sde_init("L");
    return library ? SDE_OK : SDE_ENOMEM;
}

enum { VARIABLES = 70, RECORDS = 6000, KEYS = 20 };

static long long variables[VARIABLES];
static void *counter, *recorder, *elements;

static void define_events(void)
{
    PERSIST(open_library());
    PERSIST(papi_sde_create_counter(library, "c", DELTA, &counter));
    PERSIST(papi_sde_create_counter(library, "c", DELTA, &counter));
    PERSIST(papi_sde_describe_counter(library, "c", "first"));
    PERSIST(papi_sde_describe_counter(library, "c", "second"));
    PERSIST(papi_sde_create_recorder(library, "r", sizeof(long long), papi_sde_compare_long_long,
                                     &recorder));
    PERSIST(papi_sde_create_counting_set(library, "s", &elements));
    for (int i = 0; i < VARIABLES; i++) {
        char name[16];
        snprintf(name, sizeof name, "v%d", i);
        variables[i] = 1000;
        PERSIST(papi_sde_register_counter(library, name, DELTA, PAPI_SDE_long_long, &variables[i]));
        PERSIST(papi_sde_add_counter_to_group(library, name, "g", PAPI_SDE_SUM));
    }
}

static void update_events(long long from, long long to)
{
    for (long long i = from; i < to; i++) {
        long long element[3] = {i % KEYS};
        variables[i % VARIABLES]++;
        assert_ok(papi_sde_inc_counter(counter, 1));
        PERSIST(papi_sde_record(recorder, sizeof i, &i));
        PERSIST(papi_sde_counting_set_insert(elements, i % 2 ? 8 : sizeof element, 8, element, 0));
    }
}

static void use_everything(void)
{
    const char *names[] = {"c", "g", "s", "r", "r:MED", "r:CNT", "placeholder"};
    int set = PAPI_NULL;
    long long values[LENGTH(names)];
    init_library();
    define_events();
    set = empty_set();
    for (size_t i = 0; i < LENGTH(names); i++) {
        char name[32];
        snprintf(name, sizeof name, "sde:::L::%s", names[i]);
        PERSIST(PAPI_add_named_event(set, name));
    }
    PERSIST(PAPI_overflow(set, code_of("c"), RECORDS, 0, never_called));
    PERSIST(PAPI_start(set));
    for (long long done = 0, more = RECORDS / 2; done < RECORDS; done += more) {
        update_events(done, done + more);
        memset(values, 0, sizeof values);
        PERSIST(PAPI_accum(set, values));
        assert_true(values[0] == more && values[1] == more && values[5] == done + more);
        assert_int_equal(take_list(values[2]), more);
        assert_int_equal(take_element(values[3]), 0);
        assert_int_equal(take_element(values[4]), (done + more) / 2);
    }
    assert_ok(PAPI_reset(set));
    assert_ok(PAPI_stop(set, NULL));
    assert_ok(papi_sde_shutdown(library));
    PAPI_shutdown();
}

static void shutdown_leaves_nothing_behind(void **state)
{
    use_everything();
    assert_int_equal(live_blocks, 0);
    long mapped = mapped_bytes;
    for (int i = 0; i < 20; i++)
        use_everything();
    assert_int_equal(mapped_bytes, mapped);
}

static void any_allocation_of_libsde_may_fail(void **state)
{
    for (long nth = 0, before = -1; failures != before; nth++) {
        before = failures;
        calls_before_failure = nth;
        use_everything();
        assert_int_equal(live_blocks, 0);
    }
    calls_before_failure = -1;
    assert_true(failures > 200);
}

enum { MANY = 30000 };

static long long many[MANY];

static const char *name_for(int i)
{
    static char name[400];
    snprintf(name, sizeof name, "v%0*d", i % 1000 ? i % 40 : 300, i);
    return name;
}

/* Whatever the registration would allocate first fails once. */
static void register_every(int step)
{
    for (int i = 0; i < MANY; i += step) {
        many[i] = 1000LL * step + i;
        calls_before_failure = 0;
        PERSIST(
            papi_sde_register_counter(library, name_for(i), INSTANT, PAPI_SDE_long_long, &many[i]));
    }
    calls_before_failure = -1;
}

static void thousands_of_variables_come_and_go_and_leave_nothing(void **state)
{
    assert_ok(open_library());
    register_every(1);
    for (int i = 0; i < MANY; i += 7)
        assert_ok(papi_sde_unregister_counter(library, name_for(i)));
    register_every(7);

    init_library();
    for (int i = 0; i < MANY; i += 250)
        assert_int_equal(read_now(name_for(i)), (i % 7 ? 1000 : 7000) + i);
    assert_ok(papi_sde_shutdown(library));
    PAPI_shutdown();
    assert_int_equal(live_blocks, 0);
}

static void any_allocation_of_the_component_may_fail(void **state)
{
    long long value = 0;
    add_variable("v", DELTA, &value);
    int set = set_named("other"), code = code_of("v"), result;
    for (unsigned nth = 1;
         papillon_sim_fail(PAPILLON_SIM_ALLOCATE, nth, 0), (result = PAPI_add_event(set, code));
         nth++)
        assert_int_equal(result, PAPI_ENOMEM);
    for (unsigned nth = 1; papillon_sim_fail(PAPILLON_SIM_ALLOCATE, nth, 0),
                  (result = PAPI_overflow(set, code, 9, 0, never_called));
         nth++)
        assert_int_equal(result, PAPI_ENOMEM);
    assert_true(papillon_sim_clear_faults() >= 5);
    started(set);
    value = 3;
    assert_reads(set, -1, 3);
}

static int (*attempt)(void);
static int running_set;

/* Calls from a callback need a second record for the thread, like the first call of a new one. */
static long long attempt_without_memory(void *unused)
{
    long before = failures;
    calls_before_failure = 0;
    int result = attempt();
    calls_before_failure = -1;
    assert_int_equal(failures, before + 1);
    return result;
}

static int try_to_increment(void)
{
    return papi_sde_inc_counter(counter, 1);
}

static int try_to_record(void)
{
    return papi_sde_record(recorder, sizeof(long long), variables);
}

static int try_to_read(void)
{
    return PAPI_read(running_set, &(long long){0});
}

static int try_to_write(void)
{
    return PAPI_write(running_set, &(long long){0});
}

static void a_thread_without_memory_gets_errors_but_still_counts(void **state)
{
    counter = new_counter("c", PAPI_SDE_RW);
    recorder = new_recorder("r");
    running_set = running_set_named("c");
    int set = running_set_named("f");
    add_callback("f", INSTANT, attempt_without_memory, NULL);
    for (int i = 0; i < 1000; i++)
        assert_ok(try_to_increment());

    int (*const attempts[])(void) = {try_to_increment, try_to_record, try_to_read, try_to_write};
    for (size_t i = 0; i < LENGTH(attempts); i++) {
        attempt = attempts[i];
        assert_reads(set, i == 0 ? SDE_OK : SDE_ENOMEM);
    }
    assert_reads(running_set, 1001);
    assert_int_equal(read_now("r:CNT"), 0);
}

static void without_pages_records_and_starts_fail_and_nothing_is_lost(void **state)
{
    char name[16];
    int result = SDE_OK;
    void *first = new_recorder("first");
    long long recorded = 0;
    new_counter("c", DELTA);
    int plain = set_named("c"), armed = set_named("c"), set = running_set_named("first:CNT");
    assert_ok(PAPI_overflow(armed, code_of("c"), 1, 0, never_called));
    record(first, recorded++);

    is_out_of_pages = true;
    for (int i = 0; result == SDE_OK; i++) {
        snprintf(name, sizeof name, "r%d", i);
        recorder = new_recorder(name);
        result = try_to_record();
    }
    assert_int_equal(result, SDE_ENOMEM);
    while (papi_sde_record(first, sizeof recorded, &recorded) == SDE_OK)
        recorded++;
    assert_int_equal(PAPI_start(plain), PAPI_ENOMEM);
    assert_int_equal(PAPI_start(armed), PAPI_ENOMEM);

    is_out_of_pages = false;
    record(first, recorded++);
    assert_reads(set, recorded);
    assert_reads(started(armed), 0);
}

static void *increment_and_record(void *unused)
{
    assert_ok(try_to_increment());
    assert_ok(try_to_record());
    return NULL;
}

static void new_threads_take_over_from_dead_ones(void **state)
{
    counter = new_counter("c", INSTANT);
    recorder = new_recorder("r");
    long before = mapped_bytes;
    for (int i = 0; i < 400; i++)
        join(spawn(increment_and_record, 0));
    assert_int_equal(read_now("c"), 400);
    /* The kernel may still know a thread that was joined a moment ago, so a few get new memory. */
    assert_in_range(mapped_bytes - before, 0, 40 * 400 * 1024);
}

static void counters_past_the_last_slot_still_count(void **state)
{
    char name[16];
    for (int i = 0; i < 16400; i++) {
        snprintf(name, sizeof name, "c%d", i);
        counter = new_counter(name, INSTANT);
        for (int turn = 0; turn < 260; turn++)
            papi_sde_inc_counter(counter, i);
    }
    assert_reads(running_set_named("c1", "c16382", "c16399"), 260, 260LL * 16382, 260LL * 16399);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_allocation_of_libsde_may_fail),
        cmocka_unit_test(shutdown_leaves_nothing_behind),
        cmocka_unit_test(thousands_of_variables_come_and_go_and_leave_nothing),
        SDE_TEST(any_allocation_of_the_component_may_fail),
        SDE_TEST(a_thread_without_memory_gets_errors_but_still_counts),
        SDE_TEST(without_pages_records_and_starts_fail_and_nothing_is_lost),
        SDE_TEST(new_threads_take_over_from_dead_ones),
        SDE_TEST(counters_past_the_last_slot_still_count),
    };
    event_prefix = LIBRARY_PREFIX;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
