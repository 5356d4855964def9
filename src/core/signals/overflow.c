#include "core/signals/overflow.h"

#include "common/error.h"
#include "core/sets/members.h"
#include "core/sets/planner.h"
#include "core/signals/profile.h"

static int check_arming(const struct ppl_plan *plan, size_t at, const struct ppl_trigger *trigger,
                        PAPI_overflow_handler_t handler, bool is_profile)
{
    const struct ppl_member *member = &plan->members[at];
    if (ppl_is_derived(member->definition) && !trigger->is_forced)
        return ppl_fail(PAPI_EINVAL, "a derived event has no counter of its own to overflow; pass "
                                     "the FORCE_SW flag");
    if (is_profile) {
        int result = ppl_profile_check(
            trigger, plan->slots[ppl_member_slot(member)].native->component->info);
        if (result != PAPI_OK)
            return result;
    } else if (!handler) {
        return ppl_fail(PAPI_EINVAL, "the handler is NULL; pass the function to call");
    }
    for (size_t i = 0; i < plan->member_count; i++) {
        const struct ppl_trigger *other = &plan->members[i].trigger;
        if (i != at && other->threshold && other->is_forced != trigger->is_forced)
            return ppl_fail(PAPI_ECNFLCT,
                            "a set cannot mix software and hardware overflow; pass the "
                            "FORCE_SW flag for all its events or for none");
    }
    return PAPI_OK;
}

static bool is_armed(const struct ppl_plan *plan)
{
    for (size_t i = 0; i < plan->member_count; i++)
        if (plan->members[i].trigger.threshold)
            return true;
    return false;
}

int ppl_overflow_arm(struct ppl_set *set, int code, const struct ppl_trigger *trigger,
                     PAPI_overflow_handler_t handler, bool is_profile)
{
    long long threshold = trigger->threshold;
    int result = ppl_set_require_bound(set);
    if (result != PAPI_OK)
        return result;
    if (set->options.task || set->options.has_cpu)
        return ppl_plan_refuse_attached();
    size_t at = ppl_set_find(set, code);
    if (!set->plan || at == set->plan->member_count)
        return ppl_fail(PAPI_ENOEVNT, "event %#x is not in set %d; add it first", (unsigned)code,
                        set->owner.handle);
    if (threshold < 0)
        return ppl_fail(PAPI_EINVAL, "the threshold is %lld; pass a positive one, or 0 to disarm",
                        threshold);

    struct ppl_member member = set->plan->members[at];
    if (threshold == 0 && !member.trigger.threshold)
        return ppl_fail(PAPI_EINVAL,
                        "a threshold of 0 disarms an event, and this one is not armed");
    if (!handler && is_armed(set->plan))
        handler = set->handler;
    member.trigger = threshold ? *trigger : (struct ppl_trigger){.threshold = 0};
    result = threshold ? check_arming(set->plan, at, trigger, handler, is_profile) : PAPI_OK;
    if (result == PAPI_OK)
        result = ppl_set_replan(set, &(struct ppl_edit){at, &member}, &set->options);
    if (result == PAPI_OK && handler)
        set->handler = handler;
    return result;
}

/* Of the events that share the counter, an armed one is the answer. Derived ones never are. */
static int position_of(const struct ppl_plan *plan, uint32_t bit)
{
    int found = -1;
    for (size_t i = 0; i < plan->member_count; i++) {
        const struct ppl_member *member = &plan->members[i];
        if (ppl_is_derived(member->definition) || plan->slots[ppl_member_slot(member)].bit != bit)
            continue;
        if (member->trigger.threshold)
            return (int)i;
        found = found < 0 ? (int)i : found;
    }
    return found;
}

int ppl_overflow_positions(const struct ppl_set *set, uint64_t vector, int *positions, int *count)
{
    if (!set->plan)
        return ppl_fail(PAPI_EINVAL, "event set %d is empty, so no vector comes from it",
                        set->owner.handle);
    int found = 0;
    for (; vector && found < *count; vector &= vector - 1) {
        int position = position_of(set->plan, (uint32_t)__builtin_ctzll(vector));
        if (position >= 0)
            positions[found++] = position;
    }
    *count = found;
    return PAPI_OK;
}
