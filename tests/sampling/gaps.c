/* What a profile says of the samples that the kernel held back, or that there was no room for. */
#include "cli/sampling/gaps.h"
#include "support/test.h"

enum { EVENTS = 2, SECOND = 1000000000 };

static struct profile *profile;
static struct tally tally;

static int begin(void **state)
{
    struct result *run = result_new(RESULT_OF_CODE);
    result_add(run, ROLE_EVENT, "first", "");
    result_add(run, ROLE_EVENT, "second", "");
    profile = profile_new(run);
    profile->is_sampled = true;
    tally_begin(&tally, profile);
    return 0;
}

static int end(void **state)
{
    tally_clear(&tally);
    profile_free(profile);
    return 0;
}

static const char *only_note(void)
{
    assert_int_equal(profile->run->note_count, 1);
    return profile->run->notes[0];
}

/* Each letter is a function, outermost first. */
static void sample(const char *path, size_t event, uint64_t weight)
{
    static const char names[][2] = {"a", "b", "c", "d", "e"};
    uint32_t sites[8];
    size_t count = strlen(path);
    for (size_t i = 0; i < count; i++)
        sites[count - 1 - i] = symbols_remark(tally.paths.symbols, names[path[i] - 'a']);
    paths_add(&tally.paths, sites, count, event, weight);
}

/** Such as "b<a 10 0; ", for each path that has counts. */
static const char *paths_with(const double scales[EVENTS])
{
    static char text[256];
    char *at = text;
    gaps_note_shortened(profile->run, paths_to_profile(&tally.paths, scales, profile));
    for (uint32_t node = 0; node < profile->node_count; node++) {
        const uint64_t *counts = profile_counts(profile, node);
        if (!counts[0] && !counts[1])
            continue;
        for (uint32_t up = node; up != PROFILE_ROOT; up = profile->nodes[up].parent) {
            uint32_t name = profile->functions[profile->nodes[up].frame.function].name;
            at += sprintf(at, "%s%s", up == node ? "" : "<", profile->texts[name]);
        }
        at += sprintf(at, " %d %d; ", (int)counts[0], (int)counts[1]);
    }
    return text;
}

static void throttling_is_counted_for_its_event_and_noted(void **state)
{
    static const uint32_t types[] = {PERF_RECORD_THROTTLE, PERF_RECORD_UNTHROTTLE,
                                     PERF_RECORD_THROTTLE};
    for (size_t i = 0; i < LENGTH(types); i++) {
        struct {
            struct perf_event_header header;
            uint64_t time, id, stream;
        } record = {{types[i], .size = sizeof record}};
        tally_record(&tally, &record.header, &(struct sample_source){.event = 1});
    }
    gaps_note_records(profile->run, &tally);
    assert_int_equal(tally.events[0]->sampling.throttled, 0);
    assert_int_equal(tally.events[1]->sampling.throttled, 2);
    assert_contains(only_note(), "held samples back");
}

static void only_a_count_that_was_not_throttled_is_held_against_the_samples(void **state)
{
    const struct coverage coverage = {1000, SECOND, SECOND, SECOND};
    tally.events[1]->sampling.throttled = 1;
    for (size_t event = 0; event < EVENTS; event++)
        gaps_note_event(profile->run, tally.events[event], coverage, 250);
    assert_string_equal(only_note(),
                        "the samples of first stand for 25 % of the 1000 that were counted");
}

static double scale_of(size_t event, uint64_t offered_ns, uint64_t running_ns)
{
    return gaps_note_event(profile->run, tally.events[event],
                           (struct coverage){100, SECOND, offered_ns, running_ns}, 100);
}

static void only_an_event_that_shared_its_counter_is_scaled_up(void **state)
{
    sample("ab", 0, 100);
    sample("ab", 1, 70);
    sample("a", 1, 30);
    const double scales[] = {scale_of(0, SECOND, SECOND), scale_of(1, SECOND, SECOND / 4)};
    assert_string_equal(paths_with(scales), "a 0 120; b<a 100 280; ");
    assert_contains(only_note(), "second had a counter for 25 % of the time");
    profile_conclude(profile);
    assert_near(tally.events[0]->quality.share, 1, 0);
    assert_near(tally.events[1]->quality.share, 0.25, 0);
    assert_int_equal(tally.events[1]->quality.status, PAPILLON_SCALED);
}

static void an_event_that_never_had_a_counter_is_absent(void **state)
{
    scale_of(0, SECOND, 0);
    profile_conclude(profile);
    assert_int_equal(tally.events[0]->quality.status, PAPILLON_ABSENT);
    assert_contains(tally.events[0]->error, "never got a counter");
}

static void time_on_cpus_without_the_event_is_noted_and_not_made_up(void **state)
{
    assert_near(scale_of(0, SECOND / 2, SECOND / 2), 1, 0);
    assert_contains(only_note(), "first was not sampled for 50.0 % of the time");
}

static void assert_three_steps_are_kept(void)
{
    sample("abc", 0, 1);
    sample("adc", 0, 10);
    sample("ec", 1, 50);
    sample("abc", 0, 100);
    sample("ab", 1, 150);
    assert_string_equal(paths_with((double[]){1, 1}),
                        "b<a 0 150; c<b<a 101 0; c<[other paths] 10 50; ");
    assert_contains(only_note(), "up to 25.0 % of an event is under [other paths]");
}

static void past_the_limit_new_paths_lose_their_callers_but_no_counts(void **state)
{
    tally.paths.most_nodes = 3;
    assert_three_steps_are_kept();
}

static void so_they_do_past_the_limit_of_the_profile(void **state)
{
    tally.paths.most_profile_nodes = 1 + 3;
    assert_three_steps_are_kept();
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, begin, end)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(throttling_is_counted_for_its_event_and_noted),
        TEST(only_a_count_that_was_not_throttled_is_held_against_the_samples),
        TEST(only_an_event_that_shared_its_counter_is_scaled_up),
        TEST(an_event_that_never_had_a_counter_is_absent),
        TEST(time_on_cpus_without_the_event_is_noted_and_not_made_up),
        TEST(past_the_limit_new_paths_lose_their_callers_but_no_counts),
        TEST(so_they_do_past_the_limit_of_the_profile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
