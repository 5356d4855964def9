#include "tap.h"

#include <ctype.h>
#include <fnmatch.h>

enum { LONGEST_TEXT = 1024 };

static struct {
    const char *const *skipped_names;
    char name[LONGEST_TEXT];
    unsigned passed, failed, skipped;
} run;

/* A line break would end the line, and a '#' would begin a directive. */
static void put_text(const char *text)
{
    for (; *text; text++) {
        if (*text == '#' || *text == '\\')
            putchar('\\');
        putchar(iscntrl((unsigned char)*text) ? ' ' : *text);
    }
}

/* Each line goes out at once, so that a node that hangs shows where. */
static void end_line(const char *format, va_list arguments)
{
    char text[LONGEST_TEXT];
    vsnprintf(text, sizeof text, format, arguments);
    put_text(text);
    putchar('\n');
    fflush(stdout);
}

static void begin_result(const char *verdict, const char *separator)
{
    printf("%s %u - ", verdict, run.passed + run.failed + run.skipped);
    put_text(run.name);
    fputs(separator, stdout);
}

void tap_begin(const char *const *skipped)
{
    run.skipped_names = skipped;
    puts("TAP version 13");
}

bool tap_check(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(run.name, sizeof run.name, format, arguments);
    va_end(arguments);
    for (const char *const *pattern = run.skipped_names; *pattern; pattern++) {
        if (fnmatch(*pattern, run.name, FNM_CASEFOLD) == 0) {
            tap_skip("by request");
            return false;
        }
    }
    return true;
}

void tap_result(bool passed, const char *format, ...)
{
    ++*(passed ? &run.passed : &run.failed);
    begin_result(passed ? "ok" : "not ok", ": ");
    va_list arguments;
    va_start(arguments, format);
    end_line(format, arguments);
    va_end(arguments);
}

void tap_range(double value, double least, double most, const char *unit)
{
    bool passed = value >= least && value <= most;
    if (least == most)
        tap_result(passed, "%.10g%s, expected %.10g", value, unit, least);
    else
        tap_result(passed, "%.10g%s, expected %.10g to %.10g", value, unit, least, most);
}

void tap_skip(const char *format, ...)
{
    run.skipped++;
    begin_result("ok", " # SKIP ");
    va_list arguments;
    va_start(arguments, format);
    end_line(format, arguments);
    va_end(arguments);
}

void tap_comment(const char *format, ...)
{
    fputs("# ", stdout);
    va_list arguments;
    va_start(arguments, format);
    end_line(format, arguments);
    va_end(arguments);
}

int tap_bail_out(const char *reason)
{
    fputs("Bail out! ", stdout);
    put_text(reason);
    putchar('\n');
    return CLI_FAILURE;
}

int tap_end(void)
{
    /* A harness that reads only the TAP must not take this for a pass either. */
    if (!run.passed && !run.failed)
        return tap_bail_out("nothing could be checked");
    printf("1..%u\n", run.passed + run.failed + run.skipped);
    tap_comment("%u passed, %u failed, %u skipped", run.passed, run.failed, run.skipped);
    return run.failed ? CLI_FAILURE : CLI_OK;
}
