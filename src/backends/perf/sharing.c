/*
 * Several groups on one task's counters.
 *
 * The kernel seats pinned groups in the order in which they were opened, and does so anew at every
 * enable. An old group that is started late would thus take the counters of a younger one that is
 * running. In that case a copy of it, which is the youngest of all, first tries whether it fits.
 */
#include "backends/perf/group.h"
#include "common/error.h"
#include "hal/perf.h"

/* Tasks may share an entry, which costs a needless trial. Neighbours get different cache lines. */
enum { ENTRIES = 4096, STRIDE = 9, COUNT_BITS = 24, COUNT_MASK = (1 << COUNT_BITS) - 1 };

/* How many groups hold counters, and above that the highest serial since none did. */
static uint64_t holders[ENTRIES];

static uint64_t *holders_for(const struct ppl_perf_group *group)
{
    return &holders[(unsigned long)group->counters[0].request.task * STRIDE % ENTRIES];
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

/** Opens and enables a copy of one kernel group's hardware events, and notes the descriptors. */
static int try_copy(const struct ppl_perf_group *group, unsigned leader, int *fds, unsigned *count)
{
    int leader_fd = -1;
    for (unsigned i = leader; i < group->count; i++) {
        struct ppl_perf_request copy = group->counters[i].request;
        if (group->counters[i].leader != leader || !ppl_perf_uses_counter(&copy.attr))
            continue;
        bool leads = leader_fd < 0;
        copy.attr.disabled = copy.attr.pinned = leads;
        copy.attr.exclusive = leads && group->counters[leader].request.attr.exclusive;
        copy.attr.inherit = copy.attr.enable_on_exec = 0;
        copy.attr.read_format = 0;
        int fd = ppl_hal_perf_open(&copy.attr, copy.task, copy.cpu, leader_fd);
        if (fd < 0)
            return ppl_perf_explain_refusal(&copy, !leads, -fd);
        fds[(*count)++] = fd;
        leader_fd = leads ? fd : leader_fd;
    }
    if (leader_fd < 0)
        return PAPI_OK;
    uint64_t value;
    long result = ppl_hal_perf_ioctl(leader_fd, PERF_EVENT_IOC_ENABLE, 0);
    if (result == 0)
        result = ppl_hal_perf_read(leader_fd, &value, sizeof value);
    return result > 0 ? PAPI_OK : ppl_perf_explain_counting(result);
}

static int try_copies(const struct ppl_perf_group *group)
{
    int fds[group->count], status = PAPI_OK;
    unsigned count = 0;
    for (unsigned i = 0; i < group->count && status == PAPI_OK; i++)
        if (group->counters[i].request.attr.pinned)
            status = try_copy(group, i, fds, &count);
    while (count > 0)
        ppl_hal_perf_close(fds[--count]);
    return status;
}

int ppl_perf_check_room(const struct ppl_perf_group *group)
{
    uint64_t entry = __atomic_load_n(holders_for(group), __ATOMIC_RELAXED);
    bool younger_runs = (entry & COUNT_MASK) && entry >> COUNT_BITS > group->serial;
    return younger_runs ? try_copies(group) : PAPI_OK;
}

bool ppl_perf_could_start(const struct ppl_perf_group *group)
{
    /* Counters that a running set holds will be free again. */
    if (__atomic_load_n(holders_for(group), __ATOMIC_RELAXED) & COUNT_MASK)
        return true;
    uint64_t words[PPL_PERF_GROUP_VALUES + group->count];
    int fd = group->counters[0].fd;
    ppl_hal_perf_ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
    long result = ppl_hal_perf_read(fd, words, sizeof words);
    ppl_hal_perf_ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
    return result != 0;
}
