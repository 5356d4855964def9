#include "cli/stat/counters.h"

#include "cli/results/merge.h"
#include "cli/support/events.h"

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

void stat_counters_add(struct stat_counters *counters, size_t index)
{
    const struct stat_event *event = &counters->events->items[index];
    if (event->quantity->error || event->quantity->formula)
        return;
    int component = PAPI_get_event_component(event->code);
    papillon_scope_kind_t scope = event->quantity->scope.kind;
    if (why_out_of_reach(component, scope)) {
        stat_fail(event->quantity, why_out_of_reach(component, scope));
        return;
    }
    struct group *group = &counters->groups[2 * component + (scope > PAPILLON_PROCESS)];
    size_t position = group->positions;
    for (size_t i = 0; i < group->count; i++)
        if (group->members[i].code == event->code)
            position = group->members[i].position;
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
        if (!group->count)
            continue;
        int result = group->attached ? papillon_start_on_exec(group->set) : PAPI_start(group->set);
        group->running = result == PAPI_OK;
        if (!group->running)
            fail_group(counters, group);
        else if (i == CPU_COMPONENT && stat_counters_miss_kernel(counters))
            note_forbidden(counters, group);
    }
}

static void record_group(struct stat_counters *counters, struct group *group)
{
    struct place *whole = counters->events->result->places[0];
    long long *values = cli_allocate(group->positions, sizeof *values);
    papillon_quality_t *qualities = cli_allocate(group->positions, sizeof *qualities);
    group->running = false;
    bool is_read = PAPI_stop(group->set, values) == PAPI_OK &&
                   papillon_get_quality(group->set, qualities) == PAPI_OK;
    if (!is_read)
        fail_group(counters, group);
    for (size_t i = 0; is_read && i < group->count; i++) {
        struct stat_event *event = event_of(counters, group, i);
        papillon_quality_t quality = qualities[group->members[i].position];
        long double amount =
            cli_amount(values[group->members[i].position], &quality, event->is_unsigned);
        quality.origin = event->quantity->quality.origin;
        merge_repeat(whole, event->quantity, (long)whole->visits, amount, quality);
        event->latest = (double)amount;
        if (!event->why_absent)
            event->why_absent = why_absent(group);
    }
    free(qualities);
    free(values);
}

void stat_counters_record(struct stat_counters *counters)
{
    for (int i = 0; i < counters->group_count; i++)
        if (counters->groups[i].running)
            record_group(counters, &counters->groups[i]);
}
