#include "backends/perf/cpus/cores.h"

#include "backends/perf/counting/request.h"
#include "backends/perf/cpus/arm_common.h"
#include "common/cpu_list.h"
#include "common/error.h"

#include <errno.h>

enum { MAX_KINDS = 4, PMU_TYPE_SHIFT = 32 };

static struct {
    struct ppl_perf_core_pmu pmus[MAX_KINDS];
    struct ppl_perf_arm_common advertised[MAX_KINDS];
    int count;
    bool is_found;
    bool is_uniform; /* the names of the PMUs alone have shown that it is not hybrid */
} cores;

/** Adds the PMU @p name, if it exists. */
static int add_pmu(const char *name, int first_cpu)
{
    long type;
    int result = ppl_perf_read_number(&type, PPL_PERF_DEVICES "/%s/type", name);
    if (result != 0)
        return ppl_perf_check_read(result);
    if (cores.count == MAX_KINDS)
        return ppl_fail(PAPI_ENOSUPP, "this CPU has over %d kinds of core; count software events",
                        MAX_KINDS);
    int at = cores.count++;
    for (; at > 0 && cores.pmus[at - 1].first_cpu > first_cpu; at--)
        cores.pmus[at] = cores.pmus[at - 1];
    cores.pmus[at] = (struct ppl_perf_core_pmu){.type = (uint32_t)type, .first_cpu = first_cpu};
    PPL_SET_TEXT(cores.pmus[at].name, name);
    return PAPI_OK;
}

/* A core PMU that is not named "cpu" says which CPUs it serves; uncore ones have "cpumask". */
static bool consider_pmu(const char *name, void *argument)
{
    int *status = argument;
    char cpus[16];
    long length = ppl_perf_read_text(cpus, sizeof cpus, PPL_PERF_DEVICES "/%s/cpus", name);
    *status = length > 0 ? add_pmu(name, (int)ppl_cpu_list_after(cpus, PPL_NO_CPU))
                         : ppl_perf_check_read(length);
    return *status != PAPI_OK;
}

int ppl_perf_core_pmus(const struct ppl_perf_core_pmu **pmus)
{
    *pmus = cores.pmus;
    if (cores.is_found)
        return cores.count;
    cores.count = 0;
    int status = add_pmu("cpu", 0);
    if (status == PAPI_OK && cores.count == 0) {
        int result = ppl_perf_list(consider_pmu, &status, PPL_PERF_DEVICES);
        status = result < 0 ? ppl_perf_check_read(result) : status;
    }
    cores.is_found = status == PAPI_OK;
    return cores.is_found ? cores.count : status;
}

static bool count_kind(const char *name, void *kinds)
{
    static const char prefixes[][8] = {"cpu_", "armv", "apple_"};
    for (size_t i = 0; i < PPL_COUNT_OF(prefixes); i++)
        *(int *)kinds += strncmp(name, prefixes[i], strlen(prefixes[i])) == 0;
    return false;
}

/* A generic event needs to know no more, and opening the PMUs' files would triple a start-up. */
static bool is_uniform(void)
{
    int kinds = 0;
    if (!cores.is_uniform && !cores.is_found)
        cores.is_uniform =
            ppl_hal_folder_list(PPL_PERF_DEVICES, count_kind, &kinds) == 0 && kinds < 2;
    return cores.is_uniform;
}

int ppl_perf_kind_has_cpu(uint32_t type, int cpu)
{
    static char cpus[PPL_PERF_TEXT_SIZE];
    const struct ppl_perf_core_pmu *pmu = cores.pmus;
    while (pmu->type != type)
        pmu++;
    long length = ppl_perf_read_text(cpus, sizeof cpus, PPL_PERF_DEVICES "/%s/cpus", pmu->name);
    return length < 0 ? ppl_perf_check_read(length) : ppl_cpu_list_after(cpus, cpu - 1) == cpu;
}

void ppl_perf_forget_cores(void)
{
    /* Most programs have never touched its page. */
    if (cores.is_found || cores.is_uniform)
        memset(&cores, 0, sizeof cores);
}

static bool is_generic(const struct ppl_perf_code *code)
{
    return code->type == PERF_TYPE_HARDWARE || code->type == PERF_TYPE_HW_CACHE;
}

/** The index of the core PMU that counts @p code, or -1. */
static int kind_of(const struct ppl_perf_code *code)
{
    uint32_t type = is_generic(code) ? (uint32_t)(code->config >> PMU_TYPE_SHIFT) : code->type;
    for (int kind = 0; kind < cores.count; kind++)
        if (cores.pmus[kind].type == type)
            return kind;
    return code->type == PERF_TYPE_RAW ? 0 : -1;
}

