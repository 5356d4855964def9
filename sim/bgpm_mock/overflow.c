/* BGPM's signal handler, which serves overflow and multiplexing, and the calls that arm it. */
#include "mock.h"

#include <errno.h>

struct interruption {
    uint64_t address;
    const ucontext_t *context;
};

static void call_handler(BgpmUnitTypes unit, uint64_t vector, const struct interruption *at)
{
    const struct bgpm_set *set = *ppl_mock_applied(unit);
    if (!vector || !set || !set->handler)
        return;
    Bgpm_OverflowHandler_t handler = set->handler;
    int handle = (int)set->handle;
    ppl_sim_unlock();
    handler(handle, at->address, vector, at->context);
    ppl_sim_lock();
}

/** Stops the set's counters, and gives those that were running. */
static uint64_t pause_counters(const struct bgpm_set *set)
{
    struct bgpm_core *core = ppl_mock_core(set);
    uint64_t running = ppl_mock_active_counters(set);
    for (unsigned counter = 0; counter < UPC_P_NUM_COUNTERS; counter++)
        if (!core->counters[counter].enabled)
            running &= ~ppl_mock_punit_bit(counter);
    ppl_mock_enable_counters(core, running, false);
    return running;
}

/** Re-arms the counters that have wrapped, and gives those that the user armed. */
static uint64_t rearm_counters(struct bgpm_set *set, bool *turn_is_over)
{
    uint64_t vector = 0;
    for (unsigned index = 0; index < ppl_mock_slot_count(&set->layout); index++) {
        if (SLOT->group != set->multiplex.active || !SLOT->period)
            continue;
        uint64_t events = ppl_mock_counter_rearm(&ppl_mock_core(set)->counters[SLOT->counter]);
        SLOT->overflowed += events;
        if (events && index < set->layout.count)
            vector |= ppl_mock_punit_bit(SLOT->counter);
        else if (events)
            *turn_is_over = true;
    }
    return vector;
}

/* Counters that ran before the handler run after it, even if it called Bgpm_Stop(). */
static void serve(const struct interruption *at)
{
    struct bgpm_set *set = *ppl_mock_applied(BGPMUnitType_PUNIT);
    uint64_t paused = set ? pause_counters(set) : 0;
    call_handler(BGPMUnitType_L2, ppl_mock_shared_overflows(&ppl_mock_node->l2), at);
    call_handler(BGPMUnitType_IO, ppl_mock_shared_overflows(&ppl_mock_node->io), at);
    if (!set)
        return;
    bool turn_is_over = false;
    call_handler(BGPMUnitType_PUNIT, rearm_counters(set, &turn_is_over), at);
    if (turn_is_over) {
        ppl_mock_switch_group(set);
        paused = ppl_mock_active_counters(set);
    }
    ppl_mock_enable_counters(ppl_mock_core(set), paused, true);
}

void ppl_mock_handle_signal(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info;
    int saved_errno = errno;
    struct interruption at = {.address = (uintptr_t)ppl_sim_interrupted_at(&context)};
    at.context = context;
    struct bgpm_thread *self = ppl_mock_self();
    ppl_sim_lock();
    if (self->initialised) {
        self->in_handler = true;
        serve(&at);
        self->in_handler = false;
    }
    ppl_sim_unlock();
    errno = saved_errno;
}

#define OVERFLOW_CALL(handle, needs, body) \
    BGPM_CALL(handle, BGPM_ASSIGNED | (needs), set->unit->arm ? (body) : BGPM_EINV_OP)

static int set_period(struct bgpm_set *set, unsigned index, uint64_t period)
{
    if (period == 0 || period > UINT64_C(1) << 63)
        return BGPM_EINV_OVF;
    return index < set->layout.count ? set->unit->arm(set, SLOT, period) : BGPM_EINV_EVT_IDX;
}

int Bgpm_SetOverflow(unsigned handle, unsigned index, uint64_t period)
{
    return OVERFLOW_CALL(handle, BGPM_OWNER, set_period(set, index, period));
}

int Bgpm_SetOverflowHandler(unsigned handle, Bgpm_OverflowHandler_t handler)
{
    return OVERFLOW_CALL(handle, BGPM_OWNER, (set->handler = handler, 0));
}

static int get_period(const struct bgpm_set *set, unsigned index, uint64_t *period,
                      Bgpm_OverflowHandler_t *handler)
{
    if (!period || !handler)
        return BGPM_EINV_PARM;
    if (index >= set->layout.count)
        return BGPM_EINV_EVT_IDX;
    *period = set->unit == &ppl_mock_punit ? SLOT->period
                                           : ppl_mock_shared(set)->counters[SLOT->counter].period;
    *handler = set->handler;
    return 0;
}

int Bgpm_GetOverflow(unsigned handle, unsigned index, uint64_t *period,
                     Bgpm_OverflowHandler_t *handler)
{
    return OVERFLOW_CALL(handle, BGPM_ANY_SET, get_period(set, index, period, handler));
}

/** The first armed event of the active group on that counter, or the number of events. */
static unsigned armed_on(const struct bgpm_set *set, unsigned counter)
{
    unsigned index = 0;
    while (index < set->layout.count &&
           !(SLOT->period && SLOT->counter == counter && SLOT->group == set->multiplex.active))
        index++;
    return index;
}

static int decode(const struct bgpm_set *set, uint64_t vector, unsigned *indices, unsigned *length)
{
    if (!indices || !length)
        return BGPM_EINV_PARM;
    bool is_punit = set->unit == &ppl_mock_punit;
    unsigned found = 0, room = *length;
    for (unsigned counter = 0; counter < BGPM_SHARED_COUNTERS; counter++) {
        if (!(vector & (is_punit ? ppl_mock_punit_bit(counter) : ppl_mock_shared_bit(counter))))
            continue;
        unsigned index = armed_on(set, counter);
        if (index < set->layout.count && found++ < room)
            indices[found - 1] = index;
    }
    *length = found;
    return found > room ? BGPM_EARRAY_TOO_SMALL : 0;
}

int Bgpm_GetOverflowEventIndices(unsigned handle, uint64_t counters, unsigned *indices,
                                 unsigned *length)
{
    return OVERFLOW_CALL(handle, BGPM_OWNER | BGPM_NO_FAULT,
                         decode(set, counters, indices, length));
}
