/* Event sets and their reads, for the production library and the simulated one alike. */
#ifndef TESTS_SUPPORT_SETS_H
#define TESTS_SUPPORT_SETS_H

#include "support/test.h"

#include <papi.h>
#include <papillon.h>

void init_library(void);

/** cmocka's setup and teardown. */
int start_library(void **state);
int stop_library(void **state);
#define library_test(test) cmocka_unit_test_setup_teardown(test, start_library, stop_library)

/* ---- Events ---- */

/** What every function here puts before a name that has no ":::". At first "". */
extern const char *event_prefix;

/** PAPI_event_name_to_code(), with the prefix. */
int look_up(const char *name, int *code);
int code_of(const char *name);
PAPI_event_info_t info_of(const char *name);
const PAPI_component_info_t *component_named(const char *name);

/* ---- Making sets. Each gives the set. ---- */

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

#define set_of(...) set_of_codes(LIST(int, __VA_ARGS__))
#define set_named(...) add_named(empty_set(), __VA_ARGS__)
#define multiplexed_set_named(...) add_named(with_multiplexing(empty_set()), __VA_ARGS__)
#define running_set_of(...) started(set_of(__VA_ARGS__))
#define running_set_named(...) started(set_named(__VA_ARGS__))
#define add_named(set, ...) add_names(set, NAMES(__VA_ARGS__))

int empty_set(void);

/** An empty set of the CPU component. */
int bound_set(void);
int with_multiplexing(int set);
int started(int set);
int set_of_codes(const int *codes, size_t count);

/** @p names ends with NULL. */
int add_names(int set, const char *const *names);

/** Asserts nothing, and gives the first refusal in place of the set. */
int try_set(const char *const *names, int is_multiplexed);

void discard(int set);
int state_of(int set);

/* These two give the status of PAPI_set_opt(). */
int set_domain(int set, int domain);
int set_inherit(int set);

/* ---- Reading ---- */

enum { MOST_VALUES = 128 };

/** These are all of the set's values. */
#define assert_reads(set, ...) assert_yields(PAPI_read, set, __VA_ARGS__)
#define assert_stops(set, ...) assert_yields(PAPI_stop, set, __VA_ARGS__)
#define assert_yields(call, set, ...) \
    compare_set_at(call, set, LIST(long long, __VA_ARGS__), __FILE__, __LINE__)
void compare_set_at(int (*call)(int, long long *), int set, const long long *expected, size_t count,
                    const char *file, int line);

struct set_reading {
    long long raw[MOST_VALUES];
    double value[MOST_VALUES]; /* as a number, whether the raw one is an integer or a double */
    papillon_quality_t quality[MOST_VALUES];
};

struct set_reading read_set(int set);

/* For sets of one event. */
long long read_one(int set);
double read_double(int set);

/** Of the latest read. */
papillon_quality_t quality_of(int set, int position);
#define status_of(set, position) quality_of(set, position).status

#endif
