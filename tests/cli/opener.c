/* Opens libpapi by its link name, as Python's ctypes does, and marks a region through it. */
#include <dlfcn.h>
#include <stdio.h>

int main(void)
{
    void *library = dlopen("libpapi.so", RTLD_NOW);
    int (*begin)(const char *) = library ? dlsym(library, "PAPI_hl_region_begin") : NULL;
    int (*end)(const char *) = library ? dlsym(library, "PAPI_hl_region_end") : NULL;
    return !begin || !end ? puts(dlerror()) : begin("opened") || end("opened");
}
