/* The processors: their counters, and the constraints and generic events of Linux's drivers. */
#include "cpus/cpu.h"

#include "cpus/catalogs.h"
#include "machine/machine.h"

// clang-format off
#define GENERAL(count) ((UINT64_C(1) << (count)) - 1)
#define FIXED(number) (UINT64_C(1) << (PPL_SIM_FIRST_FIXED + (number)))
#define FOR_CONFIG(config, set) {UINT64_MAX, config, config, .counters = (set)}
#define FOR_MASK(config, set) {0xffff, config, config, .counters = (set)}
#define FOR_EVENTS(first, last, set) {0xff, first, last, .counters = (set)}
#define METRIC(number) \
    FOR_MASK(0x8000 | (number) << 8, UINT64_C(1) << (PPL_SIM_FIRST_METRIC + (number)))

#define INTEL_FIXED(general) \
    FOR_CONFIG(0x00c0, FIXED(0) | GENERAL(general)), \
    FOR_CONFIG(0x003c, FIXED(1) | GENERAL(general)), \
    FOR_CONFIG(0x0300, FIXED(2))

static const struct ppl_sim_constraint skylake_constraints[] = {
    INTEL_FIXED(4), FOR_MASK(0x01c0, 0x2), {0}};

static const struct ppl_sim_constraint golden_cove_constraints[] = {
    INTEL_FIXED(8), FOR_CONFIG(0x0100, FIXED(0)), FOR_CONFIG(0x0400, FIXED(3)),
    METRIC(0), METRIC(1), METRIC(2), METRIC(3), METRIC(4), METRIC(5), METRIC(6), METRIC(7),
    FOR_EVENTS(0x2e, 0x2e, GENERAL(8)), FOR_EVENTS(0x3c, 0x3c, GENERAL(8)),
    FOR_EVENTS(0x01, 0x8f, GENERAL(4)), FOR_EVENTS(0xd0, 0xdf, GENERAL(4)),
    FOR_MASK(0x04a4, 0x1), FOR_MASK(0x08a4, 0x1), {0}};

static const struct ppl_sim_constraint gracemont_constraints[] = {INTEL_FIXED(6), {0}};

/* A counter adds 15 a cycle at most, so the flops spill into the next. */
static const struct ppl_sim_constraint zen4_constraints[] = {
    {0xf000000ff, 0x03, 0x03, .counters = 0x15, .takes_pair = true}, {0}};

static const struct ppl_sim_constraint neoverse_constraints[] = {
    FOR_CONFIG(0x11, FIXED(0) | GENERAL(6)), {0}};

#define HW(event) [PERF_COUNT_HW_##event]
#define CACHE(cache, operation) [PERF_COUNT_HW_CACHE_##cache][PERF_COUNT_HW_CACHE_OP_##operation]
#define COUNTS(access, miss) {{.config = (access)}, {.config = (miss)}}
#define OFFCORE(event, access, miss) {{event, access}, {event, miss}}
#define ABSURD COUNTS(PPL_SIM_ABSURD, PPL_SIM_ABSURD)
#define X86_ABSURDITIES \
    CACHE(L1I, WRITE) = ABSURD, CACHE(ITLB, WRITE) = ABSURD, CACHE(ITLB, PREFETCH) = ABSURD, \
    CACHE(BPU, WRITE) = ABSURD, CACHE(BPU, PREFETCH) = ABSURD

#define INTEL_HARDWARE { \
    HW(CPU_CYCLES) = 0x003c, HW(INSTRUCTIONS) = 0x00c0, HW(CACHE_REFERENCES) = 0x4f2e, \
    HW(CACHE_MISSES) = 0x412e, HW(BRANCH_INSTRUCTIONS) = 0x00c4, HW(BRANCH_MISSES) = 0x00c5, \
    HW(BUS_CYCLES) = 0x013c, HW(REF_CPU_CYCLES) = 0x0300}

static const struct ppl_sim_generic_map skylake_generic = {INTEL_HARDWARE, {
    X86_ABSURDITIES,
    CACHE(L1D, READ) = COUNTS(0x81d0, 0x0151), CACHE(L1D, WRITE) = COUNTS(0x82d0, 0),
    CACHE(L1I, READ) = COUNTS(0, 0x0283),
    CACHE(LL, READ) = OFFCORE(0x01b7, 0x3fc0010001, 0x3ffc020001),
    CACHE(LL, WRITE) = OFFCORE(0x01b7, 0x3fc0010002, 0x3ffc020002),
    CACHE(DTLB, READ) = COUNTS(0x81d0, 0x0e08), CACHE(DTLB, WRITE) = COUNTS(0x82d0, 0x0e49),
    CACHE(ITLB, READ) = COUNTS(0x2085, 0x0e85),
    CACHE(BPU, READ) = COUNTS(0x00c4, 0x00c5),
    CACHE(NODE, READ) = OFFCORE(0x01b7, 0x1fc4000001, 0x1ff8000001),
    CACHE(NODE, WRITE) = OFFCORE(0x01b7, 0x1fc4000002, 0x1ff8000002)}};

