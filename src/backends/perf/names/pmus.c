#include "backends/perf/names/pmus.h"

#include "backends/perf/counting/request.h"
#include "backends/perf/cpus/arm_common.h"
#include "backends/perf/cpus/cores.h"
#include "backends/perf/names/measure.h"
#include "backends/perf/names/sockets.h"
#include "backends/perf/names/terms.h"
#include "common/error.h"
#include "common/event_list.h"

#include <stdio.h>

/* ---- Which PMUs a name stands for ---- */

/** The length of @p pmu without the number of its unit, as in "uncore_imc_3" or "pmcg_ff88840". */
static size_t stem_length(const char *pmu)
{
    const char *mark = strrchr(pmu, '_');
    size_t digits = mark ? strlen(mark + 1) : 0;
    /* "amd_df" is a whole name. */
    bool is_number =
        digits && strspn(mark + 1, digits > 2 ? "0123456789abcdef" : "0123456789") == digits;
    return is_number ? (size_t)(mark - pmu) : strlen(pmu);
}

/* As in perf, "uncore_" may be left out. */
static bool is_unit_of(const char *pmu, const char *stem)
{
    static const char optional[] = "uncore_";
    size_t length = strlen(stem);
    if (strncmp(pmu, stem, length) == 0 && (!pmu[length] || stem_length(pmu) == length))
        return true;
    return strncmp(pmu, optional, strlen(optional)) == 0 &&
           is_unit_of(pmu + strlen(optional), stem);
}

/* These write records to a buffer, or need more than a config; counted, they would read 0. */
static bool only_samples(const char *pmu)
{
    static const char *const beginnings[] = {"intel_pt", "intel_bts", "ibs_",   "arm_spe",
                                             "cs_etm",   "kprobe",    "uprobe", "breakpoint"};
    for (size_t i = 0; i < PPL_COUNT_OF(beginnings); i++)
        if (strncmp(pmu, beginnings[i], strlen(beginnings[i])) == 0)
            return true;
    return false;
}

/* ---- From a name to codes ---- */

static struct reading {
    struct ppl_perf_event *event;
    char stem[PPL_PERF_NAME_SIZE];
    struct ppl_perf_word terms;
    unsigned pmus, encoded; /* that the name stands for, and that have the event */
    int status;
    struct ppl_perf_measure measure;
    char description[PAPI_HUGE_STR_LEN / 2];
    char cpus[PPL_PERF_TEXT_SIZE];
} reading; /* too large for a small thread's stack */

static void classify(struct ppl_perf_event *event, const char *pmu,
                     const struct ppl_perf_code *code, bool has_cpumask)
{
    /* Any other PMU that follows a task may well be short of counters. */
    bool is_free_running = strcmp(pmu, "msr") == 0 || strcmp(pmu, "thread_imc") == 0;
    bool is_software = code->type == PERF_TYPE_SOFTWARE || code->type == PERF_TYPE_TRACEPOINT;
    event->unit = has_cpumask                      ? PPL_PERF_IN_UNCORE
                  : is_free_running || is_software ? PPL_PERF_IN_KERNEL
                                                   : PPL_PERF_IN_CORE;
    event->ignores_modes = has_cpumask || is_free_running;
    event->kernel_only = code->type == PERF_TYPE_TRACEPOINT ||
                         (is_software && ppl_perf_software_is_kernel_only(code->config));
}

static int note_measure(const char *pmu, const struct ppl_perf_terms *terms)
{
    struct ppl_perf_measure measure;
    int status = ppl_perf_read_measure(pmu, terms->alias, &measure);
    if (status != PAPI_OK)
        return status;
    if (reading.encoded++ == 0) {
        reading.measure = measure;
        snprintf(reading.description, sizeof reading.description, "The kernel's PMU %s, with %.*s",
                 reading.stem,
                 *terms->alias ? (int)strlen(terms->definition) : (int)reading.terms.length,
                 *terms->alias ? terms->definition : reading.terms.text);
    } else if (measure.scale != reading.measure.scale ||
               strcmp(measure.units, reading.measure.units) != 0) {
        return ppl_fail(PAPI_EATTR,
                        "the PMUs that '%s' stands for count it in different units; name one, such "
                        "as %s",
                        reading.stem, pmu);
    }
    return PAPI_OK;
}

/** Adds the codes of one PMU, if that exists and has the event. */
static int add_pmu(const char *pmu)
{
    long type;
    int result = ppl_perf_read_number(&type, PPL_PERF_DEVICES "/%s/type", pmu);
    if (result != 0)
        return ppl_perf_check_read(result);
    /* Only now is the name known to be ours, so that a bad modifier matters. */
    const char *modifiers = reading.terms.text + reading.terms.length + 1;
    if (reading.pmus++ == 0 && ppl_perf_parse_modifiers(modifiers, &reading.event->qualifiers) < 0)
        return PAPI_EATTR;
    if (only_samples(pmu))
        return ppl_fail(PAPI_EATTR,
                        "the PMU %s records samples or a trace, and has no count; use "
                        "it with 'perf record'",
                        pmu);
    struct ppl_perf_terms terms;
    int status = ppl_perf_encode_terms(pmu, reading.terms, &terms);
    if (status == PAPI_OK)
        status = note_measure(pmu, &terms);
    if (status != PAPI_OK)
        return status == PAPI_ENOEVNT ? PAPI_OK : status;

    struct ppl_perf_qualifiers *given = &reading.event->qualifiers;
    if (terms.period || terms.frequency) {
        enum ppl_perf_qualifier which = terms.period ? PPL_PERF_PERIOD : PPL_PERF_FREQUENCY;
        given->given |= 1U << which;
        given->values[which] = terms.period ? terms.period : terms.frequency;
    }
    struct ppl_perf_code code = {terms.config[0], terms.config[1], terms.config[2], (uint32_t)type,
                                 .cpu = -1};
    long length =
        ppl_perf_read_text(reading.cpus, sizeof reading.cpus, PPL_PERF_DEVICES "/%s/cpumask", pmu);
    if ((status = ppl_perf_check_read(length)) != PAPI_OK)
        return status;
    classify(reading.event, pmu, &code, length >= 0);
    return length >= 0 ? ppl_perf_add_socket_codes(reading.event, code, reading.cpus)
                       : ppl_perf_add_code(reading.event, code);
}

