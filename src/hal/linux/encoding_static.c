/* libpapi.a takes libpfm4 from the link if it is there, since a static program cannot load it. */
#include "hal/linux/encoding_library.h"

#define WEAK(name) extern __typeof__(pfm_##name) pfm_##name __attribute__((weak));
PPL_LIBPFM_FUNCTIONS(WEAK)

/*
 * A weak reference takes nothing out of libpfm.a, and --as-needed drops libpfm.so. This strong one
 * does, and is no error without libpfm4 because no code uses it. All the functions share an object.
 */
__asm__(".globl pfm_get_version");

int ppl_libpfm_bind(struct ppl_libpfm *pfm)
{
    if (!pfm_initialize)
        return ppl_libpfm_load(pfm);
#define BIND(name) pfm->name = pfm_##name;
    PPL_LIBPFM_FUNCTIONS(BIND)
    return 0;
}
