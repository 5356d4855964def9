/* Every preset of every node, against what its meaning makes of one stretch of work. */
#include "work.h"

#include <stdbool.h>

struct meaning {
    int preset;
    long long value;
    const char *nodes; /* whose events differ from the plain meaning in this way */
};

#define L2_HITS(access) DONE(access##_FROM_L2)
#define L3_HITS(access) DONE(access##_FROM_L3)
#define CONDITIONAL ALL_OF(BRANCHES_TAKEN, BRANCHES_NOT_TAKEN)
#define DATA_WALKS ALL_OF(LOAD_TLB_MISSES, STORE_TLB_MISSES)
#define FMA_TWICE(precisions, widths) \
    (fp_instructions(ARITHMETIC, precisions, widths) + fp_instructions(FUSED, precisions, widths))

#define INTEL "skylake-sp sapphire-rapids alder-lake"

static bool expect(const char *node, int preset, long long *value)
{
    /* Alder Lake cannot run instructions of 512 bits. */
    int widths = strcmp(node, "alder-lake") ? ANY_WIDTH : UP_TO_256_BITS;
    // clang-format off
    const struct meaning meanings[] = {
        /* Intel's large cores take a prefetch for a load, and count a fused multiply-add twice. */
        {PAPI_LD_INS, READS + DONE(PREFETCHES), INTEL},
        {PAPI_LST_INS, READS + WRITES + DONE(PREFETCHES), INTEL},
        {PAPI_L1_DCR, READS + DONE(PREFETCHES), INTEL},
        {PAPI_L1_DCA, READS + WRITES + DONE(PREFETCHES), INTEL},
        {PAPI_FP_INS, FMA_TWICE(BOTH, widths), INTEL},
        {PAPI_VEC_INS, FMA_TWICE(BOTH, widths & VECTORS), INTEL},
        {PAPI_VEC_SP, FMA_TWICE(SINGLES, widths & VECTORS), INTEL},
        {PAPI_VEC_DP, FMA_TWICE(DOUBLES, widths & VECTORS), INTEL},
        /* As in PAPI: mispredictions of any branch, and instructions that are not arithmetic. */
        {PAPI_BR_MSP, MISPREDICTS, "zen4 grace"},
        {PAPI_BR_PRC, CONDITIONAL - MISPREDICTS, "zen4"},
        {PAPI_BR_PRC, BRANCHES - MISPREDICTS, "grace"},
        {PAPI_FP_INS, fp_instructions(ANY_KIND, BOTH, ANY_WIDTH), "zen4"},
        {PAPI_VEC_INS, fp_instructions(ANY_KIND, BOTH, VECTORS), "zen4"},
        {PAPI_VEC_INS, fp_instructions(ANY_KIND, BOTH, VECTORS) + DONE(VECTOR_LOADS) +
                       DONE(VECTOR_STORES), "grace"},
        /* Misses of the first level, of which there are 4 for each walk. */
        {PAPI_TLB_DM, 4 * DATA_WALKS, "zen4"}, {PAPI_TLB_IM, 4 * DONE(FETCH_TLB_MISSES), "zen4"},
        {PAPI_TLB_TL, 4 * (DATA_WALKS + DONE(FETCH_TLB_MISSES)), "zen4"},
        /* Beyond L1, Neoverse V2 does not tell code from data. Its reference clock has 1 GHz. */
        {PAPI_L2_DCA, OF_ALL(L1_MISSES), "grace"}, {PAPI_L2_DCH, OF_ALL(L2_HITS), "grace"},
        {PAPI_L2_DCM, OF_ALL(L2_MISSES), "grace"},
        {PAPI_L2_DCR, L1_MISSES(LOADS) + L1_MISSES(FETCHES), "grace"},
        {PAPI_L2_LDM, L2_MISSES(LOADS) + L2_MISSES(FETCHES), "grace"},
        {PAPI_L3_DCA, OF_ALL(L2_MISSES), "grace"}, {PAPI_L3_DCM, OF_ALL(L3_MISSES), "grace"},
        {PAPI_REF_CYC, DONE(NANOSECONDS), "grace"},

        {PAPI_TOT_CYC, DONE(CYCLES)}, {PAPI_REF_CYC, DONE(CYCLES)}, {PAPI_TOT_INS, INSTRUCTIONS},
        {PAPI_TOT_IIS, INSTRUCTIONS + 12 * MISPREDICTS},
        {PAPI_RES_STL, DONE(BACKEND_STALLS)}, {PAPI_MEM_RCY, DONE(BACKEND_STALLS)},
        {PAPI_STL_ICY, ALL_OF(FRONTEND_STALLS, BACKEND_STALLS)},
        {PAPI_STL_CCY, ALL_OF(FRONTEND_STALLS, BACKEND_STALLS)},
        {PAPI_HW_INT, DONE(INTERRUPTS)}, {PAPI_SYC_INS, DONE(BARRIERS)},
        {PAPI_CSR_SUC, DONE(ATOMICS)}, {PAPI_CSR_FAL, DONE(FAILED_ATOMICS)},
        {PAPI_CSR_TOT, ALL_OF(ATOMICS, FAILED_ATOMICS)},
        {PAPI_INT_INS, ALL_OF(INTEGER_ADDS, INTEGER_MOVES)},
        {PAPI_LD_INS, READS}, {PAPI_SR_INS, WRITES}, {PAPI_LST_INS, READS + WRITES},

        {PAPI_BR_INS, BRANCHES}, {PAPI_BR_CN, CONDITIONAL}, {PAPI_BR_UCN, ALL_OF(JUMPS, RETURNS)},
        {PAPI_BR_TKN, DONE(BRANCHES_TAKEN)}, {PAPI_BR_NTK, DONE(BRANCHES_NOT_TAKEN)},
        {PAPI_BR_MSP, DONE(WRONG_DIRECTIONS)}, {PAPI_BR_PRC, CONDITIONAL - DONE(WRONG_DIRECTIONS)},

        {PAPI_FP_OPS, flops(BOTH, widths)}, {PAPI_SP_OPS, flops(SINGLES, widths)},
        {PAPI_DP_OPS, flops(DOUBLES, widths)},
        {PAPI_FP_INS, fp_instructions(ARITHMETIC, BOTH, ANY_WIDTH)},
        {PAPI_FAD_INS, fp_instructions(ADDS, BOTH, ANY_WIDTH)},
        {PAPI_FML_INS, fp_instructions(MULTIPLIES, BOTH, ANY_WIDTH)},
        {PAPI_FMA_INS, fp_instructions(FUSED, BOTH, ANY_WIDTH)},
        {PAPI_FDV_INS, fp_instructions(DIVIDES, BOTH, ANY_WIDTH)},
        {PAPI_FSQ_INS, fp_instructions(ROOTS, BOTH, ANY_WIDTH)},

        {PAPI_L1_DCA, READS + WRITES}, {PAPI_L1_DCR, READS}, {PAPI_L1_DCW, WRITES},
        {PAPI_L1_DCM, OF_DATA(L1_MISSES)}, {PAPI_L1_DCH, READS + WRITES - OF_DATA(L1_MISSES)},
        {PAPI_L1_LDM, L1_MISSES(LOADS)}, {PAPI_L1_STM, L1_MISSES(STORES)},
        {PAPI_L1_ICA, INSTRUCTIONS}, {PAPI_L1_ICR, INSTRUCTIONS}, {PAPI_L1_ICM, L1_MISSES(FETCHES)},
        {PAPI_L1_ICH, INSTRUCTIONS - L1_MISSES(FETCHES)},
        {PAPI_L1_TCA, READS + WRITES + INSTRUCTIONS}, {PAPI_L1_TCM, OF_ALL(L1_MISSES)},
        {PAPI_L1_TCH, READS + WRITES + INSTRUCTIONS - OF_ALL(L1_MISSES)},

        {PAPI_L2_DCA, OF_DATA(L1_MISSES)}, {PAPI_L2_DCR, L1_MISSES(LOADS)},
        {PAPI_L2_DCW, L1_MISSES(STORES)}, {PAPI_L2_DCH, OF_DATA(L2_HITS)},
        {PAPI_L2_DCM, OF_DATA(L2_MISSES)},
        {PAPI_L2_LDM, L2_MISSES(LOADS)}, {PAPI_L2_STM, L2_MISSES(STORES)},
        {PAPI_L2_ICA, L1_MISSES(FETCHES)}, {PAPI_L2_ICR, L1_MISSES(FETCHES)},
        {PAPI_L2_ICH, L2_HITS(FETCHES)}, {PAPI_L2_ICM, L2_MISSES(FETCHES)},
        {PAPI_L2_TCA, OF_ALL(L1_MISSES)}, {PAPI_L2_TCR, L1_MISSES(LOADS) + L1_MISSES(FETCHES)},
        {PAPI_L2_TCW, L1_MISSES(STORES)}, {PAPI_L2_TCH, OF_ALL(L2_HITS)},
        {PAPI_L2_TCM, OF_ALL(L2_MISSES)},

        {PAPI_L3_DCA, OF_DATA(L2_MISSES)}, {PAPI_L3_DCR, L2_MISSES(LOADS)},
        {PAPI_L3_DCW, L2_MISSES(STORES)}, {PAPI_L3_DCH, OF_DATA(L3_HITS)},
        {PAPI_L3_DCM, OF_DATA(L3_MISSES)},
        {PAPI_L3_LDM, L3_MISSES(LOADS)}, {PAPI_L3_STM, L3_MISSES(STORES)},
        {PAPI_L3_ICA, L2_MISSES(FETCHES)}, {PAPI_L3_ICR, L2_MISSES(FETCHES)},
        {PAPI_L3_TCA, OF_ALL(L2_MISSES)}, {PAPI_L3_TCR, L2_MISSES(LOADS) + L2_MISSES(FETCHES)},
        {PAPI_L3_TCW, L2_MISSES(STORES)}, {PAPI_L3_TCH, OF_ALL(L3_HITS)},
        {PAPI_L3_TCM, OF_ALL(L3_MISSES)},

        /* After a miss in L2, a load asks for a line to share, and a store for one to own. */
        {PAPI_CA_SHR, L2_MISSES(LOADS)}, {PAPI_CA_CLN, L2_MISSES(STORES)}, {PAPI_PRF_DM, 0},
        {PAPI_TLB_DM, DATA_WALKS}, {PAPI_TLB_IM, DONE(FETCH_TLB_MISSES)},
        {PAPI_TLB_TL, DATA_WALKS + DONE(FETCH_TLB_MISSES)},
    };
    // clang-format on
    for (const struct meaning *row = meanings; row < meanings + LENGTH(meanings); row++) {
        *value = row->value;
        if (row->preset == preset && (!row->nodes || strstr(row->nodes, node)))
            return true;
    }
    return false;
}

