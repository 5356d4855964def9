/*
 * The events of Neoverse V2, from Arm's list. It issues 8 operations a cycle. Vectors wider than
 * its 128 bits count as SVE instructions, with all of their operations.
 */
#include "cpus/catalogs.h"
#include "cpus/words.h"

enum { WIDTH = 8 };

// clang-format off
#define IN_PRECISION(precision) \
    ARITHMETIC(precision, SCALAR, 1, 1), ARITHMETIC(precision, 128_BITS, 1, 1), \
    ARITHMETIC(precision, 256_BITS, 1, 1), ARITHMETIC(precision, 512_BITS, 1, 1)
#define FLOPS(precision, width, lanes) ARITHMETIC(precision, width, lanes, 2 * (lanes))
#define READS_FROM(near, far) FROM(LOADS, near, far), FROM(FETCHES, near, far)

static const struct ppl_sim_entry events[] = {
    EVENT("CPU_CYCLES", 0x11, "Cycles", ONE(CYCLES)),
    EVENT("CNT_CYCLES", 0x4004, "Ticks of the system counter, at 1 GHz", ONE(NANOSECONDS)),
    EVENT("INST_RETIRED", 0x08, "Instructions", INSTRUCTIONS),
    EVENT("INST_SPEC", 0x1b, "Instructions, also on a wrong path", INSTRUCTIONS, WASTED_SLOTS),
    EVENT("DP_SPEC", 0x73, "Integer instructions", RUN(INTEGER_ADDS, INTEGER_MOVES)),
    EVENT("LD_SPEC", 0x70, "Loads", ALL_LOADS),
    EVENT("ST_SPEC", 0x71, "Stores", ALL_STORES),
    EVENT("STREX_PASS_SPEC", 0x6d, "Exclusive stores that succeeded", ONE(ATOMICS)),
    EVENT("STREX_FAIL_SPEC", 0x6e, "Exclusive stores that failed", ONE(FAILED_ATOMICS)),
    EVENT("STREX_SPEC", 0x6f, "Exclusive stores", RUN(ATOMICS, FAILED_ATOMICS)),
    NEVER_EVENT("ISB_SPEC", 0x7c, "Instruction barriers"),
    NEVER_EVENT("DSB_SPEC", 0x7d, "Barriers that wait for completion"),
    EVENT("DMB_SPEC", 0x7e, "Memory barriers", ONE(BARRIERS)),
    EVENT("EXC_SVC", 0x82, "System calls", ONE(SYSTEM_CALLS)),
    EVENT("EXC_IRQ", 0x86, "Interrupts", ONE(INTERRUPTS)),
    NEVER_EVENT("EXC_FIQ", 0x87, "Fast interrupts"),

    EVENT("BR_RETIRED", 0x21, "Branches", BRANCHES),
    EVENT("BR_MIS_PRED_RETIRED", 0x22, "Mispredicted branches", MISPREDICTS(1)),
    EVENT("BR_PRED", 0x12, "Branches that can be predicted", BRANCHES),
    EVENT("BR_MIS_PRED", 0x10, "Mispredicted branches", MISPREDICTS(1)),
    EVENT("PC_WRITE_SPEC", 0x76, "Branches", BRANCHES),
    EVENT("BR_IMMED_SPEC", 0x78, "Direct branches", RUN(BRANCHES_TAKEN, JUMPS), ONE(CALLS)),
    EVENT("BR_RETURN_SPEC", 0x79, "Returns", ONE(RETURNS)),
    EVENT("BR_INDIRECT_SPEC", 0x7a, "Indirect branches, with returns", ONE(INDIRECT_JUMPS),
          ONE(RETURNS)),

    EVENT("VFP_SPEC", 0x75, "Scalar floating-point instructions", ANY_FP(SCALAR, SCALAR)),
    EVENT("ASE_SPEC", 0x74, "Advanced SIMD instructions on registers", ANY_FP(128_BITS, 128_BITS)),
    EVENT("ASE_INST_SPEC", 0x8005, "Advanced SIMD instructions, with loads and stores",
          ANY_FP(128_BITS, 128_BITS), ONE(VECTOR_LOADS), ONE(VECTOR_STORES)),
    EVENT("SVE_INST_SPEC", 0x8006, "SVE instructions", ANY_FP(256_BITS, 512_BITS)),
    NEVER_EVENT("FP_HP_SPEC", 0x8014, "Arithmetic instructions in half precision"),
    EVENT("FP_SP_SPEC", 0x8018, "Arithmetic instructions in single precision",
          IN_PRECISION(SINGLE)),
    EVENT("FP_DP_SPEC", 0x801c, "Arithmetic instructions in double precision",
          IN_PRECISION(DOUBLE)),
    EVENT("FP_SCALE_OPS_SPEC", 0x80c0, "Floating-point operations of SVE instructions",
          FLOPS(SINGLE, 256_BITS, 8), FLOPS(DOUBLE, 256_BITS, 4),
          FLOPS(SINGLE, 512_BITS, 16), FLOPS(DOUBLE, 512_BITS, 8)),
    EVENT("FP_FIXED_OPS_SPEC", 0x80c1, "Floating-point operations of other instructions",
          FLOPS(SINGLE, SCALAR, 1), FLOPS(DOUBLE, SCALAR, 1),
          FLOPS(SINGLE, 128_BITS, 4), FLOPS(DOUBLE, 128_BITS, 2)),

    EVENT("MEM_ACCESS", 0x13, "Loads and stores", ALL_LOADS, ALL_STORES),
    EVENT("MEM_ACCESS_RD", 0x66, "Loads", ALL_LOADS),
    EVENT("MEM_ACCESS_WR", 0x67, "Stores", ALL_STORES),
    EVENT("L1D_CACHE", 0x04, "Accesses to the first-level data cache", ALL_LOADS, ALL_STORES),
    EVENT("L1D_CACHE_RD", 0x40, "Reads of the first-level data cache", ALL_LOADS),
    EVENT("L1D_CACHE_WR", 0x41, "Writes to the first-level data cache", ALL_STORES),
    EVENT("L1D_CACHE_REFILL", 0x03, "Loads and stores that missed L1", DATA_FROM(L2, MEMORY)),
    EVENT("L1D_CACHE_REFILL_RD", 0x42, "Loads that missed L1", FROM(LOADS, L2, MEMORY)),
    EVENT("L1D_CACHE_REFILL_WR", 0x43, "Stores that missed L1", FROM(STORES, L2, MEMORY)),
    EVENT("L1D_CACHE_LMISS_RD", 0x39, "Loads that waited for L1's line", FROM(LOADS, L2, MEMORY)),
    EVENT("L1I_CACHE_ACCESS", 0x14, "Fetches", INSTRUCTIONS),
    SYNONYM("L1I_CACHE", 0x14, "Fetches"),
    EVENT("L1I_CACHE_REFILL", 0x01, "Fetches that missed L1", FROM(FETCHES, L2, MEMORY)),
    EVENT("L1I_CACHE_LMISS", 0x4006, "Fetches that waited for L1's line",
          FROM(FETCHES, L2, MEMORY)),
    EVENT("L2D_CACHE", 0x16, "Accesses to L2, for data or code", ANY_FROM(L2, MEMORY)),
    EVENT("L2D_CACHE_RD", 0x50, "Loads and fetches that reached L2", READS_FROM(L2, MEMORY)),
    EVENT("L2D_CACHE_WR", 0x51, "Stores that reached L2", FROM(STORES, L2, MEMORY)),
    EVENT("L2D_CACHE_REFILL", 0x17, "Misses in L2, for data or code", ANY_FROM(L3, MEMORY)),
    EVENT("L2D_CACHE_REFILL_RD", 0x52, "Loads and fetches that missed L2", READS_FROM(L3, MEMORY)),
    EVENT("L2D_CACHE_REFILL_WR", 0x53, "Stores that missed L2", FROM(STORES, L3, MEMORY)),
    EVENT("L2D_CACHE_LMISS_RD", 0x4009, "Reads that waited for L2's line", READS_FROM(L3, MEMORY)),
    EVENT("L3D_CACHE", 0x2b, "Accesses to L3, for data or code", ANY_FROM(L3, MEMORY)),
    EVENT("L3_CACHE_RD", 0xa0, "Loads and fetches that reached L3", READS_FROM(L3, MEMORY)),
    EVENT("L3D_CACHE_REFILL", 0x2a, "Misses in L3, for data or code", ANY_FROM(MEMORY, MEMORY)),
    EVENT("LL_CACHE_RD", 0x36, "Lines asked of the last level", ANY_FROM(L3, MEMORY)),
    EVENT("LL_CACHE_MISS_RD", 0x37, "Lines that the last level lacked", ANY_FROM(MEMORY, MEMORY)),

    EVENT("L1D_TLB", 0x25, "Look-ups in the first-level data TLB", ALL_LOADS, ALL_STORES),
    EVENT("L1D_TLB_RD", 0x4e, "Loads that used the first-level TLB", ALL_LOADS),
    EVENT("L1D_TLB_WR", 0x4f, "Stores that used the first-level TLB", ALL_STORES),
    EVENT("L1D_TLB_REFILL", 0x05, "Loads and stores that missed the first-level TLB",
          FIRST_TLB_MISSES(LOAD), FIRST_TLB_MISSES(STORE)),
    EVENT("L1D_TLB_REFILL_RD", 0x4c, "Loads that missed the first-level TLB",
          FIRST_TLB_MISSES(LOAD)),
    EVENT("L1D_TLB_REFILL_WR", 0x4d, "Stores that missed the first-level TLB",
          FIRST_TLB_MISSES(STORE)),
    EVENT("L1I_TLB", 0x26, "Look-ups in the first-level instruction TLB", INSTRUCTIONS),
    EVENT("L1I_TLB_REFILL", 0x02, "Fetches that missed the first-level TLB",
          FIRST_TLB_MISSES(FETCH)),
    EVENT("L2D_TLB", 0x2f, "Look-ups in the second-level TLB, for data or code",
          FIRST_TLB_MISSES(LOAD), FIRST_TLB_MISSES(STORE), FIRST_TLB_MISSES(FETCH)),
    EVENT("L2D_TLB_REFILL", 0x2d, "Misses in the second-level TLB, for data or code", WALKS(LOAD),
          WALKS(STORE), WALKS(FETCH)),
    EVENT("L2D_TLB_REFILL_RD", 0x5c, "Loads and fetches that missed both TLBs", WALKS(LOAD),
          WALKS(FETCH)),
    EVENT("L2D_TLB_REFILL_WR", 0x5d, "Stores that missed both TLBs", WALKS(STORE)),
    EVENT("DTLB_WALK", 0x34, "Loads and stores that missed both TLBs", WALKS(LOAD), WALKS(STORE)),
    EVENT("ITLB_WALK", 0x35, "Fetches that missed both TLBs", WALKS(FETCH)),

    EVENT("OP_RETIRED", 0x3a, "Operations retired", INSTRUCTIONS),
    EVENT("OP_SPEC", 0x3b, "Operations issued", INSTRUCTIONS, WASTED_SLOTS),
    EVENT("STALL", 0x3c, "Cycles in which nothing was issued", STALLS),
    EVENT("STALL_FRONTEND", 0x23, "Cycles without an operation to issue", ONE(FRONTEND_STALLS)),
    EVENT("STALL_BACKEND", 0x24, "Cycles in which the back end had no room", ONE(BACKEND_STALLS)),
    EVENT("STALL_SLOT", 0x3f, "Unused slots", UNUSED_SLOTS(WIDTH)),
    EVENT("STALL_SLOT_FRONTEND", 0x3e, "Slots that the front end left empty",
          FRONTEND_SLOTS(WIDTH)),
    EVENT("STALL_SLOT_BACKEND", 0x3d, "Slots for which the back end had no room",
          BACKEND_SLOTS(WIDTH)),

    UNMODELLED("EXC_TAKEN", 0x09, "Exceptions"),
    UNMODELLED("EXC_RETURN", 0x0a, "Returns from exceptions"),
    UNMODELLED("L1D_CACHE_WB", 0x15, "Lines written back from L1"),
    UNMODELLED("L2D_CACHE_WB", 0x18, "Lines written back from L2"),
    UNMODELLED("BUS_ACCESS", 0x19, "Transfers on the core's bus"),
    UNMODELLED("L2D_CACHE_ALLOCATE", 0x20, "Lines put into L2 without being read"),
    UNMODELLED("L3D_CACHE_ALLOCATE", 0x29, "Lines put into L3 without being read"),
    UNMODELLED("REMOTE_ACCESS", 0x31, "Accesses to another socket"),
    UNMODELLED("STALL_BACKEND_MEM", 0x4005, "Cycles of waiting for memory"),
    {0}};
// clang-format on

const struct ppl_sim_catalog ppl_sim_neoverse_v2_catalog = {{events}, false};
