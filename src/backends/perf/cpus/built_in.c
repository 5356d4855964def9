#include "backends/perf/cpus/built_in.h"

#include "backends/perf/cpus/cores.h"
#include "common/error.h"

#include <errno.h>
#include <stdlib.h>
#include <strings.h>

static const struct ppl_perf_row *rows_of(const struct ppl_perf_cpu *cpu)
{
    static const struct ppl_perf_row *const tables[] = {
        [PPL_PERF_INTEL] = ppl_perf_intel_rows,
        [PPL_PERF_AMD] = ppl_perf_amd_rows,
        [PPL_PERF_ARM] = ppl_perf_arm_rows,
        [PPL_PERF_POWER] = ppl_perf_power_rows,
        [PPL_PERF_SIM] = NULL,
    };
    return cpu->count ? tables[cpu->models[0]->family] : NULL;
}

/** The next mask after @p row, an event or one of its masks, that one of @p models has. */
static const struct ppl_perf_row *next_mask(const struct ppl_perf_row *row, unsigned models)
{
    while ((++row)->kind == PPL_PERF_MASK)
        if (row->models & models)
            return row;
    return NULL;
}

/** The first event from @p row on that one of @p models has. */
static const struct ppl_perf_row *event_from(const struct ppl_perf_row *row, unsigned models)
{
    for (; row && row->kind != PPL_PERF_END_OF_ROWS; row++)
        if (row->kind != PPL_PERF_MASK && ((row->models & models) || next_mask(row, models)))
            return row;
    return NULL;
}

/** Whether @p word is @p key and a number up to @p largest. */
static bool read_number(struct ppl_perf_word word, const char *key, int base, unsigned largest,
                        uint64_t *value)
{
    if (strncasecmp(word.text, key, strlen(key)) != 0)
        return false;
    const char *digits = word.text + strlen(key);
    char *end;
    *value = strtoull(digits, &end, base);
    return strspn(digits, "0123456789abcdefABCDEF") > 0 && end == word.text + word.length &&
           *value <= largest;
}

/* What a name may give by number on Intel, as libpfm4 spells it: mask, threshold and inversion. */
static const struct field {
    char key[3];
    uint8_t base, shift, largest;
} intel_fields[] = {{"0x", 16, 8, 0xff}, {"c=", 0, 24, 0xff}, {"i=", 0, 23, 1}};

enum { EVENT_BITS = 0xff, MASK_BITS = 0xff00, FIRST_MODIFIER = 1 << 16 };

/** Adds a word of that kind to *config, and notes in *given which bits it stands for. */
static bool take_intel_field(struct ppl_perf_word word, uint64_t *config, uint64_t *given)
{
    for (size_t i = 0; i < PPL_COUNT_OF(intel_fields); i++) {
        const struct field *field = &intel_fields[i];
        uint64_t value, bits = (uint64_t)field->largest << field->shift;
        if ((*given & bits) || !read_number(word, field->key, field->base, field->largest, &value))
            continue;
        *config |= value << field->shift;
        *given |= bits;
        return true;
    }
    return false;
}

/** False for anything that the tables do not settle, which is left to libpfm4. */
static bool encode(const struct ppl_perf_model *model, const struct ppl_perf_row *event,
                   const char *masks, uint64_t *config)
{
    const struct ppl_perf_row *first = next_mask(event, model->bit);
    *config = event->config;
    if (!first)
        return (event->models & model->bit) && !*masks;

    uint64_t by_number = 0, given = 0;
    size_t named = 0;
    for (struct ppl_perf_word word; ppl_perf_take_word(&masks, &word);) {
        const struct ppl_perf_row *mask = first;
        while (mask && !ppl_perf_word_is(word, mask->name))
            mask = next_mask(mask, model->bit);
        if (!mask &&
            (model->family != PPL_PERF_INTEL || !take_intel_field(word, &by_number, &given)))
            return false;
        *config |= mask ? mask->config : 0;
        named += mask != NULL;
    }
    /* Some masks bring their own modifiers. */
    if (given && *config >= FIRST_MODIFIER)
        return false;
    *config |= by_number | (first->config & EVENT_BITS);
    named += (given & MASK_BITS) != 0;
    return named == 1 || (named > 1 && event->kind == PPL_PERF_ADDS_MASKS);
}

