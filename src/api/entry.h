/* What every public call has in common: tracing, reporting, and checks of its arguments. */
#ifndef PPL_API_ENTRY_H
#define PPL_API_ENTRY_H

#include "common/error.h"
#include "common/trace.h"
#include "core/runtime/state.h"

/** Traces the result, and with @p report prints a failure if the user asked for that. */
int ppl_api_leave(const char *file, const char *function, int line, bool report, int result);

#define PPL_VERBOSE_CALL(report, result, ...)                        \
    __extension__({                                                  \
        PPL_TRACE("ENTER: " __VA_ARGS__);                            \
        ppl_api_leave(__FILE__, __func__, __LINE__, report, result); \
    })

/** The value of @p result; what follows it prints the arguments. In silence, it is a tail call. */
#define PPL_CALL(result, ...)                                                                     \
    (PPL_TRACING(PPL_TRACE_API | PPL_TRACE_VERBOSE) ? PPL_VERBOSE_CALL(true, result, __VA_ARGS__) \
                                                    : (result))

/** The same for a call whose failure is an ordinary answer, such as the end of a listing. */
#define PPL_QUESTION(result, ...) \
    (PPL_TRACING(PPL_TRACE_API) ? PPL_VERBOSE_CALL(false, result, __VA_ARGS__) : (result))

/** @p result, unless @p pointer is NULL. */
#define PPL_GIVEN(pointer, result) \
    (PPL_LIKELY(pointer)           \
         ? (result)                \
         : ppl_fail(PAPI_EINVAL, "the argument '%s' is NULL; pass a valid address", #pointer))

/** For tracing a name, with "%.200s". */
#define PPL_NAME(name) ((name) ? (name) : "(null)")

#endif
