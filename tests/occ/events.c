#include "events.h"

int look_up(const char *name, int *code)
{
    char whole[PAPI_2MAX_STR_LEN];
    snprintf(whole, sizeof whole, "%s%s", strstr(name, ":::") ? "" : "sensors_ppc:::", name);
    return PAPI_event_name_to_code(whole, code);
}

PAPI_event_info_t info_of(const char *name)
{
    PAPI_event_info_t info;
    int code;
    assert_ok(look_up(name, &code));
    assert_ok(PAPI_get_event_info(code, &info));
    return info;
}

int make_set(const char *const *names)
{
    int set = PAPI_NULL, code;
    assert_ok(PAPI_create_eventset(&set));
    for (; *names; names++) {
        assert_ok(look_up(*names, &code));
        assert_ok(PAPI_add_event(set, code));
    }
    return set;
}

int start_set(int set)
{
    assert_ok(PAPI_start(set));
    return set;
}

struct reading read_set(int set)
{
    struct reading reading = {0};
    assert_ok(PAPI_read(set, reading.raw));
    assert_ok(papillon_get_quality(set, reading.quality));
    for (size_t i = 0; i < LENGTH(reading.raw); i++) {
        reading.value[i] = (double)reading.raw[i];
        if (reading.quality[i].is_double)
            memcpy(&reading.value[i], &reading.raw[i], sizeof(double));
    }
    return reading;
}

const PAPI_component_info_t *component(const char *name)
{
    const PAPI_component_info_t *info = PAPI_get_component_info(PAPI_get_component_index(name));
    assert_non_null(info);
    return info;
}
