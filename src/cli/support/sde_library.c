#include "cli/support/base.h"
#include "cli/support/events.h"

#include <dlfcn.h>
#include <link.h>
#include <sde_lib.h>
#include <stdlib.h>
#include <string.h>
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

bool cli_load_sde_library(const char *path)
{
    /* For a name without a slash, the loader searches its own folders but not this one. */
    bool is_here = !strchr(path, '/') && access(path, F_OK) == 0;
    char *file = cli_print("%s%s", is_here ? "./" : "", path);
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    free(file);
    struct link_map *object;
    if (!library || dlinfo(library, RTLD_DI_LINKMAP, &object) != 0) {
        cli_warn("cannot load the library: %s", dlerror());
        return false;
    }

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
