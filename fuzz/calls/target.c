/*
 * Sequences of calls on each machine, held against a model that knows nothing of counters: a set
 * is a list of events and the work done since its interval began. The input is the seed; its
 * first byte chooses the machine, and each three after it a call, a set and an argument.
 */
#include "fuzz.h"

#include <papi.h>
#include <papillon.h>
#include <papillon_sim.h>
#include <stdbool.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

enum { LOADS, STORES, TAKEN, NOT_TAKEN, FAULTS, KINDS };
enum { LINUX = 1, POWER9 = 2, BGQ = 4, ANY = 7, SETS = 3, EVENTS = 10 };

static const papillon_sim_activity_t activities[KINDS] = {
    PAPILLON_SIM_LOADS, PAPILLON_SIM_STORES, PAPILLON_SIM_BRANCHES_TAKEN,
    PAPILLON_SIM_BRANCHES_NOT_TAKEN, PAPILLON_SIM_MINOR_FAULTS};

static const struct event {
    const char *name;
    unsigned machines;
    int weights[KINDS];
    unsigned interrupts; /* the machines on which it can be armed without the timer */
} events[EVENTS] = {
    {"PAPI_LD_INS", ANY, {[LOADS] = 1}, LINUX | POWER9},
    {"PAPI_SR_INS", ANY, {[STORES] = 1}, ANY},
    {"PAPI_TOT_INS", ANY, {1, 1, 1, 1}, ANY},
    {"PAPI_BR_TKN", ANY, {[TAKEN] = 1}, 0},
    {"PAPI_BR_NTK", ANY, {[NOT_TAKEN] = 1}, 0},
    {"PAPI_BR_CN", ANY, {[TAKEN] = 1, [NOT_TAKEN] = 1}, 0},
    {"PAPI_LST_INS", LINUX | POWER9, {1, 1}, 0},
    {"PAPI_L1_TCH", LINUX | POWER9, {2, 2, 1, 1}, 0},
    {"perf::MINOR-FAULTS", LINUX | POWER9, {[FAULTS] = 1}, ANY},
    {"rusage:::minor_faults", LINUX | POWER9, {[FAULTS] = 1}, 0},
};

static struct set {
    int handle;
    bool is_bound, is_running, is_multiplexed;
    size_t count;
    struct member {
        const struct event *event;
        int code, threshold;
        long long value, since_start, overflows;
    } members[EVENTS];
} sets[SETS];

static unsigned machine;

/* Refusals that the model cannot foresee: for lack of counters, or by an injected fault. */
static bool succeeds(int result, int expected)
{
    bool faulted = papillon_sim_clear_faults() > 0;
    bool is_right = result == expected || (result < 0 && faulted) ||
                    (expected == PAPI_OK && result == PAPI_ECNFLCT);
    if (!is_right)
        fprintf(stderr, "got %d, not %d: %s\n", result, expected, papillon_last_error());
    FUZZ_CHECK(is_right);
    FUZZ_CHECK(result == PAPI_OK || *papillon_last_error());
    return result == PAPI_OK;
}

static int if_stopped(const struct set *set, int otherwise)
{
    return set->is_running ? PAPI_EISRUN : otherwise;
}

static int if_bound(const struct set *set, int otherwise)
{
    return set->is_bound ? otherwise : PAPI_ENOCMP;
}

static void add(struct set *set, uint8_t which)
{
    const struct event *event = &events[which % EVENTS];
    int code = 0;
    if (!(event->machines & machine) ||
        !succeeds(PAPI_event_name_to_code(event->name, &code), PAPI_OK))
        return;
    bool is_in = false;
    for (size_t i = 0; i < set->count; i++)
        is_in |= set->members[i].event == event;
    if (succeeds(PAPI_add_event(set->handle, code),
                 if_stopped(set, is_in ? PAPI_ECNFLCT : PAPI_OK))) {
        set->members[set->count++] = (struct member){.event = event, .code = code};
        set->is_bound = true;
    }
}

