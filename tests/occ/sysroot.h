/* A scratch folder, the current one, whose subfolder "node" the production library replays. */
#ifndef TESTS_OCC_SYSROOT_H
#define TESTS_OCC_SYSROOT_H

#include "image.h"
#include "support/sets.h"
#include "support/shell.h"

#define OPAL "node/sys/firmware/opal/"
#define IMAGE_PATH OPAL IMAGE_NAME

int enter_empty_folder(void **state);
#define TEST(test) cmocka_unit_test_setup_teardown(test, enter_empty_folder, stop_library)

/** Makes "node" a copy of a capture, or of a folder with only that sensor file. */
void copy_capture(const char *folder);
void copy_image(const char *path);

void overwrite(const char *path, long offset, const void *bytes, size_t size);

/** The text of a file, until the next call. */
char *file_text(const char *path);

#endif
