/*
 * What each event counts of the machine's activity. An event that no row names stays at 0: the
 * machine never does that thing, be it a parity error, a watch or a prefetch list.
 */
#include "mock.h"

#define A(activity) [PAPILLON_SIM_##activity]
#define RUN(first, last) [PPL_SIM_RUN(first, last)]

#define LOADS RUN(LOADS, VECTOR_LOADS) = 1, A(OPERAND_LOADS) = 1
#define STORES RUN(STORES, VECTOR_STORES) = 1, A(OPERAND_STORES) = 1
#define LOAD_MISSES RUN(LOADS_FROM_L2, LOADS_FROM_MEMORY)
#define FETCH_MISSES RUN(FETCHES_FROM_L2, FETCHES_FROM_MEMORY)
#define DATA_TLB_MISSES RUN(LOAD_TLB_MISSES, STORE_TLB_MISSES)
#define FP(kind) [PAPILLON_SIM_FP(kind, 0, 0)... PAPILLON_SIM_FP((kind) + 1, 0, 0) - 1]

/* Latencies in cycles, for the events that count the time of a miss or a slow instruction. */
enum { L2_CYCLES = 80, TLB_CYCLES = 20, DIVIDE_CYCLES = 32 };

/* A packet has 512 bytes. */
enum { CHUNKS_IN_PACKET = 16 };

enum { MOST_EVENTS_IN_ROW = 10 };