static void remove_member(struct set *set, uint8_t which)
{
    if (set->count == 0)
        return;
    size_t at = which % set->count;
    if (succeeds(PAPI_remove_event(set->handle, set->members[at].code), if_stopped(set, PAPI_OK)))
        memmove(&set->members[at], &set->members[at + 1],
                (--set->count - at) * sizeof set->members[0]);
}

static void on_overflow(int handle, void *address, long long vector, void *context)
{
    int positions[EVENTS], count = EVENTS;
    (void)address, (void)context;
    FUZZ_CHECK(PAPI_get_overflow_event_index(handle, vector, positions, &count) == PAPI_OK);
    for (struct set *set = sets; set < sets + SETS; set++)
        for (int i = 0; set->handle == handle && i < count; i++)
            set->members[positions[i]].overflows++;
}

static void arm(struct set *set, uint8_t argument)
{
    struct member *member = set->count ? &set->members[argument % set->count] : NULL;
    if (!member || !(member->event->interrupts & machine))
        return;
    int threshold = member->threshold ? 0 : 50 + argument;
    if (succeeds(PAPI_overflow(set->handle, member->code, threshold, 0, on_overflow),
                 if_stopped(set, PAPI_OK)))
        member->threshold = threshold;
}

static void multiplex(struct set *set, uint8_t argument)
{
    PAPI_option_t option = {.multiplex = {set->handle, 0, argument & PAPI_MULTIPLEX_FORCE_SW}};
    set->is_multiplexed |= succeeds(PAPI_set_opt(PAPI_MULTIPLEX, &option),
                                    if_stopped(set, set->is_multiplexed ? PAPI_EINVAL : PAPI_OK));
}

static void cleanup(struct set *set, uint8_t unused)
{
    (void)unused;
    if (succeeds(PAPI_cleanup_eventset(set->handle), if_stopped(set, PAPI_OK)))
        *set = (struct set){.handle = set->handle};
}

static void zero(struct set *set)
{
    for (size_t i = 0; i < set->count; i++)
        set->members[i].value = 0;
}

static void start(struct set *set, uint8_t unused)
{
    (void)unused;
    if (!succeeds(PAPI_start(set->handle),
                  if_bound(set, if_stopped(set, set->count ? PAPI_OK : PAPI_EINVAL))))
        return;
    set->is_running = true;
    zero(set);
    for (size_t i = 0; i < set->count; i++)
        set->members[i].since_start = set->members[i].overflows = 0;
}

/* Only a multiplexed set may estimate, and whatever is called exact must be. */
static void check_values(const struct set *set, const long long *values)
{
    papillon_quality_t qualities[EVENTS];
    FUZZ_CHECK(papillon_get_quality(set->handle, qualities) == PAPI_OK);
    for (size_t i = 0; i < set->count; i++) {
        if (!set->is_multiplexed || qualities[i].status == PAPILLON_EXACT)
            FUZZ_CHECK(values[i] == set->members[i].value);
        FUZZ_CHECK(values[i] >= 0);
    }
}

/* Once a set runs, no other may take its counters away. */
static bool counts(int result, int expected)
{
    FUZZ_CHECK(result != PAPI_ECNFLCT);
    return succeeds(result, expected);
}

static void check_overflows(const struct set *set, int most_behind)
{
    for (size_t i = 0; i < set->count && !set->is_multiplexed; i++) {
        const struct member *member = &set->members[i];
        long long due = member->threshold ? member->since_start / member->threshold : 0;
        FUZZ_CHECK(member->overflows <= due && member->overflows >= due - most_behind);
    }
}

static void stop(struct set *set, uint8_t wants_values)
{
    long long values[EVENTS] = {0};
    bool was_running = set->is_running;
    int result = PAPI_stop(set->handle, wants_values & 1 ? values : NULL);
    set->is_running = false;
    if (!counts(result, if_bound(set, was_running ? PAPI_OK : PAPI_ENOTRUN))) {
        if (was_running)
            zero(set);
        return;
    }
    check_overflows(set, 0);
    if (wants_values & 1)
        check_values(set, values);
}

