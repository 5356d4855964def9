/* What each preset counts, and with which events. */
#include "node.h"

#define FP(kind, width) PAPILLON_SIM_FP(PAPILLON_SIM_FP_##kind, PAPILLON_SIM_DOUBLE, width)
#define A(activity) [PAPILLON_SIM_##activity]

static const papillon_sim_work_t workload = {{
    A(CYCLES) = 100000,
    A(BACKEND_STALLS) = 7000,
    A(INTEGER_ADDS) = 5000,
    A(INTEGER_DIVIDES) = 60,
    A(LOADS) = 3000,
    A(VECTOR_LOADS) = 400,
    A(STORES) = 2000,
    A(VECTOR_STORES) = 100,
    A(BRANCHES_TAKEN) = 900,
    A(BRANCHES_NOT_TAKEN) = 80,
    A(CALLS) = 7,
    A(WRONG_DIRECTIONS) = 30,
    A(WRONG_TARGETS) = 2,
    A(BARRIERS) = 4,
    A(ATOMICS) = 50,
    A(FAILED_ATOMICS) = 6,
    [FP(ADD, 0)] = 1000,
    [FP(MULTIPLY, 0)] = 200,
    [FP(FMA, 0)] = 30,
    [FP(DIVIDE, 0)] = 4,
    [FP(SQRT, 0)] = 5,
    [FP(MOVE, 0)] = 600,
    [FP(ADD, PAPILLON_SIM_256_BITS)] = 70,
    [FP(FMA, PAPILLON_SIM_256_BITS)] = 8,
    A(LOADS_FROM_L2) = 300,
    A(STORES_FROM_MEMORY) = 20,
    A(FETCHES_FROM_L2) = 1,
    A(LOAD_TLB_MISSES) = 40,
    A(FETCH_TLB_MISSES) = 3,
    A(INTERRUPTS) = 9,
}};

/*
 * The integer unit has 11607 of the instructions, and the floating-point unit 1917. The definitions
 * are PAPI's, with the three differences that docs/bgq.md gives.
 */
static const struct {
    int code;
    long long value;
    const char *definition;
} presets[] = {
    {PAPI_BR_CN, 980, "PEVT_INST_XU_BRC"},
    {PAPI_BR_INS, 987, "PEVT_XU_BR_COMMIT"},
    {PAPI_BR_MSP, 30, "PEVT_XU_BR_MISPRED_COMMIT"},
    {PAPI_BR_NTK, 80, "PEVT_INST_XU_BRC - PEVT_XU_BR_TAKEN_COMMIT + PEVT_INST_XU_BRU"},
    {PAPI_BR_PRC, 950, "PEVT_INST_XU_BRC - PEVT_XU_BR_MISPRED_COMMIT"},
    {PAPI_BR_TKN, 900, "PEVT_XU_BR_TAKEN_COMMIT - PEVT_INST_XU_BRU"},
    {PAPI_BR_UCN, 7, "PEVT_INST_XU_BRU"},
    {PAPI_BTAC_M, 2, "PEVT_XU_BR_TARG_ADDR_MISPRED_COMMIT"},
    {PAPI_CSR_FAL, 6, "PEVT_XU_STCX_FAIL"},
    {PAPI_CSR_SUC, 50, "PEVT_LSU_COMMIT_STCX - PEVT_XU_STCX_FAIL"},
    {PAPI_CSR_TOT, 56, "PEVT_LSU_COMMIT_STCX"},
    {PAPI_FAD_INS, 1070, "PEVT_INST_QFPU_FADD + PEVT_INST_QFPU_QADD"},
    {PAPI_FDV_INS, 4, "PEVT_INST_QFPU_FDIV"},
    {PAPI_FMA_INS, 38, "PEVT_INST_QFPU_FMA + PEVT_INST_QFPU_QMA"},
    {PAPI_FML_INS, 200, "PEVT_INST_QFPU_FMUL + PEVT_INST_QFPU_QMUL"},
    {PAPI_FP_INS, 1917, "PEVT_INST_QFPU_ALL"},
    {PAPI_FP_OPS, 1613, "PEVT_INST_QFPU_FPGRP1"},
    {PAPI_FP_STAL, 7000, "PEVT_IU_AXU_FXU_DEP_HIT_CYC"},
    {PAPI_FSQ_INS, 5, "PEVT_INST_QFPU_FSQ"},
    {PAPI_FXU_IDL, 88393, "PEVT_CYCLES - PEVT_IU_FXU_ISSUE_COUNT"},
    {PAPI_HW_INT, 9, "PEVT_XU_INTS_TAKEN"},
    {PAPI_INT_INS, 5060, "PEVT_INST_XU_GRP_MASK:837800"},
    {PAPI_TOT_CYC, 100000, "PEVT_CYCLES"},
    {PAPI_TOT_IIS, 13524, "PEVT_IU_TOT_ISSUE_COUNT"},
    {PAPI_TOT_INS, 13524, "PEVT_INST_ALL"},
    {PAPI_VEC_INS, 578, "PEVT_INST_QFPU_GRP_MASK:3FE + PEVT_INST_XU_GRP_MASK:3000000"},
    {PAPI_L1_DCM, 320, "PEVT_LSU_COMMIT_LD_MISSES + PEVT_LSU_COMMIT_ST_MISSES"},
    {PAPI_L1_DCR, 3400, "PEVT_LSU_COMMIT_CACHEABLE_LDS"},
    {PAPI_L1_DCW, 2100, "PEVT_LSU_COMMIT_STS"},
    {PAPI_L1_ICM, 1, "PEVT_IU_IL1_MISS"},
    {PAPI_L1_ICR, 13524, "PEVT_IU_ICACHE_FETCH"},
    {PAPI_L1_LDM, 301, "PEVT_IU_IL1_MISS + PEVT_LSU_COMMIT_LD_MISSES"},
    {PAPI_L1_STM, 20, "PEVT_LSU_COMMIT_ST_MISSES"},
    {PAPI_LD_INS, 3400, "PEVT_LSU_COMMIT_CACHEABLE_LDS + PEVT_LSU_COMMIT_CACHE_INHIB_LD_MISSES"},
    {PAPI_RES_STL, 7000, "PEVT_IU_IS1_STALL_CYC"},
    {PAPI_SR_INS, 2100, "PEVT_LSU_COMMIT_STS"},
    {PAPI_STL_CCY, 86476, "PEVT_CYCLES - PEVT_INST_ALL"},
    {PAPI_STL_ICY, 86476, "PEVT_CYCLES - PEVT_IU_TOT_ISSUE_COUNT"},
    {PAPI_SYC_INS, 4, "PEVT_INST_XU_SYNC"},
    {PAPI_TLB_DM, 40, "PEVT_MMU_TLB_MISS_DIRECT_DERAT + PEVT_MMU_TLB_MISS_INDIR_DERAT"},
    {PAPI_TLB_IM, 3, "PEVT_MMU_TLB_MISS_DIRECT_IERAT"},
    {PAPI_TLB_SD, 0, "PEVT_MMU_TLBIVAX_SNOOP_TOT"},
    {PAPI_TLB_TL, 43,
     "PEVT_MMU_TLB_MISS_DIRECT_DERAT + PEVT_MMU_TLB_MISS_INDIR_DERAT"
     " + PEVT_MMU_TLB_MISS_DIRECT_IERAT"},
};

