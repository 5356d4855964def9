#include "core/sets/members.h"

#include "common/error.h"
#include "core/events/names.h"
#include "core/runtime/thread.h"
#include "core/sets/planner.h"
#include "hal/task.h"

void ppl_options_bind(struct ppl_options *options, struct ppl_component *component)
{
    options->bound = component;
    options->domain = component->info->default_domain;
    options->granularity = component->info->default_granularity;
}

static bool has_closed_group(const struct ppl_plan *plan)
{
    for (size_t i = 0; plan && i < plan->group_count; i++)
        if (!plan->groups[i].handle)
            return true;
    return false;
}

int ppl_set_replan(struct ppl_set *set, const struct ppl_edit *edit,
                   const struct ppl_options *options)
{
    if (set->is_borrowed)
        ppl_plan_close_groups(set->plan);
    /* A set counts the thread that gave it its first event. */
    struct ppl_plan_owner owner = set->owner;
    if (!set->plan || set->is_borrowed)
        owner.task = ppl_hal_task_id();

    int result = ppl_plan_change(&set->plan, edit, options, owner);
    if (result != PAPI_OK) {
        set->needs_plan |= has_closed_group(set->plan);
        return result;
    }
    set->owner = owner;
    set->options = *options;
    set->has_run = set->is_borrowed = false;
    set->needs_plan = has_closed_group(set->plan);
    return PAPI_OK;
}

size_t ppl_set_find(const struct ppl_set *set, int code)
{
    size_t at = 0;
    while (set->plan && at < set->plan->member_count && set->plan->members[at].code != code)
        at++;
    return at;
}

static size_t member_count(const struct ppl_set *set)
{
    return set->plan ? set->plan->member_count : 0;
}

struct ppl_member *ppl_set_member(const struct ppl_set *set, int code)
{
    size_t at = ppl_set_find(set, code);
    return at < member_count(set) ? &set->plan->members[at] : NULL;
}

/* Looks up the member's definition, and binds the options if it is the first. */
static int prepare(struct ppl_member *member, struct ppl_options *options)
{
    int result =
        IS_NATIVE(member->code) ? PAPI_OK : ppl_derived_find(member->code, &member->definition);
    if (result == PAPI_OK && !options->bound)
        ppl_options_bind(options, ppl_native_at(member->definition ? member->definition->natives[0]
                                                                   : member->code)
                                      ->component);
    return result;
}

int ppl_set_draft(struct ppl_set *set, int code)
{
    struct ppl_member member = {.code = code};
    struct ppl_plan *next = NULL;
    int result = ppl_code_check(code);
    if (result == PAPI_OK)
        result = prepare(&member, &set->options);
    if (result == PAPI_OK)
        result = ppl_plan_lay_out(set->plan, &(struct ppl_edit){member_count(set), &member}, &next);
    if (result == PAPI_OK) {
        ppl_plan_free(set->plan);
        set->plan = next;
    }
    return result;
}

static int append(struct ppl_set *set, int code)
{
    struct ppl_member member = {.code = code, .quality.share = 1};
    if (ppl_set_member(set, code))
        return ppl_fail(PAPI_ECNFLCT, "it is in the set already; add each event once");
    struct ppl_options options = set->options;
    int result = prepare(&member, &options);
    if (result != PAPI_OK)
        return result;
    result = ppl_set_replan(set, &(struct ppl_edit){member_count(set), &member}, &options);
    /* A backend sees only natives, and takes the first of these for other events. */
    if (result == PAPI_ECNFLCT && !member_count(set) && !options.multiplex &&
        options.bound->ops->scarce_counters && member.definition && member.definition->count > 1)
        return ppl_fail(PAPI_ECNFLCT,
                        "it is made of %zu events, which the free counters cannot hold at once; "
                        "call PAPI_set_multiplex first",
                        member.definition->count);
    return result;
}

static int append_and_explain(struct ppl_set *set, int code)
{
    int result = append(set, code);
    if (result != PAPI_OK)
        ppl_error_prefix("cannot count %s", ppl_code_to_name(code));
    return result;
}

int ppl_set_append(struct ppl_set *set, int code)
{
    int result = ppl_code_check(code);
    if (result == PAPI_OK)
        return append_and_explain(set, code);
    /* PAPI's add has its own answers for these two. */
    if (IS_NATIVE(code))
        return ppl_fail(PAPI_ENOCMP, "%s", ppl_error_message());
    return code >= 0 ? ppl_fail(PAPI_EINVAL, "%s", ppl_error_message()) : result;
}

int ppl_set_add(int handle, int code)
{
    /* The set's signals will come to this thread, which needs a record to queue them in. */
    int result = ppl_thread_register();
    return result == PAPI_OK ? PPL_SET_CHANGE(handle, ppl_set_append, code) : result;
}

int ppl_set_try(int code)
{
    struct ppl_set scratch = {.owner.handle = PAPI_NULL};
    int result = append_and_explain(&scratch, code);
    ppl_plan_free(scratch.plan);
    return result;
}

int ppl_set_refuse_stranger(const struct ppl_set *set, int code)
{
    return ppl_fail(PAPI_EINVAL, "event %#x is not in set %d; PAPI_list_events tells what is",
                    (unsigned)code, set->owner.handle);
}

static int remove_member(struct ppl_set *set, int code)
{
    size_t at = ppl_set_find(set, code);
    if (at == member_count(set))
        return ppl_set_refuse_stranger(set, code);
    return ppl_set_replan(set, &(struct ppl_edit){at, NULL}, &set->options);
}

int ppl_set_remove(int handle, int code)
{
    return PPL_SET_CHANGE(handle, remove_member, code);
}

int ppl_set_list(const struct ppl_set *set, int *codes, int capacity)
{
    int count = (int)member_count(set);
    for (int i = 0; i < count && i < capacity; i++)
        codes[i] = set->plan->members[i].code;
    return count;
}
