/* Small things that every layer of the library uses. */
#ifndef PPL_COMMON_BASE_H
#define PPL_COMMON_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define PPL_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PPL_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define PPL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PPL_NOT_INLINED __attribute__((noinline))
#define PPL_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Lets a variable be reached without the global offset table. */
#define PPL_HIDDEN __attribute__((visibility("hidden")))

/* This model never allocates, so signal handlers may use it. A library loaded by dlopen gets
 * little room of this kind: keep such variables to a few words. */
#define PPL_THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

/* For a small variable that every start-up uses. The loader has written this page already, and
 * a fresh one would cost a fault, or two if it is read first. */
#define PPL_USED_AT_START __attribute__((section(".data")))

#define PPL_NS_PER_SECOND UINT64_C(1000000000)

/** Copies as much of @p text as fits in @p size bytes, at least 1, and terminates it. */
static inline void ppl_copy_text(char *to, size_t size, const char *text)
{
    size_t length = strnlen(text, size - 1);
    memcpy(to, text, length);
    to[length] = '\0';
}

#define PPL_SET_TEXT(array, text) ppl_copy_text(array, sizeof(array), text)

/** As stpcpy() for a number's digits. Unlike snprintf(), it is safe in a signal handler. */
static inline char *ppl_put_decimal(char *to, uint64_t number)
{
    if (number >= 10)
        to = ppl_put_decimal(to, number / 10);
    *to++ = (char)('0' + number % 10);
    *to = '\0';
    return to;
}

#endif
