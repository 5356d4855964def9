#include "library.h"

#include <math.h>

#define STATISTICS "r:MIN", "r:Q1", "r:MED", "r:Q3", "r:MAX"

static void a_read_gives_a_copy_in_order_and_only_the_library_empties_it(void **state)
{
    void *recorder;
    assert_ok(papi_sde_create_recorder(library, "r", 3, NULL, &recorder));
    assert_ok(papi_sde_record(recorder, 3, "abc"));
    int set = running_set_named("r:CNT", "r");
    assert_ok(papi_sde_record(recorder, 3, "def"));
    assert_ok(PAPI_reset(set));
    long long values[2];
    assert_ok(PAPI_read(set, values));
    assert_int_equal(values[0], 2);
    assert_memory_equal(block_of(values[1]), "abcdef", 6);
    free(block_of(values[1]));

    assert_ok(papi_sde_reset_recorder(recorder));
    assert_ok(papi_sde_reset_recorder(recorder));
    assert_ok(PAPI_read(set, values));
    assert_int_equal(values[0], 0);
    assert_non_null(block_of(values[1]));
    free(block_of(values[1]));
}

static void a_reset_rewinds_a_long_series_and_another_size_is_refused(void **state)
{
    void *recorder = new_recorder("r");
    int set = running_set_named("r:CNT", "r", "r:MIN");
    for (long long first = 0; first <= 10000; first += 10000) {
        for (long long i = 0; i < 5000; i++)
            record(recorder, first + i);
        assert_int_equal(papi_sde_record(recorder, sizeof(int), &first), SDE_EINVAL);
        assert_int_equal(papi_sde_record(recorder, sizeof first, NULL), SDE_EINVAL);
        long long values[3];
        assert_ok(PAPI_read(set, values));
        assert_int_equal(values[0], 5000);
        for (long long i = 0; i < 5000; i++)
            assert_int_equal(((long long *)block_of(values[1]))[i], first + i);
        free(block_of(values[1]));
        assert_int_equal(take_element(values[2]), first);
        assert_ok(papi_sde_reset_recorder(recorder));
    }
}

static int comparisons;

static int count_and_compare(const void *a, const void *b)
{
    comparisons++;
    return papi_sde_compare_long_long(a, b);
}

static void statistics_are_elements_and_unchanged_data_is_not_compared_again(void **state)
{
    void *recorder;
    assert_ok(
        papi_sde_create_recorder(library, "r", sizeof(long long), count_and_compare, &recorder));
    int set = running_set_named(STATISTICS);
    assert_reads(set, 0, 0, 0, 0, 0);
    for (long long i = 0; i < 10; i++)
        record(recorder, 1 + i * 3 % 10);
    assert_ok(PAPI_reset(set));
    assert_int_equal(comparisons, 0);

    for (int round = 0; round < 2; round++) {
        long long values[5], expected[] = {1, 3, 6, 8, 10};
        comparisons = 0;
        assert_ok(PAPI_read(set, values));
        for (int i = 0; i < 5; i++)
            assert_int_equal(take_element(values[i]), expected[i]);
    }
    assert_int_equal(comparisons, 0);
}

static void unregistering_takes_the_suffixes_along(void **state)
{
    record(new_recorder("r"), 1);
    int set = running_set_named("r", "r:CNT", "r:MED");
    assert_ok(papi_sde_unregister_counter(library, "r:Q1"));
    assert_string_equal(listing(), "r r:CNT r:MIN r:MED r:Q3 r:MAX ");
    assert_ok(papi_sde_unregister_counter(library, "r"));
    assert_string_equal(listing(), "");
    assert_reads(set, 0, -1, 0);
}

static void every_read_of_a_stopped_set_gives_a_block_of_its_own(void **state)
{
    void *recorder = new_recorder("r");
    int set = running_set_named("r", "r:CNT");
    record(recorder, 4);
    assert_ok(PAPI_stop(set, NULL));
    long long first[2], second[2];
    assert_ok(PAPI_read(set, first));
    assert_ok(PAPI_read(set, second));
    assert_true(first[0] != second[0] && first[1] == 1 && second[1] == 1);
    assert_int_equal(take_element(first[0]) + take_element(second[0]), 8);

    assert_ok(papi_sde_unregister_counter(library, "r"));
    assert_reads(set, 0, 0);
}

static void comparators_order_the_whole_range_with_nan_last(void **state)
{
    long long wide[] = {INT64_MIN, INT64_MAX};
    int narrow[] = {INT32_MIN, INT32_MAX};
    double reals[] = {INFINITY, NAN};
    float singles[] = {-1, NAN};
    assert_int_equal(papi_sde_compare_long_long(&wide[0], &wide[1]), -1);
    assert_int_equal(papi_sde_compare_int(&narrow[1], &narrow[0]), 1);
    assert_int_equal(papi_sde_compare_double(&reals[0], &reals[1]), -1);
    assert_int_equal(papi_sde_compare_double(&reals[1], &reals[1]), 0);
    assert_int_equal(papi_sde_compare_float(&singles[1], &singles[0]), 1);
}

static int compare_at_random(const void *a, const void *b)
{
    static uint64_t seed;
    return (int)(next_random(&seed) % 3) - 1;
}

