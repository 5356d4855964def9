/* The options of one set, and the defaults that new sets start from. */
#ifndef PPL_CORE_SETS_OPTIONS_H
#define PPL_CORE_SETS_OPTIONS_H

#include "core/sets/set.h"

int ppl_options_assign(struct ppl_set *set, int index);

struct ppl_option_change {
    int option;          /* one of PAPI's options that are about a set */
    long long value;     /* for PAPI_MULTIPLEX the slice in ns, or 0 */
    bool force_software; /* for that too */
};

int ppl_options_change(struct ppl_set *set, struct ppl_option_change change);

/** Sets PAPI_DEFDOM or PAPI_DEFGRN for component @p index. Needs the library's lock. */
int ppl_options_set_default(int index, int option, int value);

#endif
