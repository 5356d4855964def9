/* From "[pmu::]EVENT[:mask][:key=value]..." to an encoding. */
#include "backends/perf/counting/request.h"
#include "backends/perf/cpus/built_in.h"
#include "backends/perf/cpus/cores.h"
#include "backends/perf/cpus/models.h"
#include "backends/perf/event.h"
#include "backends/perf/names/pmus.h"
#include "backends/perf/names/sockets.h"
#include "backends/perf/names/tracepoints.h"
#include "common/error.h"
#include "common/event_list.h"
#include "hal/memory.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_ENCODED_NAME = 1024, MAX_RAW_DIGITS = 16 };

static const char *after_prefix(const char *name)
{
    const char *colon = strchrnul(name, ':');
    return colon[0] == ':' && colon[1] == ':' ? colon + 2 : name;
}

const char *ppl_perf_name_suffix(const char *name)
{
    return strchrnul(after_prefix(name), ':');
}

static int unknown(const char *name)
{
    return ppl_fail(PAPI_ENOEVNT, "there is no event '%.200s'; 'papillon list' shows the names",
                    name);
}

/** Takes the kernel's qualifiers out of @p suffix, and leaves the other words in @p masks. */
static int split_suffix(const char *suffix, struct ppl_perf_event *event, char *masks)
{
    *masks = '\0';
    for (struct ppl_perf_word word; ppl_perf_take_word(&suffix, &word);) {
        int taken = ppl_perf_parse_qualifier(word, &event->qualifiers);
        if (taken < 0)
            return taken;
        if (!taken) {
            *masks++ = ':';
            masks = mempcpy(masks, word.text, word.length);
            *masks = '\0';
        }
    }
    return PAPI_OK;
}

/* "r" and a hexadecimal code. It needs a decimal digit, or such words as "read" would be codes. */
static bool find_raw(struct ppl_perf_word name, struct ppl_perf_event *event)
{
    size_t digits = name.length - 1;
    if (name.text[0] != 'r' || digits > MAX_RAW_DIGITS ||
        strspn(name.text + 1, "0123456789abcdefABCDEF") != digits ||
        strcspn(name.text + 1, "0123456789") >= digits)
        return false;
    event->source = PPL_PERF_RAW;
    event->entry.name = "r0000";
    event->entry.description = "The processor's event with this hexadecimal code";
    event->unit = PPL_PERF_IN_CORE;
    event->type = PERF_TYPE_RAW;
    event->config = strtoull(name.text + 1, NULL, 16);
    return true;
}

static int explain_encoding(int failure, const char *name, bool prefixed)
{
    if (failure == -EINVAL)
        return ppl_fail(PAPI_EATTR,
                        "'%.200s' has a qualifier that is unknown or clashes with another; "
                        "'papi_native_avail -e %.*s' lists them",
                        name, (int)(ppl_perf_name_suffix(name) - name), name);
    /* A bare name may well be another component's, or a slip of the pen. */
    if (failure == -ELIBACC)
        return ppl_fail(prefixed ? PAPI_EATTR : PAPI_ENOEVNT,
                        "'%.200s' is not a generic event, and " PPL_PERF_NO_LIBPFM, name);
    return failure == -ENOENT ? unknown(name) : ppl_perf_check_encoding(failure);
}

static int encode(const char *name, bool prefixed, struct ppl_perf_event *event)
{
    struct perf_event_attr attr = {.size = sizeof attr};
    struct ppl_hal_pmu pmu;
    int status = ppl_hal_encode(name, &attr, &event->entry);
    event->needs_mask = status == -ENODATA;
    if (status == 0 || event->needs_mask)
        status = ppl_hal_encoding_pmu(event->entry.pmu, &pmu);
    if (status != 0)
        return explain_encoding(status, name, prefixed);
    event->source = PPL_PERF_ENCODED;
    event->unit = pmu.is_core ? PPL_PERF_IN_CORE : PPL_PERF_IN_UNCORE;
    event->ignores_modes = !pmu.is_core;
    event->type = attr.type;
    event->config = attr.config;
    event->config1 = attr.config1;
    event->config2 = attr.config2;
    return PAPI_OK;
}

/* libpfm4 gives a name without a prefix to the large core alone. */
static void add_small_core(const char *name, const struct ppl_perf_cpu *cpu,
                           struct ppl_perf_event *event)
{
    char prefixed[MAX_ENCODED_NAME + sizeof cpu->models[1]->pmu + 2];
    snprintf(prefixed, sizeof prefixed, "%s::%s", cpu->models[1]->pmu, name);
    struct ppl_perf_event small = {0};
    if (event->type != cpu->types[0] || PPL_TRIAL(encode(prefixed, true, &small)) != PAPI_OK ||
        small.needs_mask)
        return;
    ppl_perf_add_code(event, ppl_perf_code_at(event, 0));
    ppl_perf_add_code(event, ppl_perf_code_at(&small, 0));
}

/** An event of this CPU's own. A built-in one that is named in full does not load libpfm4. */
static int encode_native(const char *name, struct ppl_perf_event *event)
{
    struct ppl_perf_cpu cpu;
    int status = ppl_perf_recognise(&cpu);
    if (status != PAPI_OK)
        return status;
    const char *base = after_prefix(name), *masks = ppl_perf_name_suffix(name);
    struct ppl_perf_word pmu = {name, base == name ? 0 : (size_t)(base - name) - strlen("::")};
    struct ppl_perf_word word = {base, (size_t)(masks - base)};
    if (ppl_perf_find_built_in(&cpu, pmu, word, masks, event))
        return PAPI_OK;

    status = encode(name, base != name, event);
    if (status == PAPI_OK && cpu.count > 1 && base == name && !event->needs_mask)
        add_small_core(name, &cpu, event);
    if (status != PAPI_ENOEVNT && status != PAPI_EATTR)
        return status;
    if (event->row && !*masks) {
        ppl_perf_take_row(event);
        event->needs_mask = true;
        return PAPI_OK;
    }
    return ppl_perf_explain_old_libpfm(&cpu, name, event->row ? PAPI_EATTR : status);
}

