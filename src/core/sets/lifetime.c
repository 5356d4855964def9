#include "core/sets/lifetime.h"

#include "common/error.h"
#include "common/trace.h"
#include "core/runtime/state.h"
#include "core/sets/counting.h"
#include "core/sets/planner.h"
#include "hal/task.h"

/* Under the library's lock. */
static int handles_made, lowest_maybe_free;

static struct ppl_set *set_at(int handle)
{
    return ppl_table_at(&ppl_sets, (unsigned)handle, sizeof(struct ppl_set));
}

static int create(int *handle)
{
    int lowest = lowest_maybe_free;
    while (lowest < handles_made && set_at(lowest)->exists)
        lowest++;
    struct ppl_set *set = ppl_table_reserve(&ppl_sets, (unsigned)lowest, sizeof *set);
    if (!set)
        return ppl_out_of_memory();

    /* A thread with a stale handle may be looking at it. */
    ppl_spin_lock(&set->claim, ppl_claimant(PPL_TO_CHANGE));
    set->exists = true;
    set->owner.handle = lowest;
    set->creator = &ppl_self;
    ppl_spin_unlock(&set->claim);

    handles_made += lowest == handles_made;
    lowest_maybe_free = lowest + 1;
    *handle = lowest;
    PPL_TRACE("created set %d", lowest);
    return PAPI_OK;
}

int ppl_set_create(int *handle)
{
    int result = ppl_thread_register();
    return result == PAPI_OK ? PPL_LOCKED(create(handle)) : result;
}

int ppl_set_cleanup(struct ppl_set *set)
{
    ppl_plan_free(set->plan);
    set->plan = NULL;
    set->has_run = set->is_borrowed = set->needs_plan = false;
    set->handler = NULL;
    set->random = 0;
    set->options = (struct ppl_options){.bound = NULL};
    return PAPI_OK;
}

static int discard(struct ppl_set *set)
{
    if (set->is_running)
        PPL_TRIAL(ppl_set_halt(set, PPL_READ_DISCARD));
    ppl_set_cleanup(set);
    set->exists = false;
    if (set->owner.handle < lowest_maybe_free)
        lowest_maybe_free = set->owner.handle;
    PPL_TRACE("destroyed set %d", set->owner.handle);
    return PAPI_OK;
}

int ppl_set_destroy(struct ppl_set *set)
{
    if (set->plan)
        return ppl_fail(PAPI_EINVAL,
                        "event set %d still has events; call PAPI_cleanup_eventset "
                        "first",
                        set->owner.handle);
    return discard(set);
}

int ppl_hidden_set_renew(struct ppl_hidden_set *hidden)
{
    ppl_hidden_set_discard(hidden);
    int result = ppl_set_create(&hidden->handle);
    hidden->epoch = result == PAPI_OK ? ppl_thread_epoch() : 0;
    return result;
}

bool ppl_hidden_set_discard(struct ppl_hidden_set *hidden)
{
    bool existed = ppl_hidden_set_exists(hidden);
    hidden->epoch = 0;
    if (existed)
        PPL_LOCKED(PPL_SET_ACT(hidden->handle, PPL_TO_CHANGE, discard));
    return existed;
}

void ppl_sets_destroy(const struct ppl_self *creator)
{
    for (int handle = 0; handle < handles_made; handle++)
        if (set_at(handle)->exists && (!creator || set_at(handle)->creator == creator))
            PPL_SET_ACT(handle, PPL_TO_CHANGE, discard);
}

static int sample_if_running(struct ppl_set *set)
{
    return set->is_running ? ppl_set_sample(set, 0) : PAPI_OK;
}

void ppl_sets_take_last_look(void)
{
    long task = ppl_hal_task_id();
    for (int handle = 0; handle < handles_made; handle++)
        if (set_at(handle)->plan && set_at(handle)->owner.task == task)
            PPL_TRIAL(PPL_SET_ACT(handle, PPL_TO_CHANGE, sample_if_running));
}

void ppl_sets_forked(void)
{
    for (int handle = 0; handle < handles_made; handle++) {
        struct ppl_set *set = set_at(handle);
        struct ppl_plan *plan = set->plan;
        set->claim = NULL;
        if (!plan || set->is_borrowed)
            continue;
        set->is_borrowed = set->needs_plan = true;
        plan->interval_ticker.has_timer = plan->poll_ticker.has_timer = false;
        for (size_t i = 0; i < plan->group_count; i++)
            if (plan->groups[i].handle && plan->groups[i].ops->forked)
                plan->groups[i].ops->forked(plan->groups[i].handle);
    }
}
