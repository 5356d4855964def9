/* libpapi.so loads libpfm4 on first need: its tables take longer to relocate than all else. */
#include "hal/linux/encoding_library.h"

#include <dlfcn.h>

bool ppl_libpfm_bind(struct ppl_libpfm *pfm)
{
    void *library = dlopen("libpfm.so.4", RTLD_LAZY | RTLD_LOCAL);
    bool found = library != NULL;
#define BIND(name) found = found && (pfm->name = dlsym(library, "pfm_" #name)) != NULL;
    PPL_LIBPFM_FUNCTIONS(BIND)
    return found;
}