/** A PMU may have an event with masks under the name of a generic event that has none. */
static int encode_namesake(const char *name, const char *masks, struct ppl_perf_event *event)
{
    struct ppl_perf_event own = {.units = "", .code_count = 1, .qualifiers = event->qualifiers};
    int status = encode(name, false, &own);
    if (status == PAPI_ENOEVNT)
        return ppl_perf_apply_generic_masks(event, masks);
    *event = own;
    return status;
}

static bool has_prefix(const char *name, const char *base, const char *prefix)
{
    return (size_t)(base - name) == strlen(prefix) && memcmp(name, prefix, strlen(prefix)) == 0;
}

int ppl_perf_parse_name(const char *name, struct ppl_perf_event *event)
{
    const char *base = after_prefix(name), *suffix = strchrnul(base, ':');
    *event = (struct ppl_perf_event){.units = "", .code_count = 1};
    if (suffix == base || strnlen(name, MAX_ENCODED_NAME) == MAX_ENCODED_NAME)
        return unknown(name);
    if (ppl_event_terms(name))
        return ppl_perf_parse_pmu_event(name, event);
    /* libpfm4 would drop all from a comma on. */
    if (strchr(name, ','))
        return unknown(name);

    char plain[MAX_ENCODED_NAME];
    char *masks = mempcpy(plain, name, (size_t)(suffix - name));
    int qualified = split_suffix(suffix, event, masks);

    struct ppl_perf_word word = {base, (size_t)(suffix - base)};
    bool bare = base == name, generic = has_prefix(name, base, "perf::"),
         raw = has_prefix(name, base, "perf_raw::");
    int status;
    if ((bare || generic) && ppl_perf_find_generic(word, event))
        status = bare && *masks && !event->entry.masks ? encode_namesake(plain, masks, event)
                                                       : ppl_perf_apply_generic_masks(event, masks);
    else if ((bare || raw) && find_raw(word, event))
        status = !*masks ? PAPI_OK
                         : ppl_fail(PAPI_EATTR, "a raw code takes no '%.200s'; put it in the code",
                                    masks);
    else if (generic && !*masks && ppl_perf_word_is(word, "TRACEPOINTS"))
        status = ppl_perf_head_tracepoints(event);
    else
        status = generic || raw ? unknown(name) : encode_native(plain, event);
    if (status == PAPI_ENOEVNT && (bare || generic))
        status = ppl_perf_find_tracepoint(word, masks, event);
    /* A bad qualifier matters only if the event is ours; the search has replaced its message. */
    return status == PAPI_OK && qualified != PAPI_OK ? split_suffix(suffix, event, masks) : status;
}

static bool prefix_is_redundant(const struct ppl_perf_event *event)
{
    struct ppl_perf_cpu cpu;
    if (event->source != PPL_PERF_ENCODED && event->source != PPL_PERF_BUILT_IN)
        return false;
    /* On a hybrid CPU, a prefix chooses one kind of core. */
    if (ppl_perf_recognise(&cpu) != PAPI_OK || cpu.count > 1)
        return false;
    struct ppl_perf_event generic;
    struct ppl_perf_word name = {event->entry.name, strlen(event->entry.name)};
    return event->entry.pmu == 0 && event->unit == PPL_PERF_IN_CORE &&
           !ppl_perf_find_generic(name, &generic);
}

/** One block, with the list and the texts that parsing only lends. */
static struct ppl_perf_event *keep(const struct ppl_perf_event *parsed)
{
    bool has_texts = parsed->source == PPL_PERF_SYSFS;
    size_t codes = parsed->codes ? parsed->code_count * sizeof *parsed->codes : 0;
    size_t texts = has_texts ? strlen(parsed->units) + strlen(parsed->entry.description) + 2 : 0;
    struct ppl_perf_event *kept = ppl_hal_alloc(1, sizeof *kept + codes + texts);
    if (!kept)
        return NULL;
    *kept = *parsed;
    if (codes)
        kept->codes = memcpy(kept + 1, parsed->codes, codes);
    if (has_texts) {
        char *units = (char *)(kept + 1) + codes, *description = stpcpy(units, parsed->units) + 1;
        stpcpy(description, parsed->entry.description);
        kept->units = units;
        kept->entry.description = description;
    }
    return kept;
}

int ppl_perf_resolve(const char *name, struct ppl_event *event)
{
    struct ppl_perf_event parsed;
    int status = ppl_perf_parse_name(name, &parsed);
    if (status == PAPI_OK)
        status = parsed.unit == PPL_PERF_IN_UNCORE ? ppl_perf_uncore_scope(&parsed, &event->scope)
                                                   : ppl_perf_fit_to_cores(&parsed);
    if (status != PAPI_OK)
        return status;
    event->data = keep(&parsed);
    if (!event->data)
        return ppl_out_of_memory();
    event->why_lacking = parsed.why_lacking;
    if (prefix_is_redundant(&parsed))
        event->redundant = (size_t)(after_prefix(name) - name);
    return PAPI_OK;
}

void ppl_perf_forget_names(void)
{
    ppl_perf_forget_cpu();
    ppl_perf_forget_cores();
    ppl_perf_forget_aliases();
    ppl_perf_forget_tracepoints();
}
