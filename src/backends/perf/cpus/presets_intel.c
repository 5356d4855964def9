/*
 * Intel from Haswell on. A row that the two cores of a hybrid CPU do not share has no generic
 * event, which would count on both.
 */
#include "backends/perf/cpus/preset_rows.h"

enum {
    ANY = LARGE_CORE | SMALL_CORE,
    COUNTS_MICRO_OPS = BEFORE_SKYLAKE | SMALL_CORE,
    COUNTS_FINISHED_WALKS = FROM_ICE_LAKE | SMALL_CORE,
};

#define CONDITIONAL "BR_INST_RETIRED:COND"
#define L2(kind) "L2_RQSTS:" kind
#define L3_REQUESTS "LONGEST_LAT_CACHE:REFERENCE"
#define L3_MISSES "LONGEST_LAT_CACHE:MISS"

#define DEMAND "Includes requests of the level 1 prefetchers, but not of the level 2 ones"
#define WITH_PREFETCH "Prefetches and speculative requests count too"
#define COMPLETED_LOADS "Completed loads; prefetches are left out"
#define OWNERSHIP "Requests to own a line; write-backs are left out"
#define FP_OPERATIONS "SSE and AVX only; a multiply-add counts as two; masked lanes count too"
#define FP_INSTRUCTIONS "SSE and AVX arithmetic only; a multiply-add counts as two instructions"

#define MEMORY(models, event, note)                                                                \
    ONE(models, LD_INS, event ":ALL_LOADS", note), ONE(models, SR_INS, event ":ALL_STORES", note), \
        SUM(models, LST_INS, event ":ALL_LOADS," event ":ALL_STORES",                              \
            "An instruction that reads and writes counts twice"),                                  \
        ONE(models, L1_DCR, event ":ALL_LOADS"), ONE(models, L1_DCW, event ":ALL_STORES"),         \
        SUM(models, L1_DCA, event ":ALL_LOADS," event ":ALL_STORES")

#define DATA_WALKS(mask) "DTLB_LOAD_MISSES:" mask ",DTLB_STORE_MISSES:" mask
#define TLB(models, mask, note)                                                                  \
    SUM(models, TLB_DM, DATA_WALKS(mask), note), ONE(models, TLB_IM, "ITLB_MISSES:" mask, note), \
        SUM(models, TLB_TL, DATA_WALKS(mask) ",ITLB_MISSES:" mask, note)

/*
 * Masks by number, because the hardware adds up what several of them select, and counters are few.
 * From bit 0: scalar double, scalar single, then double and single for 128, 256 and 512 bits.
 */
#define FP(masks) "FP_ARITH_INST_RETIRED:" #masks
#define FP_UP_TO_4 FP(0x03) "," FP(0x04) "," FP(0x18)
#define SINGLE_UP_TO_256 FP(0x02) "," FP(0x08) "," FP(0x20)
#define DOUBLE_UP_TO_256 FP(0x01) "," FP(0x04) "," FP(0x10)

static void branches(struct ppl_perf_search *search)
{
    ONE(ANY, BR_CN, CONDITIONAL);
    DIFFERENCE(ANY, BR_UCN, "perf::BRANCHES," CONDITIONAL);
    DIFFERENCE(BEFORE_ICE_LAKE, BR_TKN, CONDITIONAL ",BR_INST_RETIRED:NOT_TAKEN");
    ONE(FROM_ICE_LAKE | SMALL_CORE, BR_TKN, "BR_INST_RETIRED:COND_TAKEN");
    ONE(BEFORE_ICE_LAKE, BR_NTK, "BR_INST_RETIRED:NOT_TAKEN");
    ONE(FROM_ICE_LAKE, BR_NTK, "BR_INST_RETIRED:COND_NTAKEN");
    DIFFERENCE(SMALL_CORE, BR_NTK, CONDITIONAL ",BR_INST_RETIRED:COND_TAKEN");
    ONE(ANY, BR_MSP, "BR_MISP_RETIRED:COND");
    DIFFERENCE(ANY, BR_PRC, CONDITIONAL ",BR_MISP_RETIRED:COND");
}

