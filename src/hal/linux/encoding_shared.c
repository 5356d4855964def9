/* libpapi.so loads libpfm4 on first need: its tables take longer to relocate than all else. */
#include "hal/linux/encoding_library.h"

int ppl_libpfm_bind(struct ppl_libpfm *pfm)
{
    return ppl_libpfm_load(pfm);
}