static void an_inconsistent_comparator_still_gives_some_element(void **state)
{
    void *recorder;
    assert_ok(
        papi_sde_create_recorder(library, "r", sizeof(long long), compare_at_random, &recorder));
    for (long long i = 1; i <= 2000; i++)
        record(recorder, i);
    assert_in_range(take_element(read_now("r:MED")), 1, 2000);
}

/* ---- Against sorting ---- */

struct wide {
    char padding[296]; /* more than is swapped in one step */
    long long key;
};

static int compare_wide(const void *a, const void *b)
{
    return papi_sde_compare_long_long(&((const struct wide *)a)->key,
                                      &((const struct wide *)b)->key);
}

union element {
    long long large;
    int integer;
    double real;
    float single;
    struct wide wide;
    int pair[2]; /* of which a built-in comparator reads the first */
};

enum type { LONG_LONG, INT, DOUBLE, FLOAT, WIDE, PAIR, TYPES };

static const struct {
    size_t size;
    int (*compare)(const void *, const void *);
} types[TYPES] = {
    {sizeof(long long), papi_sde_compare_long_long},
    {sizeof(int), papi_sde_compare_int},
    {sizeof(double), papi_sde_compare_double},
    {sizeof(float), papi_sde_compare_float},
    {sizeof(struct wide), compare_wide},
    {2 * sizeof(int), papi_sde_compare_int},
};

/* Keeps the order of the keys, which are all exact in a float. */
static union element element_for(enum type type, int key)
{
    const union element all[TYPES] = {
        {.large = key * 1000000000000LL}, {.integer = key},  {.real = key / 4.0},
        {.single = (float)key},           {.wide.key = key}, {.pair = {key, -key}}};
    return all[type];
}

enum shape { SPREAD, FEW_VALUES, CONSTANT, RISING, FALLING, SHIFTING, SHAPES };

static int key_for(enum shape shape, int position, uint64_t *seed)
{
    int random = (int)(next_random(seed) % 100000) - 50000;
    const int all[SHAPES] = {random,   random % 3, 7,
                             position, -position,  random + position / 700 * 40000};
    return all[shape];
}

static int by_value(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static void check_growing_series(int set, enum type type, enum shape shape, uint64_t *seed)
{
    static int keys[12000];
    void *recorder;
    assert_ok(
        papi_sde_create_recorder(library, "r", types[type].size, types[type].compare, &recorder));
    for (int count = 0, longest = type == LONG_LONG ? 9000 : 1500; count < longest;) {
        for (int more = 1 + (int)(next_random(seed) % (uint64_t)(count / 3 + 1)); more > 0;
             more--, count++) {
            keys[count] = key_for(shape, count, seed);
            union element element = element_for(type, keys[count]);
            assert_ok(papi_sde_record(recorder, types[type].size, &element));
        }
        qsort(keys, (size_t)count, sizeof keys[0], by_value);
        long long values[5];
        assert_ok(PAPI_read(set, values));
        for (int i = 0; i < 5; i++) {
            union element expected = element_for(type, keys[i == 4 ? count - 1 : count * i / 4]);
            assert_memory_equal(block_of(values[i]), &expected, types[type].size);
            free(block_of(values[i]));
        }
    }
    assert_ok(papi_sde_unregister_counter(library, "r"));
}

static void statistics_of_growing_series_agree_with_sorting(void **state)
{
    int set = running_set_named(STATISTICS);
    uint64_t seed = 2;
    for (enum type type = 0; type < TYPES; type++)
        for (enum shape shape = 0; shape < SHAPES; shape++)
            check_growing_series(set, type, shape, &seed);
}

/* A quadratic selection would make thousands of comparisons for each element, and a sort 15. */
static void no_order_of_the_elements_makes_statistics_costly(void **state)
{
    enum { RECORDS = 50000 };
    int set = running_set_named(STATISTICS);
    uint64_t seed = 3;
    for (enum shape shape = 0; shape < SHAPES; shape++) {
        void *recorder;
        assert_ok(papi_sde_create_recorder(library, "r", sizeof(long long), count_and_compare,
                                           &recorder));
        for (int i = 0; i < RECORDS; i++)
            record(recorder, key_for(shape, i, &seed));
        long long values[5];
        comparisons = 0;
        assert_ok(PAPI_read(set, values));
        assert_in_range(comparisons, RECORDS - 1, 12 * RECORDS);
        for (int i = 0; i < 5; i++)
            free(block_of(values[i]));
        assert_ok(papi_sde_unregister_counter(library, "r"));
    }
}

int test_recorders(void)
{
    const struct CMUnitTest recorders[] = {
        SDE_TEST(a_read_gives_a_copy_in_order_and_only_the_library_empties_it),
        SDE_TEST(a_reset_rewinds_a_long_series_and_another_size_is_refused),
        SDE_TEST(statistics_are_elements_and_unchanged_data_is_not_compared_again),
        SDE_TEST(unregistering_takes_the_suffixes_along),
        SDE_TEST(every_read_of_a_stopped_set_gives_a_block_of_its_own),
        SDE_TEST(comparators_order_the_whole_range_with_nan_last),
        SDE_TEST(an_inconsistent_comparator_still_gives_some_element),
        SDE_TEST(statistics_of_growing_series_agree_with_sorting),
        SDE_TEST(no_order_of_the_elements_makes_statistics_costly),
    };
    return cmocka_run_group_tests(recorders, NULL, NULL);
}
