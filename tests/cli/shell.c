#include "shell.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

struct outcome last;
static json_t *parsed;
static char folder[] = "/tmp/papillon-test-XXXXXX";

char *read_whole(const char *path)
{
    char *text = NULL;
    size_t room;
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    if (getdelim(&text, &room, '\0', file) < 0) {
        free(text);
        text = strdup("");
    }
    fclose(file);
    return text;
}

static void forget_outcome(void)
{
    free(last.out);
    free(last.err);
    json_decref(parsed);
    parsed = NULL;
    last = (struct outcome){0};
}

int sh(const char *format, ...)
{
    char command[2048], line[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    snprintf(line, sizeof line, "mkdir -p work; (cd work; %s) >out 2>err </dev/null", command);
    forget_outcome();
    int status = system(line);
    last = (struct outcome){WEXITSTATUS(status), read_whole("out"), read_whole("err")};
    /* A sanitizer's report must not pass for an expected failure. */
    if (strstr(last.err, "Sanitizer") || strstr(last.err, "runtime error"))
        fail_msg("%s", last.err);
    return last.status;
}

json_t *out_json(void)
{
    json_error_t error;
    if (!parsed && !(parsed = json_loads(last.out, 0, &error)))
        fail_msg("%s in: %s", error.text, last.out);
    return parsed;
}

const char *text_of(json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "(none)";
}

json_t *named(const char *list, const char *name)
{
    json_t *items = json_object_get(out_json(), list);
    for (size_t i = 0; i < json_array_size(items); i++)
        if (!strcmp(text_of(json_array_get(items, i), "name"), name))
            return json_array_get(items, i);
    return NULL;
}

double value_of(const char *event)
{
    json_t *value = json_object_get(named("events", event), "value");
    if (!json_is_number(value))
        fail_msg("no value for %s in: %s", event, last.out);
    return json_number_value(value);
}

int enter_scratch_folder(void **state)
{
    static const char *const settings[] = {"PAPILLON_SIM", "PAPILLON_SIM_SOURCE",
                                           "PAPILLON_SYSROOT", "PAPI_USER_EVENTS_FILE",
                                           "PAPI_CSV_EVENT_FILE"};
    for (size_t i = 0; i < LENGTH(settings); i++)
        unsetenv(settings[i]);
    /* A test that runs in the background comes with this ignored. */
    signal(SIGINT, SIG_DFL);
    char path[8192];
    snprintf(path, sizeof path, "%s/bin:%s:%s", BUILD_FOLDER, FIXTURE_FOLDER, getenv("PATH"));
    return setenv("PATH", path, 1) || setenv("BUILD", BUILD_FOLDER, 1) ||
           setenv("SOURCE", SOURCE_FOLDER, 1) || !mkdtemp(folder) || chdir(folder);
}

int leave_scratch_folder(void **state)
{
    char command[64];
    forget_outcome();
    snprintf(command, sizeof command, "rm -rf %s", folder);
    return chdir("/") || system(command);
}
