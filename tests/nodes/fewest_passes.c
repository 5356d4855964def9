/*
 * The passes of 'papillon stat --passes' against brute force. Each processor's counters are written
 * out here from docs/nodes.md, so that neither the library nor the simulator judges what fits.
 */
#include "support/printed.h"

#include <stdbool.h>

enum { ALL_CASES = 200, MOST_UNITS = 9, MOST_NATIVES = 32, MOST_PASSES = MOST_UNITS };

/* Counters, as bits. An efficiency core has its own. */
#define GENERAL(count) ((1U << (count)) - 1)
enum { INSTRUCTIONS = 1 << 8, CYCLES = 1 << 9, REFERENCE = 1 << 10, SLOTS = 1 << 11 };
#define METRIC(number) (1U << (12 + (number)))

struct native {
    unsigned counters, on_small_cores; /* any one of these; 0 if that kind does not count it */
    bool takes_pair, is_offcore;
};

struct event {
    const char *name;
    unsigned natives; /* bits of their rows */
};

struct processor {
    const char *name;
    unsigned watchdog;
    struct native natives[MOST_NATIVES];
    struct event events[MOST_NATIVES];
};

#define N(row) (1U << (row))
#define FOUR       \
    {              \
        GENERAL(4) \
    }
#define SIX        \
    {              \
        GENERAL(6) \
    }
#define EIGHT      \
    {              \
        GENERAL(8) \
    }

