/* Choosing among the ways to count a preset. */
#include "backends/perf/cpus/presets.h"
#include "backends/perf/counting/request.h"
#include "backends/perf/cpus/arm_common.h"
#include "backends/perf/cpus/cores.h"
#include "backends/perf/cpus/preset_rows.h"
#include "backends/perf/cpus/presets_hybrid.h"
#include "common/error.h"

#include <errno.h>

/* Arm's kernel has no generic event for it, but some of the cores have one of their own. */
static bool has_generic_reference_cycles(void)
{
    const struct ppl_perf_core_pmu *pmus;
    int count = ppl_perf_core_pmus(&pmus);
    return count == 0 || (count > 0 && !ppl_perf_is_arm_pmu(pmus[0].name));
}

/* No CPU has a better event for these, so they are had without recognising it. */
static void universal(struct ppl_perf_search *search)
{
    ONE(EVERY_MODEL, TOT_CYC, "perf::CYCLES");
    ONE(EVERY_MODEL, TOT_INS, "perf::INSTRUCTIONS");
}

/* The kernel's other generic events mean too many different things to stand for a preset. */
static void fallbacks(struct ppl_perf_search *search)
{
    ONE(EVERY_MODEL, REF_CYC, "perf::REF-CYCLES");
    ONE(EVERY_MODEL, BR_INS, "perf::BRANCHES");
    ONE(EVERY_MODEL, BR_MSP, "perf::BRANCH-MISSES", "Branches of all kinds");
    ONE(EVERY_MODEL, L1_DCM, "perf::L1-DCACHE-LOAD-MISSES", "Some CPUs leave out misses by stores");
    ONE(EVERY_MODEL, L1_ICM, "perf::L1-ICACHE-LOAD-MISSES");
    ONE(EVERY_MODEL, TLB_IM, "perf::ITLB-LOAD-MISSES", "Which level of TLB depends on the CPU");
}

static struct ppl_perf_search search_in(void (*table)(struct ppl_perf_search *), unsigned model,
                                        int code)
{
    struct ppl_perf_search search = {.model = model, .row.code = code};
    table(&search);
    return search;
}

struct ppl_perf_search ppl_perf_search_model(const struct ppl_perf_model *model, int code)
{
    static void (*const tables[])(struct ppl_perf_search *) = {
        [PPL_PERF_INTEL] = ppl_perf_intel_presets, [PPL_PERF_AMD] = ppl_perf_amd_presets,
        [PPL_PERF_ARM] = ppl_perf_arm_presets,     [PPL_PERF_POWER] = ppl_perf_power_presets,
        [PPL_PERF_SIM] = ppl_perf_sim_presets,
    };
    return search_in(tables[model->family], model->bit, code);
}

static struct ppl_perf_search search_cpu(const struct ppl_perf_cpu *cpu, int code)
{
    struct ppl_perf_search large = ppl_perf_search_model(cpu->models[0], code);
    if (large.matches && cpu->count > 1) {
        struct ppl_perf_search small = ppl_perf_search_model(cpu->models[1], code);
        large.row = ppl_perf_join_rows(cpu, &large.row, small.matches ? &small.row : NULL);
    }
    return large;
}

/* Why the latest look for a row was cut short; its message is still on record. */
static int recognition_status;

const struct ppl_preset_row *ppl_perf_preset(int code, size_t choice)
{
    static struct ppl_perf_search found;
    struct ppl_perf_cpu cpu = {0};
    found = search_in(universal, EVERY_MODEL, code);
    bool is_generic = found.matches || (code == PAPI_REF_CYC && has_generic_reference_cycles());
    /* A passing failure must not settle the preset on a lesser row. */
    recognition_status = is_generic ? PAPI_OK : ppl_perf_recognise(&cpu);
    if (recognition_status != PAPI_OK)
        return NULL;
    if (cpu.count)
        found = search_cpu(&cpu, code);
    if (found.matches && choice-- == 0)
        return &found.row;
    found = search_in(fallbacks, EVERY_MODEL, code);
    return found.matches && choice == 0 ? &found.row : NULL;
}

int ppl_perf_explain_missing_preset(int code)
{
    (void)code;
    if (recognition_status != PAPI_OK)
        return recognition_status;
    /* Whatever the cause, programs know a preset without a mapping by this code. */
    if (ppl_perf_check_counters() != PAPI_OK)
        return PAPI_ENOEVNT;

    struct ppl_perf_cpu cpu;
    if (ppl_perf_recognise(&cpu) == PAPI_OK && cpu.count)
        return ppl_fail(PAPI_ENOEVNT,
                        "this CPU (%s) has no event with this preset's meaning; 'papillon list' "
                        "shows what it can count",
                        cpu.models[0]->pmu);
    struct ppl_hal_pmu pmu;
    if (ppl_hal_encoding_pmu(0, &pmu) == -ELIBACC)
        return ppl_fail(PAPI_ENOEVNT, "Papillon does not know this CPU, and " PPL_PERF_NO_LIBPFM);
    return ppl_fail(PAPI_ENOEVNT,
                    "this CPU has only the presets that generic events give, as Papillon does not "
                    "know it; define the preset in PAPI_USER_EVENTS_FILE");
}
