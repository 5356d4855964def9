/* For test cases that qemu-user cannot run. */
#ifndef TESTS_SUPPORT_EMULATOR_H
#define TESTS_SUPPORT_EMULATOR_H

#include "support/test.h"

/** @p lack ends the sentence "qemu-user ...". */
static inline void skip_if_emulated(const char *lack)
{
    if (getenv("PAPILLON_TEST_EMULATED")) {
        print_message("SKIPPED: qemu-user %s\n", lack);
        skip();
    }
}

#endif
