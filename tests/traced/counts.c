/* Counts of loops in assembly, on the linux machine. */
#include "measure.h"

struct expectation {
    kernel *work;
    const char *event;
    long long per_turn;
};

static void check(const struct expectation *rows, size_t row_count)
{
    void *memory = fresh_memory(4096);
    for (const struct expectation *row = rows; row < rows + row_count; row++) {
        long long more =
            count(row->event, row->work, 1100, memory) - count(row->event, row->work, 100, memory);
        if (more != 1000 * row->per_turn)
            fail_msg("row %td: %lld %s in 1000 turns", row - rows, more, row->event);
    }
}

static void loops_give_exact_counts(void **state)
{
    // clang-format off
    static const struct expectation rows[] = {
        {spin, "PAPI_TOT_INS", 2}, {spin, "PAPI_BR_TKN", 1},
        {spin, "PAPI_BR_NTK", 0}, {spin, "PAPI_LST_INS", 0}, {spin, "PAPI_FP_OPS", 0},
        {branches, "PAPI_TOT_INS", 15}, {branches, "PAPI_BR_TKN", 6}, {branches, "PAPI_BR_NTK", 3},
        {branches, "PAPI_BR_UCN", 1},
        {calls, "PAPI_TOT_INS", 10}, {calls, "BRANCHES:CALL", 2}, {calls, "BRANCHES:RETURN", 2},
        {calls, "BRANCHES:INDIRECT", 1}, {calls, "PAPI_LD_INS", 2}, {calls, "PAPI_SR_INS", 2},
        {moves, "PAPI_TOT_INS", 13}, {moves, "LOADS:INTEGER", 3}, {moves, "LOADS:FP", 1},
        {moves, "LOADS:VECTOR", 1}, {moves, "LOADS:OPERAND", 1}, {moves, "STORES:INTEGER", 2},
        {moves, "STORES:FP", 1}, {moves, "STORES:VECTOR", 1}, {moves, "STORES:OPERAND", 1},
        {moves, "PREFETCHES", 1},
        {integers, "INTEGER:ADD", 3}, {integers, "INTEGER:MULTIPLY", 1},
        {integers, "INTEGER:DIVIDE", 1}, {integers, "INTEGER:COMPARE", 1},
        {integers, "INTEGER:LOGIC", 2}, {integers, "INTEGER:MOVE", 1},
        {strings, "PAPI_TOT_INS", 14}, {strings, "PAPI_BR_INS", 1},
        {strings, "PAPI_LD_INS", 100 + 2 * 10}, {strings, "PAPI_SR_INS", 100},
        {atomics, "PAPI_TOT_INS", 9}, {atomics, "PAPI_CSR_SUC", 3}, {atomics, "PAPI_CSR_FAL", 1},
        {atomics, "PAPI_SYC_INS", 1}, {atomics, "PAPI_LD_INS", 5},
        {scalars, "PAPI_DP_OPS", 3}, {scalars, "PAPI_SP_OPS", 2}, {scalars, "PAPI_FAD_INS", 2},
        {scalars, "PAPI_FML_INS", 1}, {scalars, "PAPI_FDV_INS", 1}, {scalars, "PAPI_FSQ_INS", 1},
        {scalars, "FP_INSTRUCTIONS:COMPARE:CONVERT:OTHER", 3}, {scalars, "PAPI_VEC_INS", 0},
        {vectors, "PAPI_DP_OPS", 2}, {vectors, "PAPI_SP_OPS", 4}, {vectors, "PAPI_VEC_INS", 2},
        {scalars, "FP_OPERATIONS:VECTOR", 0}, {x87, "FP_OPERATIONS:VECTOR", 0},
        {vectors, "FP_OPERATIONS:VECTOR", 6}, {vectors, "FP_OPERATIONS:SCALAR", 0},
        {x87, "PAPI_TOT_INS", 7}, {x87, "PAPI_DP_OPS", 3}, {x87, "PAPI_FSQ_INS", 1},
        {x87, "LOADS:FP", 1}, {x87, "STORES:FP", 1},
        {odd_modes, "PAPI_TOT_INS", 10}, {odd_modes, "PAPI_LD_INS", 4},
        {system_calls, "SYSTEM_CALLS", 1}, {system_calls, "PAPI_TOT_INS", 4},
    };
    // clang-format on
    check(rows, LENGTH(rows));
}

