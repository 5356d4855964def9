/* The components of a real compute node. */
#include "backends/all.h"

const struct ppl_backend_ops *const *ppl_linked_backends(void)
{
    static const struct ppl_backend_ops *const backends[PPL_MAX_COMPONENTS] = {PPL_BGQ_BACKENDS};
    return backends;
}
