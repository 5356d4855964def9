/* The table from native codes to each component's events, filled in order of first use. */
#ifndef PPL_CORE_EVENTS_NATIVE_H
#define PPL_CORE_EVENTS_NATIVE_H

#include "core/events/component.h"

struct ppl_native {
    struct ppl_event event;
    struct ppl_component *component;
    int code;
    /* Scratch for the plan being built, which finds shared counters without a search. */
    uint64_t plan_serial;
    uint32_t plan_slot;
    char name[]; /* as listings show it */
};

/** NULL if the code was never handed out. Needs no lock. */
struct ppl_native *ppl_native_at(int code);

/* The rest needs the library's lock. */

/** The code of an event that is in the table under just this name; or 0. */
int ppl_native_listed(const char *name);

/**
 * Finds "[component:::]event". PAPI_ENOEVNT means that nobody knows the name, and then *asked is
 * the component that the prefix chose, if any. PAPI_EATTR is any other fault in the name.
 */
int ppl_native_find(const char *name, int *code, struct ppl_component **asked);

/** Finds an event of one component, which has been started. */
int ppl_native_find_in(struct ppl_component *component, const char *event, int *code);

/** The code that follows @p after, or the first if that is NULL. PAPI_EINVAL at the end. */
int ppl_native_next(struct ppl_component *component, const struct ppl_native *after,
                    enum ppl_listing step, int *code);

void ppl_natives_forget(void);

#endif
