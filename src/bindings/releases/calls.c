#include "bindings/releases/calls.h"

#include "bindings/papi5/counters.h"
#include "bindings/releases/layouts.h"
#include "common/base.h"
#include "core/library.h"
#include "core/runtime/state.h"
#include "core/sets/catalog.h"

void ppl_library_prepare(void)
{
    ppl_notice_fork();
    ppl_library_read_debug_variables();
}

int ppl_library_init_for(const void *caller, int version)
{
    int result = ppl_release_declare(caller, version);
    if (result == PAPI_OK)
        result = ppl_library_init();
    return result == PAPI_OK ? version : result;
}

/* Apart, so that other callers' stacks need no room for the description. */
PPL_NOT_INLINED static int older_event_info(int code, void *older)
{
    PAPI_event_info_t info;
    int result = ppl_api_get_event_info(code, &info);
    if (result == PAPI_OK)
        ppl_event_info_to_older(&info, older);
    return result;
}

int ppl_event_info_for(const void *caller, int code, PAPI_event_info_t *info)
{
    bool is_older = info && ppl_release_of(caller) != PAPI_VER_CURRENT;
    return is_older ? older_event_info(code, info) : ppl_api_get_event_info(code, info);
}

int ppl_enum_event_for(const void *caller, int *code, int modifier, int component)
{
    bool is_older =
        code && modifier > PAPI_ENUM_FIRST && ppl_release_of(caller) != PAPI_VER_CURRENT;
    return ppl_api_enum_event(code, is_older ? ppl_modifier_from_older(modifier, *code) : modifier,
                              component);
}

static int lay_out(const void *caller, PAPI_component_info_t **info)
{
    int release = ppl_release_of(caller);
    if (release == PAPI_VER_CURRENT)
        return PAPI_OK;
    ppl_lock();
    return ppl_unlock_with(ppl_component_info_to_older(info, release));
}

int ppl_component_info_for(const void *caller, int component, PAPI_component_info_t **info)
{
    int result = PPL_LOCKED_ANY_TIME(ppl_component_describe(component, PAPI_ENOCMP, info));
    return result == PAPI_OK ? lay_out(caller, info) : result;
}

int ppl_option_for(const void *caller, int option, PAPI_option_t *value, int component)
{
    /* Programs hold this against their header. */
    if (option == PAPI_LIB_VERSION)
        return ppl_release_of(caller);
    int result = ppl_api_get_option(option, value, component);
    bool has_layout = option == PAPI_COMPONENTINFO && result == PAPI_OK;
    return has_layout ? lay_out(caller, &value->cmp_info) : result;
}

int ppl_ipc_for(const void *caller, struct ppl_rate_outputs out)
{
    return ppl_release_as_before(caller) == PPL_PAPI_5 ? ppl_papi5_ipc(out) : ppl_api_ipc(out);
}

int ppl_epc_for(const void *caller, int code, struct ppl_rate_outputs out)
{
    return ppl_release_as_before(caller) == PPL_PAPI_5 ? ppl_papi5_epc(code, out)
                                                       : ppl_api_epc(code, out);
}
