#include "cli/support/base.h"

#include "cli/support/text.h"

#include <errno.h>
#include <getopt.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char *running_title = "papillon";
static const char *running_help = "";

static int flush_results(int status)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    cli_warn("cannot write to standard output: %s", strerror(errno));
    clearerr(stdout);
    return status == CLI_OK ? CLI_FAILURE : status;
}

int cli_dispatch(const struct cli_command *command, const char *title, int argc, char **argv)
{
    /* Text is UTF-8 and numbers have a decimal point, whatever the user's locale. */
    setlocale(LC_CTYPE, "C.UTF-8");
    const char *outer_title = running_title;
    running_title = title;
    running_help = command->help;
    optind = 0;
    int status = flush_results(command->run(argc, argv));
    running_title = outer_title;
    return status;
}

void cli_show_help(void)
{
    fputs(running_help, stdout);
    exit(flush_results(CLI_OK));
}

static void say(const char *format, va_list arguments)
{
    char *message = cli_print_list(format, arguments);
    char *safe = cli_terminal_text(message);
    fprintf(stderr, "%s: %s\n", running_title, safe);
    free(safe);
    free(message);
}

void cli_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

int cli_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    return CLI_FAILURE;
}

int cli_usage_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try '%s --help'.\n", running_title);
    return CLI_USAGE;
}

long long cli_steady_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}
