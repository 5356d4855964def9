#include "cli/stat/counters.h"

#include "cli/support/events.h"
#include "common/event_list.h"

#include <math.h>
#include <stdlib.h>

enum { CPU_COMPONENT = 0 };

struct group {
    int set;
    bool attached, running;
    struct member {
        size_t event, position; /* events that share an operand share its position in the set */
        int code;
        long double earlier; /* its count when the interval began, unless the set is reset then */
    } * members;
    size_t count, positions;
    struct yardstick {
        size_t position;
        int code;
        double *amount;
    } yardsticks[STAT_YARDSTICKS];
    size_t yardstick_count;
};

struct stat_counters {
    struct stat_events *events;
    struct stat_subject subject;
    char *refusal;
    double time;        /* see stat_counters_time() */
    long long taken_ns; /* when the interval began */
    bool cannot_attach;
    int group_count;
    struct group groups[]; /* for each component, an attached one and another */
};

struct stat_counters *stat_counters_for(struct stat_events *events, struct stat_subject subject)
{
    int count = 2 * PAPI_num_components();
    struct stat_counters *counters =
        cli_allocate(1, sizeof *counters + (size_t)count * sizeof(struct group));
    *counters = (struct stat_counters){events, subject, .time = NAN, .group_count = count};
    for (int i = 0; i < count; i++)
        counters->groups[i] = (struct group){PAPI_NULL, .attached = i % 2 == 0};
    return counters;
}

static void close_set(struct group *group)
{
    if (group->running)
        PAPI_stop(group->set, NULL);
    if (group->set != PAPI_NULL && PAPI_cleanup_eventset(group->set) == PAPI_OK)
        PAPI_destroy_eventset(&group->set);
    free(group->members);
    *group = (struct group){PAPI_NULL, .attached = group->attached};
}

void stat_counters_free(struct stat_counters *counters)
{
    for (int i = 0; i < counters->group_count; i++)
        close_set(&counters->groups[i]);
    free(counters->refusal);
    free(counters);
}

static bool is_one_of_many(const struct stat_counters *counters)
{
    return counters->subject.kind == STAT_THREAD || counters->subject.kind == STAT_CPU;
}

/* A thread that has just ended must not cost the others their event. */
static void refuse(struct stat_counters *counters, struct quantity *event)
{
    if (!is_one_of_many(counters))
        stat_fail(event, papillon_last_error());
    else if (!counters->refusal)
        counters->refusal = cli_copy(papillon_last_error());
}

static bool is_for(struct stat_subject subject, const struct stat_event *event, int component)
{
    bool is_shared = event->quantity->scope.kind > PAPILLON_PROCESS;
    switch (subject.kind) {
    case STAT_THREAD:
        return event->is_of_cpus;
    case STAT_CPU:
        return event->is_of_cpus && !stat_cpu_lacks(subject.id, event->code);
    case STAT_PROCESS:
        return !is_shared && component != CPU_COMPONENT;
    case STAT_SHARED:
        return is_shared;
    case STAT_LEVELS:
        return is_shared && event->quantity->is_level;
    default:
        return subject.kind == STAT_COMMAND;
    }
}

/* NULL if the target has the event, and it can be read from outside. */
static const char *why_out_of_reach(const struct stat_target *target, int component,
                                    const struct quantity *event)
{
    papillon_scope_kind_t scope = event->scope.kind;
    if (target->kind == STAT_OF_CPUS && scope <= PAPILLON_PROCESS && component != CPU_COMPONENT)
        return "it is kept for processes, not for CPUs; count it without -a and -C";
    if (target->ids.count > 1 && scope <= PAPILLON_PROCESS && event->is_level)
        return "the levels of several processes do not add up; give -p one process";
    if (scope == PAPILLON_PROCESS && !PAPI_get_component_info(component)->attach)
        return "software-defined events and their like live inside the command; mark a region in "
               "it and use 'papillon run'";
    if (scope > PAPILLON_PROCESS && papillon_origin() == PAPILLON_TRACED)
        return "a traced command has a clock and sensors of its own; mark a region in it and use "
               "'papillon run'";
    return NULL;
}

static int attach_to_task(int set, long task)
{
    int result = PAPI_attach(set, (unsigned long)task);
    return result == PAPI_OK
               ? PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {set, PAPI_INHERIT_ALL}})
               : result;
}

static int attach_to_cpu(int set, long cpu)
{
    int result = PAPI_set_opt(PAPI_GRANUL,
                              &(PAPI_option_t){.granularity = {CPU_COMPONENT, set, PAPI_GRN_SYS}});
    return result == PAPI_OK
               ? PAPI_set_opt(PAPI_CPU_ATTACH, &(PAPI_option_t){.cpu = {set, (unsigned)cpu}})
               : result;
}

