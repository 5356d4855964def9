#include "shell.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

struct outcome last;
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

static char *stream(const char *name)
{
    char path[sizeof folder + 8];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return read_whole(path);
}

static void forget_outcome(void)
{
    free(last.out);
    free(last.err);
    last = (struct outcome){.number = last.number + 1};
}

int sh(const char *format, ...)
{
    char command[2048], line[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    snprintf(line, sizeof line,
             "cd %s; [ -d work ] || mkdir work; (cd work; %s) >out 2>err </dev/null", folder,
             command);
    forget_outcome();
    int status = system(line);
    last = (struct outcome){WEXITSTATUS(status), stream("out"), stream("err"), last.number};
    /* A sanitizer's report must not pass for an expected failure. */
    if (strstr(last.err, "Sanitizer") || strstr(last.err, "runtime error"))
        fail_msg("%s", last.err);
    return last.status;
}

int enter_scratch_folder(void **state)
{
    static const char *const settings[] = {
        "PAPILLON_SIM",     "PAPILLON_SIM_SOURCE",   "PAPILLON_SIM_CACHES", "PAPILLON_SIM_PARANOID",
        "PAPILLON_SYSROOT", "PAPI_USER_EVENTS_FILE", "PAPI_CSV_EVENT_FILE"};
    for (size_t i = 0; i < LENGTH(settings); i++)
        unsetenv(settings[i]);
    /* A test that runs in the background comes with this ignored. */
    signal(SIGINT, SIG_DFL);
    char path[8192];
    snprintf(path, sizeof path, "%s/bin:%s/tests/cli:%s", BUILD_FOLDER, BUILD_FOLDER,
             getenv("PATH"));
    return setenv("PATH", path, 1) || setenv("BUILD", BUILD_FOLDER, 1) ||
           setenv("SOURCE", SOURCE_FOLDER, 1) || !mkdtemp(folder) || chdir(folder);
}

int empty_the_folder(void **state)
{
    return chdir(folder) || system("rm -rf work");
}

int leave_scratch_folder(void **state)
{
    char command[64];
    forget_outcome();
    snprintf(command, sizeof command, "rm -rf %s", folder);
    return chdir("/") || system(command);
}
