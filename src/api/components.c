/* Components. These calls work before init. */
#include "api/entry.h"

#include "api/calls.h"
#include "core/sets/catalog.h"

int PAPI_num_components(void)
{
    return PPL_CALL(PPL_LOCKED_ANY_TIME(ppl_component_count()), "");
}

int PAPI_get_component_index(const char *name)
{
    return PPL_QUESTION(PPL_GIVEN(name, PPL_LOCKED_ANY_TIME(ppl_component_index(name))), "%.200s",
                        PPL_NAME(name));
}

int PAPI_disable_component(int component)
{
    return PPL_CALL(PPL_LOCKED_ANY_TIME(ppl_component_disable(component)), "component %d",
                    component);
}

int PAPI_disable_component_by_name(const char *name)
{
    int component = PAPI_get_component_index(name);
    return component < 0 ? component : PAPI_disable_component(component);
}

int PAPI_num_cmp_hwctrs(int component)
{
    return PPL_CALL(ppl_api_get_option(PAPI_MAX_HWCTRS, NULL, component), "component %d",
                    component);
}

int PAPI_num_hwctrs(void)
{
    return PAPI_num_cmp_hwctrs(0);
}
