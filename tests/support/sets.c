#include "sets.h"

const char *event_prefix = "";

void init_library(void)
{
    assert_int_equal(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
}

int start_library(void **state)
{
    init_library();
    return 0;
}

int stop_library(void **state)
{
    PAPI_shutdown();
    return 0;
}

typedef char name_room[2 * PAPILLON_MAX_NAME_LENGTH];

static const char *prefixed(const char *name, name_room whole)
{
    snprintf(whole, sizeof(name_room), "%s%s", strstr(name, ":::") ? "" : event_prefix, name);
    return whole;
}

int look_up(const char *name, int *code)
{
    return PAPI_event_name_to_code(prefixed(name, (name_room){0}), code);
}

int code_of(const char *name)
{
    int code = 0;
    assert_ok(look_up(name, &code));
    return code;
}

PAPI_event_info_t info_of(const char *name)
{
    PAPI_event_info_t info;
    assert_ok(PAPI_get_event_info(code_of(name), &info));
    return info;
}

const PAPI_component_info_t *component_named(const char *name)
{
    const PAPI_component_info_t *info = PAPI_get_component_info(PAPI_get_component_index(name));
    assert_non_null(info);
    return info;
}

int empty_set(void)
{
    int set = PAPI_NULL;
    assert_ok(PAPI_create_eventset(&set));
    return set;
}

int bound_set(void)
{
    int set = empty_set();
    assert_ok(PAPI_assign_eventset_component(set, 0));
    return set;
}

int with_multiplexing(int set)
{
    assert_ok(PAPI_set_multiplex(set));
    return set;
}

int started(int set)
{
    assert_ok(PAPI_start(set));
    return set;
}

int set_of_codes(const int *codes, size_t count)
{
    int set = empty_set();
    for (size_t i = 0; i < count; i++)
        assert_ok(PAPI_add_event(set, codes[i]));
    return set;
}

static int try_names(int set, const char *const *names)
{
    int status = PAPI_OK;
    for (; status == PAPI_OK && *names; names++)
        status = PAPI_add_named_event(set, prefixed(*names, (name_room){0}));
    return status;
}

int add_names(int set, const char *const *names)
{
    assert_ok(try_names(set, names));
    return set;
}

int try_set(const char *const *names, int is_multiplexed)
{
    int set = PAPI_NULL;
    int status = PAPI_create_eventset(&set);
    if (status == PAPI_OK && is_multiplexed)
        status = PAPI_set_multiplex(set);
    if (status == PAPI_OK)
        status = try_names(set, names);
    return status == PAPI_OK ? set : status;
}

void discard(int set)
{
    assert_ok(PAPI_cleanup_eventset(set));
    assert_ok(PAPI_destroy_eventset(&set));
}

int state_of(int set)
{
    int state = 0;
    assert_ok(PAPI_state(set, &state));
    return state;
}

int set_domain(int set, int domain)
{
    PAPI_option_t option = {.domain = {.eventset = set, .domain = domain}};
    return PAPI_set_opt(PAPI_DOMAIN, &option);
}

int set_inherit(int set)
{
    PAPI_option_t option = {.inherit = {.eventset = set, .inherit = PAPI_INHERIT_ALL}};
    return PAPI_set_opt(PAPI_INHERIT, &option);
}

void compare_set_at(int (*call)(int, long long *), int set, const long long *expected, size_t count,
                    const char *file, int line)
{
    long long values[MOST_VALUES] = {0};
    _assert_int_equal(PAPI_num_events(set), count, file, line);
    if (call(set, values) != PAPI_OK)
        fail_msg("%s:%d: %s", file, line, last_error());
    compare_values_at(values, expected, count, file, line);
}

struct set_reading read_set(int set)
{
    struct set_reading reading = {0};
    assert_in_range(PAPI_num_events(set), 1, MOST_VALUES);
    assert_ok(PAPI_read(set, reading.raw));
    assert_ok(papillon_get_quality(set, reading.quality));
    for (size_t i = 0; i < MOST_VALUES; i++) {
        reading.value[i] = (double)reading.raw[i];
        if (reading.quality[i].is_double)
            memcpy(&reading.value[i], &reading.raw[i], sizeof(double));
    }
    return reading;
}

long long read_one(int set)
{
    long long value;
    assert_int_equal(PAPI_num_events(set), 1);
    assert_ok(PAPI_read(set, &value));
    return value;
}

double read_double(int set)
{
    assert_int_equal(PAPI_num_events(set), 1);
    struct set_reading reading = read_set(set);
    assert_true(reading.quality[0].is_double);
    return reading.value[0];
}

papillon_quality_t quality_of(int set, int position)
{
    papillon_quality_t qualities[MOST_VALUES];
    assert_in_range(PAPI_num_events(set), position + 1, MOST_VALUES);
    assert_ok(papillon_get_quality(set, qualities));
    return qualities[position];
}
