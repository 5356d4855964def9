/* Overflow. A created counter is checked as it is incremented, and every other event is polled. */
#ifndef PPL_BACKENDS_SDE_OVERFLOW_H
#define PPL_BACKENDS_SDE_OVERFLOW_H

#include "backends/backend.h"
#include "libsde/tool.h"

/** The counters of one group that have a period. */
struct ppl_sde_armed;

/**
 * Under the library's lock, as is the next. *out stays NULL if no counter has a period. The caller
 * closes it, even after a failure.
 */
int ppl_sde_armed_open(const struct ppl_sde_tool *libsde, const struct ppl_group_config *config,
                       const struct ppl_counter *counters, size_t count,
                       struct ppl_sde_armed **out);

/* The next three accept NULL. */
void ppl_sde_armed_close(struct ppl_sde_armed *armed);
int ppl_sde_armed_start(struct ppl_sde_armed *armed);
void ppl_sde_armed_stop(struct ppl_sde_armed *armed);

uint64_t ppl_sde_armed_poll(struct ppl_sde_armed *armed, uint64_t *period_ns);

#endif
