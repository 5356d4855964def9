/* A node's files in a scratch folder, which PAPILLON_SYSROOT names. */
#ifndef TESTS_METERS_TREE_H
#define TESTS_METERS_TREE_H

#include "support/sets.h"

/** cmocka's setup and teardown. The tree is the working folder, and the library is up. */
int empty_tree(void **state);
int remove_tree(void **state);
#define tree_test(test) cmocka_unit_test_setup_teardown(test, empty_tree, remove_tree)

/** Replaces the file by a new one, as editors do, and makes its folders. */
__attribute__((format(printf, 2, 3))) void put(const char *path, const char *format, ...);

/** The first line of a file, which lasts until the next call. */
const char *line_of(const char *path);

/** The names that the component lists, each followed by a space. They last until the next call. */
const char *listing_of(const char *component);

int run_energy_tests(void);
int run_table_tests(void);

#endif