// clang-format off
static const struct processor processors[] = {
    {"skylake-sp", CYCLES | GENERAL(4),
     {{INSTRUCTIONS | GENERAL(4)}, {CYCLES | GENERAL(4)}, {REFERENCE}, {0x2},
      FOUR, FOUR, FOUR, FOUR, FOUR, FOUR, FOUR, FOUR, FOUR, FOUR, FOUR, FOUR,
      {GENERAL(4), .is_offcore = true}, {GENERAL(4), .is_offcore = true},
      {GENERAL(4), .is_offcore = true}},
     {{"PAPI_TOT_INS", N(0)}, {"PAPI_TOT_CYC", N(1)}, {"perf::REF-CYCLES", N(2)}, {"r01c0", N(3)},
      {"PAPI_LD_INS", N(4)}, {"PAPI_SR_INS", N(5)}, {"PAPI_LST_INS", N(4) | N(5)},
      {"PAPI_BR_CN", N(6)}, {"PAPI_BR_NTK", N(7)}, {"PAPI_BR_TKN", N(6) | N(7)},
      {"PAPI_DP_OPS", N(8) | N(9) | N(10) | N(11)}, {"PAPI_BR_INS", N(12)}, {"r02c4", N(13)},
      {"r08c4", N(14)}, {"PAPI_L3_TCM", N(15)}, {"perf::LLC-LOADS", N(16)},
      {"perf::LLC-LOAD-MISSES", N(17)}, {"perf::LLC-STORES", N(18)}}},
    {"sapphire-rapids", 0,
     {{INSTRUCTIONS | GENERAL(8)}, {CYCLES | GENERAL(8)}, {0x1}, {0x1}, {METRIC(0)}, {METRIC(2)},
      FOUR, FOUR, FOUR, FOUR, FOUR, FOUR, FOUR, FOUR, EIGHT, EIGHT, EIGHT, EIGHT, EIGHT, EIGHT, EIGHT,
      {GENERAL(4), .is_offcore = true}, {GENERAL(4), .is_offcore = true},
      {GENERAL(4), .is_offcore = true}},
     {{"PAPI_TOT_INS", N(0)}, {"PAPI_TOT_CYC", N(1)}, {"r04a4", N(2)}, {"r08a4", N(3)},
      {"cpu/topdown-retiring/", N(4)}, {"cpu/topdown-fe-bound/", N(5)},
      {"PAPI_LD_INS", N(6)}, {"PAPI_SR_INS", N(7)}, {"PAPI_LST_INS", N(6) | N(7)},
      {"r02d1", N(8)}, {"r04d1", N(9)}, {"r20d1", N(10)}, {"r2124", N(11)}, {"r0e12", N(12)},
      {"r0151", N(13)}, {"PAPI_DP_OPS", N(14) | N(15) | N(16) | N(17)}, {"PAPI_BR_INS", N(18)},
      {"r02c4", N(19)}, {"PAPI_L3_TCM", N(20)}, {"perf::LLC-LOADS", N(21)},
      {"perf::LLC-LOAD-MISSES", N(22)}, {"perf::LLC-STORES", N(23)}}},
    {"alder-lake", 0,
     {{INSTRUCTIONS | GENERAL(8), INSTRUCTIONS | GENERAL(6)},
      {CYCLES | GENERAL(8), CYCLES | GENERAL(6)}, {METRIC(0), GENERAL(6)}, {METRIC(2), GENERAL(6)},
      {GENERAL(4), GENERAL(6)}, {GENERAL(4), GENERAL(6)}, {GENERAL(8), GENERAL(6)},
      {GENERAL(8), GENERAL(6)}, {GENERAL(8), GENERAL(6)}, {GENERAL(8), GENERAL(6)},
      EIGHT, EIGHT, EIGHT, FOUR, FOUR, FOUR, FOUR, FOUR, {0x1}, {0x1}, {0, GENERAL(6)},
      {0, GENERAL(6)}},
     {{"PAPI_TOT_INS", N(0)}, {"PAPI_TOT_CYC", N(1)}, {"cpu/topdown-retiring/", N(2)},
      {"cpu/topdown-fe-bound/", N(3)}, {"PAPI_LD_INS", N(4)}, {"PAPI_SR_INS", N(5)},
      {"PAPI_LST_INS", N(4) | N(5)}, {"PAPI_BR_INS", N(6)}, {"PAPI_BR_MSP", N(7)},
      {"PAPI_BR_CN", N(8)}, {"PAPI_L3_TCM", N(9)}, {"PAPI_DP_OPS", N(10) | N(11) | N(12)},
      {"cpu_core/r02d1/", N(13)}, {"cpu_core/r04d1/", N(14)}, {"cpu_core/r20d1/", N(15)},
      {"cpu_core/r2124/", N(16)}, {"cpu_core/r0e12/", N(17)}, {"cpu_core/r04a4/", N(18)},
      {"cpu_core/r08a4/", N(19)}, {"cpu_atom/topdown-bad-spec/", N(20)},
      {"cpu_atom/topdown-be-bound/", N(21)}}},
    {"zen4", 0,
     {SIX, SIX, SIX, SIX, SIX, SIX, SIX, SIX, SIX, SIX, SIX, SIX, {0x15, .takes_pair = true},
      {0x15, .takes_pair = true}, {0x15, .takes_pair = true}, {0x15, .takes_pair = true}},
     {{"PAPI_TOT_INS", N(0)}, {"PAPI_TOT_CYC", N(1)}, {"PAPI_LD_INS", N(2)}, {"PAPI_SR_INS", N(3)},
      {"PAPI_LST_INS", N(4)}, {"PAPI_BR_INS", N(5)}, {"PAPI_BR_MSP", N(6)}, {"PAPI_BR_CN", N(7)},
      {"PAPI_BR_NTK", N(5) | N(8)}, {"PAPI_BR_TKN", N(5) | N(7) | N(8)}, {"rc2", N(9)},
      {"rc3", N(10)}, {"rc4", N(11)}, {"PAPI_FP_OPS", N(12)}, {"r0103", N(13)}, {"r0203", N(14)},
      {"r0403", N(15)}}},
    {"grace", 0,
     {SIX, {CYCLES | GENERAL(6)}, {CYCLES | GENERAL(6)}, SIX, SIX, SIX, SIX, SIX, SIX, SIX, SIX, SIX,
      SIX, SIX, SIX, SIX, SIX, SIX},
     {{"PAPI_TOT_INS", N(0)}, {"PAPI_TOT_CYC", N(1)}, {"r11", N(2)}, {"PAPI_LD_INS", N(3)},
      {"PAPI_SR_INS", N(4)}, {"PAPI_LST_INS", N(3) | N(4)}, {"PAPI_BR_INS", N(5)},
      {"PAPI_BR_MSP", N(6)}, {"PAPI_FP_OPS", N(7) | N(8)}, {"r08", N(9)}, {"r21", N(10)},
      {"r22", N(11)}, {"r79", N(12)}, {"r04", N(13)}, {"r03", N(14)}, {"r23", N(15)},
      {"r24", N(16)}, {"r05", N(17)}}},
};
// clang-format on

