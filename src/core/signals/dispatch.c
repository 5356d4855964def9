#include "core/signals/dispatch.h"

#include "common/error.h"
#include "common/trace.h"
#include "core/runtime/thread.h"
#include "core/sets/counting.h"
#include "core/sets/rotation.h"
#include "core/sets/values.h"
#include "core/signals/profile.h"
#include "core/signals/ticker.h"
#include "hal/signals.h"

enum { SLOT_MASK = (1 << PPL_COOKIE_SLOT_BITS) - 1, FIRST_POLL_NS = 100000 };

static void on_overflow(uint64_t cookie, uint64_t counters, void *address, void *context);

/* Takes a profile's sample. @return the member's bit if it is for the user's handler instead. */
static uint64_t fire(struct ppl_set *set, const struct ppl_member *member, void *address,
                     long long excess)
{
    if (!member->trigger.profile.count)
        return UINT64_C(1) << set->plan->slots[ppl_member_slot(member)].bit;
    ppl_profile_sample(&member->trigger, (uintptr_t)address, excess, &set->random);
    return 0;
}

static uint64_t fire_counters(struct ppl_set *set, size_t first_slot, uint64_t counters,
                              void *address)
{
    uint64_t vector = 0;
    for (const struct ppl_group *group = set->plan->groups; group < ppl_groups_end(set->plan);
         group++)
        if (group->first == first_slot && set->is_running && group->ops->after_overflow)
            group->ops->after_overflow(group->handle);
    for (size_t i = 0; i < set->plan->member_count; i++) {
        const struct ppl_member *member = &set->plan->members[i];
        size_t counter = ppl_member_slot(member) - first_slot;
        if (member->trigger.threshold && !member->is_timed && counter < PPL_VECTOR_BITS &&
            counters >> counter & 1)
            vector |= fire(set, member, address, 0);
    }
    return vector;
}

static uint64_t fire_deadlines(struct ppl_set *set, void *address)
{
    uint64_t vector = 0;
    bool has_values = false;
    for (size_t i = 0; i < set->plan->member_count; i++) {
        struct ppl_member *member = &set->plan->members[i];
        if (!member->is_timed)
            continue;
        if (!has_values && ppl_set_sample(set, 0) != PAPI_OK)
            break;
        if (!has_values)
            ppl_values_compute(set->plan);
        has_values = true;
        if (member->value >= member->deadline) {
            vector |= fire(set, member, address, member->value - member->deadline);
            member->deadline = member->value + member->trigger.threshold;
        }
    }
    return vector;
}

static uint64_t on_interval(struct ppl_set *set, void *address)
{
    for (size_t i = 0; i < set->plan->group_count; i++)
        if (set->plan->groups[i].ops == &ppl_rotation_ops)
            ppl_rotate(set->plan->groups[i].handle);
    return fire_deadlines(set, address);
}

/* The timer is set again after every poll, so one that is slow cannot starve the program. */
static int poll_groups(struct ppl_set *set, void *address, uint64_t *vector)
{
    uint64_t soonest = 0;
    for (size_t i = 0; i < set->plan->group_count; i++) {
        struct ppl_group *group = &set->plan->groups[i];
        if (!group->poll_ns)
            continue;
        uint64_t counters = group->ops->poll(group->handle, &group->poll_ns);
        if (vector)
            *vector |= fire_counters(set, group->first, counters, address);
        else if (counters)
            on_overflow(ppl_plan_cookie(set->owner.handle, set->plan->serial, group->first),
                        counters, NULL, NULL);
        if (group->poll_ns && (!soonest || group->poll_ns < soonest))
            soonest = group->poll_ns;
    }
    return ppl_ticker_set(&set->plan->poll_ticker, soonest);
}

/* An overflow that was queued during the stop still counts; a late tick does not. */
static uint64_t apply(struct ppl_set *set, const struct ppl_alert *alert)
{
    uint64_t vector = 0;
    if (!set->plan || set->is_borrowed || (alert->is_tick && !set->is_running))
        return 0;
    if (!alert->is_tick) {
        size_t first_slot = alert->source & SLOT_MASK;
        if (alert->source == (uint32_t)ppl_plan_cookie(0, set->plan->serial, first_slot))
            vector = fire_counters(set, first_slot, alert->counters, alert->address);
    } else if (alert->source == PPL_TICK_INTERVAL) {
        vector = on_interval(set, alert->address);
    } else {
        poll_groups(set, alert->address, &vector);
    }
    return vector;
}

