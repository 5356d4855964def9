#include "backends/perf/cpus/models.h"

#include "backends/perf/counting/request.h"
#include "backends/perf/cpus/cores.h"
#include "common/error.h"
#include "hal/environment.h"
#include "hal/system.h"

#include <errno.h>

/* clang-format off */
enum place {
    HSW, HSW_EP, BDW, BDW_EP, SKL, SKX, CLX, ICL, ICX, SPR, EMR, GNR,
    ADL_GLC, ADL_GRT, MTL_RWC, MTL_CMT, SRF,
    AMD_ZEN1, AMD_ZEN2, AMD_ZEN3, AMD_ZEN4, AMD_ZEN5,
    N1, V1, N2, V2, N3, V3, FUJITSU_A64FX,
    P8, P9, P10,
    SIMULATED,
};
/* clang-format on */

static const struct ppl_perf_model models[] = {
    [HSW] = {"hsw", PPL_PERF_INTEL, HASWELL},
    [HSW_EP] = {"hsw_ep", PPL_PERF_INTEL, HASWELL},
    [BDW] = {"bdw", PPL_PERF_INTEL, BROADWELL},
    [BDW_EP] = {"bdw_ep", PPL_PERF_INTEL, BROADWELL},
    [SKL] = {"skl", PPL_PERF_INTEL, SKYLAKE_CLIENT},
    [SKX] = {"skx", PPL_PERF_INTEL, SKYLAKE_SERVER},
    [CLX] = {"clx", PPL_PERF_INTEL, SKYLAKE_SERVER},
    [ICL] = {"icl", PPL_PERF_INTEL, ICE_LAKE},
    [ICX] = {"icx", PPL_PERF_INTEL, ICE_LAKE},
    [SPR] = {"spr", PPL_PERF_INTEL, COVE_SERVER},
    [EMR] = {"emr", PPL_PERF_INTEL, COVE_SERVER},
    [GNR] = {"gnr", PPL_PERF_INTEL, COVE_SERVER},
    [ADL_GLC] = {"adl_glc", PPL_PERF_INTEL, COVE_CLIENT},
    [ADL_GRT] = {"adl_grt", PPL_PERF_INTEL, GRACEMONT},
    /* libpfm4 has no names for these three. */
    [MTL_RWC] = {"mtl_rwc", PPL_PERF_INTEL, COVE_CLIENT},
    [MTL_CMT] = {"mtl_cmt", PPL_PERF_INTEL, CRESTMONT},
    [SRF] = {"srf", PPL_PERF_INTEL, CRESTMONT},
    [AMD_ZEN1] = {"amd64_fam17h_zen1", PPL_PERF_AMD, ZEN1},
    [AMD_ZEN2] = {"amd64_fam17h_zen2", PPL_PERF_AMD, ZEN2},
    [AMD_ZEN3] = {"amd64_fam19h_zen3", PPL_PERF_AMD, ZEN3},
    [AMD_ZEN4] = {"amd64_fam19h_zen4", PPL_PERF_AMD, ZEN4},
    [AMD_ZEN5] = {"amd64_fam1ah_zen5", PPL_PERF_AMD, ZEN5},
    [N1] = {"arm_n1", PPL_PERF_ARM, ARM_N1},
    [V1] = {"arm_v1", PPL_PERF_ARM, ARM_V1},
    [N2] = {"arm_n2", PPL_PERF_ARM, ARM_N2},
    [V2] = {"arm_v2", PPL_PERF_ARM, ARM_V2},
    [N3] = {"arm_n3", PPL_PERF_ARM, ARM_N3},
    [V3] = {"arm_v3", PPL_PERF_ARM, ARM_V3},
    [FUJITSU_A64FX] = {"arm_a64fx", PPL_PERF_ARM, A64FX},
    [P8] = {"power8", PPL_PERF_POWER, POWER8},
    [P9] = {"power9", PPL_PERF_POWER, POWER9},
    [P10] = {"power10", PPL_PERF_POWER, POWER10},
    [SIMULATED] = {"sim", PPL_PERF_SIM, 1},
};

