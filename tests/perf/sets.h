/* Shorthand for the tests of the perf_event component. */
#ifndef TESTS_PERF_SETS_H
#define TESTS_PERF_SETS_H

#include "support/test.h"

#include <papi.h>
#include <papillon.h>

#define assert_papi(call)                                                      \
    do {                                                                       \
        int status_ = (call);                                                  \
        if (status_ != PAPI_OK)                                                \
            fail_msg("%s gave %d: %s", #call, status_, papillon_last_error()); \
    } while (0)

#define assert_refused(call, code, reason)              \
    do {                                                \
        assert_int_equal(call, code);                   \
        assert_contains(papillon_last_error(), reason); \
    } while (0)

/** An empty set of the CPU component. */
int bound_set(void);

/** Adds the names, which end in NULL, and gives the set. */
int add_names(int set, const char *const *names);

#define ADD(set, ...) add_names(set, (const char *[]){__VA_ARGS__, NULL})
#define SET_OF(...) ADD(bound_set(), __VA_ARGS__)

int code_of(const char *name);
papillon_status_t status_of(int set, int position);
void set_inherit(int set);
void set_domain(int set, int domain);

/* The parts of the program that runs on the simulator; each gives its number of failures. */
int test_counting(void), test_names(void), test_presets(void), test_refusals(void);

int start_machine(void **state), stop_machine(void **state);
#define SIMULATED(test) cmocka_unit_test_setup_teardown(test, start_machine, stop_machine)

#endif
