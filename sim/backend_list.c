/* The components of the simulated library, by machine. */
#include "backends/all.h"
#include "machine/machine.h"

const struct ppl_backend_ops *const *ppl_linked_backends(void)
{
    static const struct ppl_backend_ops *const on_linux[PPL_MAX_COMPONENTS] = {PPL_LINUX_BACKENDS};
    static const struct ppl_backend_ops *const on_bgq[PPL_MAX_COMPONENTS] = {PPL_BGQ_BACKENDS};
    return ppl_sim_machine()->kind == PPL_SIM_BGQ ? on_bgq : on_linux;
}