static bool add_if_unit(const char *pmu, void *argument)
{
    (void)argument;
    if (is_unit_of(pmu, reading.stem))
        reading.status = add_pmu(pmu);
    return reading.status != PAPI_OK;
}

/* Where no PMU has that name, "cpu" stands for those of the cores. */
static int add_core_pmus(void)
{
    const struct ppl_perf_core_pmu *pmus;
    int count = ppl_perf_core_pmus(&pmus), status = count < 0 ? count : PAPI_OK;
    for (int i = 0; i < count && status == PAPI_OK; i++)
        status = add_pmu(pmus[i].name);
    return count == 0 && ppl_perf_check_counters() == PAPI_ENOEVNT ? PAPI_EATTR : status;
}

static int add_pmus(void)
{
    int status = add_pmu(reading.stem);
    if (status != PAPI_OK || reading.pmus)
        return status;
    if (strcmp(reading.stem, "cpu") == 0)
        return add_core_pmus();
    int result = ppl_perf_list(add_if_unit, NULL, PPL_PERF_DEVICES);
    return result < 0 ? ppl_perf_check_read(result) : reading.status;
}

static int check_modes(const struct ppl_perf_event *event)
{
    const struct ppl_perf_qualifiers *given = &event->qualifiers;
    bool unnamed = !given->only_these_modes;
    if (!event->ignores_modes || (ppl_perf_qualifier_or(given, PPL_PERF_USER, unnamed) &&
                                  ppl_perf_qualifier_or(given, PPL_PERF_KERNEL, unnamed)))
        return PAPI_OK;
    return ppl_fail(PAPI_EATTR,
                    "the PMU %s cannot tell user mode from kernel mode; leave out the "
                    "'u' or 'k'",
                    reading.stem);
}

int ppl_perf_parse_pmu_event(const char *name, struct ppl_perf_event *event)
{
    const char *opening = ppl_event_terms(name), *closing = strchr(opening + 1, '/');
    if (!closing || opening - name >= PPL_PERF_NAME_SIZE ||
        memchr(name, ':', (size_t)(closing - name)))
        return ppl_fail(PAPI_ENOEVNT,
                        "there is no event '%.200s'; an event of a PMU is written like msr/tsc/ or "
                        "cpu/event=0xc0,umask=1/:u",
                        name);
    reading.event = event;
    reading.terms = (struct ppl_perf_word){opening + 1, (size_t)(closing - opening - 1)};
    reading.pmus = reading.encoded = 0;
    reading.status = PAPI_OK;
    ppl_copy_text(reading.stem, (size_t)(opening - name) + 1, name);

    int status = add_pmus();
    if (status != PAPI_OK)
        return status;
    if (!reading.pmus)
        return ppl_fail(PAPI_ENOEVNT,
                        "this kernel has no PMU named '%s'; " PPL_PERF_DEVICES
                        " shows those that it has",
                        reading.stem);
    if (!reading.encoded)
        return PAPI_ENOEVNT; /* the last PMU has said why */
    if (!event->codes)
        return ppl_fail(
            PAPI_EATTR,
            "the PMU %s has no unit on the socket of that CPU; choose a CPU in its file "
            "'cpumask', or leave out ':cpu='",
            reading.stem);
    event->source = PPL_PERF_SYSFS;
    event->entry.description = reading.description;
    event->units = reading.measure.units;
    event->scale = reading.measure.scale == 1 ? 0 : reading.measure.scale;
    return check_modes(event);
}

/* ---- Listing ---- */

static struct ppl_perf_names aliases;

struct listing {
    const char *pmu;
    size_t length; /* of the name that it is listed under */
    int result;
};

static bool list_alias(const char *alias, void *argument)
{
    struct listing *listing = argument;
    if (ppl_perf_is_alias_file(alias))
        listing->result =
            ppl_perf_names_add(&aliases, "%.*s/%s/", (int)listing->length, listing->pmu, alias);
    return listing->result < 0;
}

static bool list_pmu(const char *pmu, void *argument)
{
    int *status = argument;
    struct listing listing = {pmu, ppl_perf_is_arm_pmu(pmu) ? strlen(pmu) : stem_length(pmu), 0};
    if (only_samples(pmu))
        return false;
    int result = ppl_perf_list(list_alias, &listing, PPL_PERF_DEVICES "/%s/events", pmu);
    *status = ppl_perf_check_read(result < 0 ? result : listing.result);
    return *status != PAPI_OK;
}

int ppl_perf_list_aliases(const struct ppl_perf_names **out)
{
    *out = &aliases;
    if (aliases.is_complete)
        return PAPI_OK;
    int status = PAPI_OK, result = ppl_perf_list(list_pmu, &status, PPL_PERF_DEVICES);
    return ppl_perf_names_finish(&aliases, result < 0 ? ppl_perf_check_read(result) : status);
}

void ppl_perf_forget_aliases(void)
{
    ppl_perf_names_clear(&aliases);
}
