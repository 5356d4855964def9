/* Only the system knows all of its constraints, so a scratch set asks it. */
#include "core/sets/fitting.h"

#include "common/error.h"
#include "core/runtime/state.h"
#include "core/sets/members.h"
#include "core/sets/planner.h"
#include "hal/task.h"

#define EACH_MEMBER(member, set)                                                   \
    for (struct ppl_member * (member) = (set)->plan ? (set)->plan->members : NULL; \
         (member) && (member) < (set)->plan->members + (set)->plan->member_count; (member)++)

static struct ppl_set scratch_like(const struct ppl_set *set)
{
    struct ppl_set scratch = {.owner = {PAPI_NULL, ppl_hal_task_id()}, .options = set->options};
    scratch.options.multiplex = false;
    return scratch;
}

/* The set's chosen members, or all of them, and these events. Opening them at once is cheapest. */
static int try_all(struct ppl_set *scratch, const struct ppl_set *set, bool only_chosen,
                   const int *codes, int count)
{
    int result = PAPI_OK;
    EACH_MEMBER (member, set)
        if (result == PAPI_OK && (member->is_chosen || !only_chosen))
            result = ppl_set_draft(scratch, member->code);
    for (int i = 0; i < count && result == PAPI_OK; i++)
        if (!ppl_set_member(scratch, codes[i]))
            result = ppl_set_draft(scratch, codes[i]);
    return result == PAPI_OK ? ppl_set_replan(scratch, NULL, &scratch->options) : result;
}

static int take(struct ppl_set *scratch, int code)
{
    return ppl_set_member(scratch, code) ? PAPI_OK : ppl_set_append(scratch, code);
}

static int which_fit(const struct ppl_set *set, const int *codes, int count, int *verdicts)
{
    struct ppl_set scratch = scratch_like(set);
    int base = try_all(&scratch, set, false, codes, verdicts ? 0 : count), first = base;
    for (int i = 0; verdicts && i < count; i++) {
        if (first == PAPI_OK)
            verdicts[i] = first = take(&scratch, codes[i]);
        else
            verdicts[i] = base == PAPI_OK ? PPL_TRIAL(take(&scratch, codes[i])) : base;
    }
    ppl_plan_free(scratch.plan);
    return first;
}

int ppl_set_which_fit(int handle, const int *codes, int count, int *verdicts)
{
    static const struct ppl_set fresh;
    return PPL_LOCKED(handle == PAPI_NULL
                          ? which_fit(&fresh, codes, count, verdicts)
                          : PPL_SET_ACT(handle, PPL_TO_LOOK, which_fit, codes, count, verdicts));
}

/* Members that need the same native share its counter, and a counter is in one bundle at most. */
static void choose_with_its_bundles(struct ppl_set *set, struct ppl_member *chosen)
{
    chosen->is_chosen = true;
    EACH_MEMBER (other, set) {
        bool shares = false;
        for (size_t i = 0; other->bundle && i < ppl_member_natives(other); i++)
            for (size_t j = 0; j < ppl_member_natives(chosen); j++)
                shares |= other->slots[i] == chosen->slots[j];
        EACH_MEMBER (member, set)
            member->is_chosen |= shares && member->bundle == other->bundle;
    }
}

static int check_backends(const struct ppl_set *set)
{
    for (size_t i = 0; set->options.multiplex && i < set->plan->group_count; i++) {
        const struct ppl_group *group = &set->plan->groups[i];
        if (group->component->ops->scarce_counters && !group->ops->takes_bundles)
            return ppl_fail(PAPI_ENOSUPP,
                            "only the multiplexing of Linux keeps events together; count them in "
                            "a set that is not multiplexed");
    }
    return PAPI_OK;
}

static int try_chosen(const struct ppl_set *set)
{
    struct ppl_set scratch = scratch_like(set);
    int result = check_backends(set);
    if (result == PAPI_OK)
        result = try_all(&scratch, set, true, NULL, 0);
    ppl_plan_free(scratch.plan);
    if (result != PAPI_ECNFLCT)
        return result;
    return ppl_fail(PAPI_ECNFLCT, "the counters cannot hold these events at once, with those that "
                                  "are kept with any of them; keep fewer together");
}

static int keep_together(struct ppl_set *set, const int *codes, int count)
{
    unsigned highest = 0;
    EACH_MEMBER (member, set) {
        member->is_chosen = false;
        highest = member->bundle > highest ? member->bundle : highest;
    }
    for (int i = 0; i < count; i++) {
        struct ppl_member *member = ppl_set_member(set, codes[i]);
        if (!member)
            return ppl_set_refuse_stranger(set, codes[i]);
        choose_with_its_bundles(set, member);
    }
    int result = try_chosen(set);
    if (result != PAPI_OK)
        return result;
    EACH_MEMBER (member, set)
        member->bundle = member->is_chosen ? highest + 1 : member->bundle;
    /* The start opens the counters again, once for all bundles. */
    set->needs_plan = true;
    return PAPI_OK;
}

int ppl_set_keep_together(int handle, const int *codes, int count)
{
    return PPL_SET_CHANGE(handle, keep_together, codes, count);
}
