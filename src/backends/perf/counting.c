/*
 * Start, read and stop. The kernel's counts are never reset: the core keeps baselines.
 */
#include "backends/perf/group.h"
#include "common/error.h"
#include "hal/perf.h"
#include "hal/task.h"

#include <errno.h>

#define NOT_INLINED __attribute__((noinline))

/* Older kernels stamp "enabled" and "running" moments apart; that is not lost time. */
enum { SKEW_NS = 10000, SKEW_SHARE = 1024 };

static inline int read_words(int fd, uint64_t *words, size_t count)
{
    long result = ppl_hal_perf_read(fd, words, count * sizeof *words);
    return PPL_LIKELY(result == (long)(count * sizeof *words)) ? PAPI_OK
                                                               : ppl_perf_explain_counting(result);
}

/** A pinned group is idle, without any error, on a core that lacks its PMU. */
static int check_times(struct ppl_perf_counter *leader, const uint64_t *times, bool starting)
{
    uint64_t enabled = times[0], running = times[1];
    if (starting) {
        leader->idle_at_start = enabled - running;
        leader->running_at_start = running;
    }
    uint64_t idle = enabled - running - leader->idle_at_start;
    uint64_t ran = running - leader->running_at_start;
    if (PPL_LIKELY((int64_t)idle <= (int64_t)(ran ? SKEW_NS + ran / SKEW_SHARE : 0)))
        return PAPI_OK;
    return ppl_fail(PAPI_ECNFLCT,
                    "the set was not counted all the time, as happens when a thread runs on the "
                    "other kind of core of a hybrid CPU; bind it to one kind with taskset");
}

static NOT_INLINED int read_group(struct ppl_perf_group *group, struct ppl_sample *samples,
                                  bool starting)
{
    uint64_t words[PPL_PERF_GROUP_VALUES + group->count];
    int status = read_words(group->read_fd, words, PPL_PERF_GROUP_VALUES + group->count);
    if (status != PAPI_OK)
        return status;
    for (unsigned i = 0; i < group->count; i++)
        samples[i].value = words[PPL_PERF_GROUP_VALUES + i];
    struct ppl_perf_counter *leader = group->counters;
    return leader->must_run ? check_times(leader, &words[PPL_PERF_GROUP_TIMES], starting) : PAPI_OK;
}

static NOT_INLINED int read_each(struct ppl_perf_group *group, struct ppl_sample *samples,
                                 bool starting)
{
    /* Leaders come before their members, so this order finds a loss during the read too. */
    for (unsigned i = group->count; i-- > 0;) {
        struct ppl_perf_counter *counter = &group->counters[i];
        uint64_t words[3] = {0};
        int status = read_words(counter->fd, words, counter->request.attr.read_format ? 3 : 1);
        if (status == PAPI_OK && counter->must_run)
            status = check_times(counter, &words[1], starting);
        if (status != PAPI_OK)
            return status;
        samples[i].value = words[0];
        if (group->multiplex) {
            samples[i].enabled = words[1];
            samples[i].running = words[2];
        }
    }
    return PAPI_OK;
}

static inline __attribute__((always_inline)) int
ask_kernel(struct ppl_perf_group *group, struct ppl_sample *samples, bool starting)
{
    if (group->plan == PPL_PERF_READ_VALUE)
        return read_words(group->read_fd, &samples->value, 1);
    if (group->plan == PPL_PERF_READ_GROUP)
        return read_group(group, samples, starting);
    if (group->plan == PPL_PERF_READ_EACH)
        return read_each(group, samples, starting);

    uint64_t words[1 + group->count];
    int status = read_words(group->read_fd, words, 1 + group->count);
    for (unsigned i = 0; status == PAPI_OK && i < group->count; i++)
        samples[i].value = words[1 + i];
    return status;
}

/** False if the kernel must be asked: the counter is not on the PMU, or has been off it. */
static bool read_page(const struct ppl_perf_counter *counter, uint64_t *value)
{
    const volatile struct perf_event_mmap_page *page = counter->page;
    uint32_t sequence;
    /* The kernel writes the page on this CPU, between our instructions, so no fence is needed. */
    do {
        sequence = page->lock;
        uint32_t index = page->index;
        if (!index || !page->cap_user_rdpmc ||
            (counter->must_run &&
             page->time_enabled - page->time_running != counter->idle_at_start))
            return false;
        unsigned unused_bits = 64U - page->pmc_width;
        uint64_t raw = ppl_hal_perf_read_counter(index - 1);
        *value = (uint64_t)page->offset + (uint64_t)((int64_t)(raw << unused_bits) >> unused_bits);
    } while (page->lock != sequence);
    return true;
}

