/* Arm Neoverse. What lies beyond the level 2 cache differs by chip, so no preset covers it. */
#include "backends/perf/presets.h"

enum {
    N1 = 1 << 0,
    V1 = 1 << 1,
    N2 = 1 << 2,
    V2 = 1 << 3,
    N3 = 1 << 4,
    V3 = 1 << 5,
    SECOND_AND_BEFORE = N1 | V1 | N2 | V2,
    SVE_128 = N2 | V2 | N3 | V3,
    NEOVERSE = SECOND_AND_BEFORE | N3 | V3,
};

#define SPECULATED "Speculatively executed ones count too"
#define WALKS "Misses in both levels of TLB"
#define FP_OPERATIONS "Speculatively executed ones count too; a multiply-add counts as two"

static const struct ppl_perf_preset presets[] = {
    ONE(NEOVERSE, BR_INS, "BR_RETIRED"),
    ONE(NEOVERSE, BR_MSP, "BR_MIS_PRED_RETIRED", "Branches of all kinds"),
    DIFFERENCE(NEOVERSE, BR_PRC, "BR_RETIRED,BR_MIS_PRED_RETIRED", "Branches of all kinds"),

    ONE(NEOVERSE, TOT_IIS, "INST_SPEC"),
    ONE(NEOVERSE, INT_INS, "DP_SPEC", SPECULATED),
    ONE(NEOVERSE, LD_INS, "LD_SPEC", SPECULATED),
    ONE(NEOVERSE, SR_INS, "ST_SPEC", SPECULATED),
    SUM(NEOVERSE, LST_INS, "LD_SPEC,ST_SPEC", SPECULATED),
    ONE(N1, VEC_INS, "ASE_SPEC", SPECULATED),
    SUM(V1 | SVE_128, VEC_INS, "ASE_SPEC,SVE_INST_SPEC", SPECULATED),
    ONE(NEOVERSE, CSR_TOT, "STREX_SPEC", SPECULATED),
    ONE(NEOVERSE, CSR_FAL, "STREX_FAIL_SPEC", SPECULATED),
    DIFFERENCE(NEOVERSE, CSR_SUC, "STREX_SPEC,STREX_FAIL_SPEC", SPECULATED),

    /* Scalable operations are counted for 128 bits of the vector, whatever its length. */
    SUM(SVE_128, FP_OPS, "FP_FIXED_OPS_SPEC,FP_SCALE_OPS_SPEC", FP_OPERATIONS),
    FORMULA(V1, FP_OPS, "N0+2*N1", "FP_FIXED_OPS_SPEC,FP_SCALE_OPS_SPEC",
            FP_OPERATIONS "; SVE vectors are taken to have their full 256 bits"),

    ONE(NEOVERSE, L1_DCA, "L1D_CACHE"),
    ONE(NEOVERSE, L1_DCR, "L1D_CACHE_RD"),
    ONE(NEOVERSE, L1_DCW, "L1D_CACHE_WR"),
    ONE(NEOVERSE, L1_DCM, "L1D_CACHE_REFILL"),
    DIFFERENCE(NEOVERSE, L1_DCH, "L1D_CACHE,L1D_CACHE_REFILL"),
    ONE(NEOVERSE & ~N3, L1_LDM, "L1D_CACHE_REFILL_RD"),
    ONE(NEOVERSE & ~N3, L1_STM, "L1D_CACHE_REFILL_WR"),
    ONE(SECOND_AND_BEFORE, L1_ICA, "L1I_CACHE_ACCESS"),
    ONE(N3 | V3, L1_ICA, "L1I_CACHE"),
    ONE(NEOVERSE, L1_ICM, "L1I_CACHE_REFILL"),
    SUM(NEOVERSE, L1_TCM, "L1D_CACHE_REFILL,L1I_CACHE_REFILL"),

    /* Where a core has no L2I events, its L2D events cover instructions as well. */
    ONE(NEOVERSE & ~N3, L2_TCA, "L2D_CACHE", "Write-backs from level 1 count too"),
    ONE(NEOVERSE & ~N3, L2_TCR, "L2D_CACHE_RD"),
    ONE(NEOVERSE & ~N3, L2_TCW, "L2D_CACHE_WR"),
    ONE(NEOVERSE & ~N3, L2_TCM, "L2D_CACHE_REFILL"),
    ONE(N3, L2_DCA, "L2D_CACHE", "Write-backs from level 1 count too"),
    ONE(N3, L2_DCM, "L2D_CACHE_REFILL"),
    ONE(N3, L2_ICA, "L2I_CACHE"),
    ONE(N3, L2_ICM, "L2I_CACHE_REFILL"),
    SUM(N3, L2_TCM, "L2D_CACHE_REFILL,L2I_CACHE_REFILL"),

    ONE(NEOVERSE, TLB_DM, "DTLB_WALK", WALKS),
    ONE(NEOVERSE, TLB_IM, "ITLB_WALK", WALKS),
    SUM(NEOVERSE, TLB_TL, "DTLB_WALK,ITLB_WALK", WALKS),
    ONE(NEOVERSE, RES_STL, "STALL_BACKEND"),
    ONE(NEOVERSE & ~N1, STL_ICY, "STALL"),
    SUM(NEOVERSE, HW_INT, "EXC_IRQ,EXC_FIQ", "Interrupts that a hypervisor takes are left out"),
};

const struct ppl_perf_family ppl_perf_arm = {
    {"arm_n1", "arm_v1", "arm_n2", "arm_v2", "arm_n3", "arm_v3"},
    presets,
    PPL_COUNT_OF(presets),
};
