/* Loops in assembly on a node with a real processor, by every way of naming an event. */
#include "measure.h"

struct expectation {
    const char *nodes;
    kernel *work;
    long long per_turn;
    const char *names[4]; /* the preset, libpfm4's name, the raw code and the terms of sysfs */
};

#define LARGE_INTEL "skylake-sp sapphire-rapids alder-lake"
#define GOLDEN_COVE "sapphire-rapids alder-lake"

static int is_among(const char *nodes)
{
    return strstr(nodes, PAPI_get_hardware_info()->model_string + strlen("simulated ")) != NULL;
}

static void check(const struct expectation *rows, size_t row_count)
{
    void *memory = fresh_memory(4096);
    int checked = 0;
    count("PAPI_TOT_INS", spin, 1, memory); /* the loader binds its calls */
    for (const struct expectation *row = rows; row < rows + row_count; row++) {
        if (!is_among(row->nodes))
            continue;
        for (size_t i = 0; i < LENGTH(row->names) && row->names[i]; i++, checked++) {
            long long more = count(row->names[i], row->work, 1100, memory) -
                             count(row->names[i], row->work, 100, memory);
            if (more != 1000 * row->per_turn)
                fail_msg("row %td: %lld %s in 1000 turns", row - rows, more, row->names[i]);
        }
    }
    assert_true(checked >= 4);
}

static void every_spelling_gives_the_loops_count(void **state)
{
    // clang-format off
    static const struct expectation rows[] = {
        {LARGE_INTEL, branches, 15,
            {"PAPI_TOT_INS", "INST_RETIRED:ANY_P", "rc0", "cpu/event=0xc0/"}},
        {"zen4", branches, 15,
            {"PAPI_TOT_INS", "RETIRED_INSTRUCTIONS", "rc0", "cpu/instructions/"}},
        {"grace", branches, 15, {"PAPI_TOT_INS", "INST_RETIRED", "r08", "cpu/inst_retired/"}},

        {"skylake-sp", branches, 9, {"PAPI_BR_CN", "skx::BR_INST_RETIRED:CONDITIONAL", "r01c4",
                                     "cpu/event=0xc4,umask=1/"}},
        {GOLDEN_COVE, branches, 9, {"PAPI_BR_CN", "BR_INST_RETIRED:COND", "r11c4",
                                    "cpu/event=0xc4,umask=0x11/"}},
        {"zen4", branches, 1, {"PAPI_BR_UCN", "RETIRED_UNCONDITIONAL_BRANCH_INSTRUCTIONS",
                               "r1000000c9", "cpu/event=0x1c9/"}},
        {"grace", branches, 10, {"PAPI_BR_INS", "arm_v2::BR_RETIRED", "r21", "cpu/event=0x21/"}},

        {LARGE_INTEL, moves, 5, {"PAPI_SR_INS", "MEM_INST_RETIRED:ALL_STORES", "r82d0",
                                 "cpu/event=0xd0,umask=0x82/"}},
        {"zen4", moves, 11, {"PAPI_L1_DCA", "LS_DISPATCH:LD_DISPATCH:STORE_DISPATCH", "r0729",
                             "cpu/event=0x29,umask=3/"}},
        {"grace", moves, 6, {"PAPI_LD_INS", "LD_SPEC", "r70", "armv8_pmuv3_0/event=0x70/"}},

        {LARGE_INTEL, scalars, 3, {"PAPI_DP_OPS", "FP_ARITH_INST_RETIRED:SCALAR_DOUBLE", "r01c7",
                                   "cpu/event=0xc7,umask=1/"}},
        {"zen4", vectors, 6, {"PAPI_FP_OPS", "RETIRED_SSE_AVX_FLOPS", "r1f03",
                              "cpu/event=3,umask=0x1f/"}},
        {"grace", vectors, 6, {"PAPI_FP_OPS", "FP_FIXED_OPS_SPEC", "r80c1", "cpu/event=0x80c1/"}},

        /* An operand of this one never happens, and must not make it unavailable. */
        {"grace", scalars, 5, {"PAPI_FP_INS"}},
        {GOLDEN_COVE, spin, 2, {"cpu/topdown-retiring/"}},
    };
    // clang-format on
    check(rows, LENGTH(rows));
}

static void wide_vectors_and_fused_multiply_adds_count_each_lane(void **state)
{
    // clang-format off
    static const struct expectation rows[] = {
        {GOLDEN_COVE " zen4 grace", fused, 18, {"PAPI_FP_OPS"}},
        {LARGE_INTEL, fused, 8, {"PAPI_DP_OPS"}}, {LARGE_INTEL, fused, 10, {"PAPI_SP_OPS"}},
        {LARGE_INTEL, fused, 2, {"FP_ARITH_INST_RETIRED:256B_PACKED_DOUBLE", "r10c7",
                                 "cpu/event=0xc7,umask=0x10/"}},
        {"zen4", fused, 10, {"RETIRED_SSE_AVX_FLOPS:MAC_FLOPS", "r0803", "cpu/event=3,umask=8/"}},
        {"grace", fused, 16, {"FP_SCALE_OPS_SPEC", "r80c0", "cpu/event=0x80c0/"}},
    };
    // clang-format on
    if (!__builtin_cpu_supports("fma") || !__builtin_cpu_supports("avx2"))
        skip();
    check(rows, LENGTH(rows));
}

/* A matrix of 8 MB is beyond every L2 and within every L3. */
static void a_walk_misses_once_for_each_line(void **state)
{
    enum { ROWS = 1000, SIZE = 8 * ROWS * ROWS };
    const char *l3_misses = !is_among("zen4") ? "perf::LLC-LOAD-MISSES"
                                              : "ANY_DATA_CACHE_FILLS_FROM_SYSTEM:DRAM_IO_NEAR";
    void *matrix = fresh_memory(SIZE);
    assert_within_a_percent(count(l3_misses, by_rows, ROWS, matrix), SIZE / 64);
    assert_in_range(count(l3_misses, by_rows, ROWS, matrix), 0, 10);
    assert_within_a_percent(count("PAPI_L1_DCM", by_rows, ROWS, matrix), SIZE / 64);
    assert_within_a_percent(count("PAPI_L2_DCM", by_rows, ROWS, matrix), SIZE / 64);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_gives_the_loops_count),
        cmocka_unit_test(wide_vectors_and_fused_multiply_adds_count_each_lane),
        cmocka_unit_test(a_walk_misses_once_for_each_line),
    };
    return cmocka_run_group_tests(tests, start_library, NULL);
}
