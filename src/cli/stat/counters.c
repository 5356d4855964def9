#include "cli/stat/counters.h"

#include <papi.h>
#include <stdlib.h>

enum { CPU_COMPONENT = 0 };

/* Their events belong to no process. */
static const char *const node_components[] = {"sensors_ppc", "powercap_ppc"};

struct group {
    int set;
    bool attached, running;
    size_t *rows; /* in the order of the set */
    size_t count;
};

struct stat_counters {
    struct stat_results *results;
    pid_t process;
    bool cannot_attach;
    int group_count;
    struct group groups[]; /* by component */
};

struct stat_counters *stat_counters_new(struct stat_results *results, pid_t process)
{
    int count = PAPI_num_components();
    struct stat_counters *counters =
        cli_allocate(1, sizeof *counters + (size_t)count * sizeof(struct group));
    *counters = (struct stat_counters){results, process, .group_count = count};
    for (int i = 0; i < count; i++)
        counters->groups[i].set = PAPI_NULL;
    return counters;
}

static void close_set(struct group *group)
{
    if (group->running)
        PAPI_stop(group->set, NULL);
    if (group->set != PAPI_NULL && PAPI_cleanup_eventset(group->set) == PAPI_OK)
        PAPI_destroy_eventset(&group->set);
    free(group->rows);
    *group = (struct group){.set = PAPI_NULL};
}

void stat_counters_free(struct stat_counters *counters)
{
    for (int i = 0; i < counters->group_count; i++)
        close_set(&counters->groups[i]);
    free(counters);
}

static bool measures_node(int component)
{
    for (size_t i = 0; i < CLI_COUNT_OF(node_components); i++)
        if (PAPI_get_component_index(node_components[i]) == component)
            return true;
    return false;
}

/* For the events that only the command itself can read; otherwise NULL. */
static const char *why_out_of_reach(int component)
{
    if (component == PAPI_get_component_index("sde"))
        return "software-defined events live inside the command; mark a region in it and use "
               "'papillon run'";
    if (papillon_origin() == PAPILLON_TRACED && measures_node(component))
        return "a traced command has a clock and sensors of its own; mark a region in it and use "
               "'papillon run'";
    return NULL;
}

bool stat_counters_measure_node(const struct stat_counters *counters)
{
    for (int i = 0; i < counters->group_count; i++)
        if (counters->groups[i].count && !counters->groups[i].attached)
            return true;
    return false;
}

static int open_set(struct stat_counters *counters, int component)
{
    struct group *group = &counters->groups[component];
    int result = PAPI_create_eventset(&group->set);
    if (result == PAPI_OK)
        result = PAPI_assign_eventset_component(group->set, component);
    if (result != PAPI_OK || measures_node(component))
        return result;

    group->attached = true;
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

bool stat_counters_add(struct stat_counters *counters, size_t row)
{
    struct stat_row *event = &counters->results->rows[row];
    if (event->error)
        return false;
    int component = PAPI_get_event_component(event->code);
    if (why_out_of_reach(component)) {
        stat_fail_row(event, why_out_of_reach(component));
        return false;
    }
    struct group *group = &counters->groups[component];
    int result = group->set == PAPI_NULL ? open_set(counters, component) : PAPI_OK;
    if (result == PAPI_OK)
        result = add_event(group->set, event->code);
    if (result != PAPI_OK) {
        stat_fail_row(event, papillon_last_error());
        if (!group->count)
            close_set(group);
        return false;
    }
    group->rows = cli_resize(group->rows, group->count + 1, sizeof row);
    group->rows[group->count++] = row;
    return true;
}

bool stat_counters_can_attach(const struct stat_counters *counters)
{
    return !counters->cannot_attach;
}

bool stat_counters_miss_kernel(const struct stat_counters *counters)
{
    const struct group *cpu = &counters->groups[CPU_COMPONENT];
    PAPI_option_t option = {.domain.eventset = cpu->set};
    return cpu->count && PAPI_get_opt(PAPI_DOMAIN, &option) == PAPI_OK &&
           !(option.domain.domain & PAPI_DOM_KERNEL);
}

static const char *why_absent(const struct stat_counters *counters, const struct group *group)
{
    bool user_only =
        group == &counters->groups[CPU_COMPONENT] && stat_counters_miss_kernel(counters);
    if (!group->attached)
        return "the sensor has never been sampled";
    if (PAPI_get_multiplex(group->set))
        return user_only ? "it had no turn on a counter, or happens only in kernel mode"
                         : "it had no turn on a counter; count fewer events, or a longer run";
    return user_only ? "it happens only in kernel mode" : "the system did not count it";
}

static void fail_group(struct stat_counters *counters, const struct group *group)
{
    for (size_t i = 0; i < group->count; i++)
        stat_fail_row(&counters->results->rows[group->rows[i]], papillon_last_error());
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
    }
}

static void record_group(struct stat_counters *counters, struct group *group)
{
    struct stat_results *results = counters->results;
    long long *values = cli_allocate(group->count, sizeof *values);
    papillon_quality_t *qualities = cli_allocate(group->count, sizeof *qualities);
    group->running = false;
    if (PAPI_stop(group->set, values) != PAPI_OK ||
        papillon_get_quality(group->set, qualities) != PAPI_OK) {
        fail_group(counters, group);
    } else {
        const char *reason = why_absent(counters, group);
        for (size_t i = 0; i < group->count; i++) {
            struct stat_row *row = &results->rows[group->rows[i]];
            stat_record(row, results->elapsed_ns.count, values[i], &qualities[i]);
            if (!row->why_absent)
                row->why_absent = reason;
        }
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
