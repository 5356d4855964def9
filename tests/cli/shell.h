/* Runs the built programs as a user would: from a shell, in an empty folder. */
#ifndef TESTS_CLI_SHELL_H
#define TESTS_CLI_SHELL_H

#include "support/test.h"

#include <jansson.h>

/** What the latest sh() gave. */
extern struct outcome {
    int status;
    char *out, *err;
} last;

/** Runs a shell command, with the programs on its PATH, and returns its exit status. */
__attribute__((format(printf, 1, 2))) int sh(const char *format, ...);

/** The latest standard output as JSON, which lasts until the next sh(). */
json_t *out_json(void);

/** The member of the array @p list of out_json() that has this name, or NULL. */
json_t *named(const char *list, const char *name);

/** The value of an event of out_json(), which must be a number. */
double value_of(const char *event);

const char *text_of(json_t *object, const char *key);

/** The text of a file, which the caller frees. */
char *read_whole(const char *path);

/** cmocka's group setup and teardown. */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);

#define assert_status(expected, ...)                                            \
    do {                                                                        \
        if (sh(__VA_ARGS__) != (expected))                                      \
            fail_msg("status %d, not %d: %s", last.status, expected, last.err); \
    } while (0)

#define assert_runs(...) assert_status(0, __VA_ARGS__)
#define assert_lacks(text, part) assert_null(strstr(text, part))

#endif
