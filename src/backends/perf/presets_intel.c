/* Intel's large cores from Skylake on. On a hybrid CPU these are the performance cores. */
#include "backends/perf/presets.h"

enum {
    SKYLAKE_CLIENT = 1 << 0,
    SKYLAKE = SKYLAKE_CLIENT | 1 << 1 | 1 << 2,
    ICE_LAKE = 1 << 3 | 1 << 4,
    ALDER_LAKE = 1 << 5,
    GOLDEN_COVE = ALDER_LAKE | 1 << 6 | 1 << 7 | 1 << 8,
    FROM_ICE_LAKE = ICE_LAKE | GOLDEN_COVE,
    CORE = SKYLAKE | FROM_ICE_LAKE,
    NO_AVX512 = SKYLAKE_CLIENT | ALDER_LAKE,
    AVX512 = CORE & ~NO_AVX512,
};

#define CONDITIONAL "BR_INST_RETIRED:COND"
#define LOADS "MEM_INST_RETIRED:ALL_LOADS"
#define STORES "MEM_INST_RETIRED:ALL_STORES"
#define L2(kind) "L2_RQSTS:" kind
#define DATA_WALKS "DTLB_LOAD_MISSES:WALK_COMPLETED,DTLB_STORE_MISSES:WALK_COMPLETED"
#define CODE_WALKS "ITLB_MISSES:WALK_COMPLETED"

/*
 * Masks by number, because libpfm4 will not combine their names although the hardware adds them
 * up, and counters are few. From bit 0: scalar double, scalar single, then double and single for
 * 128, 256 and 512 bits.
 */
#define FP(masks) "FP_ARITH_INST_RETIRED:" #masks
#define FP_UP_TO_4 FP(0x03) "," FP(0x04) "," FP(0x18)
#define SINGLE_UP_TO_256 FP(0x02) "," FP(0x08) "," FP(0x20)
#define DOUBLE_UP_TO_256 FP(0x01) "," FP(0x04) "," FP(0x10)

#define DEMAND "Includes requests of the level 1 prefetchers, but not of the level 2 ones"
#define WITH_PREFETCH "Prefetches and speculative requests count too"
#define WALKS "Misses in both levels of TLB whose page walk completed"
#define BOTH "An instruction that reads and writes counts twice"
#define FP_OPERATIONS "SSE and AVX only; a multiply-add counts as two; masked lanes count too"
#define FP_INSTRUCTIONS "SSE and AVX arithmetic only; a multiply-add counts as two instructions"

