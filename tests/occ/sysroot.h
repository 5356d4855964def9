/* A scratch folder, the current one, whose subfolder "node" the production library replays. */
#ifndef TESTS_OCC_SYSROOT_H
#define TESTS_OCC_SYSROOT_H

#include "events.h"

#define OPAL "node/sys/firmware/opal/"
#define IMAGE_PATH OPAL IMAGE_NAME

int enter_scratch(void **state);
int leave_scratch(void **state);
#define TEST(function) cmocka_unit_test_setup_teardown(function, enter_scratch, leave_scratch)

/** Makes "node" a copy of a capture, or of a folder with only that sensor file. */
void copy_capture(const char *folder);
void copy_image(const char *path);

void overwrite(const char *path, long offset, const void *bytes, size_t size);

/** Starts the library on "node". */
void replay(void);

struct outcome {
    int status;
    char *output, *errors; /* until the next command */
};

/** Runs a shell command. */
struct outcome shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

/** The text of a file, until the next call. */
char *text_of(const char *path);

#endif
