/* Error codes as text. */
#include "api/entry.h"

#include <papillon.h>

/* By the negated code. PAPI's prototype hands them out as writable. */
static char phrases[PAPI_NUM_ERRORS][64] = {
    [-PAPI_OK] = "No error",
    [-PAPI_EINVAL] = "An argument is invalid",
    [-PAPI_ENOMEM] = "Out of memory",
    [-PAPI_ESYS] = "A call to the system failed",
    [-PAPI_ECMP] = "The component cannot do this",
    [-PAPI_ECLOST] = "The counters were lost or interrupted",
    [-PAPI_EBUG] = "A bug in the library; please report it",
    [-PAPI_ENOEVNT] = "No such event on this machine",
    [-PAPI_ECNFLCT] = "The event conflicts with others for the counters",
    [-PAPI_ENOTRUN] = "The event set is not running",
    [-PAPI_EISRUN] = "The event set is running",
    [-PAPI_ENOEVST] = "No such event set",
    [-PAPI_ENOTPRESET] = "The code is not that of a preset",
    [-PAPI_ENOCNTR] = "The machine has no performance counters",
    [-PAPI_EMISC] = "The call does not fit the library's state",
    [-PAPI_EPERM] = "Permission to count was denied",
    [-PAPI_ENOINIT] = "The library is not initialised",
    [-PAPI_ENOCMP] = "No such component, or none chosen",
    [-PAPI_ENOSUPP] = "Not supported here",
    [-PAPI_ENOIMPL] = "Not implemented",
    [-PAPI_EBUF] = "The buffer is too small",
    [-PAPI_EINVAL_DOM] = "The domain cannot be counted",
    [-PAPI_EATTR] = "An event's qualifier is invalid or missing",
    [-PAPI_ECOUNT] = "Too many events or qualifiers",
    [-PAPI_ECOMBO] = "These features cannot be combined",
    [-PAPI_ECMP_DISABLED] = "The event's component is disabled",
    [-PAPI_EDELAY_INIT] = "The component starts on first use",
    [-PAPI_EMULPASS] = "The event takes more than one pass to count",
    [-PAPI_PARTIAL] = "The component is partly disabled",
};

char *PAPI_strerror(int code)
{
    return code <= 0 && code > -PAPI_NUM_ERRORS ? phrases[-code] : NULL;
}

void PAPI_perror(const char *prefix)
{
    bool has_prefix = prefix && *prefix;
    ppl_print_line("%.1000s%s%s", has_prefix ? prefix : "", has_prefix ? ": " : "",
                   PAPI_strerror(ppl_error_latest_code()));
}

const char *papillon_last_error(void)
{
    return ppl_error_message();
}

int ppl_api_leave(const char *file, const char *function, int line, bool report, int result)
{
    if (PPL_TRACING(PPL_TRACE_API))
        ppl_trace_line(PPL_TRACE_API, file, function, line, "EXIT: %d%s%s", result,
                       result < 0 ? ", " : "", result < 0 ? ppl_error_message() : "");
    if (report && result < 0 && PPL_TRACING(PPL_TRACE_VERBOSE))
        ppl_print_line("PAPI Error: %s: %s", function, ppl_error_message());
    return result;
}
