/* Every preset of the simulated PMU, against totals worked out by hand. */
#include "simulated.h"

#define DID(activity) [PAPILLON_SIM_##activity]
#define FP(kind, precision, width) \
    [PAPILLON_SIM_FP(PAPILLON_SIM_FP_##kind, PAPILLON_SIM_##precision, PAPILLON_SIM_##width)]

/* clang-format off */
static const papillon_sim_work_t work = {.count = {
    DID(CYCLES) = 900000, DID(FRONTEND_STALLS) = 1100, DID(BACKEND_STALLS) = 2300,
    DID(INTEGER_ADDS) = 5000, DID(INTEGER_LOGIC) = 700,
    DID(LOADS) = 30000, DID(FP_LOADS) = 4000, DID(STORES) = 20000,
    DID(BRANCHES_TAKEN) = 600, DID(BRANCHES_NOT_TAKEN) = 250, DID(CALLS) = 31, DID(RETURNS) = 30,
    DID(WRONG_DIRECTIONS) = 45, DID(WRONG_TARGETS) = 6,
    DID(BARRIERS) = 8, DID(ATOMICS) = 17, DID(FAILED_ATOMICS) = 2, DID(INTERRUPTS) = 3,
    FP(ADD, SINGLE, SCALAR) = 100, FP(MULTIPLY, DOUBLE, 128_BITS) = 70,
    FP(FMA, SINGLE, 256_BITS) = 50, FP(DIVIDE, DOUBLE, SCALAR) = 9, FP(SQRT, DOUBLE, 512_BITS) = 4,
    DID(LOADS_FROM_L2) = 4000, DID(LOADS_FROM_L3) = 400, DID(LOADS_FROM_MEMORY) = 40,
    DID(STORES_FROM_L2) = 2000, DID(STORES_FROM_L3) = 200, DID(STORES_FROM_MEMORY) = 20,
    DID(FETCHES_FROM_L2) = 1000, DID(FETCHES_FROM_L3) = 100, DID(FETCHES_FROM_MEMORY) = 10,
    DID(LOAD_TLB_MISSES) = 60, DID(STORE_TLB_MISSES) = 13, DID(FETCH_TLB_MISSES) = 5,
}};

enum { INSTRUCTIONS = 5700 + 54000 + 911 + 27 + 233 };

#define IS(preset, value) [PAPI_##preset##_idx] = (value)
static const long long expected[PAPI_MAX_PRESET_EVENTS] = {
    IS(TOT_CYC, 900000), IS(REF_CYC, 900000), IS(TOT_INS, INSTRUCTIONS), IS(TOT_IIS, INSTRUCTIONS),
    IS(STL_ICY, 3400), IS(STL_CCY, 3400), IS(RES_STL, 2300), IS(HW_INT, 3), IS(INT_INS, 5700),
    IS(LD_INS, 34000), IS(SR_INS, 20000), IS(LST_INS, 54000), IS(SYC_INS, 8),
    IS(CSR_TOT, 19), IS(CSR_SUC, 17), IS(CSR_FAL, 2),
    IS(BR_INS, 911), IS(BR_CN, 850), IS(BR_UCN, 61), IS(BR_TKN, 600), IS(BR_NTK, 250),
    IS(BR_MSP, 45), IS(BR_PRC, 805), IS(BTAC_M, 6),
    IS(FP_INS, 233), IS(FAD_INS, 100), IS(FML_INS, 70), IS(FMA_INS, 50), IS(FDV_INS, 9),
    IS(FSQ_INS, 4), IS(VEC_INS, 124), IS(VEC_SP, 50), IS(VEC_DP, 74),
    IS(SP_OPS, 100 + 50 * 16), IS(DP_OPS, 70 * 2 + 9 + 4 * 8), IS(FP_OPS, 900 + 181),
    IS(L1_DCA, 54000), IS(L1_DCR, 34000), IS(L1_DCW, 20000), IS(L1_DCH, 54000 - 6660),
    IS(L1_ICA, INSTRUCTIONS), IS(L1_ICR, INSTRUCTIONS), IS(L1_ICH, INSTRUCTIONS - 1110),
    IS(L1_TCA, INSTRUCTIONS + 54000), IS(L1_TCR, INSTRUCTIONS + 34000), IS(L1_TCW, 20000),
    IS(L1_TCH, INSTRUCTIONS + 54000 - 7770),
    IS(L1_LDM, 4440), IS(L1_STM, 2220), IS(L1_DCM, 6660), IS(L1_ICM, 1110), IS(L1_TCM, 7770),
    IS(L2_DCR, 4440), IS(L2_DCW, 2220), IS(L2_DCA, 6660), IS(L2_ICA, 1110), IS(L2_TCA, 7770),
    IS(L2_ICR, 1110), IS(L2_TCR, 5550), IS(L2_TCW, 2220),
    IS(L2_DCH, 6000), IS(L2_ICH, 1000), IS(L2_TCH, 7000),
    IS(L2_LDM, 440), IS(L2_STM, 220), IS(L2_DCM, 660), IS(L2_ICM, 110), IS(L2_TCM, 770),
    IS(L3_DCR, 440), IS(L3_DCW, 220), IS(L3_DCA, 660), IS(L3_ICA, 110), IS(L3_TCA, 770),
    IS(L3_ICR, 110), IS(L3_TCR, 550), IS(L3_TCW, 220),
    IS(L3_DCH, 600), IS(L3_ICH, 100), IS(L3_TCH, 700),
    IS(L3_LDM, 40), IS(L3_STM, 20), IS(L3_DCM, 60), IS(L3_ICM, 10), IS(L3_TCM, 70),
    IS(TLB_DM, 73), IS(TLB_IM, 5), IS(TLB_TL, 78),
};
/* clang-format on */

static void each_preset_counts_its_total_or_is_unavailable(void **state)
{
    (void)state;
    for (int i = 0; i < PAPI_END_idx; i++) {
        int code = (int)(PAPI_PRESET_MASK | (unsigned)i), set = bound_set();
        int wanted = expected[i] ? PAPI_OK : PAPI_ENOEVNT;
        if (PAPI_query_event(code) != wanted || PAPI_add_event(set, code) != wanted)
            fail_msg("%s should give %d: %s", papillon_event_name(code), wanted,
                     papillon_last_error());
        if (!expected[i])
            continue;
        long long value;
        assert_ok(PAPI_start(set));
        papillon_sim_run(&work);
        assert_ok(PAPI_stop(set, &value));
        if (value != expected[i])
            fail_msg("%s counted %lld, not %lld", papillon_event_name(code), value, expected[i]);
    }
}

int test_presets(void)
{
    const struct CMUnitTest tests[] = {
        scripted_test(each_preset_counts_its_total_or_is_unavailable)};
    return cmocka_run_group_tests_name("presets", tests, NULL, NULL);
}