static void fused_multiply_add_counts_two_in_each_lane(void **state)
{
    static const struct expectation rows[] = {
        {fused, "PAPI_DP_OPS", 2 * 4LL},    {fused, "PAPI_SP_OPS", 2 + 8},
        {fused, "PAPI_FMA_INS", 2},         {fused, "FP_INSTRUCTIONS:256", 2},
        {fused, "PAPI_LD_INS", 1},          {fused, "FP_OPERATIONS:VECTOR", 2 * 4LL + 8},
        {fused, "FP_OPERATIONS:SCALAR", 2},
    };
    if (!__builtin_cpu_supports("fma") || !__builtin_cpu_supports("avx2"))
        skip();
    check(rows, LENGTH(rows));
}

/* (1 + e)(1 - e) - 1 is -e * e, and 0 if the product is rounded. */
static void fused_multiply_add_rounds_once(void **state)
{
    if (!__builtin_cpu_supports("fma"))
        skip();
    double wide = -1;
    float narrow = -1;
    __asm__("vfmadd231sd %2, %1, %0" : "+x"(wide) : "x"(1 + 0x1p-30), "x"(1 - 0x1p-30));
    __asm__("vfmadd231ss %2, %1, %0" : "+x"(narrow) : "x"(1 + 0x1p-15F), "x"(1 - 0x1p-15F));
    assert_near(wide, -0x1p-60, 0);
    assert_near(narrow, -0x1p-30, 0);
}

/* It runs first, so the loader has yet to bind PAPI_read and PAPI_stop. */
static void the_library_is_left_out(void **state)
{
    int set = set_named("PAPI_TOT_INS");
    long long first, last;
    PAPI_start(set);
    PAPI_read(set, &first);
    for (int i = 0; i < 10; i++)
        PAPI_query_named_event("PAPI_L2_DCM");
    PAPI_stop(set, &last);
    assert_in_range(first, 3, 20);
    assert_in_range(last, 50, 200);

    papillon_quality_t quality;
    assert_ok(papillon_get_quality(set, &quality));
    assert_string_equal(papillon_quality_name(&quality), "traced");
    discard(set);
}

static void an_access_across_two_lines_misses_once(void **state)
{
    assert_within_a_percent(count("PAPI_L1_LDM", split_loads, 4000, fresh_memory(1 << 20)), 4000);
}

static void the_least_recently_used_line_goes(void **state)
{
    void *memory = fresh_memory(9L * 4096);
    assert_in_range(count("PAPI_L1_LDM", eight_lines, 1000, memory), 8, 12);
    assert_in_range(count("PAPI_L1_LDM", nine_lines, 1000, memory), 8000 - 8, 8000 + 4);
}

static void each_level_holds_what_fits(void **state)
{
    /* 512 KiB and 2 MiB, against 32 KiB, 1 MiB and 8 MiB. */
    void *small = fresh_memory(8L * 256 * 256), *large = fresh_memory(8L * 512 * 512);
    assert_within_a_percent(count("PAPI_L3_LDM", by_rows, 256, small), 8192);
    assert_within_a_percent(count("L2_HITS:LOAD", by_rows, 256, small), 8192);
    assert_in_range(count("TLB_MISSES:LOAD", by_rows, 512, large), 512, 515);
    assert_within_a_percent(count("L3_HITS:LOAD", by_rows, 512, large), 32768);
    assert_within_a_percent(count("PAPI_TOT_CYC", by_rows, 512, large), 4 * 512 * 512 + 35 * 32768);
}

static void a_line_is_written_back_once_for_each_stay(void **state)
{
    enum { LINES = 4000, BEYOND_CACHES = 2 * (8 << 20) / 64 };
    static kernel *const writers[] = {fills, reads_then_writes, updates, atomic_updates};
    for (size_t i = 0; i < LENGTH(writers); i++) {
        void *memory = fresh_memory(64L * LINES);
        assert_in_range(count("WRITE_BACKS", split_loads, LINES / 2, memory), 0, 2);
        assert_in_range(count("WRITE_BACKS", writers[i], LINES, memory), LINES, LINES + 2);
        assert_in_range(count("WRITE_BACKS", writers[i], LINES, memory), 0, 2);
        split_loads(BEYOND_CACHES / 2, fresh_memory(64L * BEYOND_CACHES));
        assert_in_range(count("WRITE_BACKS", writers[i], LINES, memory), LINES, LINES + 2);
    }
    assert_in_range(count("WRITE_BACKS", split_stores, LINES, fresh_memory(128L * LINES)),
                    2 * LINES, 2 * LINES + 2);
}

