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
    } * members;
    size_t count, positions;
    struct yardstick {
        size_t position;
        double *amount;
    } yardsticks[STAT_YARDSTICKS];
    size_t yardstick_count;
};

struct stat_counters {
    struct stat_events *events;
    pid_t process;
    bool cannot_attach;
    int group_count;
    struct group groups[]; /* for each component, an attached one and another */
};

struct stat_counters *stat_counters_new(struct stat_events *events, pid_t process)
{
    int count = 2 * PAPI_num_components();
    struct stat_counters *counters =
        cli_allocate(1, sizeof *counters + (size_t)count * sizeof(struct group));
    *counters = (struct stat_counters){events, process, .group_count = count};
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
    free(counters);
}

/* For the events that only the command itself can read; otherwise NULL. */
static const char *why_out_of_reach(int component, papillon_scope_kind_t scope)
{
    if (scope == PAPILLON_PROCESS && !PAPI_get_component_info(component)->attach)
        return "software-defined events and their like live inside the command; mark a region in "
               "it and use 'papillon run'";
    if (scope > PAPILLON_PROCESS && papillon_origin() == PAPILLON_TRACED)
        return "a traced command has a clock and sensors of its own; mark a region in it and use "
               "'papillon run'";
    return NULL;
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

    result = PAPI_attach(group->set, (unsigned long)counters->process);
    counters->cannot_attach |= result == PAPI_ECMP && component == CPU_COMPONENT;
    if (result == PAPI_OK)
        result =
            PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {group->set, PAPI_INHERIT_ALL}});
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
    return group->positions;
}

void stat_counters_add(struct stat_counters *counters, size_t index)
{
    const struct stat_event *event = &counters->events->items[index];
    if (!stat_event_is_counted(event))
        return;
    int component = PAPI_get_event_component(event->code);
    papillon_scope_kind_t scope = event->quantity->scope.kind;
    if (why_out_of_reach(component, scope)) {
        stat_fail(event->quantity, why_out_of_reach(component, scope));
        return;
    }
    struct group *group = &counters->groups[2 * component + (scope > PAPILLON_PROCESS)];
    size_t position = position_of(group, event->code);
    int result = group->set == PAPI_NULL ? open_set(counters, group, component) : PAPI_OK;
    if (result == PAPI_OK && position == group->positions)
        result = add_event(group->set, event->code);
    if (result != PAPI_OK) {
        stat_fail(event->quantity, papillon_last_error());
        if (!group->count)
            close_set(group);
        return;
    }
    group->positions += position == group->positions;
    group->members = cli_grow(group->members, group->count, sizeof *group->members);
    group->members[group->count++] = (struct member){index, position, event->code};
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
        group->yardsticks[group->yardstick_count++] = (struct yardstick){position, amount};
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
        stat_fail(event_of(counters, group, i)->quantity, papillon_last_error());
}

void stat_counters_start(struct stat_counters *counters)
{
    for (int i = 0; i < counters->group_count; i++) {
        struct group *group = &counters->groups[i];
        if (!group->positions)
            continue;
        int result = group->attached ? papillon_start_on_exec(group->set) : PAPI_start(group->set);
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
