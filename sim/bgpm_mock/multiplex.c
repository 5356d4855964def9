/* The calls that set up multiplexing and tell the groups' times. */
#include "mock.h"

static int set_multiplex(struct bgpm_set *set, uint64_t period, int normalize, int group_size)
{
    if (normalize != BGPM_NOTNORMAL && normalize != BGPM_NORMAL)
        return BGPM_EINV_PARM;
    if (set->unit)
        return BGPM_ENOT_EMPTY;
    int refusal = ppl_mock_assign(set, PEVT_CYCLES);
    if (refusal)
        return refusal;
    set->multiplex.period = period;
    set->multiplex.normalize = normalize;
    set->layout.group_size = group_size < 7    ? BGPMMuxMinEvts
                             : group_size < 13 ? BGPMMuxMedEvts
                                               : BGPMMuxMaxEvts;
    return 0;
}

int Bgpm_SetMultiplex2(unsigned handle, uint64_t period, int normalize, RsvMuxCtrs group_size)
{
    return BGPM_CALL(handle, BGPM_OWNER, set_multiplex(set, period, normalize, (int)group_size));
}

int Bgpm_SetMultiplex(unsigned handle, uint64_t period, int normalize)
{
    return BGPM_CALL(handle, BGPM_OWNER, set_multiplex(set, period, normalize, BGPMMuxMinEvts));
}

static uint64_t group_cycles(const struct bgpm_set *set, unsigned group)
{
    if (!set->layout.group_size)
        return 0;
    return ppl_mock_raw_count(set, &set->layout.slots[set->layout.count + group]);
}

static uint64_t longest_cycles(const struct bgpm_set *set)
{
    uint64_t longest = 0;
    for (unsigned group = 0; group < set->layout.groups; group++) {
        uint64_t cycles = group_cycles(set, group);
        longest = cycles > longest ? cycles : longest;
    }
    return longest;
}

/* IBM's library takes the active group's number for the index of an event. */
uint64_t ppl_mock_normalize(const struct bgpm_set *set, uint64_t count)
{
    uint64_t cycles = group_cycles(set, set->layout.slots[set->multiplex.active].group);
    return cycles ? (uint64_t)((double)count * ((double)longest_cycles(set) / (double)cycles))
                  : count;
}

#define PUNIT_CALL(handle, body) \
    BGPM_CALL(handle, BGPM_ASSIGNED, set->unit == &ppl_mock_punit ? (body) : BGPM_EINV_OP)

static unsigned group_count(const struct bgpm_set *set)
{
    return set->layout.group_size ? set->layout.groups : 1;
}

static int get_stats(const struct bgpm_set *set, Bgpm_MuxStats_t *stats)
{
    if (!stats)
        return BGPM_EINV_PARM;
    *stats = (Bgpm_MuxStats_t){
        .active = set->layout.group_size != 0,
        .period = set->multiplex.period,
        .normalize = set->multiplex.normalize,
        .numGrps = group_count(set),
        .maxEvtsPerGrp = set->layout.group_size,
        .numSwitches = set->multiplex.switches,
    };
    for (unsigned group = 0; group < set->layout.groups; group++)
        stats->elapsedCycles += group_cycles(set, group);
    return 0;
}

int Bgpm_GetMultiplex(unsigned handle, Bgpm_MuxStats_t *stats)
{
    return PUNIT_CALL(handle, get_stats(set, stats));
}

int Bgpm_GetMuxGroups(unsigned handle)
{
    return PUNIT_CALL(handle, (int)group_count(set));
}

static int get_group_cycles(const struct bgpm_set *set, unsigned group, uint64_t *cycles)
{
    if (group >= group_count(set))
        return BGPM_EINV_PARM;
    *cycles = group_cycles(set, group);
    return 0;
}

uint64_t Bgpm_GetMuxElapsedCycles(unsigned handle, unsigned group)
{
    uint64_t cycles = 0;
    int refusal = PUNIT_CALL(handle, get_group_cycles(set, group, &cycles));
    return refusal ? (uint64_t)refusal : cycles;
}

static int get_event_cycles(const struct bgpm_set *set, unsigned index, uint64_t *cycles)
{
    if (index >= set->layout.count)
        return BGPM_EINV_EVT_IDX;
    *cycles = set->multiplex.normalize ? longest_cycles(set) : group_cycles(set, SLOT->group);
    return 0;
}

uint64_t Bgpm_GetMuxEventElapsedCycles(unsigned handle, unsigned index)
{
    uint64_t cycles = 0;
    int refusal = PUNIT_CALL(handle, get_event_cycles(set, index, &cycles));
    return refusal ? (uint64_t)refusal : cycles;
}

static int switch_on_request(struct bgpm_set *set)
{
    if (!set->layout.group_size)
        return BGPM_EINV_OP;
    if (set != *ppl_mock_applied(BGPMUnitType_PUNIT))
        ppl_mock_crash("Bgpm_SwitchMux on a set that is not the applied one");
    ppl_mock_switch_group(set);
    ppl_mock_enable_counters(ppl_mock_core(set), ppl_mock_active_counters(set), set->counting);
    return 0;
}

int Bgpm_SwitchMux(unsigned handle)
{
    return BGPM_CALL(handle, BGPM_OWNER | BGPM_ASSIGNED, switch_on_request(set));
}
