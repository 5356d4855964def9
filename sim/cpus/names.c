#include "cpus/names.h"

#include "cpus/cpu.h"

#include <errno.h>
#include <stdlib.h>
#include <strings.h>

static const struct modifier {
    const char *name, *description;
    unsigned shift, most;
} modifiers[] = {
    {"e", "Count only the first of each run of such cycles; needs c", 18, 1},
    {"i", "Count the cycles with fewer events than c", 23, 1},
    {"c", "Count the cycles with at least so many events", 24, 255},
};

/* What libpfm4 takes for an offcore event whose name lacks a request, or a response. */
enum { REQUEST_BITS = 0xffff, ANY_REQUEST = 0x85b7, ANY_RESPONSE = 0x10000 };

bool ppl_sim_begins_with(const char *text, const char *name)
{
    size_t length = strcspn(text, ":");
    return length == strlen(name) && strncasecmp(text, name, length) == 0;
}

static const struct ppl_sim_libpfm_pmu *pmu_at(size_t index)
{
    const struct ppl_sim_libpfm_pmu *pmu = ppl_sim_cpu()->libpfm;
    for (; pmu->name && index; index--)
        pmu++;
    return pmu->name ? pmu : NULL;
}

static size_t named_masks(const struct ppl_sim_entry *entry)
{
    size_t count = 0;
    while (entry->codes[count].mask)
        count++;
    return count;
}

static int describe_pmu(size_t index, struct ppl_hal_pmu *out)
{
    const struct ppl_sim_libpfm_pmu *pmu = pmu_at(index);
    if (!pmu)
        return -ENOENT;
    *out =
        (struct ppl_hal_pmu){.name = pmu->name, .counters = pmu->counters, .is_core = pmu->is_core};
    while (ppl_sim_entry_at(pmu->catalog, (size_t)out->events))
        out->events++;
    return 0;
}

static int describe_event(size_t pmu, size_t index, struct ppl_hal_event *out)
{
    const struct ppl_sim_libpfm_pmu *owner = pmu_at(pmu);
    const struct ppl_sim_entry *entry = owner ? ppl_sim_entry_at(owner->catalog, index) : NULL;
    if (!entry)
        return -ENOENT;
    size_t modifier_count = owner->catalog->has_counter_masks ? PPL_COUNT_OF(modifiers) : 0;
    *out = (struct ppl_hal_event){pmu, index, entry->name, entry->description,
                                  named_masks(entry) + modifier_count};
    return 0;
}

static void describe_mask(const struct ppl_hal_event *event, size_t index, struct ppl_hal_mask *out)
{
    const struct ppl_sim_entry *entry = ppl_sim_entry_at(pmu_at(event->pmu)->catalog, event->index);
    size_t masks = named_masks(entry);
    if (index < masks)
        *out =
            (struct ppl_hal_mask){entry->codes[index].mask, entry->codes[index].description, false};
    else
        *out = (struct ppl_hal_mask){modifiers[index - masks].name,
                                     modifiers[index - masks].description, true};
}

static const struct ppl_sim_mask *find_mask(const struct ppl_sim_entry *entry, const char *word)
{
    for (const struct ppl_sim_mask *code = entry->codes; code->mask; code++)
        if (ppl_sim_begins_with(word, code->mask))
            return code;
    return NULL;
}

/* A modifier without a value is a flag that is set. */
static bool apply_modifier(const char *word, uint64_t *config)
{
    for (size_t i = 0; i < PPL_COUNT_OF(modifiers); i++) {
        if (strncasecmp(word, modifiers[i].name, 1) != 0)
            continue;
        char *end = (char *)word + 1;
        bool has_value = *end == '=';
        unsigned long value = has_value ? strtoul(word + 2, &end, 0) : 1;
        *config |= (uint64_t)value << modifiers[i].shift;
        return (has_value ? end > word + 2 : modifiers[i].most == 1) &&
               value <= modifiers[i].most && (!*end || *end == ':');
    }
    return false;
}

static int encode_masks(const struct ppl_sim_catalog *catalog, const struct ppl_sim_entry *entry,
                        const char *rest, struct ppl_sim_encoding *out)
{
    size_t masks = 0;
    while ((rest = strchr(rest, ':'))) {
        const struct ppl_sim_mask *code = find_mask(entry, ++rest);
        if (code) {
            out->config |= code->config;
            out->config1 |= code->config1;
            masks++;
        } else if (!catalog->has_counter_masks || !apply_modifier(rest, &out->config)) {
            return -EINVAL;
        }
    }
    if (masks)
        return masks > 1 && entry->masking == PPL_SIM_LISTED ? -EINVAL : 0;
    if (entry->codes->mask && !entry->usual_mask)
        return -ENODATA;
    out->config |= (entry->usual_mask ? find_mask(entry, entry->usual_mask) : entry->codes)->config;
    return 0;
}

static int encode_on(size_t pmu, const char *name, struct perf_event_attr *attr,
                     struct ppl_hal_event *event)
{
    const struct ppl_sim_libpfm_pmu *owner = pmu_at(pmu);
    const struct ppl_sim_entry *entry;
    size_t index = 0;
    while ((entry = ppl_sim_entry_at(owner->catalog, index)) &&
           !ppl_sim_begins_with(name, entry->name))
        index++;
    if (!entry)
        return -ENOENT;
    describe_event(pmu, index, event);

    struct ppl_sim_encoding code = {0};
    int result = encode_masks(owner->catalog, entry, name, &code);
    if (result)
        return result;
    if (entry->masking == PPL_SIM_OFFCORE)
        code.config1 |= (code.config1 & REQUEST_BITS ? 0 : ANY_REQUEST) |
                        (code.config1 > REQUEST_BITS ? 0 : ANY_RESPONSE);
    attr->type = owner->type;
    attr->config = code.config;
    attr->config1 = code.config1;
    attr->config2 = 0;
    return 0;
}

static int encode(const char *name, struct perf_event_attr *attr, struct ppl_hal_event *event)
{
    const char *colon = strchrnul(name, ':');
    bool has_prefix = colon[0] && colon[1] == ':';
    int result = -ENOENT;
    for (size_t pmu = 0; result == -ENOENT && pmu_at(pmu); pmu++)
        if (!has_prefix || ppl_sim_begins_with(name, pmu_at(pmu)->name))
            result = encode_on(pmu, has_prefix ? colon + 2 : name, attr, event);
    return result;
}

const struct ppl_sim_names ppl_sim_libpfm_names = {describe_pmu, describe_event, describe_mask,
                                                   encode};
