/* Other caches for a machine than its own, as PAPILLON_SIM_CACHES asks. Signal-safe. */
#ifndef PPL_SIM_CACHES_H
#define PPL_SIM_CACHES_H

#include "machine/machine.h"

/**
 * Gives @p machine the caches of @p setting, "host" or a list of sizes and ways, as nearly as they
 * can be modelled. @return NULL; or the problem, and the machine stays as it was.
 */
const char *ppl_sim_replace_caches(struct ppl_sim_machine *machine, const char *setting);

#endif
