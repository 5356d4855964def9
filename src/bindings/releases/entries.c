/*
 * The public calls whose meaning depends on the caller's release. Lower layers use
 * api/calls.h instead: linked into an older program, they would be taken for a part of it.
 */
#include "api/entry.h"
#include "bindings/releases/calls.h"

int PAPI_library_init(int version)
{
    const void *caller = PPL_CALLER;
    ppl_library_prepare();
    return PPL_CALL(ppl_library_init_for(caller, version), "version %#x", (unsigned)version);
}

int PAPI_get_event_info(int code, PAPI_event_info_t *info)
{
    const void *caller = PPL_CALLER;
    return PPL_QUESTION(ppl_event_info_for(caller, code, info), "code %#x", (unsigned)code);
}

int PAPI_enum_cmp_event(int *code, int modifier, int component)
{
    const void *caller = PPL_CALLER;
    return PPL_QUESTION(ppl_enum_event_for(caller, code, modifier, component),
                        "code %#x, modifier %d, component %d", code ? (unsigned)*code : 0, modifier,
                        component);
}

int PAPI_enum_event(int *code, int modifier)
{
    const void *caller = PPL_CALLER;
    return PPL_QUESTION(ppl_enum_event_for(caller, code, modifier, 0), "code %#x, modifier %d",
                        code ? (unsigned)*code : 0, modifier);
}

const PAPI_component_info_t *PAPI_get_component_info(int component)
{
    const void *caller = PPL_CALLER;
    PAPI_component_info_t *info = NULL;
    int result =
        PPL_QUESTION(ppl_component_info_for(caller, component, &info), "component %d", component);
    return result == PAPI_OK ? info : NULL;
}

int PAPI_get_cmp_opt(int option, PAPI_option_t *value, int component)
{
    const void *caller = PPL_CALLER;
    return PPL_CALL(ppl_option_for(caller, option, value, component), "option %d, component %d",
                    option, component);
}

int PAPI_get_opt(int option, PAPI_option_t *value)
{
    const void *caller = PPL_CALLER;
    return PPL_CALL(ppl_option_for(caller, option, value, 0), "option %d", option);
}

int PAPI_ipc(float *real_time, float *cpu_time, long long *count, float *rate)
{
    const void *caller = PPL_CALLER;
    struct ppl_rate_outputs out = {real_time, cpu_time, count, rate, NULL, NULL};
    return PPL_CALL(ppl_ipc_for(caller, out), "");
}

int PAPI_epc(int code, float *real_time, float *cpu_time, long long *reference, long long *core,
             long long *count, float *rate)
{
    const void *caller = PPL_CALLER;
    struct ppl_rate_outputs out = {real_time, cpu_time, count, rate, core, reference};
    return PPL_CALL(ppl_epc_for(caller, code, out), "code %#x", (unsigned)code);
}
