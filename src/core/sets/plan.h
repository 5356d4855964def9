/*
 * A set's plan: its events, the counters that they need, and the groups that count those. Each
 * change builds a new plan, so a change that fails leaves the old one whole and a read allocates
 * nothing.
 */
#ifndef PPL_CORE_SETS_PLAN_H
#define PPL_CORE_SETS_PLAN_H

#include "core/events/derived.h"
#include "core/events/native.h"

/** The width of an overflow vector. */
enum { PPL_VECTOR_BITS = 64 };

/** What the user has chosen for a set. */
struct ppl_options {
    struct ppl_component *bound; /* NULL while it is unbound */
    int domain, granularity;     /* for the bound component */
    int chosen_domain;           /* as asked for, which other components follow if they can; or 0 */
    long task;                   /* attached to; or 0 */
    bool has_cpu;
    int cpu;
    bool inherit, multiplex, force_software, on_exec;
    uint64_t slice_ns; /* 0 for the interval timer's period */
};

struct ppl_profile {
    const PAPI_sprofil_t *regions; /* the user's; NULL for `only` */
    PAPI_sprofil_t only;
    int count; /* 0 unless it profiles */
    int flags;
};

/** What happens when an event has counted its threshold. */
struct ppl_trigger {
    long long threshold; /* 0 unless it is armed */
    bool is_forced;      /* the user asked for software overflow */
    struct ppl_profile profile;
};

/** An event as the user added it. */
struct ppl_member {
    int code;
    const struct ppl_definition *definition; /* NULL for a native */
    uint32_t slots[PAPI_MAX_INFO_TERMS];
    long long value;            /* the latest computed; for a stopped set, that of the stop */
    papillon_quality_t quality; /* of a stopped set's value */
    bool is_timed;              /* the interval timer checks it against the deadline */
    bool is_chosen;             /* for the bundle that is being made */
    unsigned bundle;            /* see struct ppl_counter */
    long long deadline;
    struct ppl_trigger trigger;
};

/** A counter, which the members that need the same native share. */
struct ppl_slot {
    const struct ppl_native *native;
    uint32_t bit; /* in overflow vectors: counters are numbered in order of first need */
    papillon_status_t status; /* of the scaling */
    double share;
    long long floor; /* the highest estimate of this interval */
};

struct ppl_group {
    struct ppl_component *component;
    const struct ppl_backend_ops *ops; /* the component's, or the rotation's around them */
    void *handle;                      /* NULL after a failed change; a start opens it again */
    size_t first, count;               /* its slots */
    int domain;
    bool is_scaled;
    uint64_t poll_ns; /* 0 unless it is being polled */
    bool has_period;
};

/** A timer, which signals the thread that the set belongs to. */
struct ppl_ticker {
    bool is_needed, in_real_time;
    bool has_timer;    /* a forked child keeps the signal's handler, but has no timer */
    int signal, timer; /* the signal is 0 until it is open */
};

struct ppl_plan {
    bool is_direct; /* one unscaled group whose counters are the members, none of them timed */
    bool has_gauge;
    size_t member_count, slot_count, group_count;
    struct ppl_sample *samples, *baselines; /* these five have an element for each slot */
    long long *counts;
    struct ppl_slot *slots;
    struct ppl_counter *counters;
    struct ppl_member *members;
    uint64_t serial;
    uint64_t tick_ns;
    struct ppl_ticker interval_ticker, poll_ticker;
    struct ppl_group groups[];
};

/** Member @p at becomes @p member: appended if it is one past the end, removed for NULL. */
struct ppl_edit {
    size_t at;
    const struct ppl_member *member;
};

/** Who a plan is for. */
struct ppl_plan_owner {
    int handle;
    long task; /* the thread that gets its signals, and that it counts unless it is attached */
};

/** Builds the arrays of a plan, and opens nothing. */
int ppl_plan_lay_out(const struct ppl_plan *old, const struct ppl_edit *edit,
                     struct ppl_plan **out);

static inline const struct ppl_group *ppl_groups_end(const struct ppl_plan *plan)
{
    return plan->groups + plan->group_count;
}

enum { PPL_COOKIE_SLOT_BITS = 20 };

/** What a group passes back with its overflows: the set, the serial's end, and its first slot. */
static inline uint64_t ppl_plan_cookie(int handle, uint64_t serial, size_t first_slot)
{
    return (uint64_t)(uint32_t)handle << 32 | (uint32_t)(serial << PPL_COOKIE_SLOT_BITS) |
           first_slot;
}

static inline size_t ppl_member_natives(const struct ppl_member *member)
{
    return member->definition ? member->definition->count : 1;
}

/** The slot that overflows for the member: that of its first native. */
static inline uint32_t ppl_member_slot(const struct ppl_member *member)
{
    bool is_alias = member->definition && !ppl_is_derived(member->definition);
    return member->slots[is_alias ? member->definition->formula.terms[0].value : 0];
}

#endif
