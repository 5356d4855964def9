#include "hal/errand.h"

PPL_THREAD_LOCAL struct ppl_errands *ppl_errands;

bool ppl_errand_require(ppl_errand *errand)
{
    struct ppl_errands *errands = ppl_errands;
    for (unsigned i = 0; errands && i < errands->done_count; i++)
        if (errands->done[i] == errand)
            return true;
    if (!errands || errands->done_count == PPL_COUNT_OF(errands->done)) {
        errand(); /* nobody would come back for it */
        return true;
    }
    if (!errands->wanted)
        errands->wanted = errand;
    return false;
}
