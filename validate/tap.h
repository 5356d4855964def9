/* Results, in version 13 of the Test Anything Protocol, on standard output. */
#ifndef VALIDATE_TAP_H
#define VALIDATE_TAP_H

#include "cli/support/base.h"

/** @p skipped are shell patterns for the names of checks, and end in NULL. They are not copied. */
void tap_begin(const char *const *skipped);

/**
 * Names the check that the next result is for.
 * @return false if the user asked to skip it, which is then its result.
 */
CLI_PRINTF(1) bool tap_check(const char *format, ...);

CLI_PRINTF(2) void tap_result(bool passed, const char *format, ...);
void tap_range(double value, double least, double most, const char *unit);
CLI_PRINTF(1) void tap_skip(const char *format, ...);
CLI_PRINTF(1) void tap_comment(const char *format, ...);

/* These give the exit status. */
int tap_bail_out(const char *reason);
int tap_end(void);

#endif
