/* A tool that was built for this release, and is loaded into an older program. */
#ifndef TESTS_RELEASES_TOOL_H
#define TESTS_RELEASES_TOOL_H

#include <papi.h>

/* The older program passes these on without looking into them. */
struct tool {
    int (*init)(void);
    int (*describe_event)(int code, PAPI_event_info_t *info);
    int (*describe_component)(int index, PAPI_component_info_t *info);
    int (*next)(int code, int modifier);
    long long (*instructions_since_last_call)(void);
};

#endif
