/*
 * Several groups on one task's counters.
 *
 * The kernel seats pinned groups in the order in which they were opened, and does so anew at every
 * enable. An old group that is started late would thus take the counters of a younger one that is
 * running. In that case a copy of it, which is the youngest of all, first tries whether it fits.
 */
#include "backends/perf/counting/group.h"
#include "common/error.h"
#include "hal/task.h"

/* Tasks may share an entry, which costs a needless trial. Neighbours get different cache lines. */
enum { ENTRIES = 4096, STRIDE = 9, COUNT_BITS = 20, COUNT_MASK = (1 << COUNT_BITS) - 1 };

/* How many groups hold counters, and above that the highest serial since none did. */
static uint64_t holders[ENTRIES];

static uint64_t *holders_of(long task)
{
    return &holders[(unsigned long)task * STRIDE % ENTRIES];
}

static uint64_t *holders_for(const struct ppl_perf_group *group)
{
    return holders_of(group->counters[0].request.task);
}

void ppl_perf_hold_counters(struct ppl_perf_group *group)
{
    uint64_t *entry = holders_for(group), old = __atomic_load_n(entry, __ATOMIC_RELAXED), next;
    do {
        uint64_t count = old & COUNT_MASK, youngest = count ? old >> COUNT_BITS : 0;
        next = (group->serial > youngest ? group->serial : youngest) << COUNT_BITS | (count + 1);
    } while (
        !__atomic_compare_exchange_n(entry, &old, next, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    group->holds_counters = true;
}

void ppl_perf_yield_counters(struct ppl_perf_group *group)
{
    __atomic_sub_fetch(holders_for(group), 1, __ATOMIC_RELAXED);
    group->holds_counters = false;
}

enum trial {
    IN_PLACE,
    ON_CALLER, /* another task's group is seated only when that task runs */
    ON_PAPER,  /* the kernel's check at the open, against an empty PMU */
};

/* The CPU to which some of a task's events are confined, if they all name the same; or -1. */
static int only_cpu(const struct ppl_perf_group *group)
{
    int cpu = -1;
    for (unsigned i = 0; i < group->count; i++) {
        const struct ppl_perf_request *request = &group->counters[i].request;
        if (request->task == -1 || request->cpu < 0 || !group->counters[i].is_hardware)
            continue;
        if (cpu >= 0 && cpu != request->cpu)
            return -1;
        cpu = request->cpu;
    }
    return cpu;
}

/** Opens and enables a copy of one kernel group's hardware events, and notes the descriptors. */
static int try_copy(const struct ppl_perf_group *group, unsigned leader, enum trial trial, int *fds,
                    unsigned *count)
{
    int leader_fd = -1;
    for (unsigned i = leader; i < group->count; i++) {
        struct ppl_perf_request copy = group->counters[i].request;
        if (group->counters[i].leader != leader || !group->counters[i].is_hardware)
            continue;
        bool leads = leader_fd < 0;
        /* Arm's driver leaves a disabled leader out of its check, unless it waits for an exec. */
        copy.attr.disabled = copy.attr.pinned = copy.attr.enable_on_exec = leads;
        copy.attr.exclusive = leads && group->counters[leader].request.attr.exclusive;
        copy.attr.inherit = 0;
        copy.attr.read_format = 0;
        copy.task = trial == IN_PLACE || copy.task == -1 ? copy.task : 0;
        /* There they meet all the others, wherever the caller is now. */
        if (trial == ON_CALLER && copy.task != -1 && copy.cpu == only_cpu(group))
            copy.cpu = -1;
        int fd = ppl_hal_perf_open(&copy.attr, copy.task, copy.cpu, leader_fd);
        if (fd < 0)
            return ppl_perf_explain_refusal(&copy, !leads, -fd);
        fds[(*count)++] = fd;
        leader_fd = leads ? fd : leader_fd;
    }
    /* A mere add must not push other programs off a whole CPU. */
    if (trial == ON_PAPER || (trial == ON_CALLER && group->counters[leader].request.task == -1))
        return PAPI_OK;
    uint64_t value;
    long result = ppl_hal_perf_ioctl(leader_fd, PERF_EVENT_IOC_ENABLE, 0);
    if (result == 0)
        result = ppl_hal_perf_read(leader_fd, &value, sizeof value);
    return result > 0 ? PAPI_OK : ppl_perf_explain_counting(result);
}

static int try_copies(const struct ppl_perf_group *group, enum trial trial)
{
    int fds[group->count], status = PAPI_OK;
    unsigned count = 0;
    for (unsigned i = 0; i < group->count && status == PAPI_OK; i++)
        if (group->counters[i].holds_pinned)
            status = try_copy(group, i, trial, fds, &count);
    while (count > 0)
        ppl_hal_perf_close(fds[--count]);
    return status;
}

int ppl_perf_check_room(const struct ppl_perf_group *group)
{
    uint64_t entry = __atomic_load_n(holders_for(group), __ATOMIC_RELAXED);
    bool younger_runs = (entry & COUNT_MASK) && entry >> COUNT_BITS > group->serial;
    return younger_runs ? try_copies(group, IN_PLACE) : PAPI_OK;
}

/* Cheaper than a copy, for the caller's one kernel group. */
static bool starts_itself(const struct ppl_perf_group *group)
{
    uint64_t words[3 + 2 * group->count];
    int fd = group->counters[0].fd;
    ppl_hal_perf_ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
    long result = ppl_hal_perf_read(fd, words, sizeof words);
    ppl_hal_perf_ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
    return result != 0;
}

/* The kernel checks a group against an empty PMU, but the NMI watchdog keeps a counter. */
int ppl_perf_check_fit(const struct ppl_perf_group *group)
{
    long caller = ppl_hal_task_id();
    /* Counters that a running set holds will be free again. */
    bool is_busy = __atomic_load_n(holders_of(caller), __ATOMIC_RELAXED) & COUNT_MASK;
    bool is_plain = group->plan == PPL_PERF_READ_GROUP && group->counters->request.task == caller &&
                    group->counters->request.cpu < 0;
    if (is_plain && !is_busy
            ? starts_itself(group)
            : PPL_TRIAL(try_copies(group, is_busy ? ON_PAPER : ON_CALLER)) != PAPI_ECNFLCT)
        return PAPI_OK;
    return ppl_fail(PAPI_ECNFLCT,
                    "no counter is left for it beside the set's other events and any that the NMI "
                    "watchdog or another program holds; count fewer events at once, or call "
                    "PAPI_set_multiplex");
}