static void caches(struct ppl_perf_search *search)
{
    MEMORY(FROM_SKYLAKE, "MEM_INST_RETIRED", NULL);
    MEMORY(COUNTS_MICRO_OPS, "MEM_UOPS_RETIRED",
           "Micro-operations, of which an instruction may have several");
    ONE(LARGE_CORE, L1_DCM, "L1D:REPLACEMENT", WITH_PREFETCH);
    ONE(LARGE_CORE, L1_ICM, L2("ALL_CODE_RD"), WITH_PREFETCH);
    ONE(SMALL_CORE, L1_ICM, "ICACHE:MISSES");
    SUM(LARGE_CORE, L1_TCM, "L1D:REPLACEMENT," L2("ALL_CODE_RD"), WITH_PREFETCH);
    ONE(LARGE_CORE, L1_LDM, L2("ALL_DEMAND_DATA_RD"), DEMAND);
    ONE(SMALL_CORE, L1_LDM, "MEM_LOAD_UOPS_RETIRED:L1_MISS", COMPLETED_LOADS);
    ONE(LARGE_CORE, L1_STM, L2("ALL_RFO"), DEMAND);

    /* Accesses, hits and misses all have the prefetches, so that no level outnumbers the last. */
    ONE(LARGE_CORE, L2_TCA, L2("REFERENCES"), WITH_PREFETCH);
    DIFFERENCE(LARGE_CORE, L2_TCH, L2("REFERENCES") "," L2("MISS"), WITH_PREFETCH);
    ONE(ANY, L2_TCM, L3_REQUESTS, WITH_PREFETCH);
    DIFFERENCE(LARGE_CORE, L2_DCA, L2("REFERENCES") "," L2("ALL_CODE_RD"), WITH_PREFETCH);
    FORMULA(LARGE_CORE, L2_DCH, "N0+N1-N2-N3",
            L2("REFERENCES") "," L2("CODE_RD_MISS") "," L2("ALL_CODE_RD") "," L2("MISS"),
            WITH_PREFETCH);
    DIFFERENCE(LARGE_CORE, L2_DCM, L3_REQUESTS "," L2("CODE_RD_MISS"), WITH_PREFETCH);
    ONE(LARGE_CORE, L2_DCR, L2("ALL_DEMAND_DATA_RD"), DEMAND);
    SUM(LARGE_CORE, L2_TCR, L2("ALL_DEMAND_DATA_RD") "," L2("ALL_CODE_RD"), DEMAND);
    ONE(LARGE_CORE, L2_DCW, L2("ALL_RFO"), OWNERSHIP);
    ONE(LARGE_CORE, L2_TCW, L2("ALL_RFO"), OWNERSHIP);
    ONE(LARGE_CORE, L2_LDM, L2("DEMAND_DATA_RD_MISS"), DEMAND);
    ONE(SMALL_CORE, L2_LDM, "MEM_LOAD_UOPS_RETIRED:L2_MISS", COMPLETED_LOADS);
    ONE(LARGE_CORE, L2_STM, L2("RFO_MISS"), DEMAND);
    ONE(LARGE_CORE, L2_ICA, L2("ALL_CODE_RD"));
    ONE(LARGE_CORE, L2_ICR, L2("ALL_CODE_RD"));
    ONE(FROM_SKYLAKE, L2_ICH, L2("CODE_RD_HIT"));
    /* There libpfm4's CODE_RD_HIT lacks a bit that Intel's has. */
    ONE(BEFORE_SKYLAKE, L2_ICH, L2("0xc4"));
    ONE(LARGE_CORE, L2_ICM, L2("CODE_RD_MISS"));
    ONE(BEFORE_ICE_LAKE, PRF_DM, L2("PF_MISS"), "Misses in level 2");

    ONE(ANY, L3_TCA, L3_REQUESTS, WITH_PREFETCH);
    ONE(ANY, L3_TCM, L3_MISSES, WITH_PREFETCH);
    DIFFERENCE(ANY, L3_TCH, L3_REQUESTS "," L3_MISSES, WITH_PREFETCH);
    DIFFERENCE(LARGE_CORE, L3_DCA, L3_REQUESTS "," L2("CODE_RD_MISS"), WITH_PREFETCH);
    DIFFERENCE(LARGE_CORE, L3_TCR, L3_REQUESTS "," L2("RFO_MISS"), WITH_PREFETCH);
    ONE(LARGE_CORE, L3_DCR, "OFFCORE_REQUESTS:DEMAND_DATA_RD", DEMAND);
    ONE(LARGE_CORE, L3_DCW, L2("RFO_MISS"), OWNERSHIP);
    ONE(LARGE_CORE, L3_TCW, L2("RFO_MISS"), OWNERSHIP);
    ONE(LARGE_CORE, L3_ICA, L2("CODE_RD_MISS"));
    ONE(LARGE_CORE, L3_ICR, L2("CODE_RD_MISS"));
    ONE(BEFORE_SKYLAKE, L3_LDM, "MEM_LOAD_UOPS_RETIRED:L3_MISS", COMPLETED_LOADS);
    ONE(FROM_SKYLAKE, L3_LDM, "MEM_LOAD_RETIRED:L3_MISS", COMPLETED_LOADS);
    ONE(GRACEMONT, L3_LDM, "MEM_LOAD_UOPS_RETIRED:DRAM_HIT", COMPLETED_LOADS);
    ONE(BEFORE_ICE_LAKE, CA_CLN, "OFFCORE_REQUESTS:DEMAND_RFO",
        "All requests to own a line, whatever its state elsewhere");

    TLB(BEFORE_ICE_LAKE, "MISS_CAUSES_A_WALK", "Misses in both levels of TLB");
    TLB(COUNTS_FINISHED_WALKS, "WALK_COMPLETED",
        "Misses in both levels of TLB whose page walk completed");
}