static const struct {
    uint16_t ids[MOST_EVENTS_IN_ROW];
    uint8_t weight[PAPILLON_SIM_TOTALS];
} rows[] = {
    /* Time and stalls */
    {{PEVT_XU_PROC_BUSY, PEVT_XU_THRD_RUNNING, PEVT_XU_TIMEBASE_TICK}, {A(CYCLES) = 1}},
    {{PEVT_AXU_IDLE}, {RUN(FRONTEND_STALLS, BACKEND_STALLS) = 1}},
    {{PEVT_IU_IBUFF_EMPTY_CYC}, {A(FRONTEND_STALLS) = 1}},
    {{PEVT_IU_IS1_STALL_CYC, PEVT_IU_RAW_DEP_HIT_CYC, PEVT_IU_FXU_DEP_HIT_CYC,
      PEVT_IU_AXU_FXU_DEP_HIT_CYC},
     {A(BACKEND_STALLS) = 1}},
    {{PEVT_IU_BARRIER_OP_STALL_CYC, PEVT_IU_SYNC_DEP_HIT_CYC}, {A(BARRIERS) = L2_CYCLES}},
    {{PEVT_XU_MULT_DIV_BUSY}, {A(INTEGER_MULTIPLIES) = 1, A(INTEGER_DIVIDES) = DIVIDE_CYCLES}},
    {{PEVT_AXU_FP_DS_ACTIVE_CYC, PEVT_IU_AXU_DEP_HIT_CYC},
     {FP(PAPILLON_SIM_FP_DIVIDE) = DIVIDE_CYCLES, FP(PAPILLON_SIM_FP_SQRT) = DIVIDE_CYCLES}},

    /* Instructions */
    {{PEVT_IU_TOT_ISSUE_COUNT, PEVT_XU_PPC_COMMIT, PEVT_XU_RUN_INSTR, PEVT_IU_ICACHE_FETCH,
      PEVT_IU_ICACHE_FETCH_CYC, PEVT_IU_INSTR_FETCHED, PEVT_IU_INSTR_FETCHED_CYC},
     {[PPL_SIM_ALL_INSTRUCTIONS] = 1}},
    {{PEVT_IU_FXU_ISSUE_COUNT, PEVT_XU_COMMIT}, {RUN(OTHER_INSTRUCTIONS, FAILED_ATOMICS) = 1}},
    {{PEVT_AXU_INSTR_COMMIT}, {RUN(FIRST_FP, LAST_FP) = 1}},
    {{PEVT_AXU_CR_COMMIT}, {FP(PAPILLON_SIM_FP_COMPARE) = 1}},
    {{PEVT_AXU_FP_DS_ACTIVE, PEVT_AXU_UCODE_OPS_COMMIT, PEVT_XU_UCODE_COMMIT},
     {FP(PAPILLON_SIM_FP_DIVIDE) = 1, FP(PAPILLON_SIM_FP_SQRT) = 1}},
    {{PEVT_L1P_SW_MSYNC}, {A(BARRIERS) = 1}},
    {{PEVT_LSU_COMMIT_DCBT_HITS}, {A(PREFETCHES) = 1}},
    {{PEVT_LSU_COMMIT_STCX, PEVT_LSU_LARX_FINISHED, PEVT_L1P_SW_STWCX, PEVT_L1P_SW_LWARX},
     {RUN(ATOMICS, FAILED_ATOMICS) = 1}},
    {{PEVT_XU_STCX_FAIL, PEVT_L1P_SW_STWCX_FAIL, PEVT_L1P_SW_L2_CANCEL_A2_RSV},
     {A(FAILED_ATOMICS) = 1}},

    /* Branches */
    {{PEVT_XU_BR_COMMIT, PEVT_XU_BR_COMMIT_CORE}, {[PPL_SIM_ALL_BRANCHES] = 1}},
    {{PEVT_XU_BR_TAKEN_COMMIT}, {A(BRANCHES_TAKEN) = 1, RUN(JUMPS, RETURNS) = 1}},
    {{PEVT_XU_BR_MISPRED_COMMIT, PEVT_XU_BR_MISPRED_COMMIT_CORE}, {A(WRONG_DIRECTIONS) = 1}},
    {{PEVT_XU_BR_TARG_ADDR_MISPRED_COMMIT, PEVT_XU_BR_TARG_ADDR_MISPRED_COMMIT_CORE},
     {A(WRONG_TARGETS) = 1}},
    {{PEVT_XU_ANY_FLUSH, PEVT_IU_IBUFF_FLUSH, PEVT_IU_IBUFF_FLUSH_CYC, PEVT_IU_IBUFF_EMPTY,
      PEVT_IU_IU0_REDIR_CYC},
     {RUN(WRONG_DIRECTIONS, WRONG_TARGETS) = 1}},

    /* L1, which writes every store through, and a prefetcher that never hits */
    {{PEVT_LSU_COMMIT_CACHEABLE_LDS}, {LOADS}},
    {{PEVT_LSU_COMMIT_STS, PEVT_L1P_BAS_ST, PEVT_L1P_SW_MAS_SW_DATA_GATE}, {STORES}},
    {{PEVT_LSU_COMMIT_AXU_LDS}, {RUN(FP_LOADS, VECTOR_LOADS) = 1}},
    {{PEVT_LSU_COMMIT_AXU_STS}, {RUN(FP_STORES, VECTOR_STORES) = 1}},
    {{PEVT_L1P_BAS_ST_32BYTE}, {A(VECTOR_STORES) = 1}},
    {{PEVT_LSU_COMMIT_LD_MISSES, PEVT_L1P_BAS_LD, PEVT_L1P_BAS_MISS, PEVT_L1P_STRM_LINE_ESTB,
      PEVT_L1P_SW_SR_MAS_RD_VAL_2},
     {LOAD_MISSES = 1}},
    {{PEVT_LSU_LD_LAT_MEM_SUBSYS_CYC}, {LOAD_MISSES = L2_CYCLES}},
    {{PEVT_LSU_COMMIT_ST_MISSES}, {RUN(STORES_FROM_L2, STORES_FROM_MEMORY) = 1}},
    {{PEVT_IU_IL1_MISS, PEVT_L1P_SW_I_FETCH}, {FETCH_MISSES = 1}},
    {{PEVT_IU_IL1_MISS_CYC}, {FETCH_MISSES = L2_CYCLES}},

    /* L2 is the last cache, so it also holds what other machines find in L3 */
    {{PEVT_L2_REQ_RETIRE, PEVT_L1P_SW_MAS_SW_REQ_VAL, PEVT_L1P_SW_MAS_SW_REQ_GATE,
      PEVT_L1P_SW_SW_MAS_EAGER_VAL_2},
     {RUN(LOADS_FROM_L2, FETCHES_FROM_MEMORY) = 1}},
    {{PEVT_L2_HITS},
     {RUN(LOADS_FROM_L2, LOADS_FROM_L3) = 1, RUN(STORES_FROM_L2, STORES_FROM_L3) = 1,
      RUN(FETCHES_FROM_L2, FETCHES_FROM_L3) = 1}},
    {{PEVT_L2_MISSES, PEVT_L2_FETCH_LINE, PEVT_L2_REQ_MISS_AND_EVICT, PEVT_L2_MISS_AND_EVICT},
     {A(LOADS_FROM_MEMORY) = 1, A(STORES_FROM_MEMORY) = 1, A(FETCHES_FROM_MEMORY) = 1}},
    {{PEVT_L2_STORE_LINE}, {A(WRITE_BACKS) = 1}},

    /* Translation: a miss goes all the way to the table walker */
    {{PEVT_IU_IERAT_MISS, PEVT_MMU_IERAT_MISS, PEVT_MMU_IERAT_MISS_TOT,
      PEVT_MMU_TLB_MISS_DIRECT_IERAT, PEVT_MMU_HTW_HIT_IERAT},
     {A(FETCH_TLB_MISSES) = 1}},
    {{PEVT_IU_IERAT_MISS_CYC, PEVT_MMU_IERAT_MISS_CYC}, {A(FETCH_TLB_MISSES) = TLB_CYCLES}},
    {{PEVT_MMU_DERAT_MISS, PEVT_MMU_DERAT_MISS_TOT, PEVT_MMU_TLB_MISS_DIRECT_DERAT,
      PEVT_MMU_HTW_HIT_DERAT},
     {DATA_TLB_MISSES = 1}},
    {{PEVT_MMU_DERAT_MISS_CYC}, {DATA_TLB_MISSES = TLB_CYCLES}},
    {{PEVT_MMU_TLB_MISS_DIRECT_TOT, PEVT_MMU_TLB_HIT_INDIR_TOT, PEVT_MMU_HTW_PTERELOAD_TOT,
      PEVT_L1P_SW_TLB_FILL},
     {RUN(LOAD_TLB_MISSES, FETCH_TLB_MISSES) = 1}},

    /* The kernel */
    {{PEVT_XU_INTS_TAKEN, PEVT_XU_EXT_INT_TAKEN, PEVT_XU_EXT_INT_ASSERT, PEVT_XU_EXT_INT_PEND,
      PEVT_CNKHWT_STANDARD},
     {A(INTERRUPTS) = 1}},
    {{PEVT_CNKHWT_SYSCALL}, {A(SYSTEM_CALLS) = 1}},
    {{PEVT_MMU_PT_FAULT_TOT, PEVT_CNKHWT_DTLB}, {RUN(MINOR_FAULTS, MAJOR_FAULTS) = 1}},

    /* The messaging unit: each packet is a message */
    {{PEVT_MU_PKT_INJ, PEVT_MU_MSG_INJ, PEVT_MU_SLV_PORT_WRT}, {A(PACKETS_SENT) = 1}},
    {{PEVT_MU_PORT0_128B_RD}, {A(PACKETS_SENT) = 4}},
    {{PEVT_MU_FIFO_PKT_RCV}, {A(PACKETS_RECEIVED) = 1}},
    {{PEVT_MU_PORT0_16B_WRT}, {A(PACKETS_RECEIVED) = 32}},
};

