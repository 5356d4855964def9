/* A fresh PAPI and a fresh library named "L" for each test, and short ways to read its events. */
#ifndef TESTS_SDE_FIXTURE_H
#define TESTS_SDE_FIXTURE_H

#include "support/test.h"

#include <papi.h>
#include <papillon.h>
#include <papillon_sim.h>
#include <pthread.h>
#include <sde_lib.h>
#include <stdbool.h>

#define OK(call) assert_int_equal(call, 0)
#define SDE_TEST(test) cmocka_unit_test_setup_teardown(test, begin_test, end_test)

enum { DELTA = PAPI_SDE_RO | PAPI_SDE_DELTA, INSTANT = PAPI_SDE_RO | PAPI_SDE_INSTANT };

extern papi_handle_t library;

int begin_test(void **state);
int end_test(void **state);

/* Names are given without "sde:::L::". */
int code_of(const char *name);
int set_of_list(const char *const *names);
int start(int set);
#define SET_OF(...) set_of_list((const char *const[]){__VA_ARGS__, NULL})
#define WATCH(...) start(SET_OF(__VA_ARGS__))

/* For sets of one event. */
long long read_one(int set);
double read_double(int set);
papillon_quality_t quality_of(int set);

/* Through a set of its own. */
long long read_now(const char *name);

#define assert_reads(handle, ...)                                 \
    do {                                                          \
        int set_ = (handle);                                      \
        long long expected_[] = {__VA_ARGS__};                    \
        long long values_[LENGTH(expected_)];                     \
        assert_int_equal(PAPI_num_events(set_), LENGTH(values_)); \
        OK(PAPI_read(set_, values_));                             \
        for (size_t i_ = 0; i_ < LENGTH(values_); i_++)           \
            assert_int_equal(values_[i_], expected_[i_]);         \
    } while (0)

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

pthread_t spawn(void *(*work)(void *), long long number);
void join(pthread_t thread);

/* The recorder "r" holds 0, 1, 2 and so on. */
void check_counts_up(long long length);

uint64_t next_random(uint64_t *state);

#endif
