/* Memory, which these always give: without it the program ends with a message. Use free(). */
#ifndef CLI_SUPPORT_MEMORY_H
#define CLI_SUPPORT_MEMORY_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#define CLI_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CLI_ORDER(a, b) (((a) > (b)) - ((a) < (b)))
#define CLI_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

void *cli_need(void *allocation);
void *cli_allocate(size_t count, size_t size); /* zeroed */
void *cli_resize(void *array, size_t count, size_t size);
void *cli_grow(void *array, size_t count, size_t size); /* room for one more than @p count */
char *cli_copy(const char *text);
CLI_PRINTF(1) char *cli_print(const char *format, ...);
CLI_PRINTF(2) void cli_append(char **text, const char *format, ...); /* replaces *text */
char *cli_print_list(const char *format, va_list arguments);

#endif