/* The first row that matches holds. */
static const struct identity {
    int vendor, family; /* a family of 0 stands for any */
    int first_model, last_model, least_stepping;
    enum place large, small; /* the same, unless the CPU may be hybrid */
} identities[] = {
/* clang-format off */
#define HYBRID(model, large, small) {PAPI_VENDOR_INTEL, 6, model, model, 0, large, small}
#define INTEL(model, core) HYBRID(model, core, core)
#define AMD(family, first, last, core) {PAPI_VENDOR_AMD, family, first, last, 0, core, core}
#define ARM(vendor, part, core) {PAPI_VENDOR_ARM_##vendor, 0, part, part, 0, core, core}
    INTEL(0x3c, HSW), INTEL(0x45, HSW), INTEL(0x46, HSW), INTEL(0x3f, HSW_EP),
    INTEL(0x3d, BDW), INTEL(0x47, BDW), INTEL(0x4f, BDW_EP), INTEL(0x56, BDW_EP),
    INTEL(0x4e, SKL), INTEL(0x5e, SKL),
    INTEL(0x8e, SKL), INTEL(0x9e, SKL), INTEL(0xa5, SKL), INTEL(0xa6, SKL), /* Kaby to Comet Lake */
    {PAPI_VENDOR_INTEL, 6, 0x55, 0x55, 5, CLX, CLX}, INTEL(0x55, SKX),
    INTEL(0x6a, ICX), INTEL(0x6c, ICL), INTEL(0x7d, ICL), INTEL(0x7e, ICL), INTEL(0x9d, ICL),
    INTEL(0x8c, ICL), INTEL(0x8d, ICL), INTEL(0xa7, ICL), /* Tiger and Rocket Lake */
    INTEL(0x8f, SPR), INTEL(0xcf, EMR), INTEL(0xad, GNR), INTEL(0xae, GNR),
    HYBRID(0x97, ADL_GLC, ADL_GRT), HYBRID(0x9a, ADL_GLC, ADL_GRT), INTEL(0xbe, ADL_GRT),
    HYBRID(0xb7, ADL_GLC, ADL_GRT), HYBRID(0xba, ADL_GLC, ADL_GRT), /* Raptor Lake */
    HYBRID(0xbf, ADL_GLC, ADL_GRT),
    HYBRID(0xaa, MTL_RWC, MTL_CMT), HYBRID(0xac, MTL_RWC, MTL_CMT), HYBRID(0xb5, MTL_RWC, MTL_CMT),
    INTEL(0xaf, SRF),

    AMD(0x17, 0x00, 0x2f, AMD_ZEN1), AMD(0x17, 0x30, 0xaf, AMD_ZEN2),
    AMD(0x19, 0x00, 0x0f, AMD_ZEN3), AMD(0x19, 0x20, 0x5f, AMD_ZEN3),
    AMD(0x19, 0x10, 0x1f, AMD_ZEN4), AMD(0x19, 0x60, 0xaf, AMD_ZEN4),
    AMD(0x1a, 0x00, 0x4f, AMD_ZEN5), AMD(0x1a, 0x60, 0x7f, AMD_ZEN5),

    ARM(ARM, 0xd0c, N1), ARM(ARM, 0xd40, V1), ARM(ARM, 0xd49, N2), ARM(ARM, 0xd4f, V2),
    ARM(ARM, 0xd8e, N3), ARM(ARM, 0xd84, V3), ARM(FUJITSU, 0x001, FUJITSU_A64FX),
    /* clang-format on */
};

/*
 * A POWER CPU in a compatibility mode reports an older generation than its counters have, and a
 * kernel that is older than the CPU gives it a driver with few events. What codes mean is therefore
 * told by the newest field of the driver's format.
 */
static const struct {
    char field[12];
    enum place model;
} power_drivers[] = {{"src_match", P10}, {"sdar_mode", P9}, {"thresh_cmp", P8}};

static struct {
    struct ppl_perf_cpu cpu;
    bool is_identified, has_other_power_driver;
} known;

const struct ppl_perf_model *ppl_perf_model_at(size_t index)
{
    return index < PPL_COUNT_OF(models) ? &models[index] : NULL;
}

static struct ppl_perf_cpu cpu_of(const struct ppl_perf_model *model)
{
    return (struct ppl_perf_cpu){1, {model}, {PERF_TYPE_RAW}};
}

