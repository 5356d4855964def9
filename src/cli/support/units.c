#include "cli/support/units.h"

#include "cli/support/base.h"

#include <math.h>
#include <string.h>

enum { SIGNIFICANT_DIGITS = 4, MOST_RUNGS = 6 };

static const struct ladder {
    double step;
    const char *units[MOST_RUNGS + 1];
} ladders[] = {
    {1000, {"ns", "us", "ms", "s"}},
    {1000, {"nJ", "uJ", "mJ", "J", "kJ", "MJ"}},
    {1024, {"bytes", "KiB", "MiB", "GiB", "TiB"}},
};

static bool is_integer(long double value)
{
    return fabsl(value) < 0x1p64L && value == truncl(value);
}

struct cli_number cli_plain(long double value)
{
    struct cli_number number = {0};
    if (isfinite(value))
        snprintf(number.text, sizeof number.text, is_integer(value) ? "%.0Lf" : "%.15Lg", value);
    return number;
}

static struct cli_number with_decimals(long double value, int decimals)
{
    struct cli_number number = {0};
    char digits[32];
    snprintf(digits, sizeof digits, "%.*Lf", decimals, fabsl(value));
    size_t whole = strcspn(digits, ".");
    char *to = value < 0 ? stpcpy(number.text, "-") : number.text;
    for (size_t i = 0; digits[i]; i++) {
        if (i > 0 && i < whole && (whole - i) % 3 == 0)
            *to++ = ',';
        *to++ = digits[i];
    }
    return number;
}

static struct cli_number rounded(long double value)
{
    struct cli_number number = {.text = "-"};
    long double size = fabsl(value);
    if (size >= 1e-4L && size < 0x1p64L) {
        int decimals = SIGNIFICANT_DIGITS - 1 - (int)floorl(log10l(size));
        return with_decimals(value, decimals > 0 ? decimals : 0);
    }
    if (isfinite(value))
        snprintf(number.text, sizeof number.text, "%.*Lg", SIGNIFICANT_DIGITS, value);
    return number;
}

struct cli_number cli_grouped(long double value)
{
    return is_integer(value) ? with_decimals(value, 0) : rounded(value);
}

static struct cli_number climb(const struct ladder *ladder, size_t from, long double value)
{
    size_t rung = from;
    for (; isfinite(value) && fabsl(value) >= ladder->step && ladder->units[rung + 1]; rung++)
        value /= ladder->step;
    for (; value != 0 && fabsl(value) < 1 && rung > 0; rung--)
        value *= ladder->step;
    struct cli_number number = rung == from ? cli_grouped(value) : rounded(value);
    number.unit = ladder->units[rung];
    return number;
}

struct cli_number cli_abridged(long double value)
{
    static const struct ladder counts = {1000, {"", "k", "M", "G", "T"}};
    if (!(fabsl(value) >= 1e5L))
        return cli_grouped(value);
    struct cli_number number = climb(&counts, 0, value);
    stpcpy(strchr(number.text, '\0'), number.unit);
    return number;
}

struct cli_number cli_quantity(long double value, const char *unit)
{
    for (size_t i = 0; i < CLI_COUNT_OF(ladders); i++)
        for (size_t rung = 0; ladders[i].units[rung]; rung++)
            if (!strcmp(unit, ladders[i].units[rung]))
                return climb(&ladders[i], rung, value);
    struct cli_number number = cli_grouped(value);
    number.unit = unit;
    return number;
}

struct cli_number cli_timestamp(struct timespec time)
{
    struct cli_number stamp = {0};
    struct tm parts;
    size_t length =
        strftime(stamp.text, sizeof stamp.text, "%FT%T", gmtime_r(&time.tv_sec, &parts));
    snprintf(stamp.text + length, sizeof stamp.text - length, ".%03ldZ", time.tv_nsec / 1000000);
    return stamp;
}
