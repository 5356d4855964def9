/* papillon_which_fit() and papillon_keep_together() under each machine's constraints. */
#include "work.h"

enum { CASES = 40, DRAWN = 14, MOST_PRESETS = 128 };

static size_t list_presets(int presets[MOST_PRESETS])
{
    size_t count = 0;
    int code = PAPI_PRESET_MASK;
    for (int step = PAPI_ENUM_FIRST; PAPI_enum_event(&code, step) == PAPI_OK;
         step = PAPI_ENUM_EVENTS)
        presets[count++] = code;
    return count;
}

static void the_verdicts_are_those_of_adds_and_those_that_fit_count_exactly(void **state)
{
    int presets[MOST_PRESETS] = {0}, verdicts[DRAWN], conflicts = 0;
    size_t count = list_presets(presets);
    uint64_t seed = 18;
    for (int round = 0; round < CASES; round++) {
        for (size_t i = 0; i < DRAWN && i < count; i++) {
            size_t other = i + next_random(&seed) % (count - i);
            int drawn = presets[other];
            presets[other] = presets[i];
            presets[i] = drawn;
        }
        /* Blue Gene/Q has 24 counters, so the set begins with some. */
        int set = empty_set();
        for (size_t i = DRAWN; round % 2 && i < count && PAPI_num_events(set) < round / 2; i++)
            PAPI_add_event(set, presets[i]);
        int asked = round % 2 ? set : PAPI_NULL, fitting[DRAWN], taken = 0;
        papillon_which_fit(asked, presets, DRAWN, verdicts);
        /* Without verdicts it tries them all at once. */
        for (size_t i = 0; i < DRAWN; i++) {
            fitting[taken] = presets[i];
            assert_int_equal(papillon_which_fit(asked, fitting, taken + 1, NULL), verdicts[i]);
            taken += verdicts[i] == PAPI_OK;
        }
        for (size_t i = 0; i < DRAWN; i++) {
            assert_int_equal(verdicts[i], PAPI_add_event(set, presets[i]));
            conflicts += verdicts[i] == PAPI_ECNFLCT;
        }
        started(set);
        do_the_work();
        struct set_reading got = read_set(set);
        for (int i = 0; i < PAPI_num_events(set); i++)
            assert_int_equal(got.quality[i].status, PAPILLON_EXACT);
        assert_ok(PAPI_stop(set, NULL));
        discard(set);
    }
    assert_true(conflicts > 0);
}

#define keep(set, ...) keep_named(set, NAMES(__VA_ARGS__))
static int keep_named(int set, const char *const *names)
{
    int codes[MOST_VALUES], count = 0;
    for (; names[count]; count++)
        codes[count] = code_of(names[count]);
    return papillon_keep_together(set, codes, count);
}

/* The clock rate changes from phase to phase, but not what a cycle does. */
static struct set_reading count_phases(int set)
{
    assert_ok(PAPI_start(set));
    for (long long phase = 0; phase < 12; phase++) {
        long long scale = phase % 2 ? 1000000 : 70000000;
        run(DO(NANOSECONDS) = (phase % 2 ? 29 : 5) * MILLISECOND, DO(CYCLES) = 10 * scale,
            DO(FRONTEND_STALLS) = 2 * scale, DO(LOADS) = 9 * scale, DO(CALLS) = 6 * scale);
    }
    assert_ok(PAPI_stop(set, NULL));
    return read_set(set);
}

#define MEMORY_EVENTS "r81d0", "r82d0", "r02d1", "r04d1", "r20d1", "r2124", "r0e12"
#define TOP_DOWN                                                               \
    "cpu/topdown-retiring/", "cpu/topdown-bad-spec/", "cpu/topdown-fe-bound/", \
        "cpu/topdown-be-bound/"

static void top_down_shares_take_turns_with_their_slots_and_any_other_event(void **state)
{
    int set = multiplexed_set_named("PAPI_TOT_INS", "cpu/slots/", MEMORY_EVENTS, TOP_DOWN);
    assert_ok(keep(set, "PAPI_TOT_INS", "cpu/slots/", "r81d0", TOP_DOWN));
    struct set_reading got = count_phases(set);
    const double slots = got.value[1], *shares = &got.value[9];
    assert_int_equal(got.quality[1].status, PAPILLON_SCALED);
    assert_near(shares[0] / slots, 15. / 60, 1e-6);
    assert_int_equal(got.raw[10], 0);
    assert_near(shares[2] / slots, 12. / 60, 1e-6);
    assert_near(shares[3] / slots, 33. / 60, 1e-6);
    assert_near(got.value[0], shares[0], 1e-6);
    assert_near(got.value[2] / slots, 9. / 60, 1e-6);
}

static void slots_in_a_full_bundle_keep_their_own_counter(void **state)
{
#define EIGHT "r02c4", "r08c4", "r10c4", "r00c5", "r81d0", "r82d0", "r02d1", "r04d1"
    int set = multiplexed_set_named("cpu/slots/", EIGHT, TOP_DOWN);
    assert_ok(keep(set, "cpu/slots/", EIGHT));
    struct set_reading got = count_phases(set);
    assert_near(got.value[1] / got.value[0], 6. / 60, 1e-6);
    assert_near(got.value[9] / got.value[11], 15. / 12, 1e-6);
}