/* A preset whose code has gone wrong may be refused, so their number is checked too. */
static void check_presets(const char *node, int least_counted)
{
    int counted = 0, wrong = 0, preset = PAPI_PRESET_MASK;
    for (int more = PAPI_OK; more == PAPI_OK; more = PAPI_enum_event(&preset, PAPI_ENUM_EVENTS)) {
        if (PAPI_query_event(preset) != PAPI_OK)
            continue;
        char name[PAPI_MAX_STR_LEN];
        assert_ok(PAPI_event_code_to_name(preset, name));
        int set = running_set_of(preset);
        do_the_work();
        long long value = read_one(set), expected;
        papillon_status_t status = status_of(set, 0);
        assert_ok(PAPI_stop(set, NULL));
        discard(set);
        if (status == PAPILLON_ABSENT)
            continue;
        counted++;
        bool has_meaning = expect(node, preset, &expected);
        if (has_meaning && value == expected && status == PAPILLON_EXACT)
            continue;
        wrong++;
        if (has_meaning)
            print_error("%s on %s is %lld, not an exact %lld\n", name, node, value, expected);
        else
            print_error("%s on %s has no expected value\n", name, node);
    }
    assert_int_equal(wrong, 0);
    assert_in_range(counted, least_counted, 128);
}

static void presets_have_their_values(void **state)
{
    static const struct {
        const char *name;
        int presets;
    } nodes[] = {{"skylake-sp", 64},
                 {"sapphire-rapids", 60},
                 {"alder-lake", 60},
                 {"zen4", 41},
                 {"grace", 52}};
    for (size_t i = 0; i < LENGTH(nodes); i++)
        if (strcmp(nodes[i].name, *state) == 0)
            check_presets(*state, nodes[i].presets);
}

static void presets_have_their_values_on_an_efficiency_core(void **state)
{
    assert_int_equal(papillon_sim_bind(EFFICIENCY_CPU), 0);
    check_presets("gracemont", 27);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_EVERY_NODE(presets_have_their_values),
        scripted_test_on("alder-lake", presets_have_their_values_on_an_efficiency_core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
