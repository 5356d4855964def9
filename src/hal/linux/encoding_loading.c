#include "hal/errand.h"
#include "hal/linux/encoding_library.h"
#include "hal/linux/loader.h"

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

static struct ppl_libpfm bound;
static int outcome;

static void open_library(void)
{
    void *library = ppl_hal_open_library("libpfm.so.4", RTLD_LAZY | RTLD_LOCAL);
    int result = library ? 0 : why_not_loaded();
#define BIND(name)                                                \
    if (result == 0) {                                            \
        void *address = dlsym(library, "pfm_" #name);             \
        __atomic_store_n(&bound.name, address, __ATOMIC_RELAXED); \
        result = address ? 0 : -ELIBACC;                          \
    }
    PPL_LIBPFM_FUNCTIONS(BIND)
    __atomic_store_n(&outcome, result, __ATOMIC_RELEASE);
}

int ppl_libpfm_load(struct ppl_libpfm *pfm)
{
    if (!ppl_errand_require(open_library))
        return -ENOMEM;
    int result = __atomic_load_n(&outcome, __ATOMIC_ACQUIRE);
#define COPY(name) pfm->name = __atomic_load_n(&bound.name, __ATOMIC_RELAXED);
    PPL_LIBPFM_FUNCTIONS(COPY)
    return result;
}