static void deliver(const struct ppl_alert *alert, void *context)
{
    struct ppl_claim claim;
    uint64_t vector = 0;
    PAPI_overflow_handler_t handler = NULL;
    bool is_late = false;
    ppl_hold_handlers();
    ppl_trial_begin();
    if (ppl_set_claim(alert->handle, PPL_TO_CHANGE, &claim) == PAPI_OK) {
        vector = apply(claim.set, alert);
        handler = claim.set->handler;
        is_late = !claim.set->is_running;
        ppl_set_release(claim, PAPI_OK);
    }
    ppl_trial_end();
    ppl_allow_handlers();
    if (vector && handler) {
        PPL_TRACE_TOPIC(PPL_TRACE_OVERFLOW, "set %d, vector %#llx, at %p", alert->handle,
                        (unsigned long long)vector, alert->address);
        /* A handler that stops and starts its set must not undo the program's own stop. */
        int outer = ppl_self.stopping;
        ppl_self.stopping = is_late ? alert->handle + 1 : outer;
        handler(alert->handle, alert->address, (long long)vector, context);
        ppl_self.stopping = outer;
    }
}

static void drain(const struct ppl_hal_signal *signal)
{
    struct ppl_alert alert;
    ppl_self.deliver_backlog = NULL;
    /* A handler may end the thread's record, so it is looked up each time. */
    while (ppl_self.record && ppl_backlog_take(&ppl_self.record->backlog, &alert))
        deliver(&alert, signal->context);
}

static void deliver_backlog(void)
{
    ppl_hal_signal_imitate(drain);
}

static void dispatch(const struct ppl_alert *alert, void *context)
{
    if (ppl_self.holds == 0) {
        deliver(alert, context);
    } else if (ppl_self.record) {
        ppl_backlog_add(&ppl_self.record->backlog, alert);
        ppl_self.deliver_backlog = deliver_backlog;
    }
}

static void on_overflow(uint64_t cookie, uint64_t counters, void *address, void *context)
{
    dispatch(&(struct ppl_alert){(int)(cookie >> 32), false, (uint32_t)cookie, counters, address},
             context);
}

static void on_tick(const struct ppl_hal_signal *signal)
{
    dispatch(&(struct ppl_alert){signal->source / PPL_TICK_KINDS, true,
                                 (uint32_t)(signal->source % PPL_TICK_KINDS), 0, signal->address},
             signal->context);
}

static int open_timers(struct ppl_plan *plan, struct ppl_plan_owner owner)
{
    if (!plan->tick_ns)
        plan->tick_ns = (uint64_t)ppl_interval_timer.ns;
    int result = ppl_ticker_open(&plan->interval_ticker, PPL_TICK_INTERVAL, owner, on_tick);
    return result == PAPI_OK ? ppl_ticker_open(&plan->poll_ticker, PPL_TICK_POLL, owner, on_tick)
                             : result;
}

static int start_timers(struct ppl_set *set)
{
    struct ppl_plan *plan = set->plan;
    for (size_t i = 0; i < plan->member_count; i++)
        plan->members[i].deadline = plan->members[i].trigger.threshold;
    for (size_t i = 0; i < plan->group_count; i++)
        plan->groups[i].poll_ns =
            plan->groups[i].has_period && plan->groups[i].ops->poll ? FIRST_POLL_NS : 0;
    int result = ppl_ticker_set(&plan->interval_ticker, plan->tick_ns);
    return result == PAPI_OK ? poll_groups(set, NULL, NULL) : result;
}

static void stop_timers(struct ppl_plan *plan)
{
    ppl_ticker_set(&plan->interval_ticker, 0);
    ppl_ticker_set(&plan->poll_ticker, 0);
}

static void close_timers(struct ppl_plan *plan)
{
    ppl_ticker_close(&plan->interval_ticker);
    ppl_ticker_close(&plan->poll_ticker);
}

const struct ppl_signal_hooks ppl_dispatch_hooks = {on_overflow, open_timers, start_timers,
                                                    stop_timers, close_timers};