static bool is_meant(const struct ppl_perf_model *model, struct ppl_perf_word pmu)
{
    return !pmu.length || ppl_perf_word_is(pmu, model->pmu);
}

static unsigned bits_of(const struct ppl_perf_cpu *cpu, struct ppl_perf_word pmu)
{
    unsigned bits = 0;
    for (size_t i = 0; i < cpu->count; i++)
        bits |= is_meant(cpu->models[i], pmu) ? cpu->models[i]->bit : 0;
    return bits;
}

void ppl_perf_take_row(struct ppl_perf_event *event)
{
    event->source = PPL_PERF_BUILT_IN;
    event->entry =
        (struct ppl_hal_event){.name = event->row->name, .description = event->row->description};
    event->unit = PPL_PERF_IN_CORE;
    event->type = PERF_TYPE_RAW;
}

bool ppl_perf_find_built_in(const struct ppl_perf_cpu *cpu, struct ppl_perf_word pmu,
                            struct ppl_perf_word name, const char *masks,
                            struct ppl_perf_event *event)
{
    event->row_models = bits_of(cpu, pmu);
    event->row = event_from(rows_of(cpu), event->row_models);
    while (event->row && !ppl_perf_word_is(name, event->row->name))
        event->row = event_from(event->row + 1, event->row_models);

    for (size_t i = 0; event->row && i < cpu->count; i++) {
        struct ppl_perf_code code = {.type = cpu->types[i], .cpu = -1};
        if (is_meant(cpu->models[i], pmu) &&
            encode(cpu->models[i], event->row, masks, &code.config))
            ppl_perf_add_code(event, code);
    }
    if (!event->codes)
        return false;
    ppl_perf_take_row(event);
    event->config = event->codes[0].config;
    return true;
}

bool ppl_perf_built_in_mask(const struct ppl_perf_event *event, size_t *index,
                            struct ppl_hal_mask *out)
{
    for (const struct ppl_perf_row *mask = event->row;
         mask && (mask = next_mask(mask, event->row_models)); --*index) {
        if (*index == 0) {
            *out = (struct ppl_hal_mask){mask->name, mask->description, false};
            return true;
        }
    }
    return false;
}

const struct ppl_perf_row *ppl_perf_built_in_after(const struct ppl_perf_row *previous)
{
    struct ppl_perf_cpu cpu;
    if (ppl_perf_recognise(&cpu) != PAPI_OK)
        return NULL;
    return event_from(previous ? previous + 1 : rows_of(&cpu),
                      bits_of(&cpu, (struct ppl_perf_word){"", 0}));
}

/* It gives an x86 CPU that it does not know the few events that all of Intel's have. */
static bool libpfm_lacks(const struct ppl_perf_cpu *cpu)
{
    struct ppl_hal_pmu first;
    int result = ppl_hal_encoding_pmu(0, &first);
    if (result != 0)
        return result == -ENOENT;
    return cpu->count ? !ppl_perf_libpfm_has(cpu->models[0]->pmu)
                      : !first.is_core || strcmp(first.name, "ix86arch") == 0;
}

int ppl_perf_explain_old_libpfm(const struct ppl_perf_cpu *cpu, const char *name, int status)
{
    if (!libpfm_lacks(cpu))
        return status;
    const struct ppl_perf_core_pmu *pmus;
    const char *pmu = ppl_perf_core_pmus(&pmus) > 0 ? pmus[0].name : "cpu";
    char bits[2];
    bool has_masks =
        ppl_perf_read_text(bits, sizeof bits, PPL_PERF_DEVICES "/%s/format/umask", pmu) >= 0;
    return ppl_fail(
        status,
        "there is no event '%.200s' among those that 'papillon list' shows, and the "
        "installed libpfm4 does not know this CPU; get a newer one, or give the event's "
        "code as %s/event=0xNN%s/ or rNNN",
        name, pmu, has_masks ? ",umask=0xNN" : "");
}
