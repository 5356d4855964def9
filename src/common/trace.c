#include "common/trace.h"

#include "hal/environment.h"
#include "hal/files.h"
#include "hal/task.h"

#include <stdarg.h>
#include <stdio.h>

enum { LINE_SIZE = 1280 };

unsigned ppl_trace_mask;

/* Layers come first, so a line bears its layer's name if that was asked for. */
static const struct category {
    char name[12];
    unsigned bits;
} categories[] = {
    {"API", PPL_TRACE_API},
    {"INTERNAL", PPL_TRACE_INTERNAL},
    {"SUBSTRATE", PPL_TRACE_SUBSTRATE},
    {"HIGHLEVEL", PPL_TRACE_HIGHLEVEL},
    {"THREADS", PPL_TRACE_THREADS},
    {"MULTIPLEX", PPL_TRACE_MULTIPLEX},
    {"OVERFLOW", PPL_TRACE_OVERFLOW},
    {"PROFILE", PPL_TRACE_PROFILE},
    {"MEMORY", PPL_TRACE_MEMORY},
    {"LEAK", PPL_TRACE_MEMORY},
    {"ALL", PPL_TRACE_VERBOSE - 1},
};

void ppl_trace_configure(bool verbose)
{
    const char *wanted = ppl_hal_env("PAPI_DEBUG");
    unsigned mask = 0;
    for (size_t i = 0; wanted && i < PPL_COUNT_OF(categories); i++)
        if (strstr(wanted, categories[i].name))
            mask |= categories[i].bits;
    if (wanted && !mask)
        mask = PPL_TRACE_API;
    if (verbose || ppl_hal_env("PAPI_VERBOSE"))
        mask |= PPL_TRACE_VERBOSE;
    __atomic_store_n(&ppl_trace_mask, mask, __ATOMIC_RELAXED);
}

void ppl_print_line(const char *format, ...)
{
    char line[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    size_t length = strlen(line);
    line[length] = '\n';
    ppl_hal_print_error(line, length + 1);
}

void ppl_trace_line(unsigned bits, const char *file, const char *function, int line,
                    const char *format, ...)
{
    unsigned shown = bits & __atomic_load_n(&ppl_trace_mask, __ATOMIC_RELAXED);
    const struct category *category = categories;
    while (shown && !(category->bits & shown))
        category++;

    char text[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ppl_print_line("%s:%s:%s:%d:%ld:0x%lx %s", category->name, basename(file), function, line,
                   ppl_hal_process_id(), (unsigned long)ppl_hal_task_id(), text);
}
