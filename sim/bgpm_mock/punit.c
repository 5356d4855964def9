/* A core's counter unit: the states of a plain or multiplexed set. */
#include "hal/task.h"
#include "mock.h"

#define EACH_ACTIVE_SLOT(slot, set)                                                    \
    for (struct bgpm_slot * (slot) = (set)->layout.slots;                              \
         (slot) < (set)->layout.slots + ppl_mock_slot_count(&(set)->layout); (slot)++) \
        if ((slot)->group == (set)->multiplex.active)

static struct bgpm_counter *counter_of(const struct bgpm_set *set, const struct bgpm_slot *slot)
{
    return &ppl_mock_core(set)->counters[slot->counter];
}

static int open_set(struct bgpm_set *set, unsigned first_id)
{
    (void)first_id;
    if (!ppl_mock_claim_bank(set, set->cpu % BGPM_BANKS))
        return BGPM_ETHD_CTRS_RSV;
    ppl_mock_core(set)->sets[set->cpu % BGPM_BANKS]++;
    return 0;
}

/* The counters go on running. */
static void close_set(struct bgpm_set *set)
{
    struct bgpm_core *core = ppl_mock_core(set);
    unsigned thread = set->cpu % BGPM_BANKS;
    if (--core->sets[thread] == 0)
        core->banks[thread] = 0;
    if (!(core->sets[0] | core->sets[1] | core->sets[2] | core->sets[3]))
        core->settings = (struct bgpm_settings){0};
}

/* Every add lays out a copy of the whole set, which keeps all but the users' words. */
static int add(struct bgpm_set *set, const unsigned *ids, unsigned count)
{
    struct bgpm_layout *old = &set->layout;
    struct bgpm_layout copy = {.count = old->count, .group_size = old->group_size};
    int refusal = ppl_mock_append(&copy, ids, count);
    if (refusal)
        return refusal;
    for (unsigned i = 0; i < old->count; i++) {
        copy.slots[i] = old->slots[i];
        memset(copy.slots[i].user, 0, sizeof copy.slots[i].user);
    }
    refusal = ppl_mock_lay_out(set, &copy);
    if (!refusal) {
        ppl_mock_free(old->slots);
        *old = copy;
        return 0;
    }
    ppl_mock_free(copy.slots);
    if (old->group_size && old->count) {
        old->count -= old->groups < old->count ? old->groups : old->count;
        set->multiplex.damaged = true;
    }
    return refusal;
}

uint64_t ppl_mock_active_counters(const struct bgpm_set *set)
{
    uint64_t vector = 0;
    EACH_ACTIVE_SLOT (slot, set)
        vector |= ppl_mock_punit_bit(slot->counter);
    return vector;
}

void ppl_mock_enable_counters(struct bgpm_core *core, uint64_t vector, bool on)
{
    for (unsigned counter = 0; counter < UPC_P_NUM_COUNTERS; counter++)
        if (vector & ppl_mock_punit_bit(counter))
            ppl_mock_counter_enable(&core->counters[counter], on);
}

static void enable(const struct bgpm_set *set, bool on)
{
    ppl_mock_enable_counters(ppl_mock_core(set), ppl_mock_active_counters(set), on);
}

/** Stops the active group's counters and sets them up for it, whoever was using them. */
static void program(struct bgpm_set *set)
{
    const struct bgpm_settings *settings = &ppl_mock_core(set)->settings;
    enable(set, false);
    EACH_ACTIVE_SLOT (slot, set) {
        struct bgpm_counter *counter = counter_of(set, slot);
        ppl_mock_meter(slot, settings->sqrt_scale, &counter->meter);
        if (ppl_mock_is_a2(slot->id)) {
            counter->meter.excludes[PPL_SIM_USER] = settings->context == BGPM_CTX_KERNEL;
            counter->meter.excludes[PPL_SIM_KERNEL] = settings->context == BGPM_CTX_USER;
        }
        bool is_own = ppl_mock_events[slot->id].scope == UPC_SCOPE_THREAD;
        counter->reach = is_own ? BGPM_THREAD : BGPM_CORE;
        counter->place = is_own ? ppl_hal_task_id() : (long)(set->cpu / BGPM_BANKS);
        counter->period = slot->period;
        counter->watcher = slot->period ? ppl_hal_task_id() : 0;
        ppl_mock_counter_write(counter, slot->saved);
    }
}

