#include "cli/symbols/libdw.h"

#include "cli/support/base.h"

#include <dlfcn.h>
#include <string.h>

struct libdw libdw;

static const struct {
    const char *name;
    void *member;
} calls[] = {
#define ROW(name) {#name, &libdw.name},
    LIBDW_CALLS(ROW)
#undef ROW
};

bool libdw_load(void)
{
    void *library = dlopen("libdw.so.1", RTLD_LAZY);
    for (size_t i = 0; i < CLI_COUNT_OF(calls); i++) {
        void *call = library ? dlsym(library, calls[i].name) : NULL;
        if (!call) {
            cli_fail("a profile needs elfutils 0.175 or later (libdw1 or elfutils-libs): %s",
                     dlerror());
            return false;
        }
        memcpy(calls[i].member, &call, sizeof call);
    }
    libdw.elf_version(EV_CURRENT);
    return true;
}
