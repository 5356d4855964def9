#include "core/sets/counting.h"

#include "common/error.h"
#include "core/runtime/thread.h"
#include "core/sets/members.h"
#include "core/sets/planner.h"
#include "core/sets/values.h"
#include "hal/system.h"

/* After a system call the processor mispredicts the return from every frame that was open. */
#define IN_ONE_FRAME __attribute__((flatten))

/* ---- Start and stop ---- */

static int stop_groups(struct ppl_set *set, size_t from, unsigned reasons)
{
    struct ppl_plan *plan = set->plan;
    int first_failure = PAPI_OK;
    for (struct ppl_group *group = plan->groups + from; group < ppl_groups_end(plan); group++) {
        /* A forked child leaves its parent's counters running. */
        int result = (set->is_borrowed ? group->ops->read : group->ops->stop)(
            group->handle, &plan->samples[group->first], reasons);
        if (result == PAPI_OK)
            continue;
        first_failure = first_failure == PAPI_OK ? result : first_failure;
        set->needs_plan = true; /* the samples are no longer a baseline for the next start */
    }
    return first_failure;
}

static bool has_timers(const struct ppl_plan *plan)
{
    return plan->interval_ticker.is_needed || plan->poll_ticker.is_needed;
}

/** Stops the groups that have started, which are those from @p from on, and gives @p result. */
static PPL_NOT_INLINED int fail_start(struct ppl_set *set, size_t from, int result)
{
    set->needs_plan |= result == PAPI_ESYS; /* its descriptors may have been closed */
    ppl_trial_begin();
    ppl_signal_hooks->stop_timers(set->plan);
    stop_groups(set, from, 0);
    ppl_trial_end();
    return result;
}

static PPL_NOT_INLINED int begin_groups(struct ppl_set *set)
{
    struct ppl_plan *plan = set->plan;
    /* The first group starts last and stops first, so it counts the least of our own work. */
    for (size_t i = plan->group_count; i-- > 0;) {
        const struct ppl_group *group = &plan->groups[i];
        int result = group->ops->start(group->handle, &plan->samples[group->first]);
        if (result != PAPI_OK)
            return fail_start(set, i + 1, result);
    }
    ppl_values_rebase(plan);
    int result = has_timers(plan) ? ppl_signal_hooks->start_timers(set) : PAPI_OK;
    if (result != PAPI_OK)
        return fail_start(set, 0, result);
    set->is_running = set->has_run = true;
    return PAPI_OK;
}

/* All that follows the backend's start is in the user's count, so the usual set does little here.
 */
static int begin(struct ppl_set *set)
{
    struct ppl_plan *plan = set->plan;
    if (!plan->is_direct || plan->has_gauge || has_timers(plan))
        return begin_groups(set);
    struct ppl_sample *sample = plan->samples, *baseline = plan->baselines;
    const struct ppl_sample *end = sample + plan->slot_count;
    int result = plan->groups->ops->start(plan->groups->handle, sample);
    if (PPL_UNLIKELY(result != PAPI_OK))
        return fail_start(set, 1, result);
    do
        (baseline++)->value = (sample++)->value;
    while (sample < end);
    set->is_running = set->has_run = true;
    return PAPI_OK;
}

static int check_startable(const struct ppl_set *set)
{
    if (PPL_UNLIKELY(ppl_self.stopping == set->owner.handle + 1))
        return ppl_fail(PAPI_EISRUN,
                        "event set %d is being stopped, and this overflow is its last; "
                        "start it once PAPI_stop has returned",
                        set->owner.handle);
    int result = ppl_set_require_bound(set);
    if (result == PAPI_OK && !set->plan)
        return ppl_fail(PAPI_EINVAL, "event set %d is empty; add an event first",
                        set->owner.handle);
    return result == PAPI_OK ? ppl_set_require_stopped(set) : result;
}

int ppl_set_replan_and_start(struct ppl_set *set, bool on_exec)
{
    struct ppl_options options = set->options;
    options.on_exec = on_exec;
    int result = check_startable(set);
    if (result == PAPI_OK && options.on_exec && !options.task)
        return ppl_fail(PAPI_EINVAL, "only a set that is attached can wait for an exec; call "
                                     "PAPI_attach first");
    if (result == PAPI_OK)
        result = ppl_set_replan(set, NULL, &options);
    if (result != PAPI_OK)
        return result;
    /* Waiting for an exec holds for this start only. */
    set->needs_plan = options.on_exec;
    set->options.on_exec = false;
    return begin(set);
}

