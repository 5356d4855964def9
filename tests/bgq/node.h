/* A scripted Blue Gene/Q node, under BGPM alone or under PAPI. */
#ifndef TESTS_BGQ_NODE_H
#define TESTS_BGQ_NODE_H

#include "support/scripted.h"

#include <bgpm/include/bgpm.h>

/* ---- Tests of the mock: BGPM is initialised and quiet, on hardware thread 0 ---- */

int set_up_bgpm(void **state);
int tear_down(void **state);
#define BGPM_TEST(name) cmocka_unit_test_setup_teardown(name, set_up_bgpm, tear_down)

int init_bgpm(void);

/** The handle of a new set of the events in @p ids, which ends with 0; or the first refusal. */
int bgpm_set_of(const unsigned *ids);
#define BGPM_SET(...) bgpm_set_of((const unsigned[]){__VA_ARGS__, 0})

uint64_t bgpm_count(int set, unsigned index);

/** run_apart(), on a new node. */
int run_on_own_node(void (*body)(void), char *output, size_t size);

int test_mock_punit(void);
int test_mock_units(void);

/* ---- Tests of the backend: PAPI is initialised, on hardware thread 0 ---- */

int set_up_papi(void **state);
#define PAPI_TEST(name) cmocka_unit_test_setup_teardown(name, set_up_papi, tear_down)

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
int test_presets(void);
int test_sharing(void);
int test_threads(void);
int test_units(void);

#endif
