/* Under the Valgrind tool: the timed loops do the flops, and move the bytes, that they claim. */
#include "cli/ceilings/mixes.h"
#include "support/sets.h"

enum { KIB = 1024, LINE = 64, LARGE_SET = 192 * KIB }; /* far more than the model's L1 holds */

static _Alignas(KERNELS_GRAIN) double memory[LARGE_SET / sizeof(double)];

struct loop {
    const struct kernels *kernels;
    arithmetic_kernel *arithmetic; /* or else a mix */
    const struct mix *mix;
};

static long long count(const char *event, struct loop loop, uint64_t repeats)
{
    int set = set_named(event);
    long long value;
    assert_ok(PAPI_start(set));
    if (loop.arithmetic)
        loop.arithmetic(repeats, 1e-20);
    else
        loop.mix->run(loop.kernels, memory, LENGTH(memory), repeats);
    assert_ok(PAPI_stop(set, &value));
    discard(set);
    return value;
}

static double per_repeat(const char *event, struct loop loop)
{
    count(event, loop, 1);
    return (double)(count(event, loop, 12) - count(event, loop, 2)) / 10;
}

static void arithmetic_is_two_flops_a_lane_and_touches_no_memory(void **state)
{
    static const struct {
        int width, precision;
        const char *event;
        int lane_bits;
    } rows[] = {
        {CEILINGS_SCALAR, CEILINGS_DOUBLE, "FP_OPERATIONS:DOUBLE:SCALAR"},
        {CEILINGS_SCALAR, CEILINGS_SINGLE, "FP_OPERATIONS:SINGLE:SCALAR"},
        {CEILINGS_VECTOR, CEILINGS_DOUBLE, "FP_OPERATIONS:DOUBLE:VECTOR", 64},
        {CEILINGS_VECTOR, CEILINGS_SINGLE, "FP_OPERATIONS:SINGLE:VECTOR", 32},
    };
    const struct kernels *k;
    for (size_t n = 0; (k = kernels_usable(n)); n++) {
        for (size_t i = 0; i < LENGTH(rows); i++) {
            struct loop loop = {k, k->arithmetic[rows[i].width][rows[i].precision]};
            int lanes = rows[i].lane_bits ? k->vector_bits / rows[i].lane_bits : 1;
            assert_near(per_repeat(rows[i].event, loop), 2 * k->chains * lanes, 0);
            assert_near(per_repeat("PAPI_FMA_INS", loop), strstr(k->name, "FMA") ? k->chains : 0,
                        0);
            assert_near(per_repeat("PAPI_LST_INS", loop), 0, 0);
        }
    }
}

static void mixes_move_the_bytes_that_they_count(void **state)
{
    const struct kernels *k;
    for (size_t n = 0; (k = kernels_usable(n)); n++) {
        for (const struct mix *mix = mixes; mix < mixes + MIX_COUNT; mix++) {
            struct loop loop = {k, .mix = mix};
            double loaded = per_repeat("PAPI_LD_INS", loop) * k->vector_bits / 8;
            double stored = per_repeat("PAPI_SR_INS", loop) * k->vector_bits / 8;
            assert_near(loaded + stored, mix_bytes(mix, LARGE_SET, true), 0);
            /* All that it stores is written back, since nothing stays. */
            double fetched = per_repeat("PAPI_L1_DCM", loop) * LINE;
            assert_near(fetched + stored, mix_bytes(mix, LARGE_SET, false), 0.001);
        }
    }
}

int main(void)
{
    REQUIRE(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_is_two_flops_a_lane_and_touches_no_memory),
        cmocka_unit_test(mixes_move_the_bytes_that_they_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