static void only_random_branches_are_mispredicted(void **state)
{
    enum { FLIPS = 100000 };
    char *coins = fresh_memory(FLIPS + 1);
    assert_in_range(count("PAPI_BR_MSP", coin_flips, FLIPS, coins), 1, 50);
    srandom(1);
    for (int i = 0; i <= FLIPS; i++)
        coins[i] = (char)(random() >> 8);
    assert_in_range(count("PAPI_BR_MSP", coin_flips, FLIPS, coins), 48000, 52000);
    assert_in_range(count("PAPI_BTAC_M", calls, 1000, NULL), 0, 5);
    assert_within_a_percent(count("PAPI_BTAC_M", two_targets, 1000, NULL), 1000);
}

static void the_clock_follows_the_cycles(void **state)
{
    assert_within_a_percent(count("PAPI_TOT_CYC", integers, 100000, NULL), 100000 * (10 + 15));
    long long start = PAPI_get_real_nsec();
    spin(1000000, NULL);
    assert_within_a_percent(PAPI_get_real_nsec() - start, 1000000);
}

static void what_the_tool_cannot_see_is_refused(void **state)
{
    static const char *const events[] = {"perf::PAGE-FAULTS", "PAPI_HW_INT",
                                         "rusage:::page_faults"};
    for (size_t i = 0; i < LENGTH(events); i++) {
        assert_int_not_equal(PAPI_query_named_event(events[i]), PAPI_OK);
        assert_contains(papillon_last_error(), "traced source");
    }
    int set = set_named("PAPI_TOT_INS");
    assert_int_not_equal(PAPI_attach(set, (unsigned long)getppid()), PAPI_OK);
    discard(set);
}

static void *count_in_thread(void *turns)
{
    long long *value = turns;
    *value = count("PAPI_DP_OPS", vectors, *value, NULL);
    return NULL;
}

static void each_thread_counts_its_own(void **state)
{
    long long values[] = {300000, 500000};
    pthread_t threads[LENGTH(values)];
    assert_ok(PAPI_thread_init(pthread_self));
    for (size_t i = 0; i < LENGTH(values); i++)
        threads[i] = spawn(count_in_thread, &values[i]);
    assert_int_equal(count("PAPI_DP_OPS", vectors, 400000, NULL), 800000);
    for (size_t i = 0; i < LENGTH(values); i++)
        join(threads[i]);
    assert_int_equal(values[0], 600000);
    assert_int_equal(values[1], 1000000);
}

static void in_a_child(long turns, void *memory)
{
    if (fork() == 0) {
        vectors(turns, memory);
        _exit(0);
    }
    wait(NULL);
}

static void children_count_only_if_inherited(void **state)
{
    assert_int_equal(count("PAPI_DP_OPS", in_a_child, 1000, NULL), 0);
    int set = set_named("PAPI_DP_OPS");
    assert_ok(PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {set, PAPI_INHERIT_ALL}}));
    assert_int_equal(count_with(set, in_a_child, 1000, NULL), 2000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_library_is_left_out),
        cmocka_unit_test(loops_give_exact_counts),
        cmocka_unit_test(fused_multiply_add_counts_two_in_each_lane),
        cmocka_unit_test(fused_multiply_add_rounds_once),
        cmocka_unit_test(an_access_across_two_lines_misses_once),
        cmocka_unit_test(the_least_recently_used_line_goes),
        cmocka_unit_test(each_level_holds_what_fits),
        cmocka_unit_test(a_line_is_written_back_once_for_each_stay),
        cmocka_unit_test(only_random_branches_are_mispredicted),
        cmocka_unit_test(the_clock_follows_the_cycles),
        cmocka_unit_test(what_the_tool_cannot_see_is_refused),
        cmocka_unit_test(each_thread_counts_its_own),
        cmocka_unit_test(children_count_only_if_inherited),
    };
    return cmocka_run_group_tests(tests, start_library, NULL);
}