static bool matches(const struct identity *identity, const PAPI_hw_info_t *hardware)
{
    return identity->vendor == hardware->vendor &&
           (!identity->family || identity->family == hardware->cpuid_family) &&
           identity->first_model <= hardware->cpuid_model &&
           identity->last_model >= hardware->cpuid_model &&
           identity->least_stepping <= hardware->cpuid_stepping;
}

/* Some CPUs of a hybrid model have only one kind of core, or have the other switched off. */
static int find_kinds(const struct identity *identity)
{
    const struct ppl_perf_core_pmu *pmus;
    int count = ppl_perf_core_pmus(&pmus);
    for (int i = 0; i < count; i++) {
        if (strcmp(pmus[i].name, "cpu_atom") != 0)
            continue;
        known.cpu.count = count > 1 ? 2 : 1;
        known.cpu.models[known.cpu.count - 1] = &models[identity->small];
        known.cpu.types[known.cpu.count - 1] = pmus[i].type;
    }
    return count < 0 ? count : PAPI_OK;
}

/** 1 or 0, or a PAPI error. */
static int driver_has_field(const char *field)
{
    char bits[2];
    long result = ppl_perf_read_text(bits, sizeof bits, PPL_PERF_DEVICES "/cpu/format/%s", field);
    return result >= 0 ? 1 : ppl_perf_check_read(result);
}

static int identify_power(void)
{
    for (size_t i = 0; i < PPL_COUNT_OF(power_drivers); i++) {
        int has = driver_has_field(power_drivers[i].field);
        if (has > 0)
            known.cpu = cpu_of(&models[power_drivers[i].model]);
        if (has)
            return has < 0 ? has : PAPI_OK;
    }
    int has = driver_has_field("pmcxsel");
    known.has_other_power_driver = has > 0;
    return has < 0 ? has : PAPI_OK;
}

static int identify(void)
{
    /* Whoever tells libpfm4 which CPU this is means it for us too. */
    if (ppl_hal_env("LIBPFM_FORCE_PMU"))
        return PAPI_OK;
    PAPI_hw_info_t hardware = {0};
    int result = ppl_hal_hardware_info(&hardware);
    if (result == -ENOMEM)
        return ppl_out_of_memory();
    if (result < 0)
        return ppl_fail(result == -EMFILE || result == -ENFILE ? PAPI_ECOUNT : PAPI_ESYS,
                        "learning which CPU this is failed with errno %d; raise 'ulimit -n' and "
                        "check that /proc is mounted",
                        -result);
    if (hardware.vendor == PAPI_VENDOR_IBM)
        return identify_power();
    for (size_t i = 0; i < PPL_COUNT_OF(identities); i++) {
        const struct identity *identity = &identities[i];
        if (!matches(identity, &hardware))
            continue;
        known.cpu = cpu_of(&models[identity->large]);
        return identity->small == identity->large ? PAPI_OK : find_kinds(identity);
    }
    return PAPI_OK;
}

int ppl_perf_recognise(struct ppl_perf_cpu *cpu)
{
    if (!known.is_identified) {
        memset(&known, 0, sizeof known);
        int status = identify();
        if (status != PAPI_OK)
            return status;
        known.is_identified = true;
    }
    *cpu = known.cpu;
    if (cpu->count || known.has_other_power_driver)
        return PAPI_OK;

    /* A newer libpfm4 may know a newer CPU as one of our models. */
    struct ppl_hal_pmu pmu;
    int result = ppl_hal_encoding_pmu(0, &pmu);
    for (size_t i = 0; result == 0 && i < PPL_COUNT_OF(models); i++)
        if (strcmp(models[i].pmu, pmu.name) == 0)
            *cpu = cpu_of(&models[i]);
    return ppl_perf_check_encoding(result);
}

void ppl_perf_forget_cpu(void)
{
    /* Most programs have never touched its page. */
    if (known.is_identified)
        known.is_identified = false;
}

bool ppl_perf_libpfm_has(const char *pmu)
{
    struct ppl_hal_pmu found;
    for (size_t i = 0; ppl_hal_encoding_pmu(i, &found) == 0 && found.is_core; i++)
        if (strcmp(found.name, pmu) == 0)
            return true;
    return false;
}
