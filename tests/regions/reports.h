/* Runs of the actor, and places in their region files and reports. */
#ifndef TESTS_REGIONS_REPORTS_H
#define TESTS_REGIONS_REPORTS_H

#include "support/printed.h"

#define REPORT "papillon report --format json"

/* In a region file, and in the first run of a report. */
#define REGION(id) "threads/0/regions/" #id "/"
#define PATH(id) "runs/0/regions/" #id "/"
#define INSTRUCTIONS(id) PATH(id) "values/PAPI_TOT_INS/"

/** Runs the tests, each in an empty folder, with the actor on the PATH and PAPI_TOT_INS chosen. */
#define region_test(test) cmocka_unit_test_setup(test, empty_the_folder)
#define run_region_tests(tests) cmocka_run_group_tests(tests, set_the_stage, leave_scratch_folder)

int set_the_stage(void **state);

#endif
