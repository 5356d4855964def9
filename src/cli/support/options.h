/* Reading a command line. What fails has printed a usage error: the caller returns CLI_USAGE. */
#ifndef CLI_SUPPORT_OPTIONS_H
#define CLI_SUPPORT_OPTIONS_H

#include <getopt.h>
#include <stdbool.h>

/**
 * getopt_long() with our messages: -1 at the end, '?' after a usage error. It answers -h and
 * --help itself. Start @p letters with '+' to stop at the first operand, such as a command to run.
 * @p words may be NULL.
 */
int cli_next_option(int argc, char **argv, const char *letters, const struct option *words);

/** The position of @p text, in any case, among @p choices, which end in NULL; or -1. */
int cli_parse_choice(const char *option, const char *text, const char *const *choices);

/** Reads a whole decimal number from @p least to @p most. */
bool cli_parse_integer(const char *option, const char *text, long least, long most, long *value);

/** Appends the value of -e to @p all, which is NULL at first and for free(). */
bool cli_parse_events(const char *list, char **all);

/** False, with a usage error, if the braces in the @p list of an -e do not pair up. */
bool cli_check_braces(const char *list);

#endif
