/* What each preset means, on any machine. */
#ifndef PPL_CORE_EVENTS_PRESET_CATALOG_H
#define PPL_CORE_EVENTS_PRESET_CATALOG_H

#include <papi.h>

struct ppl_preset_meaning {
    const char *name, *summary, *description;
    const char *unit; /* "cycles", or "" for a plain count */
    unsigned classes; /* PAPI_PRESET_BIT_ bits */
};

/** Indexed by the low bits of the preset's code. */
extern const struct ppl_preset_meaning ppl_preset_catalog[PAPI_END_idx];

#endif