IN_ONE_FRAME int ppl_set_start(int handle)
{
    struct ppl_claim claim;
    int result = ppl_set_claim(handle, PPL_TO_CHANGE, &claim);
    if (result != PAPI_OK)
        return result;
    result = check_startable(claim.set);
    if (result != PAPI_OK || PPL_LIKELY(!claim.set->needs_plan))
        return ppl_set_release(claim, result == PAPI_OK ? begin(claim.set) : result);

    ppl_set_release(claim, PAPI_OK);
    result = ppl_thread_register();
    return result == PAPI_OK ? PPL_SET_CHANGE(handle, ppl_set_replan_and_start, false) : result;
}

int ppl_set_halt(struct ppl_set *set, unsigned reasons)
{
    struct ppl_plan *plan = set->plan;
    int result = stop_groups(set, 0, reasons);
    if (has_timers(plan))
        ppl_signal_hooks->stop_timers(plan);
    set->is_running = false;
    set->has_run = result == PAPI_OK;

    ppl_values_compute(plan);
    for (struct ppl_member *member = plan->members; member < plan->members + plan->member_count;
         member++) {
        member->quality = ppl_values_quality(plan, member);
        if (result != PAPI_OK) {
            member->value = 0;
            member->quality = (papillon_quality_t){.status = PAPILLON_ABSENT};
        }
    }
    return result;
}

static void hand_over(const struct ppl_plan *plan, long long *values)
{
    for (size_t i = 0; i < plan->member_count; i++)
        values[i] = plan->members[i].value;
}

static int stop(struct ppl_set *set, long long *values)
{
    if (!set->is_running) {
        int result = ppl_set_require_bound(set);
        return result != PAPI_OK ? result
                                 : ppl_fail(PAPI_ENOTRUN,
                                            "event set %d is not running; call "
                                            "PAPI_start first",
                                            set->owner.handle);
    }
    int result = ppl_set_halt(set, values ? PPL_READ_REPORT : 0);
    if (result == PAPI_OK && values)
        hand_over(set->plan, values);
    return result;
}

IN_ONE_FRAME int ppl_set_stop(int handle, long long *values)
{
    return PPL_SET_ACT(handle, PPL_TO_CHANGE, stop, values);
}

/* ---- Reading ---- */

int ppl_set_sample(struct ppl_set *set, unsigned reasons)
{
    for (const struct ppl_group *group = set->plan->groups; group < ppl_groups_end(set->plan);
         group++) {
        int result = group->ops->read(group->handle, &set->plan->samples[group->first], reasons);
        if (result != PAPI_OK)
            return result;
    }
    return PAPI_OK;
}

/* Brings the members' values up to date. Those of a stopped set stay, but for heap blocks. */
static int refresh(struct ppl_set *set, unsigned reasons)
{
    struct ppl_plan *plan = set->plan;
    int result = PAPI_OK;
    if (set->is_running) {
        result = ppl_set_sample(set, reasons);
    } else {
        if (!set->has_run || !(reasons & PPL_READ_REPORT))
            return PAPI_OK;
        for (const struct ppl_group *group = plan->groups; group < ppl_groups_end(plan); group++)
            if (group->handle && group->ops->reread && result == PAPI_OK)
                result = group->ops->reread(group->handle, &plan->samples[group->first]);
    }
    if (result == PAPI_OK)
        ppl_values_compute(plan);
    return result;
}

static void rebase(struct ppl_set *set)
{
    struct ppl_plan *plan = set->plan;
    if (set->is_running)
        ppl_values_rebase(plan);
    else
        set->has_run = false;
    for (struct ppl_member *member = plan->members; member < plan->members + plan->member_count;
         member++) {
        /* The next overflow stays as many events away as it was. */
        if (member->is_timed)
            member->deadline -= member->value;
        member->value = 0;
    }
}

static long long wrapping_sum(long long total, uint64_t more)
{
    more += (uint64_t)total;
    return (long long)more;
}

static void add_values(const struct ppl_set *set, long long *totals)
{
    for (size_t i = 0; i < set->plan->member_count; i++) {
        const struct ppl_member *member = &set->plan->members[i];
        if (set->is_running ? ppl_values_is_double(set->plan, member) : member->quality.is_double)
            totals[i] = ppl_double_to_bits(ppl_double_from_bits(totals[i]) +
                                           ppl_double_from_bits(member->value));
        else
            totals[i] = wrapping_sum(totals[i], (uint64_t)member->value);
    }
}

/* Read, accumulate and reset differ only in their reasons. */
static PPL_NOT_INLINED int collect(struct ppl_set *set, long long *values, unsigned reasons)
{
    if (!set->plan)
        return ppl_set_require_bound(set);
    int result = refresh(set, reasons);
    if (result != PAPI_OK)
        return result;
    if (reasons == PPL_READ_REPORT)
        hand_over(set->plan, values);
    else if (reasons & PPL_READ_REPORT)
        add_values(set, values);
    if (reasons & PPL_READ_REBASE)
        rebase(set);
    return PAPI_OK;
}

