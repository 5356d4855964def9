/* A fresh library named "L" for each test, whose events are named without "sde:::L::". */
#ifndef TESTS_SDE_LIBRARY_H
#define TESTS_SDE_LIBRARY_H

#include "support/scripted.h"

#include <sde_lib.h>
#include <stdbool.h>

#define LIBRARY_PREFIX "sde:::L::"
#define SDE_TEST(test) cmocka_unit_test_setup_teardown(test, begin_test, end_test)

enum { DELTA = PAPI_SDE_RO | PAPI_SDE_DELTA, INSTANT = PAPI_SDE_RO | PAPI_SDE_INSTANT };

extern papi_handle_t library;

int begin_test(void **state);
int end_test(void **state);

/* Through a set of its own. */
long long read_now(const char *name);

void add_variable(const char *name, int mode, long long *variable);
void add_callback(const char *name, int mode, papi_sde_fptr_t callback, void *argument);
void add_to_group(const char *name, const char *group, uint32_t operation);
void *new_counter(const char *name, int mode);
void *new_counting_set(const char *name);

/* Of long longs, with order statistics. */
void *new_recorder(const char *name);
void record(void *recorder, long long value);

/* A callback that gives the long long at its argument. */
long long value_at(void *variable);

void *block_of(long long value);

/* These two free the block. A list gives the sum of its counts. */
long long take_element(long long value);
long long take_list(long long value);

/* The listing of the sde component, with a space after each name. */
const char *listing(void);

/* The recorder "r" holds 0, 1, 2 and so on. */
void check_counts_up(long long length);

#endif
