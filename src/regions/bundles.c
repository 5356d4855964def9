#include "regions/bundles.h"

#include "common/error.h"
#include "common/event_list.h"
#include "regions/events.h"
#include "regions/notes.h"

struct bundle {
    int set;
    const int *position;
    int in_set[PPL_MAX_REGION_EVENTS], codes[PPL_MAX_REGION_EVENTS];
    int count;
    bool has_noted;
};

/* With its operands. */
static void add_metric(struct bundle *bundle, unsigned metric)
{
    for (unsigned i = 0; i <= ppl_metrics.items[metric].operand_count; i++) {
        int position = bundle->position[metric + i];
        if (position >= 0 && bundle->count < PPL_MAX_REGION_EVENTS)
            bundle->codes[bundle->count++] = bundle->in_set[position];
    }
}

/* Leaves the bundle empty. */
static int keep(struct bundle *bundle)
{
    int count = bundle->count;
    bundle->count = 0;
    return count ? papillon_keep_together(bundle->set, bundle->codes, count) : PAPI_OK;
}

static bool is_common(unsigned metric)
{
    unsigned pairs = 0;
    for (unsigned i = 0; i < ppl_metrics.braced_count; i++)
        pairs += ppl_metrics.braced[i].metric == metric;
    return pairs >= PPL_MANY_PAIRS;
}

/* The pairs that have an event which many have, or else the others. */
static void keep_braced(struct bundle *bundle, bool with_common_event)
{
    const struct ppl_braced *name = ppl_metrics.braced, *end = name + ppl_metrics.braced_count;
    while (name < end) {
        const struct ppl_braced *first = name;
        bool has_common_event = false;
        for (; name < end && name->pair == first->pair; name++) {
            add_metric(bundle, name->metric);
            has_common_event |= is_common(name->metric);
        }
        if (has_common_event != with_common_event)
            bundle->count = 0;
        if (keep(bundle) != PAPI_OK && !bundle->has_noted) {
            bundle->has_noted = true;
            ppl_note(PPL_NOTE_BOTH,
                     "PAPI_EVENTS: the events in braces with '%.100s' take separate turns on the "
                     "counters, so their ratios are rough; count fewer events",
                     ppl_metrics.items[first->metric].name);
        }
    }
}

static bool has_any(void)
{
    for (unsigned metric = PPL_FIRST_EVENT; metric < ppl_metrics.count; metric++)
        if (ppl_metrics.items[metric].operand_count > 1)
            return true;
    return ppl_metrics.braced_count;
}

void ppl_bundles_keep(int set, const int *position)
{
    struct bundle bundle = {.set = set, .position = position};
    ppl_trial_begin();
    if (has_any() && papillon_which_fit(set, NULL, 0, NULL) != PAPI_OK &&
        PAPI_list_events(set, bundle.in_set, &(int){PPL_MAX_REGION_EVENTS}) == PAPI_OK) {
        keep_braced(&bundle, false);
        keep_braced(&bundle, true);
        for (unsigned metric = PPL_FIRST_EVENT; metric < ppl_metrics.count; metric++) {
            if (ppl_metrics.items[metric].operand_count > 1)
                add_metric(&bundle, metric);
            keep(&bundle);
        }
    }
    ppl_trial_end();
}
