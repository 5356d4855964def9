/* cmocka, and the assertions and skips that any test may need. */
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/** Two arguments: an array of these items, and its length. */
#define LIST(type, ...) (type[]){__VA_ARGS__}, LENGTH(((type[]){__VA_ARGS__}))

/** The call gives 0, which is also PAPI_OK. */
#define assert_ok(call)                                                    \
    do {                                                                   \
        long long call_gave_ = (call);                                     \
        if (call_gave_ != 0)                                               \
            fail_msg("%s gave %lld: %s", #call, call_gave_, last_error()); \
    } while (0)

/** The call fails with this code, and the library's message holds @p words. */
#define assert_refused(call, code, words)     \
    do {                                      \
        assert_int_equal(call, code);         \
        assert_contains(last_error(), words); \
    } while (0)

#define assert_contains(text, part)                                     \
    do {                                                                \
        const char *text_ = (text), *part_ = (part);                    \
        if (!text_ || !strstr(text_, part_))                            \
            fail_msg("\"%s\" lacks \"%s\"", text_ ? text_ : "", part_); \
    } while (0)

#define assert_lacks(text, part) assert_null(strstr(text, part))

/** @p tolerance is a fraction of @p expected. */
#define assert_near(value, expected, tolerance)                            \
    do {                                                                   \
        double value_ = (value), expected_ = (expected);                   \
        if (!(fabs(value_ - expected_) <= (tolerance)*fabs(expected_)))    \
            fail_msg("%s is %.15g, not %.15g", #value, value_, expected_); \
    } while (0)

/** The array starts with these values. */
#define assert_values(values, ...) \
    compare_values_at(values, LIST(long long, __VA_ARGS__), __FILE__, __LINE__)
void compare_values_at(const long long *values, const long long *expected, size_t count,
                       const char *file, int line);

/** For children and threads, where cmocka's assertions cannot be used. It ends the process. */
#define REQUIRE(condition) ((condition) ? (void)0 : end_as_untrue(#condition, __FILE__, __LINE__))
__attribute__((noreturn)) void end_as_untrue(const char *condition, const char *file, int line);

/** papillon_last_error(), or "" in a test that does not link the library. */
const char *last_error(void);

size_t occurrences(const char *text, const char *part);

/** The next number of the sequence that the first value of @p state seeds. */
uint64_t next_random(uint64_t *state);

/** Ends a test program that this machine cannot run, so that ctest reports it as skipped. */
__attribute__((noreturn)) void skip_program(const char *reason);

/** The same, if the real kernel gives this user no events at all. */
void skip_without_perf(void);

/** Skips a case that qemu-user cannot run. @p lack ends the sentence "qemu-user ...". */
void skip_if_emulated(const char *lack);

#endif
