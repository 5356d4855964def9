/* Looking into the JSON that the latest sh() printed. */
#ifndef TESTS_REGIONS_REPORTS_H
#define TESTS_REGIONS_REPORTS_H

#include "cli/shell.h"

#define REPORT "papillon report --format json"

/** The value at a path such as "threads/0/regions/1/name", or NULL. */
__attribute__((format(printf, 1, 2))) json_t *at(const char *format, ...);

/** A string's text, or a number's or null's spelling; "(none)" if there is nothing. */
const char *spelling(json_t *value);

#define assert_at(expected, ...) assert_string_equal(spelling(at(__VA_ARGS__)), expected)

/* In a region file, and in the first run of a report. */
#define REGION(id) "threads/0/regions/" #id "/"
#define PATH(id) "runs/0/regions/" #id "/"
#define INSTRUCTIONS(id) PATH(id) "values/PAPI_TOT_INS/"

size_t occurrences(const char *text, const char *part);

/** Runs the tests, each in an empty folder, with the actor on the PATH and PAPI_TOT_INS chosen. */
#define region_test(test) cmocka_unit_test_setup(test, empty_the_folder)
#define run_region_tests(tests) cmocka_run_group_tests(tests, set_the_stage, leave_scratch_folder)

int set_the_stage(void **state);
int empty_the_folder(void **state);

#endif
