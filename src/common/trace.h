/* Tracing under PAPI_DEBUG. The build defines PPL_LAYER for each folder. */
#ifndef PPL_COMMON_TRACE_H
#define PPL_COMMON_TRACE_H

#include "common/base.h"

enum ppl_trace_category {
    PPL_TRACE_API = 1 << 0,
    PPL_TRACE_INTERNAL = 1 << 1,
    PPL_TRACE_SUBSTRATE = 1 << 2,
    PPL_TRACE_HIGHLEVEL = 1 << 3,
    PPL_TRACE_THREADS = 1 << 4,
    PPL_TRACE_MULTIPLEX = 1 << 5,
    PPL_TRACE_OVERFLOW = 1 << 6,
    PPL_TRACE_PROFILE = 1 << 7,
    PPL_TRACE_MEMORY = 1 << 8,
    PPL_TRACE_VERBOSE = 1 << 9, /* no category: the user wants errors and warnings printed */
};

extern unsigned ppl_trace_mask PPL_HIDDEN;

/** Reads PAPI_DEBUG and PAPI_VERBOSE. @p verbose asks for what the latter does. */
void ppl_trace_configure(bool verbose);

/** Prints one line on standard error. Safe in a signal handler. */
void ppl_print_line(const char *format, ...) PPL_PRINTF(1) __attribute__((cold));

void ppl_trace_line(unsigned bits, const char *file, const char *function, int line,
                    const char *format, ...) PPL_PRINTF(5) __attribute__((cold));

#define PPL_TRACING(categories) \
    PPL_UNLIKELY(__atomic_load_n(&ppl_trace_mask, __ATOMIC_RELAXED) & (unsigned)(categories))

/** A line that shows under its file's layer, and also under @p topic. */
#define PPL_TRACE_TOPIC(topic, ...)                                                         \
    do {                                                                                    \
        if (PPL_TRACING(PPL_LAYER | (topic)))                                               \
            ppl_trace_line(PPL_LAYER | (topic), __FILE__, __func__, __LINE__, __VA_ARGS__); \
    } while (0)

#define PPL_TRACE(...) PPL_TRACE_TOPIC(0, __VA_ARGS__)

#endif