static int open_set(struct stat_counters *counters, struct group *group, int component)
{
    int result = PAPI_create_eventset(&group->set);
    if (result == PAPI_OK)
        result = PAPI_assign_eventset_component(group->set, component);
    /* Events that fit are exact all the same. This way they give way to the command's own, and
     * counters that are taken during the run cost only a share of the time. */
    if (result == PAPI_OK && component == CPU_COMPONENT)
        result = PAPI_set_multiplex(group->set);
    if (result != PAPI_OK || !group->attached)
        return result;

    result = (counters->subject.kind == STAT_CPU ? attach_to_cpu : attach_to_task)(
        group->set, counters->subject.id);
    counters->cannot_attach |= result == PAPI_ECMP && component == CPU_COMPONENT;
    if (result == PAPI_OK)
        result = PAPI_set_opt(PAPI_DOMAIN,
                              &(PAPI_option_t){.domain = {component, group->set, PAPI_DOM_ALL}});
    return result;
}

static int add_event(int set, int code)
{
    int result = PAPI_add_event(set, code);
    bool may_share = (result == PAPI_ECNFLCT || result == PAPI_ECOUNT) && !PAPI_get_multiplex(set);
    if (may_share && PAPI_set_multiplex(set) == PAPI_OK)
        result = PAPI_add_event(set, code);
    return result;
}

static struct stat_event *event_of(const struct stat_counters *counters, const struct group *group,
                                   size_t member)
{
    return &counters->events->items[group->members[member].event];
}

/* The next free one, if the set lacks the event. */
static size_t position_of(const struct group *group, int code)
{
    for (size_t i = 0; i < group->count; i++)
        if (group->members[i].code == code)
            return group->members[i].position;
    for (size_t i = 0; i < group->yardstick_count; i++)
        if (group->yardsticks[i].code == code)
            return group->yardsticks[i].position;
    return group->positions;
}

void stat_counters_add(struct stat_counters *counters, size_t index)
{
    struct stat_event *event = &counters->events->items[index];
    if (!stat_event_is_counted(event))
        return;
    int component = PAPI_get_event_component(event->code);
    papillon_scope_kind_t scope = event->quantity->scope.kind;
    const char *why = why_out_of_reach(counters->events->target, component, event->quantity);
    if (why)
        stat_fail(event->quantity, why);
    event->is_of_cpus = component == CPU_COMPONENT && scope <= PAPILLON_PROCESS;
    if (why || counters->refusal || !is_for(counters->subject, event, component))
        return;
    struct group *group = &counters->groups[2 * component + (scope > PAPILLON_PROCESS)];
    size_t position = position_of(group, event->code);
    int result = group->set == PAPI_NULL ? open_set(counters, group, component) : PAPI_OK;
    if (result == PAPI_OK && position == group->positions)
        result = add_event(group->set, event->code);
    if (result != PAPI_OK) {
        refuse(counters, event->quantity);
        if (!group->positions)
            close_set(group);
        return;
    }
    group->positions += position == group->positions;
    group->members = cli_grow(group->members, group->count, sizeof *group->members);
    group->members[group->count++] = (struct member){index, position, event->code, 0};
}

static void keep_bundle(struct stat_events *events, const struct group *group,
                        const struct stat_bundle *bundle)
{
    int *codes = cli_allocate(bundle->count, sizeof *codes), count = 0;
    for (size_t i = 0; i < bundle->count; i++) {
        const struct stat_event *event = &events->items[bundle->items[i]];
        if (stat_event_is_counted(event) && position_of(group, event->code) < group->positions)
            codes[count++] = event->code;
    }
    if (count && papillon_keep_together(group->set, codes, count) != PAPI_OK && bundle->is_braced &&
        !events->split_bundle)
        events->split_bundle = bundle;
    free(codes);
}

static bool can_wait(const struct stat_bundle *bundle, const size_t *pairs_of_item)
{
    bool has_common_event = false;
    for (size_t i = 0; i < bundle->count; i++)
        has_common_event |= pairs_of_item[bundle->items[i]] >= PPL_MANY_PAIRS;
    return has_common_event || !bundle->is_braced;
}

static void keep_bundles(struct stat_events *events, const struct group *group)
{
    const struct stat_bundle *bundle, *end = events->bundles + events->bundle_count;
    size_t *pairs_of_item = cli_allocate(events->count, sizeof *pairs_of_item);
    for (bundle = events->bundles; bundle < end; bundle++)
        for (size_t i = 0; i < bundle->count; i++)
            pairs_of_item[bundle->items[i]] += bundle->is_braced;
    for (int round = 0; round < 2; round++)
        for (bundle = events->bundles; bundle < end; bundle++)
            if (can_wait(bundle, pairs_of_item) == (round == 1))
                keep_bundle(events, group, bundle);
    free(pairs_of_item);
}

