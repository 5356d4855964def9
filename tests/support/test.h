/* cmocka, with the headers that it wants first. */
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

#define assert_contains(text, part)                                     \
    do {                                                                \
        const char *text_ = (text), *part_ = (part);                    \
        if (!text_ || !strstr(text_, part_))                            \
            fail_msg("\"%s\" lacks \"%s\"", text_ ? text_ : "", part_); \
    } while (0)

/** Ends a test program that this machine cannot run, so that ctest reports it as skipped. */
static inline void skip_program(const char *reason)
{
    printf("SKIPPED: %s\n", reason);
    exit(77);
}

#endif
