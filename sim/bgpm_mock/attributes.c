/* Settings of a core, and of one event in a set. */
#include "mock.h"

enum { XU_MASK_BITS = 28, QFPU_MASK_BITS = 22, LARGEST_SCALE = 3 };

static int check_changeable_punit(const struct bgpm_set *set)
{
    if (set->unit != &ppl_mock_punit)
        return BGPM_EINV_OP;
    return set->frozen ? BGPM_EES_FROZEN : 0;
}

static int set_context(struct bgpm_set *set, Bgpm_Context context)
{
    if ((unsigned)context > BGPM_CTX_BOTH)
        return BGPM_EINV_PARM;
    int refusal = ppl_mock_assign(set, PEVT_CYCLES);
    if (!refusal)
        refusal = check_changeable_punit(set);
    if (refusal)
        return refusal;
    return ppl_mock_fix_context(ppl_mock_core(set), context) ? 0 : BGPM_ECTX_MISMATCH;
}

int Bgpm_SetContext(unsigned handle, Bgpm_Context context)
{
    return BGPM_CALL(handle, BGPM_OWNER, set_context(set, context));
}

static int allow_mixed_context(struct bgpm_set *set)
{
    int refusal = ppl_mock_assign(set, PEVT_CYCLES);
    if (refusal)
        return refusal;
    if (set->unit != &ppl_mock_punit)
        return BGPM_EINV_OP;
    ppl_mock_core(set)->settings.mixed_context = true;
    return 0;
}

int Bgpm_AllowMixedContext(unsigned handle)
{
    return BGPM_CALL(handle, BGPM_OWNER, allow_mixed_context(set));
}

static int set_sqrt_scale(struct bgpm_set *set, unsigned scale)
{
    int refusal = scale > LARGEST_SCALE ? BGPM_EINV_PARM : check_changeable_punit(set);
    if (refusal)
        return refusal;
    struct bgpm_settings *settings = &ppl_mock_core(set)->settings;
    if (settings->has_sqrt_scale && settings->sqrt_scale != scale)
        return BGPM_ESQRT_SCALE_MISMATCH;
    settings->has_sqrt_scale = true;
    settings->sqrt_scale = scale;
    return 0;
}

int Bgpm_SetFpSqrScale(unsigned handle, ushort scale)
{
    return BGPM_CALL(handle, BGPM_OWNER | BGPM_ASSIGNED, set_sqrt_scale(set, scale));
}

/* In IBM's library too, this sets the weight of square roots. */
int Bgpm_SetFpDivScale(unsigned handle, ushort scale)
{
    return Bgpm_SetFpSqrScale(handle, scale);
}

static int set_word(const struct bgpm_set *set, uint64_t *word, uint64_t value)
{
    if (set->unit == &ppl_mock_punit && set->frozen)
        return BGPM_EES_FROZEN;
    *word = value;
    return 0;
}

static int give(uint64_t value, uint64_t *to)
{
    if (!to)
        return BGPM_EINV_PARM;
    *to = value;
    return 0;
}

int Bgpm_SetEventUser1(unsigned handle, unsigned index, uint64_t value)
{
    return BGPM_EVENT_CALL(handle, index, BGPM_OWNER, set_word(set, &SLOT->user[0], value));
}

int Bgpm_SetEventUser2(unsigned handle, unsigned index, uint64_t value)
{
    return BGPM_EVENT_CALL(handle, index, BGPM_OWNER, set_word(set, &SLOT->user[1], value));
}

int Bgpm_GetEventUser1(unsigned handle, unsigned index, uint64_t *value)
{
    return BGPM_EVENT_CALL(handle, index, BGPM_ANY_SET, give(SLOT->user[0], value));
}

int Bgpm_GetEventUser2(unsigned handle, unsigned index, uint64_t *value)
{
    return BGPM_EVENT_CALL(handle, index, BGPM_ANY_SET, give(SLOT->user[1], value));
}

/* A mask only ever gains bits, and those out of range are dropped. */
static int add_to_mask(struct bgpm_set *set, struct bgpm_slot *slot, unsigned id, uint64_t mask)
{
    int refusal = check_changeable_punit(set);
    if (refusal)
        return refusal;
    if (slot->id != id)
        return BGPM_EUNSUP_ATTRIB;
    unsigned bits = id == PEVT_INST_XU_GRP_MASK ? XU_MASK_BITS : QFPU_MASK_BITS;
    slot->selector |= (uint32_t)mask & ((1U << bits) - 1);
    return 0;
}

static int get_mask(const struct bgpm_set *set, unsigned index, unsigned id, uint64_t *mask)
{
    if (set->unit != &ppl_mock_punit)
        return BGPM_EINV_OP;
    return SLOT->id == id ? give(SLOT->selector, mask) : BGPM_EUNSUP_ATTRIB;
}

int Bgpm_SetXuGrpMask(unsigned handle, unsigned index, uint64_t mask)
{
    return BGPM_EVENT_CALL(handle, index, BGPM_OWNER,
                           add_to_mask(set, SLOT, PEVT_INST_XU_GRP_MASK, mask));
}

int Bgpm_SetQfpuGrpMask(unsigned handle, unsigned index, uint64_t mask)
{
    return BGPM_EVENT_CALL(handle, index, BGPM_OWNER,
                           add_to_mask(set, SLOT, PEVT_INST_QFPU_GRP_MASK, mask));
}

int Bgpm_GetXuGrpMask(unsigned handle, unsigned index, uint64_t *mask)
{
    return BGPM_EVENT_CALL(handle, index, BGPM_ANY_SET,
                           get_mask(set, index, PEVT_INST_XU_GRP_MASK, mask));
}

int Bgpm_GetQfpuGrpMask(unsigned handle, unsigned index, uint64_t *mask)
{
    return BGPM_EVENT_CALL(handle, index, BGPM_ANY_SET,
                           get_mask(set, index, PEVT_INST_QFPU_GRP_MASK, mask));
}

static int set_counts_flops(const struct bgpm_set *set, struct bgpm_slot *slot, bool on)
{
    int refusal = check_changeable_punit(set);
    if (refusal)
        return refusal;
    UPC_EventSources_t source = ppl_mock_events[slot->id].source;
    if (source < UPC_ES_OP_AXU || source > UPC_ES_OP_FP_INSTR)
        return BGPM_EUNSUP_ATTRIB;
    slot->counts_flops = on;
    return 0;
}

int Bgpm_SetQfpuFp(unsigned handle, unsigned index, ushort count_flops)
{
    return BGPM_EVENT_CALL(handle, index, BGPM_OWNER, set_counts_flops(set, SLOT, count_flops));
}

static int set_channels(const struct bgpm_set *set, struct bgpm_slot *slot, uint32_t channels)
{
    if (set->unit != &ppl_mock_network)
        return BGPM_EINV_OP;
    if (slot->id < PEVT_NW_SENT || slot->id > PEVT_NW_RECV_FIFO)
        return BGPM_EUNSUP_ATTRIB;
    slot->selector = channels;
    return 0;
}

int Bgpm_SetEventVirtChannels(unsigned handle, unsigned index, UPC_NW_Vchannels channels)
{
    return BGPM_EVENT_CALL(handle, index, BGPM_OWNER, set_channels(set, SLOT, channels));
}
