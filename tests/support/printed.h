/* Looking into the JSON that the latest sh() printed. */
#ifndef TESTS_SUPPORT_PRINTED_H
#define TESTS_SUPPORT_PRINTED_H

#include "support/shell.h"

#include <jansson.h>

/** The latest standard output as JSON, which lasts until the next sh(). */
json_t *out_json(void);

/** The member of the array @p list of out_json() that has this name, or NULL. */
json_t *named(const char *list, const char *name);

/** The value of an event of out_json(), which must be a number. */
double value_of(const char *event);

const char *text_of(json_t *object, const char *key);

/** The value at a path such as "threads/0/regions/1/name", or NULL. */
__attribute__((format(printf, 1, 2))) json_t *at(const char *format, ...);

/** A string's text, or a number's or null's spelling; "(none)" if there is nothing. */
const char *spelling(json_t *value);

#define assert_at(expected, ...) assert_string_equal(spelling(at(__VA_ARGS__)), expected)

#endif