/* libpfm4 describes one model of core, unless the event is part of the architecture. */
static bool suits_every_kind(const struct ppl_perf_event *event)
{
    struct ppl_hal_pmu pmu;
    if (event->source != PPL_PERF_ENCODED)
        return true;
    if (ppl_perf_is_arm_pmu(cores.pmus[0].name))
        return ppl_perf_is_arm_common(event->config);
    return ppl_hal_encoding_pmu(event->entry.pmu, &pmu) == 0 && strcmp(pmu.name, "ix86arch") == 0;
}

static void list_codes(struct ppl_perf_event *event)
{
    const struct ppl_perf_code plain = ppl_perf_code_at(event, 0);
    bool is_spread = cores.count > 1 && suits_every_kind(event);
    int kind = 0;
    do {
        struct ppl_perf_code code = plain;
        if (is_spread && is_generic(&code))
            code.config |= (uint64_t)cores.pmus[kind].type << PMU_TYPE_SHIFT;
        else if (is_spread)
            code.type = cores.pmus[kind].type;
        ppl_perf_add_code(event, code);
    } while (is_spread && ++kind < cores.count);
}

/* Intel gives the fields of its metrics register the event 0 and the masks 0x80 to 0x87. */
static int check_top_down(struct ppl_perf_code *code, const char *pmu)
{
    char terms[2];
    if ((code->config & 0xf8ff) != 0x8000)
        return PAPI_OK;
    long result = ppl_perf_read_text(terms, sizeof terms, PPL_PERF_DEVICES "/%s/events/slots", pmu);
    code->needs_slots = result >= 0;
    return ppl_perf_check_read(result);
}

enum verdict { COUNTED = 1, NOT_ADVERTISED, REFUSED };

static int ask_kernel(const struct ppl_perf_code *code)
{
    struct ppl_perf_request request = ppl_perf_plain_request(code->type, code->config);
    request.attr.config1 = code->config1;
    request.attr.config2 = code->config2;
    int errnum = -ppl_perf_try(&request);
    /* What holds for every kind alike is left to the add, which explains it. */
    if (!errnum || errnum == EACCES || errnum == EPERM || errnum == ENOSYS || errnum == ENODATA)
        return COUNTED;
    return ppl_perf_means_unsupported(errnum) ? REFUSED
                                              : ppl_perf_explain_refusal(&request, false, errnum);
}

/** Completes @p code, and gives a verdict or a PAPI error. */
static int examine(struct ppl_perf_code *code, bool has_alternatives)
{
    int kind = kind_of(code);
    if (kind < 0)
        return COUNTED;
    const struct ppl_perf_core_pmu *pmu = &cores.pmus[kind];
    if (cores.count > 1)
        code->core_kind = pmu->type;
    if (!is_generic(code)) {
        if (cores.count > 1)
            code->type = pmu->type;
        int lacks = ppl_perf_is_arm_pmu(pmu->name)
                        ? ppl_perf_arm_lacks(pmu->name, &cores.advertised[kind], code->config)
                        : check_top_down(code, pmu->name);
        if (lacks)
            return lacks < 0 ? lacks : NOT_ADVERTISED;
    }
    return has_alternatives && !code->needs_slots ? ask_kernel(code) : COUNTED;
}

int ppl_perf_fit_to_cores(struct ppl_perf_event *event)
{
    const struct ppl_perf_core_pmu *pmus;
    if (event->unit != PPL_PERF_IN_CORE || (event->source == PPL_PERF_GENERIC && is_uniform()))
        return PAPI_OK;
    int kinds = ppl_perf_core_pmus(&pmus);
    if (kinds <= 0 || (kinds == 1 && event->source == PPL_PERF_GENERIC))
        return kinds < 0 ? kinds : PAPI_OK;
    if (!event->codes)
        list_codes(event);

    size_t kept = 0, not_advertised = 0;
    for (size_t i = 0; i < event->code_count; i++) {
        int verdict = examine(&event->codes[i], event->code_count > 1);
        if (verdict < 0)
            return verdict;
        if (verdict == COUNTED)
            event->codes[kept++] = event->codes[i];
        not_advertised += verdict == NOT_ADVERTISED;
    }
    if (kept) {
        event->code_count = kept;
        event->lacks_core_kind = event->codes[0].core_kind && kept < (size_t)kinds;
    } else if (not_advertised) {
        event->why_lacking = "this CPU does not implement that common Arm event, as the 'events' "
                             "folder of its PMU in sysfs shows, and it would read 0; 'papillon "
                             "list' shows those that it has";
    } else if (event->source == PPL_PERF_GENERIC) {
        /* Arm's driver takes a PMU's type in the config only from Linux 6.6 on. */
        event->codes = NULL;
        event->code_count = 1;
        event->lacks_core_kind = true;
    }
    return PAPI_OK;
}
