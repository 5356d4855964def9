#include "sets.h"

int bound_set(void)
{
    int set = PAPI_NULL;
    assert_papi(PAPI_create_eventset(&set));
    assert_papi(PAPI_assign_eventset_component(set, 0));
    return set;
}

int add_names(int set, const char *const *names)
{
    for (; *names; names++)
        assert_papi(PAPI_add_named_event(set, *names));
    return set;
}

int code_of(const char *name)
{
    int code = 0;
    assert_papi(PAPI_event_name_to_code(name, &code));
    return code;
}

papillon_status_t status_of(int set, int position)
{
    papillon_quality_t qualities[16];
    assert_in_range(PAPI_num_events(set), position + 1, LENGTH(qualities));
    assert_papi(papillon_get_quality(set, qualities));
    return qualities[position].status;
}

void set_inherit(int set)
{
    PAPI_option_t option = {.inherit = {.eventset = set, .inherit = PAPI_INHERIT_ALL}};
    assert_papi(PAPI_set_opt(PAPI_INHERIT, &option));
}

void set_domain(int set, int domain)
{
    PAPI_option_t option = {.domain = {.eventset = set, .domain = domain}};
    assert_papi(PAPI_set_opt(PAPI_DOMAIN, &option));
}
