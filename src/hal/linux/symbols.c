#include "hal/symbols.h"

#include "common/base.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>

struct library_query {
    size_t to_skip;
    char path[PATH_MAX];
};

/* Opening a library from in here would take the loader's locks in the wrong order. */
static int copy_path(struct dl_phdr_info *library, size_t size, void *data)
{
    (void)size;
    struct library_query *query = data;
    if (query->to_skip--)
        return 0;
    PPL_SET_TEXT(query->path, library->dlpi_name);
    return 1;
}

static void *find_in_local_libraries(const char *name)
{
    /* Naming dlopen would draw a warning from every static link, where there is none to find. */
    void *(*open_library)(const char *, int) = dlsym(RTLD_DEFAULT, "dlopen");
    struct library_query query;
    for (size_t i = 1; open_library; i++) {
        query.to_skip = i;
        if (!dl_iterate_phdr(copy_path, &query))
            break;
        void *library = open_library(query.path, RTLD_LAZY | RTLD_NOLOAD);
        if (!library)
            continue;
        void *address = dlsym(library, name);
        if (address)
            return address; /* the handle is kept, so that the address stays good */
        dlclose(library);
    }
    return NULL;
}

void *ppl_hal_find_symbol(const char *name)
{
    void *address = dlsym(RTLD_DEFAULT, name);
    if (!address)
        address = find_in_local_libraries(name);
    dlerror(); /* our misses are not the program's to find */
    return address;
}
