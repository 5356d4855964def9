/* The PMU of the simulated Linux and POWER9 machines. */
#include "backends/perf/cpus/preset_rows.h"

#define SIM EVERY_MODEL

#define BY_KIND(level, letter, event)                  \
    ONE(SIM, level##_DC##letter, event ":LOAD:STORE"), \
        ONE(SIM, level##_IC##letter, event ":FETCH"), ONE(SIM, level##_TC##letter, event)

#define MISSES(level)                                         \
    BY_KIND(level, M, "sim::" #level "_MISSES"),              \
        ONE(SIM, level##_LDM, "sim::" #level "_MISSES:LOAD"), \
        ONE(SIM, level##_STM, "sim::" #level "_MISSES:STORE")

/* Its accesses are the misses of the level before it. */
#define OUTER_CACHE(level, inner)                                   \
    MISSES(level), BY_KIND(level, H, "sim::" #level "_HITS"),       \
        BY_KIND(level, A, "sim::" #inner "_MISSES"),                \
        ONE(SIM, level##_DCR, "sim::" #inner "_MISSES:LOAD"),       \
        ONE(SIM, level##_ICR, "sim::" #inner "_MISSES:FETCH"),      \
        ONE(SIM, level##_TCR, "sim::" #inner "_MISSES:LOAD:FETCH"), \
        ONE(SIM, level##_DCW, "sim::" #inner "_MISSES:STORE"),      \
        ONE(SIM, level##_TCW, "sim::" #inner "_MISSES:STORE")

void ppl_perf_sim_presets(struct ppl_perf_search *search)
{
    ONE(SIM, BR_INS, "sim::BRANCHES");
    ONE(SIM, BR_CN, "sim::BRANCHES:TAKEN:NOT_TAKEN");
    ONE(SIM, BR_UCN, "sim::BRANCHES:JUMP:INDIRECT:CALL:RETURN");
    ONE(SIM, BR_TKN, "sim::BRANCHES:TAKEN");
    ONE(SIM, BR_NTK, "sim::BRANCHES:NOT_TAKEN");
    ONE(SIM, BR_MSP, "sim::MISPREDICTS:DIRECTION");
    DIFFERENCE(SIM, BR_PRC, "sim::BRANCHES:TAKEN:NOT_TAKEN,sim::MISPREDICTS:DIRECTION");
    ONE(SIM, BTAC_M, "sim::MISPREDICTS:TARGET");

    ONE(SIM, TOT_IIS, "sim::INSTRUCTIONS", "The simulated core does not speculate");
    ONE(SIM, INT_INS, "sim::INTEGER");
    ONE(SIM, LD_INS, "sim::LOADS");
    ONE(SIM, SR_INS, "sim::STORES");
    ONE(SIM, LST_INS, "sim::MEMORY_ACCESSES");
    ONE(SIM, SYC_INS, "sim::BARRIERS");
    ONE(SIM, CSR_TOT, "sim::ATOMICS");
    ONE(SIM, CSR_SUC, "sim::ATOMICS:SUCCEEDED");
    ONE(SIM, CSR_FAL, "sim::ATOMICS:FAILED");
    ONE(SIM, HW_INT, "sim::INTERRUPTS");
    ONE(SIM, STL_ICY, "sim::STALLS");
    ONE(SIM, STL_CCY, "sim::STALLS");
    ONE(SIM, RES_STL, "sim::STALLS:BACKEND");

    ONE(SIM, FP_INS, "sim::FP_INSTRUCTIONS");
    ONE(SIM, FAD_INS, "sim::FP_INSTRUCTIONS:ADD");
    ONE(SIM, FML_INS, "sim::FP_INSTRUCTIONS:MULTIPLY");
    ONE(SIM, FMA_INS, "sim::FP_INSTRUCTIONS:FMA");
    ONE(SIM, FDV_INS, "sim::FP_INSTRUCTIONS:DIVIDE");
    ONE(SIM, FSQ_INS, "sim::FP_INSTRUCTIONS:SQRT");
    ONE(SIM, VEC_INS, "sim::FP_INSTRUCTIONS:VECTOR", "Floating-point arithmetic only");
    ONE(SIM, VEC_SP, "sim::FP_INSTRUCTIONS:SINGLE:VECTOR");
    ONE(SIM, VEC_DP, "sim::FP_INSTRUCTIONS:DOUBLE:VECTOR");
    ONE(SIM, FP_OPS, "sim::FP_OPERATIONS");
    ONE(SIM, SP_OPS, "sim::FP_OPERATIONS:SINGLE");
    ONE(SIM, DP_OPS, "sim::FP_OPERATIONS:DOUBLE");

    ONE(SIM, L1_DCA, "sim::MEMORY_ACCESSES");
    ONE(SIM, L1_DCR, "sim::LOADS");
    ONE(SIM, L1_DCW, "sim::STORES");
    DIFFERENCE(SIM, L1_DCH, "sim::MEMORY_ACCESSES,sim::L1_MISSES:LOAD:STORE");
    ONE(SIM, L1_ICA, "sim::INSTRUCTIONS");
    ONE(SIM, L1_ICR, "sim::INSTRUCTIONS");
    DIFFERENCE(SIM, L1_ICH, "sim::INSTRUCTIONS,sim::L1_MISSES:FETCH");
    SUM(SIM, L1_TCA, "sim::MEMORY_ACCESSES,sim::INSTRUCTIONS");
    SUM(SIM, L1_TCR, "sim::LOADS,sim::INSTRUCTIONS");
    ONE(SIM, L1_TCW, "sim::STORES");
    FORMULA(SIM, L1_TCH, "N0+N1-N2", "sim::MEMORY_ACCESSES,sim::INSTRUCTIONS,sim::L1_MISSES");
    MISSES(L1);
    OUTER_CACHE(L2, L1);
    OUTER_CACHE(L3, L2);

    ONE(SIM, TLB_DM, "sim::TLB_MISSES:LOAD:STORE");
    ONE(SIM, TLB_IM, "sim::TLB_MISSES:FETCH");
    ONE(SIM, TLB_TL, "sim::TLB_MISSES");
}
