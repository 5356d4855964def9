/* What the merge does in cases that no short run of a command brings about. */
#include "support/test.h"

#include "cli/results/merge.h"

static void the_other_runs_stand_in_for_one_without_a_value(void **state)
{
    struct result *result = result_new(RESULT_OF_COMMAND);
    struct quantity *event = result_add(result, ROLE_EVENT, "E", "");
    struct place *whole = result_place(result, NULL, "");
    merge_repeat(whole, event, 1, NAN, (papillon_quality_t){.status = PAPILLON_ABSENT});
    assert_string_equal(quality_word(place_value(whole, event), event), "absent");
    merge_repeat(whole, event, 2, 10, (papillon_quality_t){.share = 1});
    merge_repeat(whole, event, 3, 30, (papillon_quality_t){.share = 1});

    assert_true(place_value(whole, event)->amount == 20);
    assert_string_equal(quality_word(place_value(whole, event), event), "scaled");
    assert_near(event->quality.share, 2.0 / 3, 1e-12);
    result_free(result);
}

static void a_count_past_the_precision_of_a_double_stays_whole(void **state)
{
    struct result *result = result_new(RESULT_OF_COMMAND);
    struct quantity *event = result_add(result, ROLE_EVENT, "E", "");
    struct place *whole = result_place(result, NULL, "");
    merge_repeat(whole, event, 1, INT64_MAX - 2, (papillon_quality_t){.share = 1});
    assert_int_equal(place_value(whole, event)->amount, INT64_MAX - 2);
    result_free(result);
}

static void separate_stretches_take_bounded_memory_and_keep_their_sum(void **state)
{
    enum { FILES = 6, VISITS = 400000 };
    struct sightings all = {0};
    for (int file = 0; file < FILES; file++) {
        for (int i = 0; i < VISITS; i++) {
            double start = 2.0 * (file * VISITS + i);
            sightings_add(&all, (struct sighting){.start = start, .end = start + 1, .amount = {3}});
        }
        sightings_compact(&all);
    }
    assert_in_range(all.count, 1, FILES * VISITS * 2 / 3);
    sightings_settle(&all, SIGHTINGS_IN_TOTAL);
    assert_int_equal(all.count, 1);
    assert_int_equal(all.items->amount.inclusive, 3 * FILES * VISITS);
    assert_false(all.items->is_estimate);
    free(all.items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_other_runs_stand_in_for_one_without_a_value),
        cmocka_unit_test(a_count_past_the_precision_of_a_double_stays_whole),
        cmocka_unit_test(separate_stretches_take_bounded_memory_and_keep_their_sum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
