/* The models of core whose events and presets are built in, and which of them this machine has. */
#ifndef PPL_BACKENDS_PERF_MODELS_H
#define PPL_BACKENDS_PERF_MODELS_H

#include "backends/backend.h"

enum ppl_perf_family { PPL_PERF_INTEL, PPL_PERF_AMD, PPL_PERF_ARM, PPL_PERF_POWER, PPL_PERF_SIM };

/* A row of a family's tables says by these bits which models it holds for. */
#define EVERY_MODEL (~0U)

enum {
    HASWELL = 1 << 0,
    BROADWELL = 1 << 1,
    SKYLAKE_CLIENT = 1 << 2,
    SKYLAKE_SERVER = 1 << 3,
    ICE_LAKE = 1 << 4,
    COVE_CLIENT = 1 << 5, /* Golden Cove and Redwood Cove, whose events we use alike */
    COVE_SERVER = 1 << 6,
    GRACEMONT = 1 << 7,
    CRESTMONT = 1 << 8,

    BEFORE_SKYLAKE = HASWELL | BROADWELL,
    SKYLAKE = SKYLAKE_CLIENT | SKYLAKE_SERVER,
    COVE = COVE_CLIENT | COVE_SERVER,
    BEFORE_ICE_LAKE = BEFORE_SKYLAKE | SKYLAKE,
    BEFORE_COVE = BEFORE_ICE_LAKE | ICE_LAKE,
    FROM_ICE_LAKE = ICE_LAKE | COVE,
    FROM_SKYLAKE = SKYLAKE | FROM_ICE_LAKE,
    LARGE_CORE = BEFORE_SKYLAKE | FROM_SKYLAKE,
    SMALL_CORE = GRACEMONT | CRESTMONT,
    /* Haswell has no event for floating-point arithmetic. */
    FP_TO_256_BITS = BROADWELL | SKYLAKE_CLIENT | COVE_CLIENT,
    FP_TO_512_BITS = SKYLAKE_SERVER | ICE_LAKE | COVE_SERVER,
};

enum {
    ZEN1 = 1 << 0,
    ZEN2 = 1 << 1,
    ZEN3 = 1 << 2,
    ZEN4 = 1 << 3,
    ZEN5 = 1 << 4,

    FROM_ZEN4 = ZEN4 | ZEN5,
    FROM_ZEN3 = ZEN3 | FROM_ZEN4,
    FROM_ZEN2 = ZEN2 | FROM_ZEN3,
    ZEN = ZEN1 | FROM_ZEN2,
};

enum {
    ARM_N1 = 1 << 0,
    ARM_V1 = 1 << 1,
    ARM_N2 = 1 << 2,
    ARM_V2 = 1 << 3,
    ARM_N3 = 1 << 4,
    ARM_V3 = 1 << 5,
    A64FX = 1 << 6,

    ARMV9 = ARM_N2 | ARM_V2 | ARM_N3 | ARM_V3,
    NEOVERSE_SVE = ARM_V1 | ARMV9,
    NEOVERSE = ARM_N1 | NEOVERSE_SVE,
};

enum { POWER8 = 1 << 0, POWER9 = 1 << 1, POWER10 = 1 << 2 };

struct ppl_perf_model {
    char pmu[20]; /* libpfm4's name for it, as in "pmu::EVENT" */
    enum ppl_perf_family family;
    unsigned bit; /* one of those above */
};

/** NULL past the last. */
const struct ppl_perf_model *ppl_perf_model_at(size_t index);

enum { PPL_PERF_MOST_MODELS = 2 };

struct ppl_perf_cpu {
    size_t count; /* 0 for a CPU that we do not know; 2 for a hybrid one, the large core first */
    const struct ppl_perf_model *models[PPL_PERF_MOST_MODELS];
    uint32_t types[PPL_PERF_MOST_MODELS]; /* with which the kernel takes each one's codes */
};

/**
 * This machine's CPU, by its identity or else by libpfm4's name for it. Fails only for a passing
 * cause, such as a lack of descriptors. Needs the library's lock.
 */
int ppl_perf_recognise(struct ppl_perf_cpu *cpu);

void ppl_perf_forget_cpu(void);

/** Whether libpfm4, which this loads, finds the PMU of that name on this machine. */
bool ppl_perf_libpfm_has(const char *pmu);

#endif
