/* The sde component: what its files share. */
#ifndef PPL_BACKENDS_SDE_COMPONENT_H
#define PPL_BACKENDS_SDE_COMPONENT_H

#include "backends/backend.h"
#include "libsde/tool.h"

/** libsde's calls, from the first event that was resolved until shutdown. */
extern const struct ppl_sde_tool *ppl_sde_tool PPL_HIDDEN;

/* The operations of the same names in struct ppl_backend_ops. */
int ppl_sde_group_configure(void **opaque, const struct ppl_group_config *config,
                            const struct ppl_counter *counters, size_t count);
void ppl_sde_group_close(void *opaque);
int ppl_sde_group_start(void *opaque, struct ppl_sample *samples);
int ppl_sde_group_read(void *opaque, struct ppl_sample *samples, unsigned reasons);
int ppl_sde_group_stop(void *opaque, struct ppl_sample *samples, unsigned reasons);
int ppl_sde_group_reread(void *opaque, struct ppl_sample *samples);
int ppl_sde_group_write(void *opaque, const long long *values);
uint64_t ppl_sde_group_poll(void *opaque, uint64_t *period_ns);

/** The counters of one group that have a period. */
struct ppl_sde_armed;

/** Under the library's lock, as is the next. *out is NULL if no counter has a period. */
int ppl_sde_armed_open(const struct ppl_group_config *config, const struct ppl_counter *counters,
                       size_t count, struct ppl_sde_armed **out);

/* The next three accept NULL. */
void ppl_sde_armed_close(struct ppl_sde_armed *armed);
int ppl_sde_armed_start(struct ppl_sde_armed *armed);
void ppl_sde_armed_stop(struct ppl_sde_armed *armed);

uint64_t ppl_sde_armed_poll(struct ppl_sde_armed *armed, uint64_t *period_ns);

#endif
