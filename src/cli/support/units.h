/* Numbers as text. Results are values, so `printf("%s", cli_grouped(n).text)` needs no freeing. */
#ifndef CLI_SUPPORT_UNITS_H
#define CLI_SUPPORT_UNITS_H

#include <time.h>

struct cli_number {
    char text[48];
    const char *unit; /* set by cli_quantity() only */
};

/** For programs: all digits of an integer, 15 of another number, and "" if it is not finite. */
struct cli_number cli_plain(long double value);

/** For people: "1,234,567", "12.35" or "0.001235"; "-" if it is not finite. */
struct cli_number cli_grouped(long double value);

/** The same where space is short: "1.235M" from 100,000 on. */
struct cli_number cli_abridged(long double value);

/**
 * For people: cli_grouped() in the unit that suits the size, so that 1,500,000 "ns" is 1.500 "ms".
 * It scales times, energies and bytes, and passes other units on.
 */
struct cli_number cli_quantity(long double value, const char *unit);

/** Such as 2030-01-31T23:59:59.999Z. */
struct cli_number cli_timestamp(struct timespec time);

#endif
