/* Deciding how a laid-out plan counts, and opening its groups and timers. */
#ifndef PPL_CORE_SETS_PLANNER_H
#define PPL_CORE_SETS_PLANNER_H

#include "core/sets/plan.h"

struct ppl_set;

/** What a set needs of the signals layer, which init registers here. */
extern const struct ppl_signal_hooks {
    ppl_overflow_fn overflowed;
    int (*open_timers)(struct ppl_plan *plan, struct ppl_plan_owner owner);
    int (*start_timers)(struct ppl_set *set); /* and the deadlines, once the groups run */
    void (*stop_timers)(struct ppl_plan *plan);
    void (*close_timers)(struct ppl_plan *plan);
} * ppl_signal_hooks PPL_HIDDEN;

/**
 * Replaces *plan, which is NULL for no events, by one with this edit, if any, and these options.
 * Needs the library's lock, and the groups stopped.
 */
int ppl_plan_change(struct ppl_plan **plan, const struct ppl_edit *edit,
                    const struct ppl_options *options, struct ppl_plan_owner owner);

/** The error that these options would get from the component, or PAPI_OK. */
int ppl_plan_check_options(const struct ppl_component *component,
                           const struct ppl_options *options);

/** Records that a set cannot be both attached and armed. */
int ppl_plan_refuse_attached(void);

void ppl_plan_close_groups(struct ppl_plan *plan);
void ppl_plan_free(struct ppl_plan *plan);

#endif