static const struct ppl_sim_generic_map golden_cove_generic = {INTEL_HARDWARE, {
    X86_ABSURDITIES,
    CACHE(L1D, READ) = COUNTS(0x81d0, 0xe124), CACHE(L1D, WRITE) = COUNTS(0x82d0, 0),
    CACHE(L1I, READ) = COUNTS(0, 0xe424),
    CACHE(LL, READ) = OFFCORE(0x012a, 0x10001, 0x3fbfc00001),
    CACHE(LL, WRITE) = OFFCORE(0x012a, 0x3f3ffc0002, 0x3f3fc00002),
    CACHE(DTLB, READ) = COUNTS(0x81d0, 0x0e12), CACHE(DTLB, WRITE) = COUNTS(0x82d0, 0x0e13),
    CACHE(ITLB, READ) = COUNTS(PPL_SIM_ABSURD, 0x0e11),
    CACHE(BPU, READ) = COUNTS(0x04c4, 0x04c5),
    CACHE(NODE, READ) = OFFCORE(0x012a, 0x10c000001, 0x3fb3000001)}};

static const struct ppl_sim_generic_map gracemont_generic = {INTEL_HARDWARE, {
    X86_ABSURDITIES,
    CACHE(L1D, READ) = COUNTS(0x81d0, 0), CACHE(L1D, WRITE) = COUNTS(0x82d0, 0),
    CACHE(L1I, READ) = COUNTS(0x0380, 0x0280),
    CACHE(LL, READ) = OFFCORE(0x01b7, 0x10001, 0x3f04000001),
    CACHE(LL, WRITE) = OFFCORE(0x01b7, 0x10002, 0x3f04000002),
    CACHE(DTLB, READ) = COUNTS(0x81d0, 0x0e08), CACHE(DTLB, WRITE) = COUNTS(0x82d0, 0x0e49),
    CACHE(ITLB, READ) = COUNTS(PPL_SIM_ABSURD, 0x0481),
    CACHE(BPU, READ) = COUNTS(0x00c4, 0x00c5)}};

static const struct ppl_sim_generic_map zen4_generic = {{
    HW(CPU_CYCLES) = 0x0076, HW(INSTRUCTIONS) = 0x00c0, HW(CACHE_REFERENCES) = 0xff60,
    HW(CACHE_MISSES) = 0x0964, HW(BRANCH_INSTRUCTIONS) = 0x00c2, HW(BRANCH_MISSES) = 0x00c3,
    HW(STALLED_CYCLES_FRONTEND) = 0x00a9, HW(REF_CPU_CYCLES) = 0x100000120}, {
    X86_ABSURDITIES, CACHE(NODE, WRITE) = ABSURD, CACHE(NODE, PREFETCH) = ABSURD,
    CACHE(L1D, READ) = COUNTS(0x0040, 0xc860), CACHE(L1D, PREFETCH) = COUNTS(0xff5a, 0),
    CACHE(L1I, READ) = COUNTS(0x0080, 0x0081),
    CACHE(DTLB, READ) = COUNTS(0xff45, 0xf045),
    CACHE(ITLB, READ) = COUNTS(0x0084, 0xff85),
    CACHE(BPU, READ) = COUNTS(0x00c2, 0x00c3)}};

static const struct ppl_sim_generic_map neoverse_generic = {{
    HW(CPU_CYCLES) = 0x11, HW(INSTRUCTIONS) = 0x08, HW(CACHE_REFERENCES) = 0x04,
    HW(CACHE_MISSES) = 0x03, HW(BRANCH_INSTRUCTIONS) = 0x21, HW(BRANCH_MISSES) = 0x10,
    HW(BUS_CYCLES) = 0x1d, HW(STALLED_CYCLES_FRONTEND) = 0x23, HW(STALLED_CYCLES_BACKEND) = 0x24}, {
    CACHE(L1D, READ) = COUNTS(0x04, 0x03), CACHE(L1I, READ) = COUNTS(0x14, 0x01),
    CACHE(LL, READ) = COUNTS(0x36, 0x37),
    CACHE(DTLB, READ) = COUNTS(0x25, 0x05), CACHE(ITLB, READ) = COUNTS(0x26, 0x02),
    CACHE(BPU, READ) = COUNTS(0x12, 0x10)}};

/* The event, its mask, edge, any thread, inversion and the least count. */
#define INTEL_BITS 0xffa4ffff
#define AMD_BITS 0xfff84ffff

