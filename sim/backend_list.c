/* The components of the simulated library, by machine. */
#include "backends/all.h"
#include "machine/machine.h"

static struct ppl_component on_linux[] = {PPL_LINUX_BACKENDS(PPL_COMPONENT){.ops = NULL}};
static struct ppl_component on_bgq[] = {PPL_BGQ_BACKENDS(PPL_COMPONENT){.ops = NULL}};

struct ppl_component *ppl_linked_components(void)
{
    return ppl_sim_machine()->kind == PPL_SIM_BGQ ? on_bgq : on_linux;
}
