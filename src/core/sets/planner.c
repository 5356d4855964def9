#include "core/sets/planner.h"

#include "common/error.h"
#include "common/trace.h"
#include "core/sets/rotation.h"
#include "hal/task.h"

#include <stdlib.h>

const struct ppl_signal_hooks *ppl_signal_hooks;

int ppl_plan_refuse_attached(void)
{
    return ppl_fail(PAPI_EINVAL, "an attached set cannot overflow; arm the event in a set of the "
                                 "thread that is to get the signals");
}

int ppl_plan_check_options(const struct ppl_component *component, const struct ppl_options *options)
{
    const PAPI_component_info_t *info = component->info;
    const char *lacking = NULL;
    if (options->task && !info->attach)
        lacking = "attach to another task";
    else if (options->has_cpu && !info->cpu)
        lacking = "attach to a CPU";
    else if (options->inherit && !info->inherit)
        lacking = "count children";
    if (!lacking)
        return PAPI_OK;
    return ppl_fail(PAPI_ECMP,
                    "the %s component cannot %s; count its events from inside the program, in a "
                    "set without that option",
                    info->name, lacking);
}

static int choose_domain(struct ppl_group *group, const struct ppl_options *options)
{
    struct ppl_component *component = group->component;
    int domain = options->domain;
    if (component != options->bound)
        domain =
            options->chosen_domain ? ppl_component_domain(component, options->chosen_domain) : 0;
    group->domain = domain ? domain : component->info->default_domain;
    return domain < 0 ? domain : PAPI_OK;
}

static int choose_method(struct ppl_group *group, const struct ppl_options *options)
{
    const struct ppl_component *component = group->component;
    bool by_backend = component->info->kernel_multiplex && !options->force_software;
    group->is_scaled = options->multiplex && (by_backend || component->ops->scarce_counters);
    group->ops = group->is_scaled && !by_backend ? &ppl_rotation_ops : component->ops;

    int most = component->info->num_mpx_cntrs;
    if (most > 0 && group->count > (size_t)most)
        return ppl_fail(PAPI_ECNFLCT, "a set holds at most %d events of %s; use a second set", most,
                        component->ops->name);
    int result = ppl_plan_check_options(component, options);
    return result == PAPI_OK ? choose_domain(group, options) : result;
}

static struct ppl_group *group_of(struct ppl_plan *plan, size_t slot)
{
    struct ppl_group *group = plan->groups;
    while (slot >= group->first + group->count)
        group++;
    return group;
}

/* The timer's signal handler reads the whole set. */
static int check_timed(const struct ppl_plan *plan)
{
    for (const struct ppl_group *group = plan->groups; group < ppl_groups_end(plan); group++)
        if (group->ops->is_signal_unsafe)
            return ppl_fail(PAPI_ENOSUPP,
                            "overflow by timer would read the events of %s in a signal handler, "
                            "which is not safe; keep them in a set that is not armed",
                            group->ops->name);
    return PAPI_OK;
}

/* Gives an armed member's threshold to its counter, or else leaves it to the interval timer. */
static int place_trigger(struct ppl_plan *plan, struct ppl_member *member,
                         const struct ppl_options *options)
{
    const struct ppl_trigger *trigger = &member->trigger;
    uint32_t slot = ppl_member_slot(member);
    struct ppl_group *group = group_of(plan, slot);
    struct ppl_counter *counter = &plan->counters[slot];
    bool can_interrupt = group->component->info->hardware_intr;
    if (options->task || options->has_cpu)
        return ppl_plan_refuse_attached();
    if (plan->slots[slot].bit >= PPL_VECTOR_BITS)
        return ppl_fail(PAPI_ECNFLCT,
                        "only a set's first %d counters can overflow; add the event "
                        "earlier",
                        PPL_VECTOR_BITS);
    if (counter->event->is_gauge && !can_interrupt)
        return ppl_fail(PAPI_ENOSUPP,
                        "the event is a reading and no counter, so it cannot overflow");

    /* A forced profile still samples by interrupt where it can, as PAPI's does. */
    member->is_timed = (trigger->is_forced && !trigger->profile.count) || !can_interrupt ||
                       ppl_is_derived(member->definition) || group->ops == &ppl_rotation_ops;
    if (member->is_timed)
        return check_timed(plan);
    if (counter->period && counter->period != (uint64_t)trigger->threshold)
        return ppl_fail(PAPI_ECNFLCT, "another event of the set has the same counter and another "
                                      "threshold; arm just one of them");
    counter->period = (uint64_t)trigger->threshold;
    group->has_period = true;
    return PAPI_OK;
}

static int decide(struct ppl_plan *plan, const struct ppl_options *options)
{
    int result = PAPI_OK;
    for (size_t i = 0; i < plan->group_count && result == PAPI_OK; i++)
        result = choose_method(&plan->groups[i], options);

    plan->is_direct = plan->group_count == 1 && !plan->groups[0].is_scaled;
    for (size_t i = 0; i < plan->member_count && result == PAPI_OK; i++) {
        struct ppl_member *member = &plan->members[i];
        member->is_timed = false;
        if (member->trigger.threshold)
            result = place_trigger(plan, member, options);
        if (member->is_timed || ppl_is_derived(member->definition) || ppl_member_slot(member) != i)
            plan->is_direct = false;
    }
    for (size_t i = 0; i < plan->slot_count; i++)
        plan->has_gauge |= plan->counters[i].event->is_gauge;
    return result;
}