static void pipeline(struct ppl_perf_search *search)
{
    ONE(LARGE_CORE, STL_ICY, "UOPS_ISSUED:ANY:c=1:i=1");
    ONE(BEFORE_COVE, STL_CCY, "UOPS_RETIRED:STALL_CYCLES");
    ONE(COVE, STL_CCY, "UOPS_RETIRED:STALLS");
    SUM(BEFORE_ICE_LAKE, FUL_ICY, "IDQ:ALL_DSB_CYCLES_4_UOPS,IDQ:ALL_MITE_CYCLES_4_UOPS",
        "Cycles in which the front end decoded four micro-operations or more");
    ONE(BEFORE_ICE_LAKE, FUL_CCY, "UOPS_RETIRED:ALL:c=4",
        "Cycles that completed four micro-operations or more");
    ONE(BEFORE_ICE_LAKE, RES_STL, "RESOURCE_STALLS:ANY");
    ONE(SKYLAKE | ICE_LAKE, MEM_RCY, "CYCLE_ACTIVITY:STALLS_MEM_ANY",
        "Cycles that executed nothing while a load was outstanding");
    ONE(LARGE_CORE, MEM_WCY, "RESOURCE_STALLS:SB", "Cycles in which the store buffer was full");
    ONE(SKYLAKE | COVE_SERVER, HW_INT, "HW_INTERRUPTS:RECEIVED");
}

static void arithmetic(struct ppl_perf_search *search)
{
    FORMULA(FP_TO_256_BITS, FP_OPS, "N0+2*N1+4*N2+8*N3", FP_UP_TO_4 "," FP(0x20), FP_OPERATIONS);
    FORMULA(FP_TO_256_BITS, SP_OPS, "N0+4*N1+8*N2", SINGLE_UP_TO_256, FP_OPERATIONS);
    FORMULA(FP_TO_256_BITS, DP_OPS, "N0+2*N1+4*N2", DOUBLE_UP_TO_256, FP_OPERATIONS);
    ONE(FP_TO_256_BITS, FP_INS, FP(0x3f), FP_INSTRUCTIONS);
    ONE(FP_TO_256_BITS, VEC_INS, FP(0x3c), FP_INSTRUCTIONS);
    ONE(FP_TO_256_BITS, VEC_SP, FP(0x28), FP_INSTRUCTIONS);
    ONE(FP_TO_256_BITS, VEC_DP, FP(0x14), FP_INSTRUCTIONS);

    FORMULA(FP_TO_512_BITS, FP_OPS, "N0+2*N1+4*N2+8*N3+16*N4", FP_UP_TO_4 "," FP(0x60) "," FP(0x80),
            FP_OPERATIONS);
    FORMULA(FP_TO_512_BITS, SP_OPS, "N0+4*N1+8*N2+16*N3", SINGLE_UP_TO_256 "," FP(0x80),
            FP_OPERATIONS);
    FORMULA(FP_TO_512_BITS, DP_OPS, "N0+2*N1+4*N2+8*N3", DOUBLE_UP_TO_256 "," FP(0x40),
            FP_OPERATIONS);
    ONE(FP_TO_512_BITS, FP_INS, FP(0xff), FP_INSTRUCTIONS);
    ONE(FP_TO_512_BITS, VEC_INS, FP(0xfc), FP_INSTRUCTIONS);
    ONE(FP_TO_512_BITS, VEC_SP, FP(0xa8), FP_INSTRUCTIONS);
    ONE(FP_TO_512_BITS, VEC_DP, FP(0x54), FP_INSTRUCTIONS);

    ONE(CRESTMONT, FP_OPS, "FP_FLOPS_RETIRED:ALL");
    ONE(CRESTMONT, SP_OPS, "FP_FLOPS_RETIRED:FP32");
    ONE(CRESTMONT, DP_OPS, "FP_FLOPS_RETIRED:FP64");
}

void ppl_perf_intel_presets(struct ppl_perf_search *search)
{
    branches(search);
    caches(search);
    pipeline(search);
    arithmetic(search);
}
