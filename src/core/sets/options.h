/* The options of one set, and the defaults that new sets start from. */
#ifndef PPL_CORE_SETS_OPTIONS_H
#define PPL_CORE_SETS_OPTIONS_H

#include "core/sets/plan.h"

/** A copy of the set's options; those of an unbound set are PAPI_ENOCMP unless @p even_unbound. */
int ppl_options_get(int handle, bool even_unbound, struct ppl_options *options);

int ppl_options_assign(int handle, int component);
int ppl_options_set_domain(int handle, int domain);
int ppl_options_set_granularity(int handle, int granularity);
int ppl_options_multiplex(int handle, bool force_software, uint64_t slice_ns);
int ppl_options_attach(int handle, unsigned long task);
int ppl_options_detach(int handle);
int ppl_options_attach_cpu(int handle, unsigned cpu);
int ppl_options_inherit(int handle, bool inherit);

/* These two need the library's lock. */
int ppl_options_default_domain(struct ppl_component *component, int domain);
int ppl_options_default_granularity(struct ppl_component *component, int granularity);

#endif
