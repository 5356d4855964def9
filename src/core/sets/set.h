/*
 * Event sets. The calls that take a handle are safe from any thread: each has the set to itself
 * while it lasts. Those that take a set need its claim, and the library's lock too for a change.
 */
#ifndef PPL_CORE_SETS_SET_H
#define PPL_CORE_SETS_SET_H

#include "common/spin.h"
#include "common/table.h"
#include "core/runtime/errands.h"
#include "core/runtime/lock.h"
#include "core/sets/plan.h"

/* The memory of a set is never freed, so a stale handle can always be checked. */
struct ppl_set {
    ppl_spin claim;        /* held as ppl_claimant() */
    struct ppl_plan *plan; /* NULL without events */
    bool exists, is_running;
    bool has_run;     /* since the plan was built, so its samples mean something */
    bool is_borrowed; /* its counters are those of the process that forked this one */
    bool needs_plan;  /* the next start must build the plan again */
    struct ppl_plan_owner owner;
    const struct ppl_self *creator; /* it goes when that thread does */
    PAPI_overflow_handler_t handler;
    uint32_t random; /* for profiles */
    struct ppl_options options;
};

enum ppl_purpose { PPL_TO_CHANGE, PPL_TO_LOOK, PPL_TO_REBASE, PPL_PURPOSE_BITS };

extern struct ppl_table ppl_sets PPL_HIDDEN;

/* Its first chunk. Most programs never need more, and so leave nothing on the heap. */
extern struct ppl_set ppl_first_sets[PPL_TABLE_FIRST] PPL_HIDDEN;

/** The claim's slow path. @return 1 for a look that may go on inside this thread's own claim. */
int ppl_set_wait(struct ppl_set *set, enum ppl_purpose purpose);

/** @return whether the library is up. */
bool ppl_set_explain_handle(int handle) __attribute__((cold));

struct ppl_claim {
    struct ppl_set *set;
    bool is_nested;
};

/** The address of the caller's ppl_self, with the purpose in its low bits. */
static inline const void *ppl_claimant(enum ppl_purpose purpose)
{
    return (const char *)&ppl_self + purpose;
}

static inline int ppl_set_release(struct ppl_claim claim, int result)
{
    if (PPL_LIKELY(!claim.is_nested))
        ppl_spin_unlock(&claim.set->claim);
    ppl_allow_handlers();
    return result;
}

/** Records why the handle is bad, and gives the error. */
static inline int ppl_set_refuse_handle(int handle)
{
    return ppl_set_explain_handle(handle) ? PAPI_ENOEVST : PAPI_ENOINIT;
}

/** On success the caller must release it. Takes no lock that another set needs. */
static inline int ppl_set_claim(int handle, enum ppl_purpose purpose, struct ppl_claim *claim)
{
    struct ppl_set *set = PPL_LIKELY((unsigned)handle < PPL_TABLE_FIRST)
                              ? &ppl_first_sets[(unsigned)handle]
                              : ppl_table_at(&ppl_sets, (unsigned)handle, sizeof *set);
    *claim = (struct ppl_claim){set, false};
    if (PPL_UNLIKELY(!set))
        return ppl_set_refuse_handle(handle);
    ppl_hold_handlers();
    if (PPL_UNLIKELY(!ppl_spin_try(&set->claim, ppl_claimant(purpose)))) {
        int waited = ppl_set_wait(set, purpose);
        if (waited < 0)
            return waited;
        claim->is_nested = waited;
    }
    if (PPL_UNLIKELY(!set->exists))
        return ppl_set_release(*claim, ppl_set_refuse_handle(handle));
    return PAPI_OK;
}

/** Whether accum and reset move each baseline in one step, so a read may interrupt them. */
static inline bool ppl_set_rebases_directly(const struct ppl_set *set)
{
    return set->is_running && set->plan->is_direct && !set->plan->has_gauge;
}

/** The value of action(set, ...), which has the set to itself. */
#define PPL_SET_ACT(handle, purpose, action, ...)                                         \
    __extension__({                                                                       \
        struct ppl_claim claim_;                                                          \
        int refusal_ = ppl_set_claim(handle, purpose, &claim_);                           \
        refusal_ ? refusal_ : ppl_set_release(claim_, action(claim_.set, ##__VA_ARGS__)); \
    })

/** Takes the library's lock and then the claim of a stopped set. After a failure it has neither. */
int ppl_set_begin_change(int handle, struct ppl_claim *claim);

/** PPL_SET_ACT() for a change, which needs both. */
#define PPL_SET_CHANGE(handle, action, ...)                                          \
    PPL_WITH_ERRANDS(true, __extension__({                                           \
                         struct ppl_claim claim_;                                    \
                         int refusal_ = ppl_set_begin_change(handle, &claim_);       \
                         refusal_ ? refusal_                                         \
                                  : ppl_unlock_with(ppl_set_release(                 \
                                        claim_, action(claim_.set, ##__VA_ARGS__))); \
                     }))

/* These record the error for a set that is not in the state named. */
int ppl_set_require_bound(const struct ppl_set *set);
int ppl_set_require_stopped(const struct ppl_set *set);

/** PAPI's state bits. */
int ppl_set_state(const struct ppl_set *set, int *out);

#endif