static void a_bundle_holds_on_both_kinds_of_core(void **state)
{
    int set = multiplexed_set_named("PAPI_TOT_INS", "cpu/topdown-fe-bound/", "PAPI_LD_INS",
                                    "PAPI_SR_INS", "PAPI_BR_INS", "PAPI_BR_MSP", "PAPI_L3_TCM",
                                    "PAPI_L3_TCA", "PAPI_BR_CN", "PAPI_BR_TKN", "PAPI_TLB_DM");
    assert_ok(keep(set, "PAPI_TOT_INS", "cpu/topdown-fe-bound/", "PAPI_LD_INS"));
    for (int width = 6; width >= 5; width--) {
        assert_ok(papillon_sim_bind(width == 6 ? PERFORMANCE_CPU : EFFICIENCY_CPU));
        struct set_reading got = count_phases(set);
        assert_int_equal(got.quality[0].status, PAPILLON_SCALED);
        assert_near(got.value[1] / got.value[0], 2. * width / 15, 1e-6);
        assert_near(got.value[2] / got.value[0], 9. / 15, 1e-6);
    }
}

static void presets_that_take_turns_on_one_kind_of_core_are_scaled_to_the_whole_time(void **state)
{
    int set = started(multiplexed_set_named("PAPI_LD_INS", "PAPI_SR_INS", "PAPI_BR_INS",
                                            "PAPI_BR_MSP", "PAPI_L3_TCM", "PAPI_L3_TCA",
                                            "PAPI_BR_CN", "PAPI_BR_TKN", "PAPI_TLB_DM"));
    assert_ok(papillon_sim_bind(EFFICIENCY_CPU));
    run(DO(NANOSECONDS) = SECOND, DO(LOADS) = 8000000);
    struct set_reading got = read_set(set);
    assert_int_equal(got.quality[0].status, PAPILLON_SCALED);
    assert_near(got.value[0], 8000000, 0.001);
}

/* The kernel would take such a group, and never give it a turn. */
static void a_bundle_leaves_room_for_the_watchdog(void **state)
{
    int set = multiplexed_set_named("r02c4", "r08c4", "r10c4", "r00c5", "perf::CYCLES");
    assert_int_equal(keep(set, "r02c4", "r08c4", "r10c4", "r00c5", "perf::CYCLES"), PAPI_ECNFLCT);
    assert_ok(keep(set, "r02c4", "r08c4", "r10c4", "perf::CYCLES"));
    struct set_reading got = count_phases(set);
    assert_near(got.value[0] / got.value[4], 0.6, 1e-6);
}

static void beside_a_running_set_the_answer_is_for_empty_counters(void **state)
{
    int set = empty_set(), cycles = PAPI_TOT_CYC, branches = PAPI_BR_INS;
    assert_ok(PAPI_add_event(set, PAPI_DP_OPS));
    assert_int_equal(papillon_which_fit(set, &cycles, 1, NULL), PAPI_ECNFLCT);
    started(set);
    assert_ok(papillon_which_fit(set, &cycles, 1, NULL));
    assert_int_equal(papillon_which_fit(set, &branches, 1, NULL), PAPI_ECNFLCT);
}

static void presets_that_share_a_counter_are_kept_together(void **state)
{
    int set = multiplexed_set_named("PAPI_LST_INS", "PAPI_LD_INS", "r02c4", "r08c4", "r10c4");
    assert_ok(keep(set, "PAPI_LST_INS", "r02c4"));
    assert_int_equal(keep(set, "PAPI_LD_INS", "r08c4", "r10c4"), PAPI_ECNFLCT);
    assert_ok(keep(set, "PAPI_LD_INS", "r08c4"));
    struct set_reading got = count_phases(set);
    assert_near(got.value[0] / got.value[2], 1.5, 1e-6);
}

/* There are four counters, and the thread may yet move to that CPU. */
static void events_of_another_cpu_need_room_too(void **state)
{
    static const char *const names[] = {"r00c4:cpu=0", "r01c4:cpu=0", "r02c4", "r08c4", "r10c4"};
    for (int last_is_confined = 0; last_is_confined < 2; last_is_confined++) {
        assert_ok(papillon_sim_bind(1));
        int set = set_named(names[0], names[1], names[2], names[3]);
        assert_int_equal(PAPI_add_named_event(set, last_is_confined ? "r10c4:cpu=0" : names[4]),
                         PAPI_ECNFLCT);
        long long values[4];
        assert_ok(PAPI_start(set));
        assert_ok(papillon_sim_bind(0));
        do_the_work();
        assert_ok(PAPI_stop(set, values));
        assert_int_equal(values[0], BRANCHES);
        discard(set);
    }
}

int main(void)
{
#define AS_ADDS the_verdicts_are_those_of_adds_and_those_that_fit_count_exactly
    const struct CMUnitTest tests[] = {
        ON_EVERY_NODE(AS_ADDS),
        scripted_test_on("linux", AS_ADDS),
        scripted_test_on("bgq", AS_ADDS),
        scripted_test_on("sapphire-rapids",
                         top_down_shares_take_turns_with_their_slots_and_any_other_event),
        scripted_test_on("alder-lake",
                         top_down_shares_take_turns_with_their_slots_and_any_other_event),
        scripted_test_on("sapphire-rapids", slots_in_a_full_bundle_keep_their_own_counter),
        scripted_test_on("alder-lake", a_bundle_holds_on_both_kinds_of_core),
        scripted_test_on("alder-lake",
                         presets_that_take_turns_on_one_kind_of_core_are_scaled_to_the_whole_time),
        scripted_test_on("skylake-sp", events_of_another_cpu_need_room_too),
        scripted_test_on("skylake-sp", a_bundle_leaves_room_for_the_watchdog),
        scripted_test_on("skylake-sp", beside_a_running_set_the_answer_is_for_empty_counters),
        scripted_test_on("skylake-sp", presets_that_share_a_counter_are_kept_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
