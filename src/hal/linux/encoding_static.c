/* libpapi.a links libpfm4, since a static program cannot load it. */
#include "hal/linux/encoding_library.h"

int ppl_libpfm_bind(struct ppl_libpfm *pfm)
{
#define BIND(name) pfm->name = pfm_##name;
    PPL_LIBPFM_FUNCTIONS(BIND)
    return 0;
}