static const struct ppl_perf_preset presets[] = {
    ONE(CORE, BR_CN, CONDITIONAL),
    DIFFERENCE(CORE, BR_UCN, "perf::BRANCHES," CONDITIONAL),
    DIFFERENCE(SKYLAKE, BR_TKN, CONDITIONAL ",BR_INST_RETIRED:NOT_TAKEN"),
    ONE(SKYLAKE, BR_NTK, "BR_INST_RETIRED:NOT_TAKEN"),
    ONE(FROM_ICE_LAKE, BR_TKN, "BR_INST_RETIRED:COND_TAKEN"),
    ONE(FROM_ICE_LAKE, BR_NTK, "BR_INST_RETIRED:COND_NTAKEN"),
    ONE(CORE, BR_MSP, "BR_MISP_RETIRED:COND"),
    DIFFERENCE(CORE, BR_PRC, CONDITIONAL ",BR_MISP_RETIRED:COND"),

    ONE(CORE, LD_INS, LOADS),
    ONE(CORE, SR_INS, STORES),
    SUM(CORE, LST_INS, LOADS "," STORES, BOTH),
    ONE(CORE, L1_DCR, LOADS),
    ONE(CORE, L1_DCW, STORES),
    SUM(CORE, L1_DCA, LOADS "," STORES),
    ONE(CORE, L1_DCM, "L1D:REPLACEMENT", WITH_PREFETCH),
    ONE(CORE, L1_ICM, L2("ALL_CODE_RD"), WITH_PREFETCH),
    SUM(CORE, L1_TCM, "L1D:REPLACEMENT," L2("ALL_CODE_RD"), WITH_PREFETCH),
    ONE(CORE, L1_LDM, L2("ALL_DEMAND_DATA_RD"), DEMAND),
    ONE(CORE, L1_STM, L2("ALL_RFO"), DEMAND),

    ONE(CORE, L2_DCR, L2("ALL_DEMAND_DATA_RD"), DEMAND),
    ONE(CORE, L2_DCW, L2("ALL_RFO"), "Requests to own a line; write-backs are left out"),
    SUM(CORE, L2_DCA, L2("ALL_DEMAND_DATA_RD") "," L2("ALL_RFO"), DEMAND),
    SUM(CORE, L2_DCH, L2("DEMAND_DATA_RD_HIT") "," L2("RFO_HIT"), DEMAND),
    SUM(CORE, L2_DCM, L2("DEMAND_DATA_RD_MISS") "," L2("RFO_MISS"), DEMAND),
    ONE(CORE, L2_LDM, L2("DEMAND_DATA_RD_MISS"), DEMAND),
    ONE(CORE, L2_STM, L2("RFO_MISS"), DEMAND),
    ONE(CORE, L2_ICA, L2("ALL_CODE_RD")),
    ONE(CORE, L2_ICR, L2("ALL_CODE_RD")),
    ONE(CORE, L2_ICH, L2("CODE_RD_HIT")),
    ONE(CORE, L2_ICM, L2("CODE_RD_MISS")),
    SUM(CORE, L2_TCA, L2("ALL_DEMAND_DATA_RD") "," L2("ALL_RFO") "," L2("ALL_CODE_RD"), DEMAND),
    SUM(CORE, L2_TCR, L2("ALL_DEMAND_DATA_RD") "," L2("ALL_CODE_RD"), DEMAND),
    SUM(CORE, L2_TCH, L2("DEMAND_DATA_RD_HIT") "," L2("RFO_HIT") "," L2("CODE_RD_HIT"), DEMAND),
    ONE(CORE, L2_TCM, L2("ALL_DEMAND_MISS"), DEMAND),

    /* On Intel the kernel's two generic cache events are those of the last level. */
    ONE(CORE, L3_TCA, "perf::CACHE-REFERENCES", WITH_PREFETCH),
    ONE(CORE, L3_TCM, "perf::CACHE-MISSES", WITH_PREFETCH),
    DIFFERENCE(CORE, L3_TCH, "perf::CACHE-REFERENCES,perf::CACHE-MISSES", WITH_PREFETCH),
    ONE(CORE, L3_ICA, L2("CODE_RD_MISS")),
    ONE(CORE, L3_LDM, "MEM_LOAD_RETIRED:L3_MISS", "Completed loads; prefetches are left out"),

    SUM(CORE, TLB_DM, DATA_WALKS, WALKS),
    ONE(CORE, TLB_IM, CODE_WALKS, WALKS),
    SUM(CORE, TLB_TL, DATA_WALKS "," CODE_WALKS, WALKS),

    ONE(CORE, STL_ICY, "UOPS_ISSUED:ANY:c=1:i=1"),
    ONE(SKYLAKE | ICE_LAKE, STL_CCY, "UOPS_RETIRED:STALL_CYCLES"),
    ONE(GOLDEN_COVE, STL_CCY, "UOPS_RETIRED:STALLS"),
    ONE(SKYLAKE, RES_STL, "RESOURCE_STALLS:ANY"),
    ONE(SKYLAKE | ICE_LAKE, MEM_RCY, "CYCLE_ACTIVITY:STALLS_MEM_ANY",
        "Cycles that executed nothing while a load was outstanding"),
    ONE(CORE, MEM_WCY, "RESOURCE_STALLS:SB", "Cycles in which the store buffer was full"),
    ONE(SKYLAKE, HW_INT, "HW_INTERRUPTS:RECEIVED"),

    FORMULA(NO_AVX512, FP_OPS, "N0+2*N1+4*N2+8*N3", FP_UP_TO_4 "," FP(0x20), FP_OPERATIONS),
    FORMULA(NO_AVX512, SP_OPS, "N0+4*N1+8*N2", SINGLE_UP_TO_256, FP_OPERATIONS),
    FORMULA(NO_AVX512, DP_OPS, "N0+2*N1+4*N2", DOUBLE_UP_TO_256, FP_OPERATIONS),
    FORMULA(AVX512, FP_OPS, "N0+2*N1+4*N2+8*N3+16*N4", FP_UP_TO_4 "," FP(0x60) "," FP(0x80),
            FP_OPERATIONS),
    FORMULA(AVX512, SP_OPS, "N0+4*N1+8*N2+16*N3", SINGLE_UP_TO_256 "," FP(0x80), FP_OPERATIONS),
    FORMULA(AVX512, DP_OPS, "N0+2*N1+4*N2+8*N3", DOUBLE_UP_TO_256 "," FP(0x40), FP_OPERATIONS),
    ONE(NO_AVX512, FP_INS, FP(0x3f), FP_INSTRUCTIONS),
    ONE(NO_AVX512, VEC_INS, FP(0x3c), FP_INSTRUCTIONS),
    ONE(NO_AVX512, VEC_SP, FP(0x28), FP_INSTRUCTIONS),
    ONE(NO_AVX512, VEC_DP, FP(0x14), FP_INSTRUCTIONS),
    ONE(AVX512, FP_INS, FP(0xff), FP_INSTRUCTIONS),
    ONE(AVX512, VEC_INS, FP(0xfc), FP_INSTRUCTIONS),
    ONE(AVX512, VEC_SP, FP(0xa8), FP_INSTRUCTIONS),
    ONE(AVX512, VEC_DP, FP(0x54), FP_INSTRUCTIONS),
};

const struct ppl_perf_family ppl_perf_intel = {
    {"skl", "skx", "clx", "icl", "icx", "adl_glc", "spr", "emr", "gnr"},
    presets,
    PPL_COUNT_OF(presets),
};
