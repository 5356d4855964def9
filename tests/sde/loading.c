/* The production libpapi in a program without libsde. Each case has a new process. */
#include "support/tasks.h"

#include <dlfcn.h>
#include <papi.h>
#include <papillon.h>

#define EVENT "sde:::TaskPool::tasks"

static void *taskpool;

static void call(const char *function)
{
    ((void (*)(void))dlsym(taskpool, function))();
}

static void open_taskpool(void)
{
    taskpool = dlopen(TASKPOOL, RTLD_NOW | RTLD_LOCAL);
    REQUIRE(taskpool);
    call("taskpool_open");
}

static int watch_tasks(void)
{
    int set = PAPI_NULL;
    REQUIRE(PAPI_create_eventset(&set) == PAPI_OK);
    REQUIRE(PAPI_add_named_event(set, EVENT) == PAPI_OK);
    REQUIRE(PAPI_start(set) == PAPI_OK);
    return set;
}

static void count_a_task_and_unload(int set)
{
    long long value;
    REQUIRE(((int (*)(int))dlsym(taskpool, "taskpool_run"))(10) == 0);
    REQUIRE(PAPI_read(set, &value) == PAPI_OK && value == 1);
    call("taskpool_close");
    REQUIRE(dlclose(taskpool) == 0);
    REQUIRE(PAPI_stop(set, &value) == PAPI_OK && value == -1);
}

static void a_library_loaded_after_papi_is_found(void)
{
    int code = PAPI_NATIVE_MASK, component = PAPI_get_component_index("sde");
    REQUIRE(PAPI_get_component_info(component)->disabled == PAPI_OK);
    REQUIRE(PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, component) != PAPI_OK);
    REQUIRE(!dlopen("libsde.so.1", RTLD_LAZY | RTLD_NOLOAD));
    open_taskpool();
    REQUIRE(PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, component) == PAPI_OK);
    count_a_task_and_unload(watch_tasks());
}

static void a_set_may_start_before_the_library_is_loaded(void)
{
    int set = watch_tasks();
    open_taskpool();
    count_a_task_and_unload(set);
}

static void another_libsde_is_named_as_the_obstacle(void)
{
    int code;
    REQUIRE(dlopen(FOREIGN_LIBSDE, RTLD_NOW | RTLD_LOCAL));
    REQUIRE(PAPI_event_name_to_code(EVENT, &code) != PAPI_OK);
    REQUIRE(strstr(papillon_last_error(), "LD_PRELOAD"));
    REQUIRE(PAPI_get_component_info(PAPI_get_component_index("sde"))->disabled != PAPI_OK);
}

static void in_new_process(void **state)
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        REQUIRE(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
        ((void (*)(void)) * state)();
        PAPI_shutdown();
        exit(0);
    }
    assert_child_succeeds(child);
}

#define CASE(function)                                                              \
    {                                                                               \
        .name = #function, .test_func = in_new_process, .initial_state = (function) \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_library_loaded_after_papi_is_found),
        CASE(a_set_may_start_before_the_library_is_loaded),
        CASE(another_libsde_is_named_as_the_obstacle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