void stat_counters_keep_together(struct stat_counters *counters)
{
    for (const struct group *group = counters->groups; group < counters->groups + 2; group++)
        if (group->count && counters->events->bundle_count &&
            papillon_which_fit(group->set, NULL, 0, NULL) != PAPI_OK)
            keep_bundles(counters->events, group);
}

void stat_counters_add_yardstick(struct stat_counters *counters, const char *name, double *amount)
{
    struct group *group = &counters->groups[CPU_COMPONENT];
    int code = 0;
    *amount = NAN;
    if (PAPI_event_name_to_code(name, &code) != PAPI_OK)
        return;
    size_t position = position_of(group, code);
    if (group->set == PAPI_NULL && open_set(counters, group, CPU_COMPONENT) != PAPI_OK) {
        close_set(group);
        return;
    }
    if (position == group->positions && papillon_which_fit(group->set, &code, 1, NULL) == PAPI_OK)
        group->positions += PAPI_add_event(group->set, code) == PAPI_OK;
    if (position < group->positions)
        group->yardsticks[group->yardstick_count++] = (struct yardstick){position, code, amount};
}

bool stat_counters_can_attach(const struct stat_counters *counters)
{
    return !counters->cannot_attach;
}

int stat_counters_domain(const struct stat_counters *counters)
{
    const struct group *cpu = &counters->groups[CPU_COMPONENT];
    PAPI_option_t option = {.domain.eventset = cpu->set};
    return cpu->count && PAPI_get_opt(PAPI_DOMAIN, &option) == PAPI_OK ? option.domain.domain : 0;
}

bool stat_counters_miss_kernel(const struct stat_counters *counters)
{
    int domain = stat_counters_domain(counters);
    return domain && !(domain & PAPI_DOM_KERNEL);
}

static const char *why_absent(const struct group *group)
{
    if (PAPI_get_multiplex(group->set))
        return "it had no turn on a counter; count fewer events, or a longer run";
    return group->attached ? "the system did not count it" : "the sensor has never been sampled";
}

/* An event that permission rules out is absent before the command has even begun. */
static void note_forbidden(struct stat_counters *counters, const struct group *group)
{
    papillon_quality_t *qualities = cli_allocate(group->positions, sizeof *qualities);
    if (papillon_get_quality(group->set, qualities) == PAPI_OK)
        for (size_t i = 0; i < group->count; i++)
            if (qualities[group->members[i].position].status == PAPILLON_ABSENT)
                event_of(counters, group, i)->why_absent = "it happens only in kernel mode";
    free(qualities);
}

static void fail_group(struct stat_counters *counters, const struct group *group)
{
    for (size_t i = 0; i < group->count; i++)
        refuse(counters, event_of(counters, group, i)->quantity);
}

static bool awaits_exec(const struct stat_counters *counters, const struct group *group)
{
    return group->attached &&
           (counters->subject.kind == STAT_COMMAND || counters->subject.kind == STAT_GUEST);
}

void stat_counters_start(struct stat_counters *counters)
{
    for (int i = 0; i < counters->group_count; i++) {
        struct group *group = &counters->groups[i];
        if (!group->positions)
            continue;
        int result = awaits_exec(counters, group) ? papillon_start_on_exec(group->set)
                                                  : PAPI_start(group->set);
        group->running = result == PAPI_OK;
        if (!group->running)
            fail_group(counters, group);
        else if (i == CPU_COMPONENT && stat_counters_miss_kernel(counters))
            note_forbidden(counters, group);
    }
}

static void record_event(struct stat_events *events, size_t pass, struct stat_event *event,
                         long long value, papillon_quality_t quality)
{
    long double amount = cli_amount(value, &quality, event->is_unsigned);
    quality.origin = event->quantity->quality.origin;
    pass_values_put(&events->by_pass, pass, event->quantity, (double)amount, quality);
    if (event->has_latest) {
        bool are_exact =
            quality.status == PAPILLON_EXACT && event->latest_quality.status == PAPILLON_EXACT;
        event->again = are_exact ? (double)amount : NAN;
        return;
    }
    event->has_latest = true;
    event->latest = amount;
    event->latest_quality = quality;
}

