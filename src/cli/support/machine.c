#include "cli/support/machine.h"

#include "cli/support/base.h"
#include "cli/support/options.h"
#include "cli/support/program.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <papi.h>
#include <papillon.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static const char *const machines[] = {
    "linux", "power9", "bgq", "skylake-sp", "sapphire-rapids", "alder-lake", "zen4", "grace", NULL};
static const char *const sources[] = {"timed", "scripted", "traced", NULL};

static bool is_machine_named;

static char *own_path(void)
{
    char *program = realpath("/proc/self/exe", NULL);
    if (!program)
        exit(cli_fail("cannot find its own files through /proc/self/exe: %s", strerror(errno)));
    return program;
}

char *cli_install_path(const char *relative)
{
    char *program = own_path();
    char *path = cli_print("%s/%s", dirname(dirname(program)), relative);
    free(program);
    return path;
}

static const char *setting(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value ? value : NULL;
}

/* The library and the commands that run under it learn the choice from the environment. */
static bool choose(const char *option, const char *given, const char *variable,
                   const char *const *choices)
{
    const char *text = given ? given : setting(variable);
    int choice = text ? cli_parse_choice(given ? option : variable, text, choices) : 0;
    return choice >= 0 && setenv(variable, choices[choice], 1) == 0;
}

static int run_twin(const char *twin, char **argv)
{
    char *self = own_path();
    char *folder = cli_install_path("libexec");
    char *path = cli_print("%s/%s", folder, twin);
    if (!strcmp(self, path))
        cli_warn("cannot simulate while the production libpapi is preloaded; unset LD_PRELOAD");
    else if (execv(path, argv) < 0)
        cli_warn("cannot start the simulator %s: %s", path, strerror(errno));
    free(path);
    free(folder);
    free(self);
    return CLI_FAILURE;
}

int cli_choose_machine(const char *machine, const char *source, const char *twin, char **argv)
{
    is_machine_named = machine || setting("PAPILLON_SIM");
    if (!is_machine_named && !source)
        return CLI_OK;
    /* The twin sets the default itself, or it would take that for the user's choice. */
    bool sets_machine = is_machine_named || cli_simulated_machine();
    if ((sets_machine && !choose("--sim", machine, "PAPILLON_SIM", machines)) ||
        !choose("--source", source, "PAPILLON_SIM_SOURCE", sources))
        return CLI_USAGE;
    return cli_simulated_machine() ? CLI_OK : run_twin(twin, argv);
}

bool cli_machine_is_named(void)
{
    return is_machine_named;
}

const char *cli_simulated_machine(void)
{
    if (papillon_origin() == PAPILLON_MEASURED)
        return NULL;
    return setting("PAPILLON_SIM") ? setting("PAPILLON_SIM") : machines[0];
}

const char *cli_machine_model(void)
{
    const PAPI_hw_info_t *hardware = PAPI_get_hardware_info();
    return hardware ? hardware->model_string : "unknown";
}

char *cli_online_cpus(void)
{
    char *list = NULL;
    FILE *file = cli_simulated_machine() ? NULL : fopen("/sys/devices/system/cpu/online", "re");
    bool is_read = file && getline(&list, &(size_t){0}, file) > 0;
    if (file)
        fclose(file);
    char *text = is_read ? cli_print("%.*s", (int)strcspn(list, "\n"), list)
                         : cli_print("0-%d", PAPI_get_opt(PAPI_MAX_CPUS, NULL) - 1);
    free(list);
    return text;
}

unsigned long long cli_raise_limit(unsigned resource)
{
    struct rlimit limit = {0};
    getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(resource, &limit);
    return limit.rlim_cur;
}

const char *cli_origin_notice(void)
{
    static const char *const meanings[] = {
        [PAPILLON_SIMULATED] = "these values are not measurements",
        [PAPILLON_TRACED] = "these values are traced from the program's own instructions",
    };
    static char notice[256];
    if (!cli_simulated_machine())
        return NULL;
    const char *caches =
        PAPI_is_initialized() ? strstr(cli_machine_model(), " with caches ") : NULL;
    snprintf(notice, sizeof notice, "simulated %s machine%s: %s", cli_simulated_machine(),
             caches ? caches : "", meanings[papillon_origin()]);
    return notice;
}

static bool preload(const char *library)
{
    char *path = cli_install_path(library);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        cli_warn("cannot read %s: %s", path, strerror(errno));
    } else if (strpbrk(path, " :")) {
        /* The loader splits the list at these, and knows no quoting. */
        free(path);
        path = cli_print("/proc/%d/fd/%d", getpid(), fd);
    } else {
        close(fd);
    }
    const char *others = setting("LD_PRELOAD");
    char *list = cli_print("%s%s%s", path, others ? ":" : "", others ? others : "");
    bool done = fd >= 0 && setenv("LD_PRELOAD", list, 1) == 0;
    free(list);
    free(path);
    return done;
}

/* The loader wants a library of the very soname, even where another has all the symbols. */
static bool preload_older_sonames(void)
{
    static const char *const versions[] = {PAPI_OLDER_VERSIONS};
    bool done = true;
    for (size_t i = 0; done && i < CLI_COUNT_OF(versions); i++) {
        char *library = cli_print("lib/libpapi.so.%s", versions[i]);
        done = preload(library);
        free(library);
    }
    return done;
}

bool cli_preload_library(const char *command)
{
    /* For a program that has default options of its own; see preloaded.c. */
    const char *options = setting("ASAN_OPTIONS");
    char *all =
        cli_print("verify_asan_link_order=0%s%s", options ? ":" : "", options ? options : "");
    setenv("ASAN_OPTIONS", all, 1);
    free(all);
    /* Any other command may be an older program, or start one. */
    if (!cli_program_names(command, PAPI_SONAME) && !preload_older_sonames())
        return false;
    /* The libsde of another PAPI would not work with this libpapi. */
    return preload("lib/papillon/libpapillon-run.so") && preload("lib/libsde.so.1") &&
           preload(cli_simulated_machine() ? "lib/papillon/sim/" PAPI_SONAME : "lib/" PAPI_SONAME);
}

bool cli_start_library(void)
{
    if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT) {
        cli_warn("%s", papillon_last_error());
        return false;
    }
    atexit(PAPI_shutdown);
    for (int i = 0; papillon_warning(i); i++)
        cli_warn("%s", papillon_warning(i));
    return true;
}