void ppl_mock_switch_group(struct bgpm_set *set)
{
    enable(set, false);
    EACH_ACTIVE_SLOT (slot, set)
        slot->saved = ppl_mock_counter_read(counter_of(set, slot));
    set->multiplex.active = (set->multiplex.active + 1) % set->layout.groups;
    set->multiplex.switches++;
    program(set);
}

static void check_usable(const struct bgpm_set *set)
{
    if (set->multiplex.damaged)
        ppl_mock_crash("a multiplexed set was used after a failed add");
    if (set->layout.count == 0)
        ppl_mock_crash("a Punit set without events was applied, started, stopped or reset");
}

static void clear(struct bgpm_set *set, bool overflows_too)
{
    for (unsigned i = 0; i < ppl_mock_slot_count(&set->layout); i++) {
        struct bgpm_slot *slot = &set->layout.slots[i];
        slot->saved = -slot->period;
        if (overflows_too)
            slot->overflowed = 0;
    }
}

static int reset_groups(struct bgpm_set *set)
{
    if (set->running)
        return BGPM_EUPDATE_DISALLOWED;
    if (set != *ppl_mock_applied(BGPMUnitType_PUNIT))
        return BGPM_ENOT_APPLIED;
    clear(set, true);
    set->multiplex.active = set->multiplex.switches = 0;
    set->frozen = true;
    program(set);
    return 0;
}

/* A plain set that was running is left stopped but marked as running, and keeps what it had
 * counted up to its last overflow. */
static int apply(struct bgpm_set *set)
{
    check_usable(set);
    *ppl_mock_applied(BGPMUnitType_PUNIT) = set;
    if (set->layout.group_size)
        return reset_groups(set);
    clear(set, false);
    set->counting = false;
    set->frozen = true;
    program(set);
    return 0;
}

static int reset(struct bgpm_set *set)
{
    check_usable(set);
    if (set->layout.group_size)
        return reset_groups(set);
    if (!set->frozen)
        return BGPM_ENOT_APPLIED;
    if (set->running)
        return BGPM_EUPDATE_DISALLOWED;
    clear(set, true);
    EACH_ACTIVE_SLOT (slot, set)
        ppl_mock_counter_write(counter_of(set, slot), slot->saved);
    return 0;
}

static int start(struct bgpm_set *set)
{
    check_usable(set);
    if (!set->frozen)
        return BGPM_ENOT_APPLIED;
    enable(set, true);
    set->running = set->counting = true;
    return 0;
}

static int stop(struct bgpm_set *set)
{
    check_usable(set);
    if (!set->frozen)
        return BGPM_ENOT_APPLIED;
    bool was_counting = set->counting;
    enable(set, false);
    set->running = set->counting = false;
    return was_counting ? 0 : BGPM_WALREADY_STOPPED;
}

uint64_t ppl_mock_raw_count(const struct bgpm_set *set, const struct bgpm_slot *slot)
{
    if (!set->frozen)
        return 0;
    bool is_live = slot->group == set->multiplex.active;
    uint64_t value = is_live ? ppl_mock_counter_read(counter_of(set, slot)) : slot->saved;
    return slot->overflowed + value + slot->period;
}

static int read_event(struct bgpm_set *set, unsigned index, uint64_t *value)
{
    if (!set->frozen && !set->layout.group_size)
        return BGPM_ENOT_APPLIED;
    if (index >= set->layout.count)
        return BGPM_EINV_EVT_IDX;
    *value = ppl_mock_raw_count(set, &set->layout.slots[index]);
    if (set->multiplex.normalize)
        *value = ppl_mock_normalize(set, *value);
    return 0;
}

/* It writes the live counter even for an event whose group is not active. */
static int write_event(struct bgpm_set *set, unsigned index, uint64_t value)
{
    if (!set->frozen)
        return BGPM_ENOT_APPLIED;
    if (index >= set->layout.count)
        return BGPM_EINV_EVT_IDX;
    if (SLOT->period)
        return BGPM_EINV_WRT2OVF;
    if (set->running)
        return BGPM_EUPDATE_DISALLOWED;
    ppl_mock_counter_write(counter_of(set, SLOT), value);
    return 0;
}

static int arm(struct bgpm_set *set, struct bgpm_slot *slot, uint64_t period)
{
    if (set->frozen)
        return BGPM_EES_FROZEN;
    slot->period = period;
    return 0;
}

const struct bgpm_unit ppl_mock_punit = {
    .type = BGPMUnitType_PUNIT,
    .open = open_set,
    .close = close_set,
    .add = add,
    .apply = apply,
    .start = start,
    .stop = stop,
    .reset = reset,
    .read = read_event,
    .write = write_event,
    .arm = arm,
};