static const struct {
    uint32_t group;
    papillon_sim_activity_t first, last;
} xu_groups[] = {
#define GROUP(group, first, last)                                        \
    {                                                                    \
        UPC_P_XU_OGRP_##group, PAPILLON_SIM_##first, PAPILLON_SIM_##last \
    }
    GROUP(CYCLES, CYCLES, CYCLES),
    GROUP(BITS, OTHER_INSTRUCTIONS, OTHER_INSTRUCTIONS),
    GROUP(IADD, INTEGER_ADDS, INTEGER_ADDS),
    GROUP(IMUL, INTEGER_MULTIPLIES, INTEGER_MULTIPLIES),
    GROUP(IDIV, INTEGER_DIVIDES, INTEGER_DIVIDES),
    GROUP(ICMP, INTEGER_COMPARES, INTEGER_COMPARES),
    GROUP(ILOG, INTEGER_LOGIC, INTEGER_LOGIC),
    GROUP(IMOV, INTEGER_MOVES, INTEGER_MOVES),
    GROUP(LD, LOADS, LOADS),
    GROUP(FLD, FP_LOADS, FP_LOADS),
    GROUP(QLD, VECTOR_LOADS, VECTOR_LOADS),
    GROUP(ST, STORES, STORES),
    GROUP(FST, FP_STORES, FP_STORES),
    GROUP(QST, VECTOR_STORES, VECTOR_STORES),
    GROUP(BRC, BRANCHES_TAKEN, BRANCHES_NOT_TAKEN),
    GROUP(BRU, JUMPS, RETURNS),
    GROUP(CTCH, PREFETCHES, PREFETCHES),
    GROUP(SYNC, BARRIERS, BARRIERS),
    GROUP(LSCX, ATOMICS, FAILED_ATOMICS),
#undef GROUP
};

