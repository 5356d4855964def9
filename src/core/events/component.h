/* The components of this machine, each started by its first use. All need the library's lock. */
#ifndef PPL_CORE_EVENTS_COMPONENT_H
#define PPL_CORE_EVENTS_COMPONENT_H

#include "backends/backend.h"

int ppl_component_count(void);

/** NULL for a bad index. Does not start it. */
struct ppl_component *ppl_component_at(int index);

/** The same, but records @p code for a bad index. */
struct ppl_component *ppl_component_find(int index, int code);

/** The index of the component with this full name, or PAPI_ENOCMP. */
int ppl_component_index(const char *name);

/** The component that "prefix:::" names, or NULL after recording PAPI_ENOEVNT. */
struct ppl_component *ppl_component_by_prefix(const char *prefix, size_t length);

/** Starts it if need be. PAPI_ECMP_DISABLED, with the reason, if it cannot start. */
int ppl_component_use(struct ppl_component *component);

/** Starts it and completes its info, but for the number of presets. Fails only without memory. */
int ppl_component_inspect(struct ppl_component *component);

/** A started component's bits for @p domain; 0 if it cannot count them all; or an error. */
int ppl_component_domain(struct ppl_component *component, int domain);

/** Lasts for the life of the process. */
int ppl_component_disable(int index);

/** Shuts down those that were started. */
void ppl_components_reset(void);

#endif
