#include "hal/symbols.h"

#include "common/base.h"
#include "hal/linux/loader.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>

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
    struct library_query query;
    for (size_t i = 1;; i++) {
        query.to_skip = i;
        if (!dl_iterate_phdr(copy_path, &query))
            return NULL;
        void *library = ppl_hal_open_library(query.path, RTLD_LAZY | RTLD_NOLOAD);
        if (!library)
            continue;
        void *address = dlsym(library, name);
        if (address)
            return address; /* the handle is kept, so that the address stays good */
        dlclose(library);
    }
}

void *ppl_hal_find_symbol(const char *name)
{
    void *address = dlsym(RTLD_DEFAULT, name);
    if (!address)
        address = find_in_local_libraries(name);
    dlerror(); /* our misses are not the program's to find */
    return address;
}

/* Linked into a program, this code is part of no install. */
static void *open_installed(const char *library)
{
    Dl_info self;
    if (!dladdr((void *)open_installed, &self))
        return NULL;
    const char *end = strstr(self.dli_fname, "/papillon/sim/libpapi.so");
    end = end ? end : strstr(self.dli_fname, "/libpapi.so");
    if (!end)
        return NULL;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s/%s", (int)(end - self.dli_fname), self.dli_fname, library);
    return ppl_hal_open_library(path, RTLD_NOW);
}

void *ppl_hal_load_symbol(const char *library, const char *name)
{
    void *handle = open_installed(library);
    if (!handle)
        handle = ppl_hal_open_library(library, RTLD_NOW);
    void *address = handle ? dlsym(handle, name) : NULL;
    dlerror();
    return address;
}