static void read_values(struct set *set, uint8_t unused)
{
    long long values[EVENTS] = {0};
    (void)unused;
    if (counts(PAPI_read(set->handle, values), if_bound(set, PAPI_OK)))
        check_values(set, values);
}

static void accumulate(struct set *set, uint8_t unused)
{
    long long values[EVENTS] = {0};
    (void)unused;
    if (!counts(PAPI_accum(set->handle, values), if_bound(set, PAPI_OK)))
        return;
    check_values(set, values);
    zero(set);
}

static void reset(struct set *set, uint8_t unused)
{
    (void)unused;
    if (counts(PAPI_reset(set->handle), if_bound(set, PAPI_OK)))
        zero(set);
}

static void work(struct set *unused, uint8_t amount)
{
    papillon_sim_work_t done = {.count[PAPILLON_SIM_NANOSECONDS] = 100000ULL * amount + 1000};
    (void)unused;
    for (size_t kind = 0; kind < KINDS; kind++)
        done.count[activities[kind]] = (amount * (2 * kind + 3) + kind) % 211;
    papillon_sim_clear_faults();
    FUZZ_CHECK(papillon_sim_run(&done) == 0);

    for (struct set *set = sets; set < sets + SETS; set++) {
        for (struct member *member = set->members;
             set->is_running && member < set->members + set->count; member++) {
            for (size_t kind = 0; kind < KINDS; kind++) {
                long long more =
                    member->event->weights[kind] * (long long)done.count[activities[kind]];
                member->value += more;
                member->since_start += more;
            }
        }
        /* BGPM starts its periods afresh when another set joins; the stop makes up for that. */
        if (set->is_running)
            check_overflows(set, machine == BGQ);
    }
}

static void check_membership(const struct set *set)
{
    int codes[EVENTS], count = EVENTS, state = 0;
    FUZZ_CHECK(PAPI_list_events(set->handle, codes, &count) == PAPI_OK &&
               (size_t)count == set->count);
    for (size_t i = 0; i < set->count; i++)
        FUZZ_CHECK(codes[i] == set->members[i].code);
    FUZZ_CHECK(PAPI_state(set->handle, &state) == PAPI_OK);
    FUZZ_CHECK(!(state & PAPI_RUNNING) == !set->is_running);
}

static void fail_next_call(struct set *unused, uint8_t nth)
{
    (void)unused;
    papillon_sim_fail(PAPILLON_SIM_ALLOCATE, 1U + nth % 8U, 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const machines[] = {"linux", "power9", "bgq"};
    static void (*const calls[])(struct set *, uint8_t) = {
        add,   add,  add,         remove_member, arm,   multiplex, cleanup, start,
        start, stop, read_values, accumulate,    reset, work,      work,    fail_next_call};
    if (size == 0)
        return 0;
    machine = 1U << data[0] % 3;
    FUZZ_CHECK(papillon_sim_reset(machines[data[0] % 3], "scripted") == 0);
    FUZZ_CHECK(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
    for (struct set *set = sets; set < sets + SETS; set++) {
        *set = (struct set){.handle = PAPI_NULL};
        FUZZ_CHECK(PAPI_create_eventset(&set->handle) == PAPI_OK);
    }

    for (size_t at = 1; at + 3 <= size; at += 3) {
        struct set *set = &sets[data[at + 1] % SETS];
        calls[data[at] % LENGTH(calls)](set, data[at + 2]);
        check_membership(set);
    }

    papillon_sim_clear_faults();
    for (struct set *set = sets; set < sets + SETS; set++)
        read_values(set, 0);
    PAPI_shutdown();
    papillon_sim_resources_t held = papillon_sim_resources();
    FUZZ_CHECK(held.descriptors + held.timers + held.event_pages + held.signal_claims == 0);
    return 0;
}
