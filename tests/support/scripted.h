/* Fixtures and shorthand for tests that run the library on the scripted Linux machine. */
#ifndef TESTS_SUPPORT_SCRIPTED_H
#define TESTS_SUPPORT_SCRIPTED_H

#include "support/test.h"

#include <papi.h>
#include <papillon.h>
#include <papillon_sim.h>
#include <sys/wait.h>
#include <unistd.h>

#define MILLISECOND 1000000LL

#define assert_ok(call)                                                        \
    do {                                                                       \
        int status_ = (call);                                                  \
        if (status_ != PAPI_OK)                                                \
            fail_msg("%s gave %d: %s", #call, status_, papillon_last_error()); \
    } while (0)

/** The call fails with this code, and the message holds @p words. */
#define assert_refused(call, code, words)              \
    do {                                               \
        assert_int_equal(call, code);                  \
        assert_contains(papillon_last_error(), words); \
    } while (0)

#define LIST(type, ...) (type[]){__VA_ARGS__}, LENGTH(((type[]){__VA_ARGS__}))
#define set_of(...) set_of_codes(LIST(int, __VA_ARGS__))
#define running_set_of(...) started(set_of(__VA_ARGS__))
#define assert_reads(set, ...) assert_values(set, LIST(long long, __VA_ARGS__), __FILE__, __LINE__)

/** One stretch of work, such as run(DO(LOADS) = 5, DO(NANOSECONDS) = 100). */
#define run(...) assert_int_equal(papillon_sim_run(&(papillon_sim_work_t){__VA_ARGS__}), 0)
#define DO(activity) .count[PAPILLON_SIM_##activity]

static inline void init_library(void)
{
    assert_int_equal(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
}

static inline int fresh_machine(void **state)
{
    (void)state;
    return papillon_sim_reset("linux", "scripted");
}

static inline int fresh_library(void **state)
{
    return fresh_machine(state) || PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT;
}

static inline void assert_nothing_open(void)
{
    papillon_sim_resources_t held = papillon_sim_resources();
    assert_int_equal(held.descriptors, 0);
    assert_int_equal(held.timers, 0);
    assert_int_equal(held.event_pages, 0);
    assert_int_equal(held.signal_claims, 0);
}

/* Whatever a test leaves running, the shutdown must release. */
static inline int shut_down(void **state)
{
    (void)state;
    papillon_sim_clear_faults();
    PAPI_shutdown();
    assert_nothing_open();
    return 0;
}

#define scripted_test(test) cmocka_unit_test_setup_teardown(test, fresh_library, shut_down)
#define test_before_init(test) cmocka_unit_test_setup_teardown(test, fresh_machine, shut_down)

static inline int code_of(const char *name)
{
    int code = 0;
    assert_ok(PAPI_event_name_to_code(name, &code));
    return code;
}

static inline int empty_set(void)
{
    int set = PAPI_NULL;
    assert_ok(PAPI_create_eventset(&set));
    return set;
}

static inline int bound_set(void)
{
    int set = empty_set();
    assert_ok(PAPI_assign_eventset_component(set, 0));
    return set;
}

static inline int set_of_codes(const int *codes, size_t count)
{
    int set = empty_set();
    for (size_t i = 0; i < count; i++)
        assert_ok(PAPI_add_event(set, codes[i]));
    return set;
}

static inline int started(int set)
{
    assert_ok(PAPI_start(set));
    return set;
}

static inline int state_of(int set)
{
    int state = 0;
    assert_ok(PAPI_state(set, &state));
    return state;
}

static inline void assert_values(int set, const long long *expected, size_t count, const char *file,
                                 int line)
{
    long long values[64] = {0};
    assert_int_equal(PAPI_num_events(set), count);
    assert_ok(PAPI_read(set, values));
    for (size_t i = 0; i < count; i++)
        if (values[i] != expected[i])
            fail_msg("%s:%d: value %zu is %lld, not %lld", file, line, i, values[i], expected[i]);
}

/* For children and threads, where cmocka's assertions cannot be used. */
#define REQUIRE(condition)                                                                \
    do {                                                                                  \
        if (!(condition)) {                                                               \
            fprintf(stderr, "%s:%d: not true: %s (%s)\n", __FILE__, __LINE__, #condition, \
                    papillon_last_error());                                               \
            _exit(1);                                                                     \
        }                                                                                 \
    } while (0)

static inline void assert_child_succeeds(pid_t child)
{
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static inline void in_child(void (*body)(int argument), int argument)
{
    pid_t child = fork();
    if (child == 0) {
        body(argument);
        _exit(0);
    }
    assert_child_succeeds(child);
}

#endif