static const struct ppl_sim_core_pmu
    own = {.type = PERF_TYPE_RAW, .general_counters = 6},
    /* Hyper-Threading halves its 8 counters. */
    skylake = {PERF_TYPE_RAW, PPL_SIM_X86_DRIVER, 4, skylake_constraints, INTEL_BITS,
               &ppl_sim_skylake_catalog, &skylake_generic},
    sapphire_rapids = {PERF_TYPE_RAW, PPL_SIM_X86_DRIVER, 8, golden_cove_constraints, INTEL_BITS,
                       &ppl_sim_sapphire_rapids_catalog, &golden_cove_generic},
    golden_cove = {PERF_TYPE_RAW, PPL_SIM_X86_DRIVER, 8, golden_cove_constraints, INTEL_BITS,
                   &ppl_sim_golden_cove_catalog, &golden_cove_generic},
    gracemont = {PPL_SIM_ATOM_TYPE, PPL_SIM_X86_DRIVER, 6, gracemont_constraints, INTEL_BITS,
                 &ppl_sim_gracemont_catalog, &gracemont_generic},
    zen4 = {PERF_TYPE_RAW, PPL_SIM_X86_DRIVER, 6, zen4_constraints, AMD_BITS,
            &ppl_sim_zen4_catalog, &zen4_generic},
    neoverse_v2 = {PPL_SIM_ARM_TYPE, PPL_SIM_ARM_DRIVER, 6, neoverse_constraints, 0xffff,
                   &ppl_sim_neoverse_v2_catalog, &neoverse_generic};

#define LIBPFM(...) .libpfm = (const struct ppl_sim_libpfm_pmu[]){__VA_ARGS__, {0}}
#define CORE(name, catalog, counters) {name, &(catalog), PERF_TYPE_RAW, counters, true}
#define ARCHITECTURAL(counters) CORE("ix86arch", ppl_sim_architectural_catalog, counters)
#define CHANNEL(name, catalog, number) \
    {name, &(catalog), PPL_SIM_FIRST_MEMORY_TYPE + (number), 5, false}
#define RAPL(name, kind) {name, &ppl_sim_##kind##_rapl_catalog, PPL_SIM_POWER_TYPE, 3, false}
#define SKX_CHANNEL(number) CHANNEL("skx_unc_imc" #number, ppl_sim_skylake_memory_catalog, number)
#define SPR_CHANNEL(number) \
    CHANNEL("spr_unc_imc" #number, ppl_sim_sapphire_rapids_memory_catalog, number)

static const struct ppl_sim_cpu cpus[PPL_SIM_MACHINE_KINDS] = {
    [PPL_SIM_LINUX] = {.core = &own},
    [PPL_SIM_POWER9] = {.core = &own},
    [PPL_SIM_BGQ] = {.core = &own},
    [PPL_SIM_SKYLAKE_SP] = {&skylake, .has_watchdog = true, LIBPFM(
        CORE("skx", ppl_sim_skylake_catalog, 7), ARCHITECTURAL(7),
        SKX_CHANNEL(0), SKX_CHANNEL(1), SKX_CHANNEL(2), SKX_CHANNEL(3), SKX_CHANNEL(4),
        SKX_CHANNEL(5), RAPL("rapl", server))},
    [PPL_SIM_SAPPHIRE_RAPIDS] = {&sapphire_rapids, LIBPFM(
        CORE("spr", ppl_sim_sapphire_rapids_catalog, 12), ARCHITECTURAL(12),
        SPR_CHANNEL(0), SPR_CHANNEL(1), SPR_CHANNEL(2), SPR_CHANNEL(3), SPR_CHANNEL(4),
        SPR_CHANNEL(5), SPR_CHANNEL(6), SPR_CHANNEL(7), RAPL("rapl", server))},
    [PPL_SIM_ALDER_LAKE] = {&golden_cove, &gracemont, LIBPFM(
        CORE("adl_glc", ppl_sim_golden_cove_catalog, 12),
        {"adl_grt", &ppl_sim_gracemont_catalog, PPL_SIM_ATOM_TYPE, 9, true}, ARCHITECTURAL(9),
        RAPL("rapl", client))},
    [PPL_SIM_ZEN4] = {&zen4, LIBPFM(
        CORE("amd64_fam19h_zen4", ppl_sim_zen4_catalog, 6), RAPL("amd64_rapl", amd))},
    [PPL_SIM_GRACE] = {&neoverse_v2, LIBPFM(CORE("arm_v2", ppl_sim_neoverse_v2_catalog, 6))},
};
// clang-format on

const struct ppl_sim_cpu *ppl_sim_cpu(void)
{
    return &cpus[ppl_sim_machine()->kind];
}

const struct ppl_sim_core_pmu *ppl_sim_core_pmu_on(unsigned cpu)
{
    bool is_large = cpu < ppl_sim_performance_cpus(ppl_sim_machine());
    return is_large ? ppl_sim_cpu()->core : ppl_sim_cpu()->efficiency_core;
}
