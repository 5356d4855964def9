/* The table of sets: handles, claims, and each set's life. */
#include "core/set.h"

#include "common/error.h"
#include "common/trace.h"
#include "core/library.h"
#include "core/thread.h"

/* Most programs never need more, and so leave nothing on the heap. */
static struct ppl_set first_sets[PPL_TABLE_FIRST];

struct ppl_table ppl_sets = {.chunks[0] = (char *)first_sets};

/* Under the library's lock. */
static int handles_made, lowest_maybe_free;

static struct ppl_set *set_at(int handle)
{
    return ppl_table_at(&ppl_sets, (unsigned)handle, sizeof(struct ppl_set));
}

bool ppl_set_explain_handle(int handle)
{
    if (ppl_library_require() != PAPI_OK)
        return false;
    ppl_record_failure(PAPI_ENOEVST,
                       "there is no event set %d; make one with PAPI_create_eventset, "
                       "and mind that it goes when its thread exits",
                       handle);
    return true;
}

int ppl_set_wait(struct ppl_set *set, enum ppl_purpose purpose)
{
    uintptr_t claim = (uintptr_t)__atomic_load_n(&set->claim, __ATOMIC_RELAXED);
    if ((claim & ~(uintptr_t)PPL_PURPOSE_BITS) == (uintptr_t)&ppl_self) {
        uintptr_t outer = claim & PPL_PURPOSE_BITS;
        if (purpose == PPL_TO_LOOK &&
            (outer == PPL_TO_LOOK || (outer == PPL_TO_REBASE && ppl_set_rebases_directly(set))))
            return 1;
        ppl_allow_handlers();
        return ppl_fail(PAPI_EMISC, "this call interrupted another on the same event set, which is "
                                    "half done; try again once that has returned");
    }
    ppl_spin_lock(&set->claim, ppl_claimant(purpose));
    return 0;
}

static int act(int handle, enum ppl_purpose purpose, ppl_set_action action, void *argument)
{
    struct ppl_claim claim;
    int result = ppl_set_claim(handle, purpose, &claim);
    return result == PAPI_OK ? ppl_set_release(claim, action(claim.set, argument)) : result;
}

int ppl_set_look(int handle, ppl_set_action action, void *argument)
{
    return act(handle, PPL_TO_LOOK, action, argument);
}

int ppl_set_modify(int handle, ppl_set_action action, void *argument)
{
    int result = ppl_library_enter();
    return result == PAPI_OK ? ppl_unlock_with(act(handle, PPL_TO_CHANGE, action, argument))
                             : result;
}

int ppl_set_require_bound(const struct ppl_set *set)
{
    if (set->options.bound)
        return PAPI_OK;
    return ppl_fail(PAPI_ENOCMP,
                    "event set %d belongs to no component yet; add an event, or call "
                    "PAPI_assign_eventset_component",
                    set->owner.handle);
}

int ppl_set_require_stopped(const struct ppl_set *set)
{
    if (!set->is_running)
        return PAPI_OK;
    return ppl_fail(PAPI_EISRUN, "event set %d is running; call PAPI_stop first",
                    set->owner.handle);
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
    if (result == PAPI_OK)
        result = ppl_library_enter();
    return result == PAPI_OK ? ppl_unlock_with(create(handle)) : result;
}

static int cleanup(struct ppl_set *set, void *unused)
{
    (void)unused;
    int result = ppl_set_require_stopped(set);
    if (result != PAPI_OK)
        return result;
    ppl_plan_free(set->plan);
    set->plan = NULL;
    set->has_run = set->is_borrowed = set->needs_plan = false;
    set->handler = NULL;
    set->random = 0;
    set->options = (struct ppl_options){.bound = NULL};
    return PAPI_OK;
}

static int discard(struct ppl_set *set, void *unused)
{
    if (set->is_running) {
        ppl_trial_begin();
        ppl_set_halt(set, PPL_READ_DISCARD);
        ppl_trial_end();
    }
    cleanup(set, unused);
    set->exists = false;
    if (set->owner.handle < lowest_maybe_free)
        lowest_maybe_free = set->owner.handle;
    PPL_TRACE("destroyed set %d", set->owner.handle);
    return PAPI_OK;
}

static int destroy(struct ppl_set *set, void *unused)
{
    int result = ppl_set_require_stopped(set);
    if (result == PAPI_OK && set->plan)
        return ppl_fail(PAPI_EINVAL,
                        "event set %d still has events; call PAPI_cleanup_eventset "
                        "first",
                        set->owner.handle);
    return result == PAPI_OK ? discard(set, unused) : result;
}

int ppl_set_cleanup(int handle)
{
    return ppl_set_modify(handle, cleanup, NULL);
}

int ppl_set_destroy(int handle)
{
    return ppl_set_modify(handle, destroy, NULL);
}

int ppl_set_discard(int handle)
{
    return ppl_set_modify(handle, discard, NULL);
}

void ppl_sets_destroy(const struct ppl_self *creator)
{
    for (int handle = 0; handle < handles_made; handle++)
        if (set_at(handle)->exists && (!creator || set_at(handle)->creator == creator))
            act(handle, PPL_TO_CHANGE, discard, NULL);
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

static int get_state(struct ppl_set *set, void *out)
{
    int state = set->is_running ? PAPI_RUNNING : PAPI_STOPPED;
    state |= set->options.multiplex ? PAPI_MULTIPLEXING : 0;
    state |= set->options.task ? PAPI_ATTACHED : 0;
    state |= set->options.has_cpu ? PAPI_CPU_ATTACHED : 0;
    for (size_t i = 0; set->plan && i < set->plan->member_count; i++) {
        const struct ppl_trigger *trigger = &set->plan->members[i].trigger;
        state |= trigger->threshold ? PAPI_OVERFLOWING : 0;
        state |= trigger->profile.count ? PAPI_PROFILING : 0;
    }
    *(int *)out = state;
    return PAPI_OK;
}

int ppl_set_state(int handle, int *state)
{
    return ppl_set_look(handle, get_state, state);
}
