/*
 * Start, read and stop. The kernel's counts are never reset: the core keeps baselines.
 *
 * What runs after a start's last system call, and before a stop's first, is in the user's count.
 */
#include "backends/perf/counting/group.h"
#include "common/error.h"

#include <errno.h>

#define INLINED inline __attribute__((always_inline))

/* A group is read as its size, maybe two times, and then these. */
struct member {
    uint64_t value, id;
};

/** The id tells the record from the bytes of a file that has taken the descriptor's number. */
static INLINED int read_members(const struct ppl_perf_group *group, uint64_t *words, size_t before,
                                size_t count, struct ppl_sample *samples)
{
    size_t size = before * sizeof *words + count * sizeof(struct member);
    const struct member *members = (const void *)(words + before);
    long result = ppl_hal_perf_read(group->read_fd, words, size);
    if (PPL_UNLIKELY(result != (long)size || members->id != group->counters->id))
        return ppl_perf_explain_counting(result > 0 ? -EBADF : result);
    do
        (samples++)->value = (members++)->value;
    while (--count);
    return PAPI_OK;
}

static PPL_NOT_INLINED int read_group(struct ppl_perf_group *group, struct ppl_sample *samples,
                                      bool starting)
{
    enum { ENABLED = 1, RUNNING, MEMBERS };
    uint64_t words[MEMBERS + 2 * group->count];
    struct ppl_perf_counter *leader = group->counters;
    int status = read_members(group, words, MEMBERS, group->count, samples);
    status = ppl_perf_remember_loss(group, status, starting);
    if (status != PAPI_OK)
        return status;
    if (!starting && leader->must_run)
        status = ppl_perf_check_idle(leader, words[ENABLED], words[RUNNING]);
    struct ppl_perf_reading *times = starting ? &leader->at_start : &leader->latest;
    times->enabled = words[ENABLED];
    times->running = words[RUNNING];
    return status;
}

static INLINED int ask_kernel(struct ppl_perf_group *group, struct ppl_sample *samples,
                              bool starting)
{
    if (group->plan == PPL_PERF_READ_VALUE) {
        uint64_t words[2];
        return read_members(group, words, 0, 1, samples);
    }
    if (group->plan == PPL_PERF_READ_GROUP)
        return read_group(group, samples, starting);
    if (group->plan == PPL_PERF_READ_EACH)
        return ppl_perf_read_sums(group, samples, starting);
    uint64_t words[1 + 2 * group->count];
    return read_members(group, words, 1, group->count, samples);
}

static PPL_NOT_INLINED int read_by_call(struct ppl_perf_group *group, struct ppl_sample *samples)
{
    /* A forked child often closes all descriptors. */
    if (PPL_UNLIKELY(group->is_inherited))
        ppl_perf_check_descriptors(group);
    return ask_kernel(group, samples, false);
}

/** False if the kernel must be asked: a counter is not on the PMU, or has been off it. */
static INLINED bool read_pages(const struct ppl_perf_group *group, struct ppl_sample *samples)
{
    if (PPL_UNLIKELY(!ppl_hal_perf_read_pages(group->pages, &samples->value, sizeof *samples)))
        return false;
    const struct ppl_perf_counter *leader = group->counters;
    const volatile struct perf_event_mmap_page *page = group->pages->page;
    return PPL_LIKELY(page->time_enabled - page->time_running ==
                      leader->at_start.enabled - leader->at_start.running) ||
           !leader->must_run;
}

int ppl_perf_read(void *handle, struct ppl_sample *samples, unsigned reasons)
{
    (void)reasons;
    struct ppl_perf_group *group = handle;
    if (group->reader == &ppl_perf_thread && read_pages(group, samples))
        return PAPI_OK;
    return read_by_call(group, samples);
}

/** Goes on after a failure, so that a stop stops all that it can. 0 or a negative errno. */
static PPL_NOT_INLINED int switch_each(const struct ppl_perf_group *group, unsigned long request)
{
    int first_failure = 0;
    if (group->witness && request == PERF_EVENT_IOC_DISABLE)
        first_failure = ppl_hal_perf_ioctl(group->witness->fd, request, 0);
    for (unsigned i = 0; i < group->count; i++) {
        const struct ppl_perf_counter *counter = &group->counters[i];
        bool waits = group->awaits_exec && counter->request.attr.enable_on_exec;
        if (counter->leader != i || counter == group->exec_watch || waits)
            continue;
        int result = ppl_hal_perf_ioctl(counter->fd, request, 0);
        first_failure = first_failure ? first_failure : result;
    }
    return first_failure;
}

/* A closed descriptor's number may have gone to another set, which an ioctl would disturb. */
static INLINED void mind_descriptors(struct ppl_perf_group *group)
{
    if (PPL_UNLIKELY(group->opens_seen != __atomic_load_n(&ppl_perf_opens, __ATOMIC_RELAXED)))
        ppl_perf_check_descriptors(group);
}

