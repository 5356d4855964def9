/* Calls that need the dynamic loader, while a thread that has the loader's lock makes them too. */
#include "support/sets.h"
#include "support/tasks.h"

#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <sys/syscall.h>

/* ThreadSanitizer does not see the loader's locks, which guard what the loader allocates. */
const char *__tsan_default_suppressions(void) // NOLINT(bugprone-reserved-identifier,cert-dcl*)
{
    return "race:ld-linux";
}

static int initialise(void)
{
    int result = PAPI_library_init(PAPI_VER_CURRENT);
    return result == PAPI_VER_CURRENT ? PAPI_OK : result;
}

/* ---- Each gives the same whenever it is called ---- */

static int name_a_native(void)
{
    return PAPI_event_name_to_code("NO_SUCH_EVENT", &(int){0});
}

static int add_a_preset(void)
{
    int set = PAPI_NULL;
    REQUIRE(PAPI_create_eventset(&set) == PAPI_OK);
    return PAPI_add_event(set, PAPI_L2_DCM);
}

static int describe_the_cpu(void)
{
    const PAPI_component_info_t *info = PAPI_get_component_info(0);
    return info ? info->num_native_events : PAPI_ENOMEM;
}

static int list_the_natives(void)
{
    int code = PAPI_NATIVE_MASK, count = 0;
    for (int step = PAPI_ENUM_FIRST; PAPI_enum_event(&code, step) == PAPI_OK && count < 200;
         step = PAPI_ENUM_EVENTS)
        count++;
    return count;
}

static int name_a_software_defined_event(void)
{
    return PAPI_event_name_to_code("sde:::library::event", &(int){0});
}

static int mark_a_region(void)
{
    int result = PAPI_hl_region_begin("region");
    return result == PAPI_OK ? PAPI_hl_region_end("region") : result;
}

/* In the constructor, the fork cannot wait for the other thread to finish loading. */
static int name_a_native_and_fork(void)
{
    int result = name_a_native(), status;
    pid_t child = fork();
    if (child == 0)
        _exit(name_a_native() != result);
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
    return result;
}

static int list_the_libraries(void)
{
    return PAPI_get_shared_lib_info() ? PAPI_OK : PAPI_ENOMEM;
}

static int describe_the_program(void)
{
    return PAPI_get_executable_info() ? PAPI_OK : PAPI_ENOMEM;
}

static const struct meeting {
    int (*call)(void);
    bool in_callback; /* of dl_iterate_phdr(), which has another lock than a constructor */
    const char *variable, *value;
} meetings[] = {
    {name_a_native},
    {name_a_native_and_fork},
    {add_a_preset},
    {describe_the_cpu},
    {list_the_natives},
    {name_a_software_defined_event},
    {initialise, false, "PAPI_USER_EVENTS_FILE", "loader-events.csv"},
    {mark_a_region, false, "PAPI_EVENTS", "NO_SUCH_EVENT,sde:::library::event,rusage:::cpu_time"},
    {list_the_libraries, true},
    {describe_the_program, true},
};

static const struct meeting *meeting;
static long other_task;
static int has_loader, other_is_done, result_in_loader;

static void *call_beside_the_loader(void *unused)
{
    while (!__atomic_load_n(&has_loader, __ATOMIC_ACQUIRE))
        sched_yield();
    __atomic_store_n(&other_task, syscall(SYS_gettid), __ATOMIC_RELEASE);
    int result = meeting->call();
    __atomic_store_n(&other_is_done, true, __ATOMIC_RELEASE);
    return (void *)(intptr_t)result;
}

static bool other_waits_or_is_done(void)
{
    char path[64], state = 0;
    long task = __atomic_load_n(&other_task, __ATOMIC_ACQUIRE);
    snprintf(path, sizeof path, "/proc/self/task/%ld/stat", task);
    FILE *file = fopen(path, "r");
    bool waits = file && fscanf(file, "%*d (%*[^)]) %c", &state) == 1 && state == 'S';
    if (file)
        fclose(file);
    return waits || __atomic_load_n(&other_is_done, __ATOMIC_ACQUIRE);
}

/* The plugin's constructor calls this. */
void while_loading(void)
{
    __atomic_store_n(&has_loader, true, __ATOMIC_RELEASE);
    while (!other_waits_or_is_done())
        sched_yield();
    result_in_loader = meeting->call();
}

static int while_listing(struct dl_phdr_info *object, size_t size, void *data)
{
    while_loading();
    return 1;
}

static void meet_in_the_loader(int index)
{
    alarm(60); /* which only a deadlock reaches */
    meeting = &meetings[index];
    REQUIRE(meeting->variable ? !setenv(meeting->variable, meeting->value, 1) : !initialise());
    pthread_t other = spawn(call_beside_the_loader, NULL);
    REQUIRE(meeting->in_callback ? dl_iterate_phdr(while_listing, NULL) == 1
                                 : dlopen(PLUGIN, RTLD_NOW) != NULL);
    int beside = (int)(intptr_t)join(other), afterwards = meeting->call();
    REQUIRE(afterwards != PAPI_ENOMEM && beside == afterwards && result_in_loader == afterwards);
}

static void no_call_waits_for_the_loader_with_a_lock(void **state)
{
    FILE *events = fopen("loader-events.csv", "w");
    fputs("CPU,perf\nEVENT,MINE,NOT_DERIVED,NO_SUCH_EVENT\n", events);
    fclose(events);
    for (size_t i = 0; i < LENGTH(meetings); i++) {
        print_message("meeting %zu\n", i);
        in_child(meet_in_the_loader, (int)i);
    }
    assert_ok(remove("loader-events.csv"));
}

static void load_late_and_quietly(int unused)
{
    REQUIRE(!initialise() && PAPI_event_name_to_code("perf::TASK-CLOCK", &(int){0}) == PAPI_OK);
    REQUIRE(!dlopen("libpfm.so.4", RTLD_LAZY | RTLD_NOLOAD));
    REQUIRE(name_a_software_defined_event() == PAPI_OK && list_the_libraries() == PAPI_OK);
    REQUIRE(!*papillon_last_error());
}

static void loading_waits_for_a_need_and_leaves_no_error(void **state)
{
    in_child(load_late_and_quietly, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_call_waits_for_the_loader_with_a_lock),
        cmocka_unit_test(loading_waits_for_a_need_and_leaves_no_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
