/* Components. These calls work before init. */
#include "api/entry.h"

#include "core/sets/catalog.h"

int PAPI_num_components(void)
{
    return PPL_CALL(PPL_LOCKED_ANY_TIME(ppl_component_count()), "");
}

const PAPI_component_info_t *PAPI_get_component_info(int component)
{
    PAPI_component_info_t *info = NULL;
    int result =
        PPL_QUESTION(PPL_LOCKED_ANY_TIME(ppl_component_describe(component, PAPI_ENOCMP, &info)),
                     "component %d", component);
    return result == PAPI_OK ? info : NULL;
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
    return PAPI_get_cmp_opt(PAPI_MAX_HWCTRS, NULL, component);
}

int PAPI_num_hwctrs(void)
{
    return PAPI_num_cmp_hwctrs(0);
}
