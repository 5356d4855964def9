#include "cli/support/base.h"
#include "cli/support/events.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sde_lib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define HOOK "papi_sde_hook_list_events"

typedef papi_handle_t (*listing_hook)(papi_sde_fptr_struct_t *);

/* dlsym() also searches a library's dependencies, whose hooks must run only once. */
static listing_hook own_hook(const struct link_map *object)
{
    void *handle = dlopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD);
    void *hook = handle ? dlsym(handle, HOOK) : NULL;
    Dl_info symbol;
    void *owner = NULL;
    if (hook)
        dladdr1(hook, &symbol, &owner, RTLD_DL_LINKMAP);
    return owner == object ? (listing_hook)hook : NULL;
}

/* A program cannot be loaded itself. */
static bool load_needs_of(char *program)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return false;
    pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        execlp("ldd", "ldd", "--", program, NULL);
        _exit(CLI_FAILURE);
    }
    close(ends[1]);
    FILE *listing = cli_need(fdopen(ends[0], "r"));
    bool has_any = false;
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, listing) > 0;) {
        char *path = strstr(line, "=> "), *address = strrchr(line, '(');
        if (!path || !address || address < path)
            continue;
        address[-1] = '\0';
        has_any = true;
        if (!dlopen(path + strlen("=> "), RTLD_LAZY | RTLD_LOCAL))
            cli_warn("cannot load a library of %s: %s", program, dlerror());
    }
    free(line);
    fclose(listing);
    waitpid(child, NULL, 0);
    return has_any;
}

static bool load(const char *path)
{
    /* For a name without a slash, the loader searches its own folders but not this one. */
    bool is_here = !strchr(path, '/') && access(path, F_OK) == 0;
    char *file = cli_print("%s%s", is_here ? "./" : "", path);
    char *error = dlopen(file, RTLD_LAZY | RTLD_LOCAL) ? NULL : cli_copy(dlerror());
    bool is_loaded = !error || (strstr(error, "executable") && load_needs_of(file));
    if (!is_loaded)
        cli_warn("cannot load the library: %s", error);
    free(error);
    free(file);
    return is_loaded;
}

bool cli_load_sde_library(const char *path)
{
    struct link_map *object = NULL;
    if (!load(path))
        return false;
    dlinfo(dlopen(NULL, RTLD_LAZY), RTLD_DI_LINKMAP, &object);

    /* Libraries stay loaded, and may keep this table. */
    static papi_sde_fptr_struct_t calls;
    POPULATE_SDE_FPTR_STRUCT(calls);
    for (; object; object = object->l_next) {
        listing_hook hook = own_hook(object);
        if (hook)
            hook(&calls);
    }
    if (cli_first_native(PAPI_get_component_index("sde")))
        return true;
    cli_warn("%s registers no software-defined events; to be listed, it must define " HOOK "()",
             path);
    return false;
}
