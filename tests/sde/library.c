#include "library.h"

papi_handle_t library;

int begin_test(void **state)
{
    event_prefix = LIBRARY_PREFIX;
    fresh_library(state);
    assert_ok(PAPI_thread_init(pthread_self));
    library = papi_sde_init("L");
    assert_non_null(library);
    return 0;
}

int end_test(void **state)
{
    papillon_sim_clear_faults();
    assert_ok(papi_sde_enable(NULL));
    assert_ok(papi_sde_shutdown(library));
    return shut_down(state);
}

long long read_now(const char *name)
{
    int set = running_set_named(name);
    long long value;
    assert_ok(PAPI_stop(set, &value));
    discard(set);
    return value;
}

void add_variable(const char *name, int mode, long long *variable)
{
    assert_ok(papi_sde_register_counter(library, name, mode, PAPI_SDE_long_long, variable));
}

void add_callback(const char *name, int mode, papi_sde_fptr_t callback, void *argument)
{
    assert_ok(
        papi_sde_register_counter_cb(library, name, mode, PAPI_SDE_long_long, callback, argument));
}

void add_to_group(const char *name, const char *group, uint32_t operation)
{
    assert_ok(papi_sde_add_counter_to_group(library, name, group, operation));
}

void *new_counter(const char *name, int mode)
{
    void *counter;
    assert_ok(papi_sde_create_counter(library, name, mode, &counter));
    return counter;
}

void *new_counting_set(const char *name)
{
    void *set;
    assert_ok(papi_sde_create_counting_set(library, name, &set));
    return set;
}

void *new_recorder(const char *name)
{
    void *recorder;
    assert_ok(papi_sde_create_recorder(library, name, sizeof(long long), papi_sde_compare_long_long,
                                       &recorder));
    return recorder;
}

void record(void *recorder, long long value)
{
    assert_ok(papi_sde_record(recorder, sizeof value, &value));
}

long long value_at(void *variable)
{
    return *(long long *)variable;
}

void *block_of(long long value)
{
    return GET_SDE_RECORDER_ADDRESS(value, void);
}

long long take_element(long long value)
{
    long long *block = block_of(value), element;
    assert_non_null(block);
    memcpy(&element, block, sizeof element);
    free(block);
    return element;
}

long long take_list(long long value)
{
    long long total = 0;
    for (cset_list_object_t *node = block_of(value), *next; node; node = next) {
        next = node->next;
        total += node->count;
        free(node->ptr);
        free(node);
    }
    return total;
}

const char *listing(void)
{
    static char text[1024];
    char *end = text;
    int code = PAPI_NATIVE_MASK, component = PAPI_get_component_index("sde");
    *end = '\0';
    for (int step = PAPI_ENUM_FIRST; PAPI_enum_cmp_event(&code, step, component) == PAPI_OK;
         step = PAPI_ENUM_EVENTS)
        end += sprintf(end, "%s ", papillon_event_name(code) + strlen(event_prefix));
    return text;
}

void check_counts_up(long long length)
{
    long long *series = block_of(read_now("r"));
    assert_int_equal(read_now("r:CNT"), length);
    for (long long i = 0; i < length; i++)
        assert_int_equal(series[i], i);
    free(series);
}
