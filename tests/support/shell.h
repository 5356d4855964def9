/* Runs the built programs as a user would: from a shell, in an empty folder. */
#ifndef TESTS_SUPPORT_SHELL_H
#define TESTS_SUPPORT_SHELL_H

#include "support/test.h"

/** What the latest sh() gave. */
extern struct outcome {
    int status;
    char *out, *err;
    unsigned number; /* differs for each command */
} last;

/** Runs a shell command, with the programs on its PATH, and returns its exit status. */
__attribute__((format(printf, 1, 2))) int sh(const char *format, ...);

/** The text of a file, which the caller frees. */
char *read_whole(const char *path);

/** cmocka's group setup and teardown. Commands run in the subfolder "work" of the scratch folder.
 */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);

/** The setup of a test that must not see the files of the one before. */
int empty_the_folder(void **state);

#define assert_status(expected, ...)                                            \
    do {                                                                        \
        if (sh(__VA_ARGS__) != (expected))                                      \
            fail_msg("status %d, not %d: %s", last.status, expected, last.err); \
    } while (0)

#define assert_runs(...) assert_status(0, __VA_ARGS__)

#endif
