/* What the events of the simulated kernel count. */
#ifndef PPL_SIM_NATIVES_H
#define PPL_SIM_NATIVES_H

#include "cpus/names.h"
#include "machine/activity.h"

#include <linux/perf_event.h>

extern const struct ppl_sim_names ppl_sim_native_names;

/** Adds the weights of the sim PMU's event @p config to @p meter; -EINVAL if there is none. */
int ppl_sim_native_meter(uint64_t config, struct ppl_sim_meter *meter);

/** The config word of "[sim::]EVENT[:mask]...", with the errors of ppl_hal_encode(). */
int ppl_sim_native_config(const char *name, uint64_t *config);

/** Fills in the zeroed @p meter for any event, or gives the kernel's refusal. */
int ppl_sim_event_meter(const struct perf_event_attr *attr, struct ppl_sim_meter *meter);

#endif
