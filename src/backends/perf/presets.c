/* Choosing among the ways to count a preset. */
#include "backends/perf/presets.h"
#include "backends/perf/request.h"
#include "common/error.h"
#include "hal/encoding.h"

#include <errno.h>

/* No CPU has a better event for these, so they are had without loading libpfm4. */
static const struct ppl_perf_preset universal[] = {
    ONE(EVERY_MODEL, TOT_CYC, "perf::CYCLES"),
    ONE(EVERY_MODEL, TOT_INS, "perf::INSTRUCTIONS"),
    ONE(EVERY_MODEL, REF_CYC, "perf::REF-CYCLES"),
};

/* The kernel's other generic events mean too many different things to stand for a preset. */
static const struct ppl_perf_preset fallbacks[] = {
    ONE(EVERY_MODEL, BR_INS, "perf::BRANCHES"),
    ONE(EVERY_MODEL, BR_MSP, "perf::BRANCH-MISSES", "Branches of all kinds"),
    ONE(EVERY_MODEL, L1_DCM, "perf::L1-DCACHE-LOAD-MISSES", "Some CPUs leave out misses by stores"),
    ONE(EVERY_MODEL, L1_ICM, "perf::L1-ICACHE-LOAD-MISSES"),
    ONE(EVERY_MODEL, TLB_IM, "perf::ITLB-LOAD-MISSES", "Which level of TLB depends on the CPU"),
};

static const struct ppl_perf_family *const families[] = {
    &ppl_perf_amd, &ppl_perf_intel, &ppl_perf_arm, &ppl_perf_power, &ppl_perf_sim,
};

/* Why the latest look for a row was cut short; its message is still on record. */
static int encoding_status;

/** The family that the PMU belongs to and the bit of its model, or NULL. */
static const struct ppl_perf_family *find_family(const char *pmu, unsigned *model)
{
    for (size_t f = 0; f < PPL_COUNT_OF(families); f++) {
        for (unsigned m = 0; m < PPL_PERF_MAX_MODELS && families[f]->pmus[m]; m++) {
            if (strcmp(families[f]->pmus[m], pmu) == 0) {
                *model = 1U << m;
                return families[f];
            }
        }
    }
    return NULL;
}

/** Counts *choice down over the matching rows. */
static const struct ppl_preset_row *pick(const struct ppl_perf_preset *presets, size_t count,
                                         unsigned model, int code, size_t *choice)
{
    for (size_t i = 0; i < count; i++)
        if (presets[i].row.code == code && (presets[i].models & model) && (*choice)-- == 0)
            return &presets[i].row;
    return NULL;
}

const struct ppl_preset_row *ppl_perf_preset(int code, size_t choice)
{
    unsigned model = EVERY_MODEL;
    const struct ppl_preset_row *row =
        pick(universal, PPL_COUNT_OF(universal), model, code, &choice);
    if (row)
        return row;
    /* A passing failure must not settle the preset on a lesser row. */
    struct ppl_hal_pmu pmu;
    int result = ppl_hal_encoding_pmu(0, &pmu);
    encoding_status = ppl_perf_check_encoding(result);
    if (encoding_status != PAPI_OK)
        return NULL;
    const struct ppl_perf_family *family = result == 0 ? find_family(pmu.name, &model) : NULL;
    if (family)
        row = pick(family->presets, family->count, model, code, &choice);
    return row ? row : pick(fallbacks, PPL_COUNT_OF(fallbacks), model, code, &choice);
}

int ppl_perf_explain_missing_preset(int code)
{
    (void)code;
    if (encoding_status != PAPI_OK)
        return encoding_status;
    /* Whatever the cause, programs know a preset without a mapping by this code. */
    if (ppl_perf_check_counters() != PAPI_OK)
        return PAPI_ENOEVNT;

    struct ppl_hal_pmu pmu;
    unsigned model;
    int result = ppl_hal_encoding_pmu(0, &pmu);
    if (result == -ELIBACC)
        return ppl_fail(PAPI_ENOEVNT, "this preset needs native events, and " PPL_PERF_NO_LIBPFM);
    if (result == 0 && find_family(pmu.name, &model))
        return ppl_fail(PAPI_ENOEVNT,
                        "this CPU (%s) has no event with this preset's meaning; 'papillon list' "
                        "shows what it can count",
                        pmu.name);
    return ppl_fail(PAPI_ENOEVNT,
                    "this CPU has only the presets that generic events give, as libpfm4 or "
                    "Papillon does not know it; try a newer libpfm4, or define the preset in "
                    "PAPI_USER_EVENTS_FILE");
}
