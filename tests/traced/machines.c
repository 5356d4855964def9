/* What must hold on each of the three machines. */
#include "measure.h"

#include <stdbool.h>

enum { ROWS = 1000, MATRIX_SIZE = 8 * ROWS * ROWS, TICK_US = 10000 };

static struct {
    int count;
    void *addresses[256];
} overflows;

static bool is_on(const char *machine)
{
    const char *chosen = getenv("PAPILLON_SIM");
    return chosen && !strcmp(chosen, machine);
}

static void note_overflow(int set, void *address, long long vector, void *context)
{
    overflows.addresses[overflows.count++ % LENGTH(overflows.addresses)] = address;
}

static int overflowing_set(const char *event, int threshold, int flags)
{
    int set = set_named(event), code;
    assert_ok(PAPI_event_name_to_code(event, &code));
    assert_ok(PAPI_overflow(set, code, threshold, flags, note_overflow));
    overflows.count = 0;
    return set;
}

/* Rows use all of each line. A column has more lines than the cache, so none is left for the next.
 */
static void walks_miss_as_arithmetic_predicts(void **state)
{
    int line_size = is_on("power9") ? 128 : 64;
    void *matrix = fresh_memory(MATRIX_SIZE);
    assert_within_a_percent(count("PAPI_L1_LDM", by_rows, ROWS, matrix), MATRIX_SIZE / line_size);
    assert_within_a_percent(count("PAPI_L1_LDM", by_columns, ROWS, matrix), ROWS * ROWS);
    assert_int_equal(count("PAPI_FP_OPS", by_columns, ROWS, matrix), ROWS * ROWS);
}

static void instructions_overflow_where_they_run(void **state)
{
    long long value = count_with(overflowing_set("PAPI_TOT_INS", 10001, 0), spin, 505000, NULL);
    assert_in_range(value, 1010000, 1010040);
    assert_int_equal(overflows.count, 100);
    int on_branch = 0;
    for (int i = 0; i < overflows.count; i++) {
        assert_in_range(overflows.addresses[i], spin, spin_end);
        on_branch += overflows.addresses[i] != (void *)spin;
    }
    /* An odd threshold falls on the two instructions in turn, unless the counter is loaded anew. */
    if (!is_on("bgq"))
        assert_int_equal(on_branch, 50);
}

static void misses_overflow_at_the_load(void **state)
{
    const char *event = is_on("bgq") ? "PEVT_LSU_COMMIT_LD_MISSES" : "PAPI_L1_LDM";
    count_with(overflowing_set(event, 9999, 0), by_columns, ROWS, fresh_memory(MATRIX_SIZE));
    assert_int_equal(overflows.count, 100);
    for (int i = 0; i < overflows.count; i++)
        assert_ptr_equal(overflows.addresses[i], by_columns_load);
}

static void timers_follow_the_modelled_time(void **state)
{
    int set = overflowing_set("PAPI_TOT_INS", 1000, PAPI_OVERFLOW_FORCE_SW);
    long long start = PAPI_get_virt_usec(), memory[2] = {0};
    count_with(set, atomics, 600000, memory);
    assert_int_equal(overflows.count, (PAPI_get_virt_usec() - start) / TICK_US);
    assert_true(overflows.count >= 2);
    assert_in_range(overflows.addresses[0], atomics, scalars);
}

static void an_overflow_leaves_the_program_as_it_was(void **state)
{
    long sums[2];
    count_with(overflowing_set("PAPI_TOT_INS", 1009, 0), keeps_state, 30000, sums);
    assert_within_a_percent(overflows.count, 7 * 30000 / 1009);
    assert_int_equal(sums[0], 30000);
    assert_int_equal(sums[1], 30000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walks_miss_as_arithmetic_predicts),
        cmocka_unit_test(instructions_overflow_where_they_run),
        cmocka_unit_test(misses_overflow_at_the_load),
        cmocka_unit_test(timers_follow_the_modelled_time),
        cmocka_unit_test(an_overflow_leaves_the_program_as_it_was),
    };
    return cmocka_run_group_tests(tests, start_library, NULL);
}