static const struct processor *cpu;

/* ---- Brute force ---- */

/* Tries every counter for every native. */
static bool can_seat(unsigned natives, bool on_small_cores, unsigned taken)
{
    if (!natives)
        return true;
    const struct native *native = &cpu->natives[__builtin_ctz(natives)];
    unsigned rest = natives & (natives - 1);
    unsigned choices = on_small_cores ? native->on_small_cores : native->counters;
    if (!choices)
        return can_seat(rest, on_small_cores, taken);
    /* To every native that follows, these are all alike, so one of them stands for the rest. */
    unsigned alike = 0xf0;
    for (int counter = 0; counter < 16; counter++) {
        unsigned wanted = (native->takes_pair ? 3U : 1U) << counter;
        if (!(choices >> counter & 1) || taken & wanted)
            continue;
        if (can_seat(rest, on_small_cores, taken | wanted))
            return true;
        if (wanted & alike && choices == GENERAL(8))
            choices &= ~alike;
    }
    return false;
}

static bool fits(unsigned natives)
{
    int offcore = 0;
    for (int i = 0; i < MOST_NATIVES; i++)
        offcore += natives >> i & 1 && cpu->natives[i].is_offcore;
    if (offcore > 2 || !can_seat(natives, true, 0))
        return false;
    for (int counter = 0; counter < 16; counter++)
        if (cpu->watchdog >> counter & 1 && can_seat(natives, false, 1U << counter))
            return true;
    return !cpu->watchdog && can_seat(natives, false, 0);
}

static unsigned natives_of(unsigned events)
{
    unsigned natives = 0;
    for (int i = 0; i < MOST_NATIVES; i++)
        natives |= events >> i & 1 ? cpu->events[i].natives : 0;
    return natives;
}

/* Of all ways to split the units, each of which is bits of events. */
static int fewest_passes(const unsigned *units, int count)
{
    static int fewest[1 << MOST_UNITS];
    for (unsigned all = 1; all < 1U << count; all++) {
        unsigned events = 0, lowest = all & -all;
        for (int i = 0; i < count; i++)
            events |= all >> i & 1 ? units[i] : 0;
        fewest[all] = MOST_PASSES;
        for (unsigned part = (all - 1) & all; part; part = (part - 1) & all)
            if (part & lowest && fewest[part] + fewest[all ^ part] < fewest[all])
                fewest[all] = fewest[part] + fewest[all ^ part];
        /* What holds a part that does not fit does not fit either. */
        if ((all == lowest || (fewest[all] == 2 && fewest[all ^ lowest] == 1)) &&
            fits(natives_of(events)))
            fewest[all] = 1;
    }
    return fewest[(1U << count) - 1];
}

static int passes_in_order(const unsigned *units, int count)
{
    unsigned passes[MOST_PASSES] = {0};
    int used = 0;
    for (int i = 0; i < count; i++) {
        int pass = 0;
        while (pass < used && !fits(natives_of(passes[pass] | units[i])))
            pass++;
        passes[pass] |= units[i];
        used += pass == used;
    }
    return used;
}

/* ---- The cases ---- */