/* The same for a running set whose counters are its members, without the general steps. */
static inline int collect_directly(struct ppl_plan *plan, long long *values, unsigned reasons,
                                   bool *is_plain)
{
    int result = plan->groups[0].ops->read(plan->groups[0].handle, plan->samples, reasons);
    if (PPL_UNLIKELY(result != PAPI_OK))
        return result;
    struct ppl_sample *samples = plan->samples, *baselines = plan->baselines;
    size_t i = 0, count = plan->member_count;
    do {
        uint64_t total = samples[i].value, counted = total - baselines[i].value;
        if (reasons == PPL_READ_REPORT)
            values[i] = (long long)counted;
        else if (reasons & PPL_READ_REPORT)
            values[i] = wrapping_sum(values[i], counted);
        if (reasons & PPL_READ_REBASE)
            baselines[i].value = total;
        if (is_plain && PPL_UNLIKELY(samples[i].status != PAPILLON_EXACT || samples[i].is_double))
            *is_plain = false;
    } while (++i < count);
    return PAPI_OK;
}

static inline int claim_and_collect(int handle, long long *values, unsigned reasons)
{
    bool rebases = reasons & PPL_READ_REBASE;
    struct ppl_claim claim;
    int result = ppl_set_claim(handle, rebases ? PPL_TO_REBASE : PPL_TO_LOOK, &claim);
    if (PPL_UNLIKELY(result != PAPI_OK))
        return result;
    struct ppl_plan *plan = claim.set->plan;
    bool direct =
        rebases ? ppl_set_rebases_directly(claim.set) : claim.set->is_running && plan->is_direct;
    return ppl_set_release(claim, PPL_LIKELY(direct) ? collect_directly(plan, values, reasons, NULL)
                                                     : collect(claim.set, values, reasons));
}

IN_ONE_FRAME int ppl_set_read(int handle, long long *values)
{
    return claim_and_collect(handle, values, PPL_READ_REPORT);
}

IN_ONE_FRAME int ppl_set_read_plain(int handle, long long *values, bool *is_plain)
{
    struct ppl_claim claim;
    int result = ppl_set_claim(handle, PPL_TO_LOOK, &claim);
    if (PPL_UNLIKELY(result != PAPI_OK))
        return result;
    struct ppl_plan *plan = claim.set->plan;
    bool plain = claim.set->is_running && plan->is_direct;
    result = PPL_LIKELY(plain) ? collect_directly(plan, values, PPL_READ_REPORT, &plain)
                               : collect(claim.set, values, PPL_READ_REPORT);
    *is_plain = plain;
    return ppl_set_release(claim, result);
}

IN_ONE_FRAME int ppl_set_accumulate(int handle, long long *values)
{
    return claim_and_collect(handle, values, PPL_READ_REPORT | PPL_READ_REBASE);
}

IN_ONE_FRAME int ppl_set_reset(int handle)
{
    return claim_and_collect(handle, NULL, PPL_READ_REBASE);
}

int ppl_set_qualities(const struct ppl_set *set, papillon_quality_t *qualities)
{
    for (size_t i = 0; set->plan && i < set->plan->member_count; i++) {
        const struct ppl_member *member = &set->plan->members[i];
        qualities[i] = set->is_running ? ppl_values_quality(set->plan, member) : member->quality;
        qualities[i].origin = ppl_hal_origin();
    }
    return PAPI_OK;
}

/* ---- Writing ---- */

int ppl_set_write(struct ppl_set *set, const long long *values)
{
    struct ppl_plan *plan = set->plan;
    if (!set->is_running)
        return ppl_set_require_bound(set);
    for (const struct ppl_group *group = plan->groups; group < ppl_groups_end(plan); group++)
        if (!group->ops->write)
            return ppl_fail(PAPI_ENOSUPP,
                            "the events of %s cannot be written; PAPI_reset sets them "
                            "to 0",
                            group->component->ops->name);
    for (size_t i = 0; i < plan->member_count; i++) {
        if (ppl_is_derived(plan->members[i].definition))
            return ppl_fail(PAPI_ECMP,
                            "a derived event cannot be written; put the others in a set of "
                            "their own");
        plan->counts[ppl_member_slot(&plan->members[i])] = values[i];
    }
    int result = PAPI_OK;
    for (const struct ppl_group *group = plan->groups; group < ppl_groups_end(plan); group++)
        if (result == PAPI_OK)
            result = group->ops->write(group->handle, &plan->counts[group->first]);
    return result;
}
