#ifndef PPL_HAL_LINUX_LOADER_H
#define PPL_HAL_LINUX_LOADER_H

#include <dlfcn.h>
#include <stddef.h>

/** dlopen(), whose name would draw a warning from every static link. NULL in such a program. */
static inline void *ppl_hal_open_library(const char *path, int flags)
{
    void *(*open)(const char *, int) = dlsym(RTLD_DEFAULT, "dlopen");
    return open ? open(path, flags) : NULL;
}

#endif