static void each_of_the_43_presets_counts_what_its_name_says(void **state)
{
    int set = empty_set(), code = PAPI_PRESET_MASK, available = 0;
    for (size_t i = 0; i < LENGTH(presets); i++) {
        long long value = -1;
        assert_ok(PAPI_add_event(set, presets[i].code));
        assert_ok(PAPI_start(set));
        assert_ok(papillon_sim_run(&workload));
        assert_ok(PAPI_stop(set, &value));
        if (value != presets[i].value)
            fail_msg("%s is %lld", papillon_event_name(presets[i].code), value);
        assert_ok(PAPI_cleanup_eventset(set));
    }
    do
        available += PAPI_query_event(code) == PAPI_OK;
    while (PAPI_enum_event(&code, PAPI_ENUM_EVENTS) == PAPI_OK);
    assert_int_equal(available, 43);
    assert_int_equal(LENGTH(presets), 43);
}

/* The preset's value if that one of its events were 1 and the others 0. */
static int weight_of(const PAPI_event_info_t *info, unsigned event)
{
    if (strcmp(info->derived, "DERIVED_POSTFIX") != 0) {
        int is_difference = strcmp(info->derived, "DERIVED_SUB") == 0;
        if (!is_difference)
            assert_string_equal(info->derived, info->count > 1 ? "DERIVED_ADD" : "NOT_DERIVED");
        return is_difference && event > 0 ? -1 : 1;
    }
    int stack[PAPI_MAX_INFO_TERMS] = {0}, depth = 0;
    for (const char *token = info->postfix; *token; token = strchr(token, '|') + 1) {
        if (*token == 'N') {
            stack[depth++] = strtoul(token + 1, NULL, 10) == event;
        } else if (depth >= 2 && strchr("+-", *token)) {
            depth--;
            stack[depth - 1] += *token == '+' ? stack[depth] : -stack[depth];
        } else {
            fail_msg("%s is no sum: %s", info->symbol, info->postfix);
        }
    }
    return stack[0];
}

/* Values alone cannot show it: the mock gives many events the same one, and leaves others at 0. */
static void each_preset_is_made_of_the_events_of_its_definition(void **state)
{
    static PAPI_event_info_t info;
    for (size_t i = 0; i < LENGTH(presets); i++) {
        char definition[512] = "", *end = definition;
        assert_ok(PAPI_get_event_info(presets[i].code, &info));
        for (unsigned event = 0; event < info.count; event++) {
            int weight = weight_of(&info, event);
            assert_int_equal(abs(weight), 1);
            end += sprintf(end, "%s%s", weight < 0 ? " - " : event ? " + " : "", info.name[event]);
        }
        assert_string_equal(definition, presets[i].definition);
    }
}

int test_presets(void)
{
    const struct CMUnitTest tests[] = {
        PAPI_TEST(each_of_the_43_presets_counts_what_its_name_says),
        PAPI_TEST(each_preset_is_made_of_the_events_of_its_definition),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
