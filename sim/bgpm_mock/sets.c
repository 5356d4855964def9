/* The calls that every unit has: adding, listing, control and reading. */
#include "machine/source.h"
#include "mock.h"

#include <limits.h>

#define CONTROL (BGPM_OWNER | BGPM_ASSIGNED)

int ppl_mock_assign(struct bgpm_set *set, unsigned first_id)
{
    static const struct bgpm_unit *const units[] = {
        NULL, &ppl_mock_punit, &ppl_mock_l2, &ppl_mock_io, &ppl_mock_network, &ppl_mock_kernel};
    if (set->unit)
        return 0;
    if (first_id == 0 || first_id > INT_MAX)
        ppl_mock_crash("a set's first event has an id that is not positive");
    const struct bgpm_unit *unit = units[ppl_mock_unit_of(first_id)];
    if (!unit)
        return BGPM_EUNREC_EVTID;
    if (ppl_mock_node->mode != BGPM_MODE_SWDISTRIB)
        return BGPM_ENOTIMPL;
    int refusal = unit->open ? unit->open(set, first_id) : 0;
    if (!refusal)
        set->unit = unit;
    return refusal;
}

/* IBM's library takes an event that never happens, so the source's answer changes nothing. */
static void tell_source(const struct bgpm_slot *slot)
{
    if (!ppl_sim_source()->admit)
        return;
    struct ppl_sim_meter meter;
    ppl_mock_meter(slot, 0, &meter);
    ppl_sim_source()->admit(&meter, -1);
}

int ppl_mock_append(struct bgpm_layout *layout, const unsigned *ids, unsigned count)
{
    struct bgpm_slot *slots =
        ppl_mock_grow(layout->slots, 2 * ((size_t)layout->count + count) * sizeof *slots);
    if (!slots)
        return BGPM_ENOMEM;
    layout->slots = slots;
    for (unsigned i = 0; i < count; i++) {
        const struct bgpm_event *event = &ppl_mock_events[ids[i]];
        slots[layout->count++] = (struct bgpm_slot){
            .id = ids[i],
            .counter = event->selector,
            .selector = event->selector,
            .counts_flops = event->source == UPC_ES_OP_FP_OPS,
        };
        tell_source(&slots[layout->count - 1]);
    }
    return 0;
}

static int add(struct bgpm_set *set, const unsigned *ids, unsigned count)
{
    if (!ids || count == 0)
        return BGPM_EINV_PARM;
    int refusal = ppl_mock_assign(set, ids[0]);
    if (refusal)
        return refusal;
    for (unsigned i = 0; i < count; i++) {
        BgpmUnitTypes type = ppl_mock_unit_of(ids[i]);
        if (type != set->unit->type)
            return type ? BGPM_ECONF_UNIT : BGPM_EINV_EVENT;
    }
    return set->frozen ? BGPM_EES_FROZEN : set->unit->add(set, ids, count);
}

int Bgpm_AddEvent(unsigned handle, unsigned id)
{
    return BGPM_CALL(handle, BGPM_OWNER, add(set, &id, 1));
}

int Bgpm_AddEventList(unsigned handle, unsigned *ids, unsigned count)
{
    return BGPM_CALL(handle, BGPM_OWNER, add(set, ids, count));
}

int Bgpm_NumEvents(unsigned handle)
{
    int count = BGPM_CALL(handle, BGPM_ANY_SET, (int)set->layout.count);
    return count == BGPM_EINV_SET_HANDLE ? 0 : count;
}

int Bgpm_GetUnitType(unsigned handle)
{
    int type = BGPM_CALL(handle, BGPM_ANY_SET, set->unit ? (int)set->unit->type : 0);
    return type == BGPMUnitType_CNK ? BGPMUnitType_NW : type; /* IBM's slip */
}

static int find(const struct bgpm_layout *layout, unsigned id, unsigned index)
{
    while (index < layout->count && layout->slots[index].id != id)
        index++;
    return (int)index;
}

int Bgpm_GetEventIndex(unsigned handle, unsigned id, unsigned start)
{
    return BGPM_EVENT_CALL(handle, start, BGPM_ANY_SET, find(&set->layout, id, start));
}

int Bgpm_GetEventId(unsigned handle, unsigned index)
{
    return BGPM_EVENT_CALL(handle, index, BGPM_ANY_SET, (int)SLOT->id);
}

const char *Bgpm_GetEventLabel(unsigned handle, unsigned index)
{
    int id = Bgpm_GetEventId(handle, index);
    return id < 0 ? NULL : ppl_mock_events[id].label;
}

static int apply(struct bgpm_set *set)
{
    if (Kernel_ProcessorID() != ppl_mock_self()->cpu)
        return BGPM_ESWTHD_MOVED;
    return set->unit->apply ? set->unit->apply(set) : BGPM_EINV_OP;
}

int Bgpm_Apply(unsigned handle)
{
    return BGPM_CALL(handle, CONTROL, apply(set));
}

int Bgpm_Start(unsigned handle)
{
    return BGPM_CALL(handle, CONTROL, set->unit->start(set));
}

int Bgpm_Stop(unsigned handle)
{
    return BGPM_CALL(handle, CONTROL | BGPM_NO_FAULT, set->unit->stop(set));
}

int Bgpm_Reset(unsigned handle)
{
    return BGPM_CALL(handle, CONTROL, set->unit->reset(set));
}

static int reset_and_start(struct bgpm_set *set, int *passed_over)
{
    int refusal = set->unit->reset(set);
    if (refusal && !set->layout.group_size)
        return refusal;
    *passed_over = refusal;
    int started = set->unit->start(set);
    return started < 0 && !refusal ? started : 0;
}

int Bgpm_ResetStart(unsigned handle)
{
    int passed_over = 0;
    int result = BGPM_CALL(handle, CONTROL, reset_and_start(set, &passed_over));
    /* A multiplexed set starts although its reset was refused, unless that ends the process. */
    ppl_mock_report(__func__, passed_over);
    return result;
}

static int read_event(struct bgpm_set *set, unsigned index, uint64_t *value)
{
    return value ? set->unit->read(set, index, value) : BGPM_EINV_PARM;
}

int Bgpm_ReadEvent(unsigned handle, unsigned index, uint64_t *value)
{
    return BGPM_CALL(handle, BGPM_ASSIGNED, read_event(set, index, value));
}

static int read_all(struct bgpm_set *set, uint64_t *values, unsigned *length)
{
    if (!values || !length)
        return BGPM_EINV_PARM;
    int result = *length < set->layout.count ? BGPM_EARRAY_TOO_SMALL : 0;
    *length = set->layout.count;
    for (unsigned i = 0; i < set->layout.count && result >= 0; i++)
        result = set->unit->read(set, i, &values[i]);
    return result;
}

int Bgpm_ReadEventList(unsigned handle, uint64_t *values, unsigned *length)
{
    return BGPM_CALL(handle, BGPM_ASSIGNED, read_all(set, values, length));
}

int Bgpm_WriteEvent(unsigned handle, unsigned index, uint64_t value)
{
    return BGPM_CALL(handle, CONTROL,
                     set->unit->write ? set->unit->write(set, index, value) : BGPM_EINV_OP);
}
