/* What to ask of the kernel for a list of counters. Nothing here opens an event. */
#include "backends/perf/counting/group.h"
#include "backends/perf/cpus/cores.h"
#include "common/error.h"
#include "hal/task.h"

enum {
    WITH_TIMES = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
    OVERFLOW_BITS = 64,
    MOST_GUARDS = 3,
    UNNAMED_KIND = INT32_MAX,     /* of core: the one on which the kernel puts a generic event */
    SLOTS_CONFIG = 0x400,         /* Intel's fixed counter 3 */
    GENERAL_SLOTS_CONFIG = 0x1a4, /* the same event on any general counter */
    SOFTWARE_DUMMY = 9,           /* by number, since headers from before Linux 3.12 lack it */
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

static struct ppl_perf_counter *append(struct ppl_perf_group *group, enum ppl_perf_role role,
                                       const struct ppl_perf_request *request)
{
    struct ppl_perf_counter *counter = &group->counters[group->count];
    *counter = (struct ppl_perf_counter){
        .fd = -1, .role = role, .leader = group->count++, .request = *request};
    return counter;
}

static struct ppl_perf_request request_for(const struct ppl_counter *wanted,
                                           struct ppl_perf_code code,
                                           const struct ppl_group_config *config)
{
    const struct ppl_perf_event *event = wanted->event->data;
    bool whole_cpu = event->unit == PPL_PERF_IN_UNCORE || config->granularity == PAPI_GRN_SYS;
    int cpu = (int)ppl_perf_qualifier_or(&event->qualifiers, PPL_PERF_CPU, (uint64_t)config->cpu);
    uint64_t precise = ppl_perf_qualifier_or(&event->qualifiers, PPL_PERF_PRECISE, 0);
    return (struct ppl_perf_request){.attr = {.size = sizeof(struct perf_event_attr),
                                              .type = code.type,
                                              .config = code.config,
                                              .config1 = code.config1,
                                              .config2 = code.config2,
                                              .inherit = config->inherit && !whole_cpu,
                                              .sample_period = wanted->period,
                                              .precise_ip = (wanted->period ? precise : 0) & 3},
                                     .task = whole_cpu ? -1 : config->task,
                                     .cpu = code.cpu >= 0 ? code.cpu : cpu};
}

/* Whether it keeps its counter in a multiplexed set. Scaling would add in the other CPUs' time. */
static bool never_takes_turns(const struct ppl_perf_counter *counter)
{
    const struct ppl_perf_qualifiers *given = &counter->event->qualifiers;
    bool names_cpu = ppl_perf_qualifier_or(given, PPL_PERF_CPU, UINT64_MAX) != UINT64_MAX;
    return ppl_perf_qualifier_or(given, PPL_PERF_PINNED,
                                 names_cpu && ppl_perf_is_filtered(&counter->request));
}

static int check_request(const struct ppl_perf_counter *counter, const char *name, bool multiplex)
{
    const struct ppl_perf_request *request = &counter->request;
    if (counter->event->needs_mask)
        return ppl_fail(PAPI_ENOEVNT, "%s needs a mask; 'papi_native_avail -e %s' lists them", name,
                        name);
    if (request->task == -1 && request->cpu == -1)
        return ppl_fail(PAPI_EINVAL, "%s counts a whole socket; name one of its CPUs with ':cpu=N'",
                        name);
    if (multiplex && ppl_perf_is_filtered(request) && counter->is_hardware &&
        !never_takes_turns(counter))
        return ppl_fail(PAPI_ENOSUPP,
                        "%s cannot be multiplexed for one task on one CPU, since time on other "
                        "CPUs would be scaled up; use PAPI_GRN_SYS, or do not multiplex",
                        name);
    if (request->attr.sample_period &&
        (request->attr.inherit || request->task == -1 || counter->slot >= OVERFLOW_BITS))
        return ppl_fail(PAPI_ENOSUPP,
                        "%s can interrupt only if it counts one thread and is among the first 64 "
                        "of its set; use PAPI_OVERFLOW_FORCE_SW",
                        name);
    return PAPI_OK;
}

static bool share_pmu(const struct ppl_perf_counter *a, const struct ppl_perf_counter *b)
{
    bool uncore = a->event->unit == PPL_PERF_IN_UNCORE || b->event->unit == PPL_PERF_IN_UNCORE;
    return a->request.task == b->request.task && a->request.cpu == b->request.cpu &&
           a->core_kind == b->core_kind &&
           (!uncore || a->request.attr.type == b->request.attr.type);
}

static bool can_follow(const struct ppl_perf_group *group, const struct ppl_perf_counter *counter,
                       bool needs_slots, const struct ppl_perf_counter *leader)
{
    if (leader != &group->counters[leader->leader] || !share_pmu(counter, leader))
        return false;
    bool leads_slots = leader->role == PPL_PERF_LEADS_SLOTS;
    if (counter->bundle)
        return leader->bundle == counter->bundle && (leads_slots || !needs_slots);
    if (leads_slots || needs_slots)
        return leads_slots && needs_slots;
    return !group->multiplex && !counter->request.attr.sample_period &&
           !leader->request.attr.sample_period;
}

/* Members stay enabled and follow their leader, so that one call starts them all. */
static void make_leader(struct ppl_perf_group *group, struct ppl_perf_counter *leader, bool pinned)
{
    group->leaders++;
    leader->request.attr.disabled = 1;
    leader->request.attr.enable_on_exec = group->awaits_exec && leader->request.task != -1;
    leader->request.attr.pinned = pinned;
}

static void join_leader(struct ppl_perf_group *group, struct ppl_perf_counter *counter,
                        bool needs_slots)
{
    const struct ppl_perf_qualifiers *given = &counter->event->qualifiers;
    struct ppl_perf_counter *leader = counter->role == PPL_PERF_COUNTS ? group->counters : counter;
    while (leader < counter && !can_follow(group, counter, needs_slots, leader))
        leader++;
    counter->leader = (unsigned)(leader - group->counters);
    if (leader == counter)
        make_leader(group, leader, !group->multiplex || never_takes_turns(counter));
    if (ppl_perf_qualifier_or(given, PPL_PERF_EXCLUSIVE, false))
        leader->request.attr.exclusive = 1;
    if (leader->request.attr.pinned && counter->is_hardware) {
        group->pinned_hardware++;
        leader->holds_pinned = true;
        leader->must_run =
            !group->multiplex && !ppl_perf_is_filtered(&leader->request) && !leader->core_kind;
    }
}

/** Puts a leader in front of the group's last counter, unless it has one. @return that counter. */
static struct ppl_perf_counter *provide_slots(struct ppl_perf_group *group)
{
    struct ppl_perf_counter *last = &group->counters[group->count - 1];
    for (const struct ppl_perf_counter *other = group->counters; other < last; other++)
        if (can_follow(group, last, true, other))
            return last;
    group->counters[group->count++] = *last;
    last->role = PPL_PERF_LEADS_SLOTS;
    last->request.attr.config = SLOTS_CONFIG;
    last->request.attr.sample_period = 0;
    join_leader(group, last, false);
    return last + 1;
}

static int plan_counter(struct ppl_perf_group *group, const struct ppl_group_config *config,
                        const struct ppl_counter *wanted, unsigned slot, size_t part)
{
    const struct ppl_perf_event *event = wanted->event->data;
    struct ppl_perf_code code = ppl_perf_code_at(event, part);
    struct ppl_perf_request request = request_for(wanted, code, config);
    int is_there =
        code.core_kind && request.cpu >= 0 ? ppl_perf_kind_has_cpu(code.core_kind, request.cpu) : 1;
    if (is_there <= 0)
        return is_there;
    if (event->lacks_core_kind && !code.core_kind)
        code.core_kind = UNNAMED_KIND;
    /* Arm's kernels allow reads from user space only on request, and if all cores are alike. They
     * refuse the request beside some of the user's own bits, such as "long". */
    if (event->unit == PPL_PERF_IN_CORE && !code.core_kind && !code.config1 && group->keeps_still &&
        request.task == ppl_hal_task_id())
        request.attr.config1 = ppl_hal_perf_user_read_flag();

    struct ppl_perf_counter *counter = append(group, PPL_PERF_COUNTS, &request);
    counter->slot = slot;
    counter->event = event;
    counter->core_kind = code.core_kind;
    counter->is_hardware = event->unit != PPL_PERF_IN_KERNEL;
    if (group->multiplex && counter->is_hardware && !wanted->period && !never_takes_turns(counter))
        counter->bundle = wanted->bundle;
    if (!event->ignores_modes)
        choose_modes(counter, event, config->domain);
    int status = check_request(counter, wanted->event->name, config->multiplex);
    join_leader(group, code.needs_slots ? provide_slots(group) : counter, code.needs_slots);
    group->gives_times |= wanted->period || event->lacks_core_kind;
    return status;
}

/* The one counter for slots is their leader's, so an event that the user named moves to another.
 * A bundle of its own may have none to spare, and takes turns for that one. */
static void make_room_for_slots(struct ppl_perf_group *group)
{
    struct ppl_perf_counter *counters = group->counters, *end = counters + group->count;
    for (const struct ppl_perf_counter *leader = counters; leader < end; leader++)
        for (struct ppl_perf_counter *named = counters;
             leader->role == PPL_PERF_LEADS_SLOTS && named < end; named++)
            if (named->role == PPL_PERF_COUNTS && named->request.attr.config == SLOTS_CONFIG &&
                named->request.attr.type == leader->request.attr.type &&
                (!named->bundle || named->bundle == leader->bundle))
                named->request.attr.config = GENERAL_SLOTS_CONFIG;
}

static void add_witness(struct ppl_perf_group *group, struct ppl_perf_request dummy)
{
    const struct ppl_perf_counter *hardware = group->counters,
                                  *end = group->counters + group->count;
    while (hardware < end && !(hardware->is_hardware && hardware->request.task != -1 &&
                               group->counters[hardware->leader].holds_pinned))
        hardware++;
    if (hardware == end)
        return;
    const struct perf_event_attr *attr = &hardware->request.attr;
    dummy.attr.inherit = attr->inherit;
    struct ppl_perf_request ballast = dummy;
    ballast.attr.type = attr->type;
    ballast.attr.config = attr->config;
    ballast.attr.config1 = attr->config1;
    group->witness = append(group, PPL_PERF_WITNESS, &dummy);
    make_leader(group, group->witness, false);
    append(group, PPL_PERF_BALLAST, &ballast)->leader = group->witness->leader;
}

/* Another task, or a child, can lose its counters without a read showing it. */
static void add_guards(struct ppl_perf_group *group, const struct ppl_group_config *config)
{
    struct ppl_perf_request dummy = ppl_perf_plain_request(PERF_TYPE_SOFTWARE, SOFTWARE_DUMMY);
    dummy.task = config->task;
    if (config->attached || config->inherit)
        add_witness(group, dummy);
    if (config->attached && config->granularity != PAPI_GRN_SYS) {
        dummy.attr.disabled = 0;
        dummy.attr.comm = dummy.attr.mmap = dummy.attr.task = 1;
        group->exec_watch = append(group, PPL_PERF_WATCHES_EXEC, &dummy);
    }
}

static bool is_read_at_once(const struct ppl_perf_group *group, size_t slots)
{
    for (unsigned i = 0; i < group->count; i++)
        if (group->counters[i].role != PPL_PERF_COUNTS || group->counters[i].event->scale > 0)
            return false;
    /* A read of an inherited group fails while a child is being born or is exiting. */
    return group->count == slots && group->leaders == 1 && group->keeps_still &&
           !group->multiplex && !group->gives_times;
}

static void plan_reads(struct ppl_perf_group *group, size_t slots)
{
    struct ppl_perf_counter *counters = group->counters;
    bool at_once = is_read_at_once(group, slots);
    for (unsigned i = 0; i < group->count; i++)
        counters[i].request.attr.read_format = PERF_FORMAT_ID | (at_once ? 0 : WITH_TIMES);
    if (!at_once) {
        group->plan = PPL_PERF_READ_EACH;
    } else if (group->pinned_hardware) {
        /* Only a read of the leader tells of the error state. */
        group->plan = PPL_PERF_READ_GROUP;
        counters[0].request.attr.read_format |= PERF_FORMAT_GROUP | WITH_TIMES;
    } else if (group->count > 1) {
        /* The leader keeps the format that it had alone, so that it need not be reopened. */
        group->plan = PPL_PERF_READ_VALUES;
        counters[1].request.attr.read_format |= PERF_FORMAT_GROUP;
    }
}

size_t ppl_perf_plan_size(const struct ppl_counter *counters, size_t count)
{
    size_t size = MOST_GUARDS;
    for (size_t i = 0; i < count; i++) {
        const struct ppl_perf_event *event = counters[i].event->data;
        for (size_t part = 0; part < event->code_count; part++)
            size += 1U + ppl_perf_code_at(event, part).needs_slots;
    }
    return size;
}

/* A bundle's top-down events bring the leader that its other events follow. */
static bool goes_first(const struct ppl_counter *wanted)
{
    const struct ppl_perf_event *event = wanted->event->data;
    for (size_t part = 0; wanted->bundle && part < event->code_count; part++)
        if (ppl_perf_code_at(event, part).needs_slots)
            return true;
    return false;
}

static int plan_parts(struct ppl_perf_group *group, const struct ppl_group_config *config,
                      const struct ppl_counter *wanted, unsigned slot)
{
    const struct ppl_perf_event *event = wanted->event->data;
    unsigned before = group->count;
    for (size_t part = 0; part < event->code_count; part++) {
        int status = plan_counter(group, config, wanted, slot, part);
        if (status != PAPI_OK)
            return status;
    }
    if (group->count == before)
        return ppl_fail(PAPI_ENOEVNT,
                        "no kind of core that has %s includes the chosen CPU; choose one that "
                        "lscpu shows as the other kind",
                        wanted->event->name);
    return PAPI_OK;
}

int ppl_perf_plan(struct ppl_perf_group *group, const struct ppl_group_config *config,
                  const struct ppl_counter *counters, size_t count)
{
    group->task = config->task;
    group->multiplex = config->multiplex;
    group->awaits_exec = config->on_exec;
    group->keeps_still = !config->inherit && !config->on_exec;

    int status = PAPI_OK;
    for (int round = 0; round < 2; round++)
        for (unsigned i = 0; i < count && status == PAPI_OK; i++)
            if (goes_first(&counters[i]) == (round == 0))
                status = plan_parts(group, config, &counters[i], i);
    if (status != PAPI_OK)
        return status;
    make_room_for_slots(group);
    add_guards(group, config);
    plan_reads(group, count);
    return PAPI_OK;
}

static int find_code_for_cpu(const struct ppl_perf_event *event, int cpu,
                             struct ppl_perf_code *code)
{
    bool is_allowed =
        ppl_perf_qualifier_or(&event->qualifiers, PPL_PERF_CPU, (uint64_t)cpu) == (uint64_t)cpu;
    for (size_t part = 0; is_allowed && part < event->code_count; part++) {
        *code = ppl_perf_code_at(event, part);
        int is_there = code->core_kind ? ppl_perf_kind_has_cpu(code->core_kind, cpu) : 1;
        if (is_there)
            return is_there < 0 ? is_there : PAPI_OK;
    }
    return ppl_fail(PAPI_ENOEVNT, "CPU %d does not have the event; choose another", cpu);
}

int ppl_perf_attr(const struct ppl_event *named, int domain, int cpu, struct perf_event_attr *attr)
{
    const struct ppl_perf_event *event = named->data;
    struct ppl_perf_counter counter = {.event = event, .request.cpu = cpu};
    struct ppl_perf_code code = {0};
    if (event->why_lacking)
        return ppl_fail(PAPI_ENOEVNT, "%s", event->why_lacking);
    int status = check_request(&counter, named->name, false);
    if (status != PAPI_OK || (status = find_code_for_cpu(event, cpu, &code)) != PAPI_OK)
        return status;
    if (event->unit == PPL_PERF_IN_UNCORE || code.needs_slots || event->scale > 0)
        return ppl_fail(PAPI_ENOSUPP, "it is not a plain counter of one task's work; count it with "
                                      "'papillon stat'");
    if (!event->ignores_modes)
        choose_modes(&counter, event, domain);

    const struct ppl_perf_qualifiers *given = &event->qualifiers;
    uint64_t frequency = ppl_perf_qualifier_or(given, PPL_PERF_FREQUENCY, 0);
    attr->type = code.type;
    attr->config = code.config;
    attr->config1 = code.config1;
    attr->config2 = code.config2;
    attr->exclude_user = counter.request.attr.exclude_user;
    attr->exclude_kernel = counter.request.attr.exclude_kernel;
    attr->exclude_hv = counter.request.attr.exclude_hv;
    attr->exclude_guest = counter.request.attr.exclude_guest;
    attr->exclude_host = counter.request.attr.exclude_host;
    attr->precise_ip = ppl_perf_qualifier_or(given, PPL_PERF_PRECISE, 0) & 3;
    attr->freq = frequency != 0;
    attr->sample_period = frequency ? frequency : ppl_perf_qualifier_or(given, PPL_PERF_PERIOD, 0);
    return PAPI_OK;
}
