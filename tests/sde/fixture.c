#include "fixture.h"

papi_handle_t library;

int begin_test(void **state)
{
    (void)state;
    OK(papillon_sim_reset("linux", "scripted"));
    assert_int_equal(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
    OK(PAPI_thread_init(pthread_self));
    library = papi_sde_init("L");
    assert_non_null(library);
    return 0;
}

int end_test(void **state)
{
    (void)state;
    papillon_sim_clear_faults();
    OK(papi_sde_enable(NULL));
    OK(papi_sde_shutdown(library));
    PAPI_shutdown();
    return 0;
}

int code_of(const char *name)
{
    char full[PAPILLON_MAX_NAME_LENGTH + 1];
    int code;
    snprintf(full, sizeof full, "sde:::L::%s", name);
    OK(PAPI_event_name_to_code(full, &code));
    return code;
}

int set_of_list(const char *const *names)
{
    int set = PAPI_NULL;
    OK(PAPI_create_eventset(&set));
    for (; *names; names++)
        OK(PAPI_add_event(set, code_of(*names)));
    return set;
}

int start(int set)
{
    OK(PAPI_start(set));
    return set;
}

long long read_one(int set)
{
    long long value;
    assert_int_equal(PAPI_num_events(set), 1);
    OK(PAPI_read(set, &value));
    return value;
}

papillon_quality_t quality_of(int set)
{
    papillon_quality_t quality;
    OK(papillon_get_quality(set, &quality));
    return quality;
}

double read_double(int set)
{
    long long bits = read_one(set);
    assert_true(quality_of(set).is_double);
    return GET_DOUBLE_SDE(bits);
}

long long read_now(const char *name)
{
    int set = WATCH(name);
    long long value;
    OK(PAPI_stop(set, &value));
    OK(PAPI_cleanup_eventset(set));
    OK(PAPI_destroy_eventset(&set));
    return value;
}

void add_variable(const char *name, int mode, long long *variable)
{
    OK(papi_sde_register_counter(library, name, mode, PAPI_SDE_long_long, variable));
}

void add_callback(const char *name, int mode, papi_sde_fptr_t callback, void *argument)
{
    OK(papi_sde_register_counter_cb(library, name, mode, PAPI_SDE_long_long, callback, argument));
}

void add_to_group(const char *name, const char *group, uint32_t operation)
{
    OK(papi_sde_add_counter_to_group(library, name, group, operation));
}

void *new_counter(const char *name, int mode)
{
    void *counter;
    OK(papi_sde_create_counter(library, name, mode, &counter));
    return counter;
}

void *new_counting_set(const char *name)
{
    void *set;
    OK(papi_sde_create_counting_set(library, name, &set));
    return set;
}

void *new_recorder(const char *name)
{
    void *recorder;
    OK(papi_sde_create_recorder(library, name, sizeof(long long), papi_sde_compare_long_long,
                                &recorder));
    return recorder;
}

void record(void *recorder, long long value)
{
    OK(papi_sde_record(recorder, sizeof value, &value));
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
        end += sprintf(end, "%s ", papillon_event_name(code) + strlen("sde:::L::"));
    return text;
}

pthread_t spawn(void *(*work)(void *), long long number)
{
    pthread_t thread;
    OK(pthread_create(&thread, NULL, work, (void *)(intptr_t)number));
    return thread;
}

void join(pthread_t thread)
{
    OK(pthread_join(thread, NULL));
}

void check_counts_up(long long length)
{
    long long *series = block_of(read_now("r"));
    assert_int_equal(read_now("r:CNT"), length);
    for (long long i = 0; i < length; i++)
        assert_int_equal(series[i], i);
    free(series);
}

uint64_t next_random(uint64_t *state)
{
    uint64_t n = *state += 0x9e3779b97f4a7c15U;
    n = (n ^ (n >> 30)) * 0xbf58476d1ce4e5b9U;
    n = (n ^ (n >> 27)) * 0x94d049bb133111ebU;
    return n ^ (n >> 31);
}
