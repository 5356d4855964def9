/* What to ask of the kernel for a list of counters. Nothing here makes a system call. */
#include "backends/perf/event.h"
#include "backends/perf/group.h"
#include "common/error.h"

enum {
    WITH_TIMES = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
    OVERFLOW_BITS = 64
};

static void choose_modes(struct ppl_perf_counter *counter, const struct ppl_perf_event *event,
                         int domain)
{
    const struct ppl_perf_qualifiers *given = &event->qualifiers;
    struct perf_event_attr *attr = &counter->request.attr;
    bool forced = event->kernel_only && !given->only_these_modes;
    if (given->only_these_modes)
        domain = 0;
    attr->exclude_user =
        !ppl_perf_qualifier_or(given, PPL_PERF_USER, (domain & PAPI_DOM_USER) != 0);
    attr->exclude_hv =
        !ppl_perf_qualifier_or(given, PPL_PERF_HYPERVISOR, (domain & PAPI_DOM_SUPERVISOR) != 0);
    bool asked = ppl_perf_qualifier_or(given, PPL_PERF_KERNEL, (domain & PAPI_DOM_KERNEL) != 0);
    bool wanted = asked || ppl_perf_qualifier_or(given, PPL_PERF_KERNEL, forced);
    attr->exclude_kernel = !wanted;
    counter->kernel_forced = wanted && !asked;

    bool guest = ppl_perf_qualifier_or(given, PPL_PERF_GUEST, false);
    attr->exclude_guest = !guest;
    attr->exclude_host = !ppl_perf_qualifier_or(given, PPL_PERF_HOST, !guest);
}

static void plan_request(struct ppl_perf_counter *counter, const struct ppl_counter *wanted,
                         const struct ppl_group_config *config)
{
    const struct ppl_perf_event *event = wanted->event->data;
    struct ppl_perf_request *request = &counter->request;
    struct perf_event_attr *attr = &request->attr;
    bool whole_cpu = event->unit == PPL_PERF_IN_UNCORE || config->granularity == PAPI_GRN_SYS;
    request->task = whole_cpu ? -1 : config->task;
    request->cpu =
        (int)ppl_perf_qualifier_or(&event->qualifiers, PPL_PERF_CPU, (uint64_t)config->cpu);

    attr->size = sizeof *attr;
    struct ppl_perf_code code = ppl_perf_code_at(event, 0);
    attr->type = code.type;
    attr->config = code.config;
    attr->config1 = code.config1;
    attr->config2 = code.config2;
    attr->inherit = config->inherit && !whole_cpu;
    attr->sample_period = wanted->period;
    if (wanted->period)
        attr->precise_ip = ppl_perf_qualifier_or(&event->qualifiers, PPL_PERF_PRECISE, 0) & 3;
    if (!event->ignores_modes)
        choose_modes(counter, event, config->domain);
}

/** While the task is on other CPUs, such an event is enabled and does not run. */
static bool is_filtered(const struct ppl_perf_request *request)
{
    return request->task != -1 && request->cpu != -1;
}

static int check_request(const struct ppl_perf_request *request, const struct ppl_event *event,
                         bool multiplex, size_t index)
{
    const struct ppl_perf_event *perf = event->data;
    if (perf->needs_mask)
        return ppl_fail(PAPI_ENOEVNT, "%s needs a mask; 'papi_native_avail -e %s' lists them",
                        event->name, event->name);
    if (request->task == -1 && request->cpu == -1)
        return ppl_fail(PAPI_EINVAL, "%s counts a whole socket; name one of its CPUs with ':cpu=N'",
                        event->name);
    if (multiplex && is_filtered(request) && ppl_perf_uses_counter(&request->attr))
        return ppl_fail(PAPI_ENOSUPP,
                        "%s cannot be multiplexed for one task on one CPU, since time on other "
                        "CPUs would be scaled up; use PAPI_GRN_SYS, or do not multiplex",
                        event->name);
    if (request->attr.sample_period &&
        (request->attr.inherit || request->task == -1 || index >= OVERFLOW_BITS))
        return ppl_fail(PAPI_ENOSUPP,
                        "%s can interrupt only if it counts one thread and is among the first 64 "
                        "of its set; use PAPI_OVERFLOW_FORCE_SW",
                        event->name);
    return PAPI_OK;
}

