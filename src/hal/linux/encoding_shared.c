/* libpapi.so loads libpfm4 on first need: its tables take longer to relocate than all else. */
#include "hal/linux/encoding_library.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <unistd.h>

/* dlopen() gives its reason only as text, so this looks for a lack of descriptors itself. */
static int why_not_loaded(void)
{
    int fd = open("/", O_PATH | O_CLOEXEC);
    if (fd < 0)
        return -errno;
    close(fd);
    return -ELIBACC;
}

int ppl_libpfm_bind(struct ppl_libpfm *pfm)
{
    void *library = dlopen("libpfm.so.4", RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return why_not_loaded();
    bool found = true;
#define BIND(name) found &= (pfm->name = dlsym(library, "pfm_" #name)) != NULL;
    PPL_LIBPFM_FUNCTIONS(BIND)
    return found ? 0 : -ELIBACC;
}
