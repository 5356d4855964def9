/* L2 and I/O: one fixed counter for each event, which any thread's set controls for the node. */
#include "hal/task.h"
#include "mock.h"

static void wire(struct bgpm_shared *unit, unsigned first, unsigned last)
{
    for (unsigned id = first; id <= last; id++) {
        struct bgpm_counter *counter = &unit->counters[ppl_mock_events[id].selector];
        ppl_mock_meter(&(struct bgpm_slot){.id = id}, 0, &counter->meter);
        counter->reach = BGPM_NODE;
    }
}

static void clear_counters(struct bgpm_shared *unit)
{
    for (size_t i = 0; i < BGPM_SHARED_COUNTERS; i++)
        ppl_mock_counter_write(&unit->counters[i], 0);
}

/* A set's first add takes the last ten summed events for by-slice ones, and later adds do not. */
static int open_l2(struct bgpm_set *set, unsigned first_id)
{
    (void)set;
    struct bgpm_shared *l2 = &ppl_mock_node->l2;
    bool by_slice = first_id > PEVT_L2_STORE_PARTIAL_LINE;
    if (l2->sets == 0) {
        l2->by_slice = by_slice;
        wire(l2, PEVT_L2_HITS, PEVT_L2_SPEC_RETRY);
        clear_counters(l2);
    }
    if (l2->by_slice != by_slice)
        return BGPM_ECONF_L2_COMBINE;
    l2->sets++;
    return 0;
}

static void close_l2(struct bgpm_set *set)
{
    ppl_mock_shared(set)->sets--;
}

static int open_io(struct bgpm_set *set, unsigned first_id)
{
    (void)set, (void)first_id;
    wire(&ppl_mock_node->io, PEVT_L2UNIT_LAST_EVENT + 1, PEVT_IOUNIT_LAST_EVENT);
    return 0;
}

static int add(struct bgpm_set *set, const unsigned *ids, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if ((ppl_mock_events[ids[i]].source == UPC_ES_L2_SLICE) != ppl_mock_shared(set)->by_slice)
            return BGPM_ECONF_L2_COMBINE;
    return ppl_mock_append(&set->layout, ids, count);
}

static int reset(struct bgpm_set *set)
{
    struct bgpm_shared *unit = ppl_mock_shared(set);
    clear_counters(unit);
    for (unsigned index = 0; index < set->layout.count; index++) {
        if (SLOT->period) {
            unit->overflowed[SLOT->counter] = 0;
            ppl_mock_counter_write(&unit->counters[SLOT->counter], -SLOT->period);
        }
    }
    return 0;
}

static int apply(struct bgpm_set *set)
{
    set->frozen = true;
    *ppl_mock_applied(set->unit->type) = set;
    return reset(set);
}

static int enable(struct bgpm_set *set, bool on)
{
    for (size_t i = 0; i < BGPM_SHARED_COUNTERS; i++)
        if (ppl_mock_shared(set)->counters[i].reach == BGPM_NODE)
            ppl_mock_counter_enable(&ppl_mock_shared(set)->counters[i], on);
    return 0;
}

static int start(struct bgpm_set *set)
{
    return enable(set, true);
}

static int stop(struct bgpm_set *set)
{
    return enable(set, false);
}

/* A set that did not arm the event reads the bare register, whatever another set made of it. */
static int read_event(struct bgpm_set *set, unsigned index, uint64_t *value)
{
    if (index >= set->layout.count)
        return BGPM_EINV_EVT_IDX;
    const struct bgpm_shared *unit = ppl_mock_shared(set);
    *value = ppl_mock_counter_read(&unit->counters[SLOT->counter]);
    if (SLOT->period)
        *value += unit->overflowed[SLOT->counter] + SLOT->period;
    return 0;
}

static int write_event(struct bgpm_set *set, unsigned index, uint64_t value)
{
    if (ppl_mock_shared(set)->by_slice)
        return BGPM_EINV_OP;
    if (index >= set->layout.count)
        return BGPM_EINV_EVT_IDX;
    ppl_mock_counter_write(&ppl_mock_shared(set)->counters[SLOT->counter], value);
    return 0;
}

/* The period is the node's, and outlives the set. */
static int arm(struct bgpm_set *set, struct bgpm_slot *slot, uint64_t period)
{
    struct bgpm_counter *counter = &ppl_mock_shared(set)->counters[slot->counter];
    if (counter->period && counter->period != period)
        return BGPM_ETHRES_MISMATCH;
    slot->period = counter->period = period;
    counter->watcher = ppl_hal_task_id();
    ppl_mock_counter_write(counter, -period);
    return 0;
}

/* Once the unit interrupts, a counter that was cleared under its period seems to have wrapped. */
uint64_t ppl_mock_shared_overflows(struct bgpm_shared *unit)
{
    bool interrupts = false;
    for (unsigned i = 0; i < BGPM_SHARED_COUNTERS; i++)
        interrupts |= unit->counters[i].period && unit->counters[i].will_wrap &&
                      BGPM_HAS_WRAPPED(ppl_mock_counter_read(&unit->counters[i]));
    uint64_t vector = 0;
    for (unsigned i = 0; i < BGPM_SHARED_COUNTERS && interrupts; i++) {
        uint64_t events = ppl_mock_counter_rearm(&unit->counters[i]);
        unit->overflowed[i] += events;
        if (events)
            vector |= ppl_mock_shared_bit(i);
    }
    return vector;
}

#define SHARED_OPERATIONS                                                                         \
    .add = add, .apply = apply, .start = start, .stop = stop, .reset = reset, .read = read_event, \
    .write = write_event, .arm = arm

const struct bgpm_unit ppl_mock_l2 = {
    .type = BGPMUnitType_L2, .open = open_l2, .close = close_l2, SHARED_OPERATIONS};
const struct bgpm_unit ppl_mock_io = {.type = BGPMUnitType_IO, .open = open_io, SHARED_OPERATIONS};
