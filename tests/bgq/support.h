/* A scripted Blue Gene/Q node, and threads on it that do as they are told. */
#ifndef TESTS_BGQ_SUPPORT_H
#define TESTS_BGQ_SUPPORT_H

#include "support/test.h"

#include <bgpm/include/bgpm.h>
#include <papi.h>
#include <papillon.h>
#include <papillon_sim.h>

#define OK(call) assert_int_equal(call, 0)

/** The calling thread does that much of one activity. */
#define DO(activity, count) OK(papillon_sim_do(PAPILLON_SIM_##activity, count))

/* ---- Other threads ---- */

struct worker;

/** A thread on that hardware thread. It ends with the test, if not before. */
struct worker *hire(unsigned cpu);
void dismiss(struct worker *worker);

/** Has the worker call a function with up to three integers or pointers, and gives its int. */
#define ON(worker, ...) ON_(worker, __VA_ARGS__, 0, 0, 0, 0)
#define ON_(worker, function, a, b, c, ...) \
    call_on(worker, (void (*)(void))(function), (long)(a), (long)(b), (long)(c))
int call_on(struct worker *worker, void (*function)(void), long a, long b, long c);

/** papillon_last_error() as the worker's latest call left it. */
const char *error_of(const struct worker *worker);

/* ---- Tests of the mock: BGPM is initialised and quiet, on hardware thread 0 ---- */

int set_up_bgpm(void **state);
int tear_down(void **state);
#define BGPM_TEST(name) cmocka_unit_test_setup_teardown(name, set_up_bgpm, tear_down)

int init_bgpm(void);

/** The handle of a new set of the events in @p ids, which ends with 0; or the first refusal. */
int bgpm_set_of(const unsigned *ids);
#define BGPM_SET(...) bgpm_set_of((const unsigned[]){__VA_ARGS__, 0})

uint64_t bgpm_count(int set, unsigned index);

/** Runs @p body in a child on a node of its own. Gives the wait status, and what it printed. */
int run_apart(void (*body)(void), char *output, size_t size);

int test_mock_punit(void);
int test_mock_units(void);

/* ---- Tests of the backend: PAPI is initialised, on hardware thread 0 ---- */

int set_up_papi(void **state);
#define PAPI_TEST(name) cmocka_unit_test_setup_teardown(name, set_up_papi, tear_down)

/** A new event set with the names in @p names, which ends with NULL; or the first refusal. */
int event_set_of(const char *const *names, int multiplexed);
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define EVENT_SET(...) event_set_of(NAMES(__VA_ARGS__), 0)
#define MULTIPLEXED_SET(...) event_set_of(NAMES(__VA_ARGS__), 1)

int code_of(const char *name);

/** Checks the values that PAPI_read() or PAPI_stop(), given as @p call, yields for @p set. */
#define assert_counts(call, set, ...)                       \
    do {                                                    \
        long long expected_[] = {__VA_ARGS__}, values_[64]; \
        OK(call(set, values_));                             \
        for (size_t i_ = 0; i_ < LENGTH(expected_); i_++)   \
            assert_int_equal(values_[i_], expected_[i_]);   \
    } while (0)

#define assert_refused(call, code, reason)              \
    do {                                                \
        assert_int_equal(call, code);                   \
        assert_contains(papillon_last_error(), reason); \
    } while (0)

/** What note_overflow(), a handler, has seen on this thread since the test began. */
extern __thread struct overflows {
    int calls, of_event[64];
    long long vector;
    void *address;
} overflows;

void note_overflow(int set, void *address, long long vector, void *context);

/** Gives the event that threshold, with note_overflow() as the handler. */
int arm(int set, const char *name, int threshold);

#define ADD_EVENT "PEVT_INST_XU_IADD"
#define LOAD_EVENT "PEVT_INST_XU_LD"

/** Seven events of the integer unit, which on a shared core is one too many. */
#define SIX_EVENTS                                                                      \
    "PEVT_INST_XU_IADD", "PEVT_INST_XU_IMUL", "PEVT_INST_XU_IDIV", "PEVT_INST_XU_ICMP", \
        "PEVT_INST_XU_ILOG", "PEVT_INST_XU_IMOV"
#define SEVEN_EVENTS SIX_EVENTS, "PEVT_INST_XU_LD"

/** Work of @p ms milliseconds, in each of which the nth of the seven happens 1000 n times. */
int work_steadily(unsigned ms);

int test_overflow(void);
int test_sharing(void);
int test_threads(void);
int test_units(void);

#endif
