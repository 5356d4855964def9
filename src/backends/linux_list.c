/* The components of the production library on Linux. */
#include "backends/all.h"

const struct ppl_backend_ops *const *ppl_linked_backends(void)
{
    static const struct ppl_backend_ops *const backends[PPL_MAX_COMPONENTS] = {PPL_LINUX_BACKENDS};
    return backends;
}
