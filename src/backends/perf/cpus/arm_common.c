#include "backends/perf/cpus/arm_common.h"

#include "backends/perf/names/sysfs.h"

#include <papi.h>
#include <stdlib.h>

enum { CODE_MASK = 0xffff, EXTENDED = 0x4000, BANK_SIZE = 64 };
enum { L1D_CACHE = 0x04, INST_SPEC = 0x1b };

#define LINUX(major, minor) ((major) << 8 | (minor))

/* Sysfs shows an event only if the kernel has a name for it. */
static const struct {
    unsigned first, last, since;
} named[] = {
    {0x01, 0x1d, LINUX(4, 10)},     {0x1f, 0x26, LINUX(4, 10)},    {0x27, 0x38, LINUX(5, 0)},
    {0x39, 0x3f, LINUX(5, 10)},     {0x4000, 0x4003, LINUX(5, 0)}, {0x4004, 0x4006, LINUX(5, 10)},
    {0x4009, 0x400b, LINUX(5, 10)}, {0x400c, 0x400c, LINUX(6, 1)}, {0x400e, 0x400e, LINUX(6, 1)},
    {0x4010, 0x4013, LINUX(6, 1)},  {0x4018, 0x401b, LINUX(6, 1)}, {0x4020, 0x4022, LINUX(5, 10)},
    {0x4024, 0x4026, LINUX(5, 10)},
};

bool ppl_perf_is_arm_pmu(const char *name)
{
    return strncmp(name, "armv8", 5) == 0 || strncmp(name, "armv9", 5) == 0;
}

bool ppl_perf_is_arm_common(uint64_t config)
{
    return (config & CODE_MASK & ~(uint64_t)EXTENDED) < BANK_SIZE;
}

static size_t bank_of(uint64_t code)
{
    return (code & EXTENDED) != 0;
}

static uint64_t bit_of(uint64_t code)
{
    return UINT64_C(1) << code % BANK_SIZE;
}

struct survey {
    const char *pmu;
    uint64_t advertised[2];
    long result;
};

static bool note_alias(const char *alias, void *argument)
{
    static const char key[] = "event=";
    struct survey *survey = argument;
    char terms[32];
    survey->result = ppl_perf_read_text(terms, sizeof terms, PPL_PERF_DEVICES "/%s/events/%s",
                                        survey->pmu, alias);
    if (strncmp(terms, key, strlen(key)) == 0) {
        uint64_t code = strtoull(terms + strlen(key), NULL, 0);
        if (ppl_perf_is_arm_common(code))
            survey->advertised[bank_of(code)] |= bit_of(code);
    }
    return survey->result < 0;
}

static int find_lacking(const char *pmu, struct ppl_perf_arm_common *known)
{
    struct survey survey = {.pmu = pmu};
    char release[16], *dot;
    long result = ppl_perf_list(note_alias, &survey, PPL_PERF_DEVICES "/%s/events", pmu);
    if (result >= 0)
        result = survey.result;
    if (result >= 0)
        result = ppl_perf_read_text(release, sizeof release, "/proc/sys/kernel/osrelease");
    if (result < 0 || !survey.advertised[0])
        return ppl_perf_check_read(result);

    /* Every real core has these two, which the other events refine; an emulator has neither. */
    known->lacks_others = !(survey.advertised[0] & (bit_of(L1D_CACHE) | bit_of(INST_SPEC)));
    unsigned long major = strtoul(release, &dot, 10);
    unsigned long version = LINUX(major, *dot ? strtoul(dot + 1, NULL, 10) : 0);
    for (size_t i = 0; i < PPL_COUNT_OF(named); i++)
        for (unsigned code = named[i].first; version >= named[i].since && code <= named[i].last;
             code++)
            known->lacking[bank_of(code)] |= bit_of(code) & ~survey.advertised[bank_of(code)];
    return PAPI_OK;
}

int ppl_perf_arm_lacks(const char *pmu, struct ppl_perf_arm_common *known, uint64_t config)
{
    int status = known->is_read ? PAPI_OK : find_lacking(pmu, known);
    known->is_read = status == PAPI_OK;
    if (!known->is_read)
        return status;
    return ppl_perf_is_arm_common(config) ? (known->lacking[bank_of(config)] & bit_of(config)) != 0
                                          : known->lacks_others;
}
