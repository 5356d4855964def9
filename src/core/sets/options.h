/* The options of one set, and the defaults that new sets start from. */
#ifndef PPL_CORE_SETS_OPTIONS_H
#define PPL_CORE_SETS_OPTIONS_H

#include "core/sets/plan.h"

/** A copy of the set's options; those of an unbound set are PAPI_ENOCMP unless @p even_unbound. */
int ppl_options_get(int handle, bool even_unbound, struct ppl_options *options);

int ppl_options_assign(int handle, int component);

struct ppl_option_change {
    int option;          /* one of PAPI's options that are about a set */
    long long value;     /* for PAPI_MULTIPLEX the slice in ns, or 0 */
    bool force_software; /* for that too */
};

int ppl_options_change(int handle, struct ppl_option_change change);

/* These two need the library's lock, and the component started. */
int ppl_options_default_domain(struct ppl_component *component, int domain);
int ppl_options_default_granularity(struct ppl_component *component, int granularity);

#endif