static INLINED int switch_leaders(const struct ppl_perf_group *group, unsigned long request)
{
    return PPL_LIKELY(group->plan != PPL_PERF_READ_EACH)
               ? ppl_hal_perf_ioctl(group->counters->fd, request, 0)
               : switch_each(group, request);
}

static PPL_NOT_INLINED int prepare(struct ppl_perf_group *group, struct ppl_sample *samples)
{
    for (unsigned i = 0; i < group->count; i++) {
        struct ppl_perf_counter *counter = &group->counters[i];
        if (counter->absent)
            samples[counter->slot].status = PAPILLON_ABSENT;
        if (!counter->routed)
            continue;
        if (!ppl_perf_is_sampled_clock(counter))
            ppl_perf_ring_restart(&counter->ring);
        /* Setting the period again drops what the last run left of it. */
        int result = ppl_hal_perf_ioctl(counter->fd, PERF_EVENT_IOC_PERIOD,
                                        (uintptr_t)&counter->request.attr.sample_period);
        if (result < 0)
            return ppl_perf_explain_counting(result);
    }
    return PAPI_OK;
}

static PPL_NOT_INLINED int read_baseline(struct ppl_perf_group *group, struct ppl_sample *samples)
{
    return ask_kernel(group, samples, true);
}

/** All of a start that can be done before counting begins. */
static PPL_NOT_INLINED int get_ready(struct ppl_perf_group *group, struct ppl_sample *samples)
{
    int status = group->needs_preparing ? prepare(group, samples) : PAPI_OK;
    if (status != PAPI_OK || !group->pinned_hardware)
        return status != PAPI_OK || group->at_rest ? status : read_baseline(group, samples);
    status = ppl_perf_check_room(group);
    if (status != PAPI_OK)
        return status;
    /* This fails in the error state, which only enabling ends. */
    if (group->at_rest)
        group->counters->at_start = group->counters->latest;
    else if (group->reader)
        group->at_rest = PPL_TRIAL(read_baseline(group, samples)) == PAPI_OK;
    ppl_perf_hold_counters(group);
    return PAPI_OK;
}

static PPL_NOT_INLINED int undo_start(struct ppl_perf_group *group, int status)
{
    switch_leaders(group, PERF_EVENT_IOC_DISABLE);
    if (group->holds_counters)
        ppl_perf_yield_counters(group);
    return status;
}

/* Enabling succeeds even if the counters are taken; only a read tells. */
static PPL_NOT_INLINED int confirm_start(struct ppl_perf_group *group, struct ppl_sample *samples)
{
    int status = group->plan == PPL_PERF_READ_GROUP ? read_group(group, samples, true)
                                                    : ppl_perf_read_sums(group, samples, true);
    return PPL_LIKELY(status == PAPI_OK) ? PAPI_OK : undo_start(group, status);
}

int ppl_perf_start(void *handle, struct ppl_sample *samples)
{
    struct ppl_perf_group *group = handle;
    mind_descriptors(group);
    if (group->needs_preparing || group->pinned_hardware || !group->at_rest) {
        int status = get_ready(group, samples);
        if (status != PAPI_OK)
            return status;
    }
    /* A page that names a counter shows that the kernel has seated the group. */
    static const uint32_t yes = 1, no = 0;
    const volatile uint32_t *is_seated = !group->pinned_hardware ? &yes
                                         : group->at_rest && group->reader
                                             ? &group->pages->page->index
                                             : &no;
    group->at_rest = false;
    group->has_run = true;
    int result = switch_leaders(group, PERF_EVENT_IOC_ENABLE);
    group->awaits_exec = false;
    if (PPL_UNLIKELY(result < 0))
        return undo_start(group, ppl_perf_explain_counting(result));
    return PPL_LIKELY(*is_seated) ? PAPI_OK : confirm_start(group, samples);
}

/* A mapping keeps an event counting, and overflowing, after its descriptor has been closed. */
static PPL_NOT_INLINED int fail_stop(struct ppl_perf_group *group, int result)
{
    ppl_perf_unmap(group, 0);
    return ppl_perf_explain_counting(result);
}

int ppl_perf_stop(void *handle, struct ppl_sample *samples, unsigned reasons)
{
    (void)reasons;
    struct ppl_perf_group *group = handle;
    mind_descriptors(group);
    int result = switch_leaders(group, PERF_EVENT_IOC_DISABLE);
    if (group->holds_counters)
        ppl_perf_yield_counters(group);
    if (PPL_UNLIKELY(result < 0))
        return fail_stop(group, result);
    int status = ask_kernel(group, samples, false);
    group->at_rest = status == PAPI_OK && group->plan != PPL_PERF_READ_EACH;
    return status;
}
