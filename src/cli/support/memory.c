#include "cli/support/memory.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void *cli_need(void *allocation)
{
    if (!allocation) {
        fprintf(stderr, "%s: out of memory\n", program_invocation_short_name);
        exit(EXIT_FAILURE);
    }
    return allocation;
}

void *cli_allocate(size_t count, size_t size)
{
    return cli_need(calloc(count ? count : 1, size));
}

void *cli_resize(void *array, size_t count, size_t size)
{
    /* Blue Gene/Q's C library has no reallocarray(). */
    return cli_need(count > SIZE_MAX / size ? NULL : realloc(array, (count ? count : 1) * size));
}

/* It doubles at each power of two, so the room need not be kept. */
void *cli_grow(void *array, size_t count, size_t size)
{
    return count & (count - 1) ? array : cli_resize(array, count ? 2 * count : 1, size);
}

char *cli_copy(const char *text)
{
    return cli_need(strdup(text));
}

char *cli_print_list(const char *format, va_list arguments)
{
    char *text;
    return cli_need(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *cli_print(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = cli_print_list(format, arguments);
    va_end(arguments);
    return text;
}

void cli_append(char **text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *start = *text, *end = cli_print_list(format, arguments);
    va_end(arguments);
    *text = cli_print("%s%s", start, end);
    free(start);
    free(end);
}
