/* Profiles that a test makes up, of the events E1 and perf::E-2. */
#ifndef TESTS_PICTURES_MADE_H
#define TESTS_PICTURES_MADE_H

#include "cli/profile/pictures.h"
#include "support/shell.h"

extern struct profile *profile;

/** cmocka's setup and teardown of a test with a new profile, and an empty folder. */
int make_profile(void **state);
int free_profile(void **state);

#define profile_test(test) cmocka_unit_test_setup_teardown(test, make_profile, free_profile)

/** The path of a file in the test's folder, which lasts as long as the profile. */
const char *here(const char *name);

/** A node of the module here("program"), whose function is defined in @p file. */
uint32_t call(uint32_t parent, const char *function, const char *file, uint32_t line);

/** Adds to a node's own counts, and gives the node. */
uint32_t work(uint32_t node, uint64_t first, uint64_t second);

/** Prints the profile into the file "printed", and leaves that in last.out. */
void draw(picture_writer *writer, size_t event, size_t limit);

#endif