/* Braces of up to 4 events that fit, and single events that are in none. */
static int draw(uint64_t *seed, unsigned *units, char *list)
{
    int events = 0, count = 0;
    while (cpu->events[events].name)
        events++;
    int wanted = 4 + (int)(next_random(seed) % (MOST_UNITS - 3));
    int braces = (int)(next_random(seed) % (wanted + 1));
    unsigned used = 0;
    while (events && count < wanted && used != N(events) - 1) {
        unsigned unit = 0;
        for (int size = count < braces ? 2 + (int)(next_random(seed) % 3) : 1; size > 0; size--)
            unit |= N(next_random(seed) % events);
        if ((count >= braces && unit & used) || !fits(natives_of(unit)))
            continue;
        list += sprintf(list, "%s", count < braces ? "{" : "");
        for (int i = 0; i < events; i++)
            if (unit >> i & 1)
                list += sprintf(list, "%s,", cpu->events[i].name);
        if (count < braces)
            list += sprintf(list - 1, "},") - 1;
        used |= units[count++] = unit;
    }
    return count;
}

/* Bits of the events that stat said it would count in a pass. */
static unsigned announced(int pass)
{
    char line[1024], start[32];
    snprintf(start, sizeof start, "stat: pass %d:", pass);
    assert_contains(last.err, start);
    const char *names = strstr(last.err, start) + strlen(start);
    snprintf(line, sizeof line, "%.*s,", (int)strcspn(names, "\n"), names);
    unsigned events = 0;
    for (int i = 0; cpu->events[i].name; i++) {
        char name[64];
        snprintf(name, sizeof name, " %s,", cpu->events[i].name);
        events |= strstr(line, name) ? N(i) : 0;
    }
    return events;
}

static void check_passes(const unsigned *units, int count, int passes)
{
    unsigned whole_units = 0;
    for (int pass = 1; pass <= passes; pass++) {
        unsigned events = announced(pass);
        assert_true(fits(natives_of(events)));
        for (int i = 0; i < count; i++)
            whole_units |= (events & units[i]) == units[i] ? N(i) : 0;
    }
    assert_int_equal(whole_units, N(count) - 1);
}

static void check_values(void)
{
    size_t i;
    json_t *event;
    json_array_foreach (at("events"), i, event)
        if (strcmp(text_of(event, "status"), "exact") != 0 &&
            !strstr(text_of(event, "name"), "cpu_atom"))
            fail_msg("%s is %s", text_of(event, "name"), text_of(event, "status"));
}

static void the_passes_are_the_fewest_that_brute_force_finds(void **state)
{
    cpu = *state;
    uint64_t seed = 2031;
    int most = 0, hard = 0, cases = IS_SLOW_BUILD ? ALL_CASES / 10 : ALL_CASES;
    for (int round = 0; round < cases; round++) {
        unsigned units[MOST_UNITS];
        char list[2048];
        int count = draw(&seed, units, list), fewest = fewest_passes(units, count);
        assert_runs("papillon --sim %s stat --passes --format json -e '%s' -- true", cpu->name,
                    list);
        int passes = at("passes") ? (int)json_integer_value(at("passes")) : 1;
        if (passes != fewest)
            fail_msg("%s takes %d passes, not %d:\n%s", list, passes, fewest, last.err);
        assert_lacks(last.err, "short search");
        if (passes > 1)
            check_passes(units, count, passes);
        check_values();
        most = passes > most ? passes : most;
        hard += passes_in_order(units, count) > fewest;
    }
    print_message("%s: %d cases of up to %d passes; taking the list in order is worse in %d\n",
                  cpu->name, cases, most, hard);
    assert_true(most >= 3 && (hard > 0 || cases < ALL_CASES));
}

#define on(row)                                                                 \
    cmocka_unit_test_prestate(the_passes_are_the_fewest_that_brute_force_finds, \
                              (void *)&processors[row])

int main(void)
{
    const struct CMUnitTest tests[] = {on(0), on(1), on(2), on(3), on(4)};
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
