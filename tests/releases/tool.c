#include "tool.h"

#include <stddef.h>

/* None of these ends in its call, which would make the program the caller. */

static int init(void)
{
    return PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT &&
           PAPI_get_opt(PAPI_LIB_VERSION, NULL) == PAPI_VERSION;
}

static int describe_event(int code, PAPI_event_info_t *info)
{
    return PAPI_get_event_info(code, info) == PAPI_OK;
}

static int describe_component(int index, PAPI_component_info_t *info)
{
    *info = *PAPI_get_component_info(index);
    return info->CmpIdx == index;
}

static int next(int code, int modifier)
{
    return PAPI_enum_event(&code, modifier) == PAPI_OK ? code : 0;
}

static long long instructions_since_last_call(void)
{
    float real_time, cpu_time, rate;
    long long count;
    return PAPI_ipc(&real_time, &cpu_time, &count, &rate) == PAPI_OK ? count : -1;
}

const struct tool tool = {init, describe_event, describe_component, next,
                          instructions_since_last_call};