static void record_group(struct stat_counters *counters, struct group *group, size_t pass)
{
    long long *values = cli_allocate(group->positions, sizeof *values);
    papillon_quality_t *qualities = cli_allocate(group->positions, sizeof *qualities);
    group->running = false;
    bool is_read = PAPI_stop(group->set, values) == PAPI_OK &&
                   papillon_get_quality(group->set, qualities) == PAPI_OK;
    if (!is_read)
        fail_group(counters, group);
    for (size_t i = 0; is_read && i < group->count; i++) {
        struct stat_event *event = event_of(counters, group, i);
        size_t position = group->members[i].position;
        record_event(counters->events, pass, event, values[position], qualities[position]);
        if (!event->why_absent)
            event->why_absent = why_absent(group);
    }
    for (size_t i = 0; is_read && i < group->yardstick_count; i++)
        if (qualities[group->yardsticks[i].position].status == PAPILLON_EXACT)
            *group->yardsticks[i].amount = (double)values[group->yardsticks[i].position];
    free(qualities);
    free(values);
}

void stat_counters_record(struct stat_counters *counters, size_t pass)
{
    for (int i = 0; i < counters->group_count; i++)
        if (counters->groups[i].running)
            record_group(counters, &counters->groups[i], pass);
}

/* ---- Reading them while they run ---- */

void stat_counters_add_clock(struct stat_counters *counters)
{
    if (is_one_of_many(counters) || awaits_exec(counters, &counters->groups[CPU_COMPONENT]))
        stat_counters_add_yardstick(counters, "perf::TASK-CLOCK", &counters->time);
}

const char *stat_counters_refusal(const struct stat_counters *counters)
{
    return counters->refusal;
}

double stat_counters_time(const struct stat_counters *counters)
{
    return counters->time;
}

void stat_counters_begin(struct stat_counters *counters)
{
    counters->taken_ns = cli_steady_ns();
    for (const struct group *group = counters->groups;
         group < counters->groups + counters->group_count; group++)
        if (group->running && !awaits_exec(counters, group) && PAPI_reset(group->set) != PAPI_OK)
            for (size_t i = 0; i < group->count; i++)
                stat_fail(event_of(counters, group, i)->quantity, papillon_last_error());
}

/* The count since the start outlasts a reading that is absent, which a sum would not. */
static struct stat_reading subtract(struct member *member, const struct quantity *event,
                                    long double amount)
{
    struct stat_reading reading = {
        .has_interval = !event->is_level || event->scope.kind <= PAPILLON_PROCESS,
        .has_total = true,
        .of_interval = event->is_level ? amount : amount - member->earlier,
        .total = amount,
        .time = NAN};
    member->earlier = amount;
    return reading;
}

static void fail_reading(const struct stat_counters *counters, struct stat_event *event)
{
    if (counters->subject.kind == STAT_PROCESS && stat_thread_has_ended(counters->subject.id))
        stat_fail(event->quantity, "the kernel drops a process's accounts as it ends; give a "
                                   "command that ends earlier, such as 'sleep 10'");
    stat_fail(event->quantity, papillon_last_error());
}

static void take_group(struct stat_counters *counters, struct group *group,
                       struct stat_reading *readings, double time, bool is_last)
{
    long long *values = cli_allocate(group->positions, sizeof *values);
    papillon_quality_t *qualities = cli_allocate(group->positions, sizeof *qualities);
    /* Only a reset makes the library scale an interval by its own times. */
    bool is_summed = PAPI_get_multiplex(group->set) > 0;
    bool resets = is_summed || counters->subject.kind == STAT_LEVELS;
    bool is_read = (resets ? PAPI_accum : PAPI_read)(group->set, values) == PAPI_OK &&
                   papillon_get_quality(group->set, qualities) == PAPI_OK;
    if (is_read && group->yardstick_count) {
        time = (double)values[group->yardsticks->position];
        counters->time = time;
    }
    for (size_t i = 0; i < group->count; i++) {
        struct member *member = &group->members[i];
        struct stat_event *event = event_of(counters, group, i);
        papillon_quality_t quality = qualities[member->position];
        long double amount =
            is_read ? cli_amount(values[member->position], &quality, event->is_unsigned) : NAN;
        if (!is_read && (is_summed || is_last))
            fail_reading(counters, event);
        readings[member->event] =
            resets
                ? (struct stat_reading){.has_interval = true, .of_interval = amount, .time = time}
                : subtract(member, event->quantity, amount);
        readings[member->event].quality = quality;
        event->is_summed |= is_summed;
        if (!event->why_absent)
            event->why_absent = why_absent(group);
    }
    free(qualities);
    free(values);
}

void stat_counters_take(struct stat_counters *counters, struct stat_reading *readings, bool is_last)
{
    long long began = counters->taken_ns;
    counters->taken_ns = cli_steady_ns();
    for (int i = 0; i < counters->group_count; i++)
        if (counters->groups[i].running)
            take_group(counters, &counters->groups[i], readings,
                       (double)(counters->taken_ns - began), is_last);
}
