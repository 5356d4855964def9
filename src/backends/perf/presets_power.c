/*
 * POWER9. Most of its events can use only one particular counter. Those for instructions of 1, 2,
 * 4 and 8 flops all need the fourth, which is why there is no PAPI_FP_OPS.
 */
#include "backends/perf/presets.h"

#define POWER9 EVERY_MODEL
#define DEMAND "Prefetches are left out"
#define FINISHED "Counted when they finish, so some that are later flushed count too"

static const struct ppl_perf_preset presets[] = {
    ONE(POWER9, BR_INS, "PM_BR_CMPL"),
    ONE(POWER9, BR_MSP, "PM_BR_MPRED_CMPL", "Branches of all kinds"),
    DIFFERENCE(POWER9, BR_NTK, "PM_BR_CMPL,PM_BR_TAKEN_CMPL"),

    ONE(POWER9, TOT_IIS, "PM_INST_DISP"),
    DIFFERENCE(POWER9, STL_CCY, "perf::CYCLES,PM_1PLUS_PPC_CMPL"),
    ONE(POWER9, FP_INS, "PM_FLOP_CMPL"),
    ONE(POWER9, FMA_INS, "PM_FMA_CMPL", "Scalar instructions only"),
    ONE(POWER9, VEC_INS, "PM_VECTOR_FLOP_CMPL", "Floating-point instructions only"),
    ONE(POWER9, LD_INS, "PM_LD_CMPL"),
    ONE(POWER9, SR_INS, "PM_ST_FIN", FINISHED),
    SUM(POWER9, LST_INS, "PM_LD_CMPL,PM_ST_FIN", "Stores that are later flushed count too"),
    ONE(POWER9, CSR_TOT, "PM_STCX_FIN", FINISHED),
    ONE(POWER9, CSR_FAL, "PM_STCX_FAIL"),
    ONE(POWER9, CSR_SUC, "PM_STCX_SUCCESS_CMPL"),

    ONE(POWER9, L1_DCR, "PM_LD_REF_L1"),
    ONE(POWER9, L1_DCW, "PM_ST_FIN", FINISHED),
    SUM(POWER9, L1_DCA, "PM_LD_REF_L1,PM_ST_FIN", FINISHED),
    ONE(POWER9, L1_LDM, "PM_LD_MISS_L1_FIN", FINISHED),
    ONE(POWER9, L1_STM, "PM_ST_MISS_L1"),
    SUM(POWER9, L1_DCM, "PM_LD_MISS_L1_FIN,PM_ST_MISS_L1", FINISHED),
    ONE(POWER9, L1_ICM, "PM_L1_ICACHE_MISS", DEMAND),
    ONE(POWER9, L2_LDM, "PM_DATA_FROM_L2MISS", DEMAND),
    ONE(POWER9, L2_ICH, "PM_INST_FROM_L2", DEMAND),
    ONE(POWER9, L2_ICM, "PM_INST_FROM_L2MISS", DEMAND),
    ONE(POWER9, L3_LDM, "PM_DATA_FROM_L3MISS", DEMAND),
    ONE(POWER9, L3_ICH, "PM_INST_FROM_L3", DEMAND),

    ONE(POWER9, TLB_DM, "PM_DTLB_MISS"),
    ONE(POWER9, TLB_IM, "PM_ITLB_MISS"),
    ONE(POWER9, TLB_TL, "PM_TLB_MISS"),
    ONE(POWER9, HW_INT, "PM_EXT_INT", "External interrupts only"),
};

const struct ppl_perf_family ppl_perf_power = {{"power9"}, presets, PPL_COUNT_OF(presets)};
