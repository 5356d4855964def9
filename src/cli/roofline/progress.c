#include "cli/roofline/progress.h"

#include <stdlib.h>
#include <unistd.h>

static bool is_silent, is_shown;

void progress_silence(void)
{
    is_silent = true;
}

void progress_step(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = cli_print_list(format, arguments);
    va_end(arguments);
    progress_clear();
    if (!is_silent)
        cli_warn("%s", text);
    free(text);
}

void progress_show(const char *format, ...)
{
    if (is_silent || !isatty(STDERR_FILENO))
        return;
    va_list arguments;
    va_start(arguments, format);
    char *text = cli_print_list(format, arguments);
    va_end(arguments);
    fprintf(stderr, "\r  %s\033[K", text);
    is_shown = true;
    free(text);
}

void progress_clear(void)
{
    if (is_shown)
        fputs("\r\033[K", stderr);
    is_shown = false;
}
