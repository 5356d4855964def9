/* What the timed loops compute, with each set of instructions that this CPU has. */
#include "cli/ceilings/kernels.h"
#include "support/test.h"

enum { COUNT = KERNELS_GRAIN / sizeof(double) * 2 };

/* Each has a margin after it, which must stay as it is. */
static _Alignas(KERNELS_GRAIN) double a[2 * COUNT], b[2 * COUNT], c[2 * COUNT];

static void number_the_arrays(void)
{
    for (int i = 0; i < 2 * COUNT; i++) {
        a[i] = i + 1;
        b[i] = 3 * i;
        c[i] = 1000 - i;
    }
}

static void the_widest_instructions_come_first(void **state)
{
    size_t count = 1;
    for (; kernels_usable(count); count++)
        assert_true(kernels_usable(count)->vector_bits <= kernels_usable(count - 1)->vector_bits);
    assert_int_equal(kernels_usable(count - 1)->vector_bits, 128);
#ifdef __x86_64__
    FILE *file = fopen("/proc/cpuinfo", "r");
    static char line[8192];
    while (fgets(line, sizeof line, file) && strncmp(line, "flags", 5) != 0)
        continue;
    fclose(file);
    assert_int_equal(kernels_usable(0)->vector_bits, strstr(line, " avx512f ") ? 512
                                                     : strstr(line, " avx ")   ? 256
                                                                               : 128);
#endif
}

static void every_lane_of_every_chain_takes_every_round(void **state)
{
    const struct kernels *k;
    for (size_t n = 0; (k = kernels_usable(n)); n++) {
        print_message("%s, %d bits\n", k->name, k->vector_bits);
        /* With a factor of 1, a round doubles each value. */
        int lane = k->chains * (k->chains + 1) / 2 * 32;
        assert_near(k->arithmetic[CEILINGS_SCALAR][CEILINGS_DOUBLE](5, 1), lane, 0);
        assert_near(k->arithmetic[CEILINGS_SCALAR][CEILINGS_SINGLE](5, 1), lane, 0);
        assert_near(k->arithmetic[CEILINGS_VECTOR][CEILINGS_DOUBLE](5, 1),
                    lane * k->vector_bits / 64.0, 0);
        assert_near(k->arithmetic[CEILINGS_VECTOR][CEILINGS_SINGLE](5, 1),
                    lane * k->vector_bits / 32.0, 0);
    }
}

static void loops_write_their_whole_array_and_no_more(void **state)
{
    const struct kernels *k;
    for (size_t n = 0; (k = kernels_usable(n)); n++) {
        number_the_arrays();
        k->update(a, 2, COUNT, 3);
        for (int i = 0; i < 2 * COUNT; i++)
            assert_near(a[i], (i + 1) * (i < COUNT ? 8 : 1), 0);
        k->triad(a, b, c, 2, COUNT, 2);
        for (int i = 0; i < 2 * COUNT; i++)
            assert_near(a[i], i < COUNT ? i + 2000 : i + 1, 0);
        k->fill(a, COUNT, 7);
        for (int i = 0; i < 2 * COUNT; i++)
            assert_near(a[i], i < COUNT ? 7 : i + 1, 0);
    }
}

static void reading_sees_each_word_once_in_each_pass(void **state)
{
    uint64_t seed = 1, all = 0;
    for (int i = 0; i < 2 * COUNT; i++) {
        uint64_t word = next_random(&seed);
        memcpy(&a[i], &word, sizeof word);
        all ^= i < COUNT ? word : 0;
    }
    const struct kernels *k;
    for (size_t n = 0; (k = kernels_usable(n)); n++) {
        assert_int_equal(k->read(a, COUNT, 3), all);
        assert_int_equal(k->read(a, COUNT, 2), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_widest_instructions_come_first),
        cmocka_unit_test(every_lane_of_every_chain_takes_every_round),
        cmocka_unit_test(loops_write_their_whole_array_and_no_more),
        cmocka_unit_test(reading_sees_each_word_once_in_each_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
