/* From a code to what it counts, as the hardware reads its bits. */
#include "cpus/events.h"

#include "cpus/words.h"

enum { UNIT_MASK = 0xff00, LOW_DIGIT = 0x0f00, HIGH_DIGIT = 0xf000 };

/* Intel's offcore response register: a request, and where it was answered without a snoop. */
#define ANYWHERE (UINT64_C(1) << 16)
#define IN_L3 (UINT64_C(1) << 19 | UINT64_C(1) << 32)
#define IN_MEMORY (UINT64_C(1) << 26 | UINT64_C(1) << 32)
// clang-format off
#define ANSWERS(request, access)                                             \
    {.config1 = (request) | ANYWHERE, .weight = {FROM(access, L3, MEMORY)}}, \
    {.config1 = (request) | IN_L3, .weight = {FROM(access, L3, L3)}},        \
    {.config1 = (request) | IN_MEMORY, .weight = {FROM(access, MEMORY, MEMORY)}}
// clang-format on

static const struct ppl_sim_mask offcore_answers[] = {ANSWERS(1, LOADS), ANSWERS(2, STORES),
                                                      ANSWERS(4, FETCHES)};

const struct ppl_sim_entry *ppl_sim_entry_at(const struct ppl_sim_catalog *catalog, size_t index)
{
    for (size_t list = 0; list < PPL_SIM_CATALOG_LISTS && catalog->lists[list]; list++)
        for (const struct ppl_sim_entry *entry = catalog->lists[list]; entry->name; entry++)
            if (index-- == 0)
                return entry;
    return NULL;
}

/* What two masks both select counts once. */
static void weigh(uint8_t *weight, int more, enum ppl_sim_masking masking)
{
    if (masking == PPL_SIM_BY_SUM && more > 0)
        more += *weight;
    if (*weight < more)
        *weight = (uint8_t)more;
}

/* @return false for a code that is only a name. */
static bool include(const struct ppl_sim_mask *code, enum ppl_sim_masking masking,
                    struct ppl_sim_counting *counting)
{
    bool has_weights = false;
    for (int i = 0; i < PAPILLON_SIM_TOTALS; i++) {
        weigh(&counting->meter.weight[i], code->weight[i], masking);
        weigh(&counting->less.weight[i], -code->weight[i], masking);
        has_weights |= code->weight[i] != 0;
    }
    counting->never &= !has_weights;
    return has_weights || code->never;
}

static bool decode_listed(const struct ppl_sim_entry *entry, uint64_t config,
                          struct ppl_sim_counting *counting)
{
    for (const struct ppl_sim_mask *code = entry->codes; code->description; code++)
        if (code->config == config && include(code, entry->masking, counting))
            return true;
    return false;
}

/* Every bit of the mask must belong to a code that is modelled. */
static bool decode_combined(const struct ppl_sim_entry *entry, uint64_t config,
                            struct ppl_sim_counting *counting)
{
    struct ppl_sim_counting sum = *counting;
    uint64_t explained = 0;
    for (const struct ppl_sim_mask *code = entry->codes; code->description; code++) {
        uint64_t bits = code->config & UNIT_MASK, field = bits;
        if (entry->masking == PPL_SIM_BY_DIGITS)
            field = bits & LOW_DIGIT ? LOW_DIGIT : HIGH_DIGIT;
        if (bits && (config & (field | ~(uint64_t)UNIT_MASK)) == code->config &&
            include(code, entry->masking, &sum))
            explained |= code->config;
    }
    if (!explained || explained != config)
        return false;
    *counting = sum;
    return true;
}

static bool decode_offcore(uint64_t response, struct ppl_sim_counting *counting)
{
    bool any = false;
    counting->is_offcore = true;
    for (size_t i = 0; i < PPL_COUNT_OF(offcore_answers); i++)
        if ((response & offcore_answers[i].config1) == offcore_answers[i].config1)
            any |= include(&offcore_answers[i], PPL_SIM_OFFCORE, counting);
    return any;
}

bool ppl_sim_decode(const struct ppl_sim_catalog *catalog, uint64_t config, uint64_t config1,
                    struct ppl_sim_counting *counting)
{
    counting->never = true;
    const struct ppl_sim_entry *entry;
    for (size_t i = 0; (entry = ppl_sim_entry_at(catalog, i)); i++) {
        if (entry->masking == PPL_SIM_OFFCORE && entry->codes->config == config)
            return decode_offcore(config1, counting);
        if (decode_listed(entry, config, counting) ||
            (entry->masking != PPL_SIM_LISTED && decode_combined(entry, config, counting)))
            return true;
    }
    return false;
}