/* The A2 has no vector divide or square root: estimates do their work. */
static const struct {
    uint32_t scalar, vector;
} fp_groups[PAPILLON_SIM_FP_KINDS] = {
    [PAPILLON_SIM_FP_ADD] = {UPC_P_AXU_OGRP_FADD, UPC_P_AXU_OGRP_QADD},
    [PAPILLON_SIM_FP_MULTIPLY] = {UPC_P_AXU_OGRP_FMUL, UPC_P_AXU_OGRP_QMUL},
    [PAPILLON_SIM_FP_FMA] = {UPC_P_AXU_OGRP_FMA, UPC_P_AXU_OGRP_QMA},
    [PAPILLON_SIM_FP_DIVIDE] = {UPC_P_AXU_OGRP_FDIV, UPC_P_AXU_OGRP_QRES},
    [PAPILLON_SIM_FP_SQRT] = {UPC_P_AXU_OGRP_FSQ, UPC_P_AXU_OGRP_QRES},
    [PAPILLON_SIM_FP_COMPARE] = {UPC_P_AXU_OGRP_FCMP, UPC_P_AXU_OGRP_QCMP},
    [PAPILLON_SIM_FP_CONVERT] = {UPC_P_AXU_OGRP_FCVT, UPC_P_AXU_OGRP_QCVT},
    [PAPILLON_SIM_FP_MOVE] = {UPC_P_AXU_OGRP_FMOV, UPC_P_AXU_OGRP_QMOV},
    [PAPILLON_SIM_FP_OTHER] = {UPC_P_AXU_OGRP_FOTH, UPC_P_AXU_OGRP_QOTH},
};

static void weigh_xu(uint32_t groups, uint8_t *weight)
{
    for (size_t i = 0; i < PPL_COUNT_OF(xu_groups); i++)
        if (groups & xu_groups[i].group)
            memset(&weight[xu_groups[i].first], 1, xu_groups[i].last - xu_groups[i].first + 1);
}

/* A vector has its true lanes, so flops agree between the machines. The A2's own has four. */
static unsigned flops(uint32_t group, unsigned precision, unsigned width, unsigned sqrt_scale)
{
    if (group == UPC_P_AXU_OGRP_FSQ)
        return 1U << sqrt_scale;
    if (width == PAPILLON_SIM_SCALAR || group == UPC_P_AXU_OGRP_QMOV)
        return group == UPC_P_AXU_OGRP_FMA ? 2 : 1;
    unsigned lanes = (precision == PAPILLON_SIM_DOUBLE ? 1U : 2U) << width;
    return group == UPC_P_AXU_OGRP_QMA ? 2 * lanes : lanes;
}

static void weigh_fp(uint32_t groups, bool as_flops, unsigned sqrt_scale, uint8_t *weight)
{
    for (unsigned kind = 0; kind < PAPILLON_SIM_FP_KINDS; kind++) {
        for (unsigned precision = 0; precision <= PAPILLON_SIM_DOUBLE; precision++) {
            for (unsigned width = 0; width <= PAPILLON_SIM_512_BITS; width++) {
                uint32_t group = width ? fp_groups[kind].vector : fp_groups[kind].scalar;
                if (groups & group)
                    weight[PAPILLON_SIM_FP(kind, precision, width)] =
                        (uint8_t)(as_flops ? flops(group, precision, width, sqrt_scale) : 1);
            }
        }
    }
}

/* All traffic is the user's, routed dynamically, and a packet waits one clock in its queue. */
static void weigh_network(const struct bgpm_slot *slot, uint8_t *weight)
{
    if (!(slot->selector & UPC_NW_VC_USER_DYNAMIC))
        return;
    if (ppl_mock_events[slot->id].counters == ppl_mock_events[PEVT_NW_SENT].counters)
        weight[PAPILLON_SIM_PACKETS_SENT] = CHUNKS_IN_PACKET;
    else
        weight[PAPILLON_SIM_PACKETS_RECEIVED] = 1;
}

static void weigh_by_row(unsigned id, uint8_t *weight)
{
    for (size_t row = 0; row < PPL_COUNT_OF(rows); row++)
        for (size_t i = 0; i < MOST_EVENTS_IN_ROW; i++)
            if (rows[row].ids[i] == id)
                memcpy(weight, rows[row].weight, sizeof rows[row].weight);
}

void ppl_mock_meter(const struct bgpm_slot *slot, unsigned sqrt_scale, struct ppl_sim_meter *meter)
{
    *meter = (struct ppl_sim_meter){0};
    switch (ppl_mock_events[slot->id].source) {
    case UPC_ES_OP_XU:
        weigh_xu(slot->selector, meter->weight);
        break;
    case UPC_ES_OP_AXU:
    case UPC_ES_OP_FP_OPS:
    case UPC_ES_OP_FP_INSTR:
        weigh_fp(slot->selector, slot->counts_flops, sqrt_scale, meter->weight);
        break;
    case UPC_ES_OP_ALL:
        weigh_xu(UPC_P_XU_OGRP_ALL, meter->weight);
        weigh_fp(UPC_P_AXU_OGRP_ALL, false, 0, meter->weight);
        break;
    case UPC_ES_NW:
        weigh_network(slot, meter->weight);
        break;
    default:
        weigh_by_row(slot->id, meter->weight);
    }
}