static unsigned find_leader(const struct ppl_perf_group *group, const struct ppl_counter *counters,
                            unsigned index)
{
    const struct ppl_perf_request *own = &group->counters[index].request;
    const struct ppl_perf_event *event = counters[index].event->data;
    for (unsigned i = 0; i < index && !group->multiplex; i++) {
        const struct ppl_perf_request *other = &group->counters[i].request;
        const struct ppl_perf_event *other_event = counters[i].event->data;
        bool uncore = event->unit == PPL_PERF_IN_UNCORE || other_event->unit == PPL_PERF_IN_UNCORE;
        if (other->task == own->task && other->cpu == own->cpu &&
            (!uncore || other->attr.type == own->attr.type))
            return i;
    }
    return index;
}

static void join_leader(struct ppl_perf_group *group, const struct ppl_counter *counters,
                        unsigned index, bool on_exec)
{
    const struct ppl_perf_event *event = counters[index].event->data;
    struct ppl_perf_counter *counter = &group->counters[index];
    counter->leader = find_leader(group, counters, index);
    struct ppl_perf_counter *leader = &group->counters[counter->leader];
    struct perf_event_attr *attr = &leader->request.attr;

    /* Members stay enabled and follow their leader, so that one call starts them all. */
    if (leader == counter) {
        group->leaders++;
        attr->disabled = 1;
        attr->enable_on_exec = on_exec;
        attr->pinned =
            !group->multiplex || ppl_perf_qualifier_or(&event->qualifiers, PPL_PERF_PINNED, false);
    }
    if (ppl_perf_qualifier_or(&event->qualifiers, PPL_PERF_EXCLUSIVE, false))
        attr->exclusive = 1;
    if (attr->pinned && ppl_perf_uses_counter(&counter->request.attr)) {
        group->pinned_hardware++;
        leader->must_run = !group->multiplex && !is_filtered(&leader->request);
    }
}

static void plan_reads(struct ppl_perf_group *group, bool inherit)
{
    struct ppl_perf_counter *counters = group->counters;
    /* A read of an inherited group fails while a child is being born or is exiting. */
    bool together = group->leaders == 1 && !group->multiplex && !inherit;
    if (together && group->pinned_hardware == 0) {
        /* The leader keeps the cheaper format that it had alone, so that it need not be reopened.
         */
        group->plan = group->count == 1 ? PPL_PERF_READ_VALUE : PPL_PERF_READ_VALUES;
        if (group->count > 1)
            counters[1].request.attr.read_format = PERF_FORMAT_GROUP;
    } else if (together && group->count > 1) {
        /* Only a read of the leader tells of the error state. */
        group->plan = PPL_PERF_READ_GROUP;
        counters[0].request.attr.read_format = PERF_FORMAT_GROUP | WITH_TIMES;
    } else {
        group->plan = PPL_PERF_READ_EACH;
        for (unsigned i = 0; i < group->count; i++)
            if (counters[i].must_run || (group->multiplex && !is_filtered(&counters[i].request)))
                counters[i].request.attr.read_format = WITH_TIMES;
    }
}

int ppl_perf_plan(struct ppl_perf_group *group, const struct ppl_group_config *config,
                  const struct ppl_counter *counters, size_t count)
{
    group->count = (unsigned)count;
    group->task = config->task;
    group->multiplex = config->multiplex;
    group->awaits_exec = config->on_exec;
    group->keeps_still = !config->inherit && !config->on_exec;

    for (unsigned i = 0; i < count; i++) {
        struct ppl_perf_counter *counter = &group->counters[i];
        counter->fd = -1;
        plan_request(counter, &counters[i], config);
        int status = check_request(&counter->request, counters[i].event, config->multiplex, i);
        if (status != PAPI_OK)
            return status;
        join_leader(group, counters, i, config->on_exec);
    }
    plan_reads(group, config->inherit);
    return PAPI_OK;
}
