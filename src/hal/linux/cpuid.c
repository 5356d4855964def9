#include "common/base.h"
#include "hal/linux/hardware.h"

#ifdef __x86_64__
#include <cpuid.h>

enum { KIB = 1 << 10, MIB = 1 << 20, GIB = 1 << 30 };

/* How PAPI writes "fully associative". */
enum { ANY_WAY = SHRT_MAX };

struct registers {
    unsigned a, b, c, d;
};

static struct registers cpuid(unsigned leaf, unsigned subleaf)
{
    struct registers r;
    __cpuid_count(leaf, subleaf, r.a, r.b, r.c, r.d);
    return r;
}

static int bits(unsigned word, unsigned lowest, unsigned count)
{
    return (int)(word >> lowest & ((1U << count) - 1));
}

static void add_tlb(PAPI_mh_info_t *memory, int level, PAPI_mh_tlb_info_t tlb)
{
    if (!tlb.num_entries || level < 1 || level > PAPI_MAX_MEM_HIERARCHY_LEVELS)
        return;
    PAPI_mh_tlb_info_t *slots = memory->level[level - 1].tlb;
    for (size_t i = 0; i < PAPI_MH_MAX_LEVELS; i++) {
        if (slots[i].type == PAPI_MH_TYPE_EMPTY) {
            slots[i] = tlb;
            memory->levels = level > memory->levels ? level : memory->levels;
            return;
        }
    }
}

/* A register has the instruction TLB in its lower half and the data TLB in its upper. */
static void add_amd_tlbs(PAPI_mh_info_t *memory, int level, unsigned word, int page_size)
{
    static const int coded_ways[16] = {0, 1, 2, 3, 4, 6, 8, 0, 16, 0, 32, 48, 64, 96, 128, ANY_WAY};
    static const int types[] = {PAPI_MH_TYPE_INST, PAPI_MH_TYPE_DATA};
    for (unsigned half = 0; half < 2; half++, word >>= 16) {
        int ways = level == 1 ? bits(word, 8, 8) : coded_ways[bits(word, 12, 4)];
        add_tlb(memory, level,
                (PAPI_mh_tlb_info_t){.type = types[half],
                                     .num_entries = bits(word, 0, level == 1 ? 8 : 12),
                                     .page_size = page_size,
                                     .associativity = ways == 0xff ? ANY_WAY : ways});
    }
}

static void describe_amd_tlbs(PAPI_mh_info_t *memory)
{
    for (int level = 1; level <= 2; level++) {
        struct registers r = cpuid(0x80000004U + (unsigned)level, 0);
        add_amd_tlbs(memory, level, r.b, 4 * KIB);
        add_amd_tlbs(memory, level, r.a, 2 * MIB);
    }
}

/* Each subleaf of leaf 0x18 is one TLB; it is listed under the smallest page that it holds. */
static void describe_intel_tlbs(PAPI_mh_info_t *memory)
{
    enum { LEAF = 0x18, MOST_SUBLEAVES = 32 };
    static const int page_sizes[] = {4 * KIB, 2 * MIB, 4 * MIB, GIB};
    static const int types[] = {PAPI_MH_TYPE_EMPTY,   PAPI_MH_TYPE_DATA, PAPI_MH_TYPE_INST,
                                PAPI_MH_TYPE_UNIFIED, PAPI_MH_TYPE_DATA, PAPI_MH_TYPE_DATA};
    if (cpuid(0, 0).a < LEAF)
        return;
    unsigned last = cpuid(LEAF, 0).a;
    for (unsigned i = 0; i <= last && i < MOST_SUBLEAVES; i++) {
        struct registers r = cpuid(LEAF, i);
        int type = bits(r.d, 0, 5), ways = bits(r.b, 16, 16);
        if (!type || type >= (int)PPL_COUNT_OF(types) || !bits(r.b, 0, 4))
            continue;
        add_tlb(memory, bits(r.d, 5, 3),
                (PAPI_mh_tlb_info_t){.type = types[type],
                                     .num_entries = ways * (int)r.c,
                                     .page_size = page_sizes[__builtin_ctz(r.b)],
                                     .associativity = bits(r.d, 8, 1) ? ANY_WAY : ways});
    }
}

void ppl_describe_from_cpuid(PAPI_hw_info_t *info)
{
    if (info->vendor == PAPI_VENDOR_AMD)
        describe_amd_tlbs(&info->mem_hierarchy);
    else if (info->vendor == PAPI_VENDOR_INTEL)
        describe_intel_tlbs(&info->mem_hierarchy);

    info->virtualized = bits(cpuid(1, 0).c, 31, 1);
    if (info->virtualized) {
        struct registers r = cpuid(0x40000000, 0);
        unsigned name[] = {r.b, r.c, r.d};
        memcpy(info->virtual_vendor_string, name, sizeof name);
    }
}

#else

void ppl_describe_from_cpuid(PAPI_hw_info_t *info)
{
    (void)info;
}

#endif
