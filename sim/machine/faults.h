/* Injected faults, and the count of what the library holds. Signal-safe. */
#ifndef PPL_SIM_FAULTS_H
#define PPL_SIM_FAULTS_H

#include "common/base.h"

#include <papillon_sim.h>

/**
 * Begins a call that can fail: counts it, and runs the action that waits for it, so the caller
 * holds no lock. @return 0, or the negative errno with which it must fail.
 */
int ppl_sim_fault(papillon_sim_call_t call);

/** Only runs the action, for a way of making the call that cannot fail. */
void ppl_sim_interpose(papillon_sim_call_t call);

/** How many of @p size bytes a read of this kind may give. */
size_t ppl_sim_read_limit(papillon_sim_call_t call, size_t size);

extern papillon_sim_resources_t ppl_sim_held PPL_HIDDEN;

#define PPL_SIM_HOLD(resource, change) \
    __atomic_add_fetch(&ppl_sim_held.resource, change, __ATOMIC_RELAXED)

#endif
