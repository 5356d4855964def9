/* The kernel's own counts. Each set keeps its private differences of them. */
#include "hal/task.h"
#include "mock.h"

static int add(struct bgpm_set *set, const unsigned *ids, unsigned count)
{
    unsigned index = set->layout.count;
    struct bgpm_counter *counters =
        ppl_mock_grow(set->kernel_counters, ((size_t)index + count) * sizeof *counters);
    if (!counters)
        return BGPM_ENOMEM;
    set->kernel_counters = counters;
    int refusal = ppl_mock_append(&set->layout, ids, count);
    for (; index < set->layout.count; index++) {
        bool is_own = ppl_mock_events[SLOT->id].source == UPC_ES_CNKHWT;
        counters[index] = (struct bgpm_counter){.reach = is_own ? BGPM_THREAD : BGPM_NODE,
                                                .place = ppl_hal_task_id()};
        ppl_mock_meter(SLOT, 0, &counters[index].meter);
        ppl_mock_counter_enable(&counters[index], set->running);
    }
    return refusal;
}

static int apply(struct bgpm_set *set)
{
    (void)set;
    return 0;
}

static int run(struct bgpm_set *set, bool on)
{
    if (set->running == on)
        return on ? BGPM_WALREADY_STARTED : BGPM_WALREADY_STOPPED;
    set->running = on;
    for (unsigned i = 0; i < set->layout.count; i++)
        ppl_mock_counter_enable(&set->kernel_counters[i], on);
    return 0;
}

static int start(struct bgpm_set *set)
{
    return run(set, true);
}

static int stop(struct bgpm_set *set)
{
    return run(set, false);
}

static int reset(struct bgpm_set *set)
{
    for (unsigned i = 0; i < set->layout.count; i++)
        ppl_mock_counter_write(&set->kernel_counters[i], 0);
    return 0;
}

static int read_event(struct bgpm_set *set, unsigned index, uint64_t *value)
{
    if (index >= set->layout.count)
        return BGPM_EINV_EVT_IDX;
    /* The kernel gives the caller's counts, and IBM's library asserts that they have grown. */
    if (set->running && set->cpu != ppl_mock_self()->cpu &&
        set->kernel_counters[index].reach == BGPM_THREAD)
        ppl_mock_crash("a running set of a hardware thread's kernel counts was read from another");
    *value = ppl_mock_counter_read(&set->kernel_counters[index]);
    return 0;
}

static int write_event(struct bgpm_set *set, unsigned index, uint64_t value)
{
    if (index >= set->layout.count)
        return BGPM_EINV_EVT_IDX;
    ppl_mock_counter_write(&set->kernel_counters[index], value);
    return 0;
}

const struct bgpm_unit ppl_mock_kernel = {
    .type = BGPMUnitType_CNK,
    .add = add,
    .apply = apply,
    .start = start,
    .stop = stop,
    .reset = reset,
    .read = read_event,
    .write = write_event,
};
