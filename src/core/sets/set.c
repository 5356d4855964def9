#include "core/sets/set.h"

#include "common/error.h"
#include "core/runtime/state.h"

struct ppl_set ppl_first_sets[PPL_TABLE_FIRST] PPL_USED_AT_START;

struct ppl_table ppl_sets = {.chunks[0] = (char *)ppl_first_sets};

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

int ppl_set_begin_change(int handle, struct ppl_claim *claim)
{
    int result = ppl_library_enter();
    if (result != PAPI_OK)
        return result;
    result = ppl_set_claim(handle, PPL_TO_CHANGE, claim);
    if (result == PAPI_OK && claim->set->is_running)
        result = ppl_set_release(*claim, ppl_set_require_stopped(claim->set));
    return result == PAPI_OK ? PAPI_OK : ppl_unlock_with(result);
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

int ppl_set_state(const struct ppl_set *set, int *out)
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
    *out = state;
    return PAPI_OK;
}
