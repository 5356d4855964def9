#include "core/runtime/backlog.h"

static bool is_same_event(const struct ppl_alert *a, const struct ppl_alert *b)
{
    return a->handle == b->handle && a->is_tick == b->is_tick && a->source == b->source &&
           a->counters == b->counters;
}

/* A signal may interrupt this, and then has an entry of its own by the atomic add. */
void ppl_backlog_add(struct ppl_backlog *backlog, const struct ppl_alert *alert)
{
    const unsigned capacity = PPL_COUNT_OF(backlog->queued);
    for (unsigned i = 0; i < backlog->length && i < capacity; i++) {
        struct ppl_queued *queued = &backlog->queued[i];
        if (queued->times && is_same_event(&queued->alert, alert)) {
            __atomic_add_fetch(&queued->times, !alert->is_tick, __ATOMIC_SEQ_CST);
            return;
        }
    }
    unsigned at = __atomic_fetch_add(&backlog->length, 1, __ATOMIC_SEQ_CST);
    if (at < capacity) {
        backlog->queued[at].alert = *alert;
        __atomic_store_n(&backlog->queued[at].times, 1, __ATOMIC_SEQ_CST);
    }
}

bool ppl_backlog_take(struct ppl_backlog *backlog, struct ppl_alert *alert)
{
    for (unsigned i = 0; i < backlog->length && i < PPL_COUNT_OF(backlog->queued); i++) {
        if (backlog->queued[i].times) {
            backlog->queued[i].times--;
            *alert = backlog->queued[i].alert;
            return true;
        }
    }
    backlog->length = 0;
    return false;
}