static struct ppl_group_config config_for(const struct ppl_plan *plan,
                                          const struct ppl_group *group,
                                          const struct ppl_options *options,
                                          struct ppl_plan_owner owner)
{
    struct ppl_component *component = group->component;
    struct ppl_group_config config = {
        .domain = group->domain,
        .granularity = component == options->bound ? options->granularity
                                                   : component->info->default_granularity,
        .task = options->task ? options->task : owner.task,
        .cpu = options->has_cpu ? options->cpu : -1,
        .attached = options->task != 0,
        .inherit = options->inherit,
        .multiplex = group->is_scaled,
        .on_exec = options->on_exec,
        .slice_ns = plan->tick_ns,
        .overflowed = ppl_signal_hooks->overflowed,
        .cookie = ppl_plan_cookie(owner.handle, plan->serial, group->first),
    };
    if (config.granularity == PAPI_GRN_SYS && !options->has_cpu && component->info->cpu)
        config.cpu = ppl_hal_current_cpu();
    return config;
}

static int open_timers(struct ppl_plan *plan, const struct ppl_options *options,
                       struct ppl_plan_owner owner)
{
    struct ppl_ticker *interval = &plan->interval_ticker, *poll = &plan->poll_ticker;
    for (size_t i = 0; i < plan->member_count; i++)
        interval->is_needed |= plan->members[i].is_timed;
    poll->in_real_time = true;
    for (const struct ppl_group *group = plan->groups; group < ppl_groups_end(plan); group++) {
        poll->is_needed |= group->has_period && group->ops->poll;
        if (group->ops == &ppl_rotation_ops) {
            struct ppl_group_config config = config_for(plan, group, options, owner);
            interval->is_needed = true;
            interval->in_real_time |= ppl_rotates_in_real_time(&config);
        }
    }
    plan->tick_ns = options->slice_ns;
    return ppl_signal_hooks->open_timers(plan, owner);
}

/* The old group whose handle can be changed in place, or NULL. */
static struct ppl_group *predecessor(struct ppl_plan *old, const struct ppl_group *group)
{
    for (size_t i = 0; old && i < old->group_count; i++)
        if (old->groups[i].component == group->component && old->groups[i].ops == group->ops)
            return &old->groups[i];
    return NULL;
}

/* Each group that succeeds takes its handle away from the old plan. If a later one fails, the old
 * plan is left with those groups closed, which is a way back that cannot fail in its turn. */
static int open_groups(struct ppl_plan *plan, struct ppl_plan *old,
                       const struct ppl_options *options, struct ppl_plan_owner owner, size_t first)
{
    for (size_t i = 0; i < plan->group_count; i++) {
        struct ppl_group *group = &plan->groups[(first + i) % plan->group_count];
        struct ppl_group *before = predecessor(old, group);
        struct ppl_group_config config = config_for(plan, group, options, owner);
        void *fresh = NULL, **handle = before ? &before->handle : &fresh;
        int result =
            group->ops->configure(handle, &config, &plan->counters[group->first], group->count);
        if (result != PAPI_OK)
            return result;
        group->handle = *handle;
        *handle = NULL;
        group->is_scaled |= group->ops->gives_times && group->ops->gives_times(group->handle);
        plan->is_direct &= !group->is_scaled;
    }
    return PAPI_OK;
}

/* The group that the edit touches is the one that may refuse, so it goes first. */
static size_t edited_group(struct ppl_plan *plan, const struct ppl_edit *edit)
{
    if (!edit)
        return 0;
    return (size_t)(group_of(plan, ppl_member_slot(&plan->members[edit->at])) - plan->groups);
}

int ppl_plan_change(struct ppl_plan **plan, const struct ppl_edit *edit,
                    const struct ppl_options *options, struct ppl_plan_owner owner)
{
    size_t old_count = *plan ? (*plan)->member_count : 0;
    struct ppl_plan *next = NULL;
    if (edit ? edit->member || old_count > 1 : old_count > 0) {
        int result = ppl_plan_lay_out(*plan, edit, &next);
        if (result != PAPI_OK)
            return result;
        result = decide(next, options);
        if (result == PAPI_OK)
            result = open_timers(next, options, owner);
        /* A removal must work without descriptors to spare, and after the counted task has gone.
         * Whatever is wrong then is for the next start to report. */
        if (result == PAPI_OK && edit && !edit->member)
            PPL_TRIAL(open_groups(next, *plan, options, owner, 0));
        else if (result == PAPI_OK)
            result = open_groups(next, *plan, options, owner, edited_group(next, edit));
        if (result != PAPI_OK) {
            ppl_plan_free(next);
            return result;
        }
        PPL_TRACE_TOPIC(PPL_TRACE_MEMORY, "set %d: %zu events on %zu counters in %zu groups",
                        owner.handle, next->member_count, next->slot_count, next->group_count);
    }
    ppl_plan_free(*plan);
    *plan = next;
    return PAPI_OK;
}

void ppl_plan_close_groups(struct ppl_plan *plan)
{
    for (size_t i = 0; i < plan->group_count; i++) {
        if (plan->groups[i].handle)
            plan->groups[i].ops->close(plan->groups[i].handle);
        plan->groups[i].handle = NULL;
    }
}

void ppl_plan_free(struct ppl_plan *plan)
{
    if (!plan)
        return;
    ppl_plan_close_groups(plan);
    ppl_signal_hooks->close_timers(plan);
    free(plan);
}