static NOT_INLINED bool read_pages(const struct ppl_perf_group *group, struct ppl_sample *samples)
{
    if (group->task != ppl_hal_task_id())
        return false;
    for (unsigned i = 0; i < group->count; i++) {
        uint64_t value;
        if (!read_page(&group->counters[i], &value))
            return false;
        samples[i].value = value;
    }
    return true;
}

int ppl_perf_read(void *handle, struct ppl_sample *samples, unsigned reasons)
{
    (void)reasons;
    struct ppl_perf_group *group = handle;
    for (unsigned i = 0; PPL_UNLIKELY(group->is_inherited) && i < group->count; i++)
        if (!ppl_perf_is_open(group, &group->counters[i]))
            return ppl_perf_explain_counting(-EBADF);
    if (group->mapped && read_pages(group, samples))
        return PAPI_OK;
    return ask_kernel(group, samples, false);
}

/** Goes on after a failure, so that a stop stops all that it can. 0 or a negative errno. */
static inline int switch_leaders(const struct ppl_perf_group *group, unsigned long request)
{
    if (PPL_LIKELY(group->leaders == 1))
        return ppl_hal_perf_ioctl(group->counters[0].fd, request, 0);
    int first_failure = 0;
    for (unsigned i = 0; i < group->count; i++) {
        if (group->counters[i].leader != i)
            continue;
        int result = ppl_hal_perf_ioctl(group->counters[i].fd, request, 0);
        first_failure = first_failure ? first_failure : result;
    }
    return first_failure;
}

static NOT_INLINED int prepare(const struct ppl_perf_group *group, struct ppl_sample *samples)
{
    for (unsigned i = 0; i < group->count; i++) {
        const struct ppl_perf_counter *counter = &group->counters[i];
        if (counter->absent)
            samples[i].status = PAPILLON_ABSENT;
        if (!counter->routed)
            continue;
        /* Setting the period again drops what the last run left of it. */
        int result = ppl_hal_perf_ioctl(counter->fd, PERF_EVENT_IOC_PERIOD,
                                        (uintptr_t)&counter->request.attr.sample_period);
        if (result < 0)
            return ppl_perf_explain_counting(result);
    }
    return PAPI_OK;
}

static NOT_INLINED int read_baseline(struct ppl_perf_group *group, struct ppl_sample *samples)
{
    return ask_kernel(group, samples, true);
}

int ppl_perf_start(void *handle, struct ppl_sample *samples)
{
    struct ppl_perf_group *group = handle;
    int status = group->needs_preparing ? prepare(group, samples) : PAPI_OK;
    if (status == PAPI_OK && group->pinned_hardware)
        status = ppl_perf_check_room(group);
    else if (status == PAPI_OK && !group->at_rest)
        status = read_baseline(group, samples);
    if (status != PAPI_OK)
        return status;

    group->at_rest = false;
    group->has_run = true;
    int result = group->awaits_exec ? 0 : switch_leaders(group, PERF_EVENT_IOC_ENABLE);
    if (PPL_UNLIKELY(result < 0))
        status = ppl_perf_explain_counting(result);
    /* Enabling succeeds even if the counters are taken; only a read tells. */
    else if (group->pinned_hardware)
        status = read_baseline(group, samples);
    if (status != PAPI_OK) {
        switch_leaders(group, PERF_EVENT_IOC_DISABLE);
        return status;
    }
    group->awaits_exec = false;
    if (group->pinned_hardware)
        ppl_perf_hold_counters(group);
    return PAPI_OK;
}

int ppl_perf_stop(void *handle, struct ppl_sample *samples, unsigned reasons)
{
    (void)reasons;
    struct ppl_perf_group *group = handle;
    int result = switch_leaders(group, PERF_EVENT_IOC_DISABLE);
    if (group->holds_counters)
        ppl_perf_yield_counters(group);
    if (PPL_UNLIKELY(result < 0))
        return ppl_perf_explain_counting(result);
    int status = ask_kernel(group, samples, false);
    group->at_rest = status == PAPI_OK && group->keeps_still;
    return status;
}
