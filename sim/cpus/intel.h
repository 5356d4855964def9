/* What Intel's cores have in common. */
#ifndef PPL_SIM_CPUS_INTEL_H
#define PPL_SIM_CPUS_INTEL_H

#include "cpus/catalogs.h"
#include "cpus/words.h"

/** Of every core, and of the large cores from Skylake on. */
extern const struct ppl_sim_entry ppl_sim_intel_events[], ppl_sim_large_core_events[];

/** The masks of MEM_INST_RETIRED and MEM_LOAD_RETIRED. */
extern const struct ppl_sim_mask ppl_sim_memory_instructions[], ppl_sim_load_sources[];

// clang-format off

/* The bits of L2_RQSTS are a request (the low five) and an outcome (0x20 a miss, 0xc0 a hit). */
#define L2_DEMAND_CODES \
    CODE("DEMAND_DATA_RD_MISS", 0x2124, "Loads that missed", FROM(LOADS, L3, MEMORY)), \
    CODE("RFO_MISS", 0x2224, "Stores that missed", FROM(STORES, L3, MEMORY)), \
    CODE("CODE_RD_MISS", 0x2424, "Fetches that missed", FROM(FETCHES, L3, MEMORY)), \
    CODE("DEMAND_DATA_RD_HIT", 0xc124, "Loads that hit", FROM(LOADS, L2, L2)), \
    CODE("RFO_HIT", 0xc224, "Stores that hit", FROM(STORES, L2, L2)), \
    CODE("CODE_RD_HIT", 0xc424, "Fetches that hit", FROM(FETCHES, L2, L2)), \
    COMBINED("ALL_DEMAND_MISS", 0x2724, "Misses, without prefetches"), \
    COMBINED("ALL_DEMAND_DATA_RD", 0xe124, "Loads"), \
    COMBINED("ALL_RFO", 0xe224, "Stores"), \
    COMBINED("ALL_CODE_RD", 0xe424, "Fetches"), \
    COMBINED("ALL_DEMAND_REFERENCES", 0xe724, "All but prefetches"), \
    COMBINED("MISS", 0x3f24, "All misses"), \
    COMBINED("REFERENCES", 0xff24, "All")

#define FP_ARITH(precision, width) ARITHMETIC(precision, width, 1, 2)
#define FP_ARITH_MEANING "Floating-point arithmetic instructions; a fused multiply-add counts twice"
#define FP_ARITH_CODES \
    CODE("SCALAR_DOUBLE", 0x01c7, "On one double", FP_ARITH(DOUBLE, SCALAR)), \
    CODE("SCALAR_SINGLE", 0x02c7, "On one single", FP_ARITH(SINGLE, SCALAR)), \
    CODE("128B_PACKED_DOUBLE", 0x04c7, "On 2 doubles", FP_ARITH(DOUBLE, 128_BITS)), \
    CODE("128B_PACKED_SINGLE", 0x08c7, "On 4 singles", FP_ARITH(SINGLE, 128_BITS)), \
    CODE("256B_PACKED_DOUBLE", 0x10c7, "On 4 doubles", FP_ARITH(DOUBLE, 256_BITS)), \
    CODE("256B_PACKED_SINGLE", 0x20c7, "On 8 singles", FP_ARITH(SINGLE, 256_BITS)), \
    CODE("512B_PACKED_DOUBLE", 0x40c7, "On 8 doubles", FP_ARITH(DOUBLE, 512_BITS)), \
    CODE("512B_PACKED_SINGLE", 0x80c7, "On 16 singles", FP_ARITH(SINGLE, 512_BITS))

#define TLB_CODES(event, access) \
    CODE("WALK_COMPLETED_4K", 0x0200 | (event), "Walks for small pages", WALKS(access)), \
    NEVER("WALK_COMPLETED_2M_4M", 0x0400 | (event), "Walks for large pages"), \
    COMBINED("WALK_COMPLETED", 0x0e00 | (event), "Walks for any page"), \
    CODE("STLB_HIT", 0x2000 | (event), "That hit the second level", SECOND_TLB_HITS(access)), \
    NEVER("WALK_COMPLETED_1G", 0x0800 | (event), "Walks for huge pages")

#define OFFCORE_REQUEST_CODES(event, data_reads) \
    CODE("DEMAND_DATA_RD", 0x0100 | (event), "Of loads", FROM(LOADS, L3, MEMORY)), \
    CODE("DEMAND_CODE_RD", 0x0200 | (event), "Of fetches", FROM(FETCHES, L3, MEMORY)), \
    CODE("DEMAND_RFO", 0x0400 | (event), "Of stores", FROM(STORES, L3, MEMORY)), \
    CODE(data_reads, 0x0800 | (event), "Of loads and their prefetches", FROM(LOADS, L3, MEMORY)), \
    CODE("L3_MISS_DEMAND_DATA_RD", 0x1000 | (event), "Of loads that also missed L3", \
         ONE(LOADS_FROM_MEMORY)), \
    CODE("ALL_REQUESTS", 0x8000 | (event), "All", ANY_FROM(L3, MEMORY))

#define OFFCORE_MEANING "Requests that leave the core, by where they were answered"
#define CLIENT_RESPONSES(event, l3_miss) .masking = PPL_SIM_OFFCORE, CODES( \
    RESPONSE("DEMAND_DATA_RD_ANY_RESPONSE", event, 0x10001, "Loads"), \
    RESPONSE("DEMAND_DATA_RD_L3_MISS", event, (l3_miss) | 1, "Loads that missed L3"), \
    RESPONSE("DEMAND_RFO_ANY_RESPONSE", event, 0x10002, "Stores"), \
    RESPONSE("DEMAND_RFO_L3_MISS", event, (l3_miss) | 2, "Stores that missed L3"))

#define PREFETCH_CODES(event) \
    NEVER("NTA", 0x0100 | (event), "Of data that is used once"), \
    CODE("T0", 0x0200 | (event), "Into every level", ONE(PREFETCHES)), \
    NEVER("T1_T2", 0x0400 | (event), "Into the outer levels"), \
    NEVER("PREFETCHW", 0x0800 | (event), "For a store")

// clang-format on

#endif
