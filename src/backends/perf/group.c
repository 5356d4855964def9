/* Opening and closing a group's descriptors. */
#include "backends/perf/group.h"
#include "common/error.h"
#include "common/trace.h"
#include "hal/memory.h"
#include "hal/perf.h"
#include "hal/task.h"

#include <errno.h>
#include <stdlib.h>

static uint64_t latest_serial;

static uint64_t id_behind(int fd)
{
    uint64_t id = 0;
    ppl_hal_perf_ioctl(fd, PERF_EVENT_IOC_ID, (uintptr_t)&id);
    return id;
}

bool ppl_perf_is_open(const struct ppl_perf_group *group, const struct ppl_perf_counter *counter)
{
    return counter->fd >= 0 && (!group->is_inherited || id_behind(counter->fd) == counter->id);
}

/** Frees the group; the descriptors before @p first belong to another. */
static void release(struct ppl_perf_group *group, unsigned first)
{
    /* Members go first: without their leader they would be scheduled on their own. */
    for (unsigned i = group->count; i-- > first;) {
        struct ppl_perf_counter *counter = &group->counters[i];
        if (counter->page)
            ppl_hal_perf_unmap(counter->page);
        if (counter->routed)
            ppl_perf_unroute_overflows(counter->fd);
        if (ppl_perf_is_open(group, counter))
            ppl_hal_perf_close(counter->fd);
    }
    free(group);
}

static bool same_request(const struct ppl_perf_counter *a, const struct ppl_perf_counter *b)
{
    /* The attributes were zeroed as a whole, and have no padding. */
    const void *attr_a = &a->request.attr, *attr_b = &b->request.attr;
    return a->request.task == b->request.task && a->request.cpu == b->request.cpu &&
           a->leader == b->leader && a->kernel_forced == b->kernel_forced &&
           memcmp(attr_a, attr_b, sizeof a->request.attr) == 0;
}

/** Takes over the old group's descriptors if the new one only adds to it. @return how many. */
static unsigned keep_descriptors(struct ppl_perf_group *group, const struct ppl_perf_group *old)
{
    /* Children that exist already would lack the new members; and leaders must be of one age. */
    if (!old || !old->keeps_still || old->count > group->count ||
        (group->pinned_hardware && group->leaders > 1))
        return 0;
    for (unsigned i = 0; i < old->count; i++)
        if (old->counters[i].routed || !same_request(&old->counters[i], &group->counters[i]))
            return 0;
    for (unsigned i = 0; i < old->count; i++) {
        group->counters[i].fd = old->counters[i].fd;
        group->counters[i].page = old->counters[i].page;
        group->counters[i].absent = old->counters[i].absent;
    }
    return old->count;
}

/* An event that outlived an exec would kill the new program with its signal. */
static int open_request(const struct ppl_perf_request *request, int leader_fd)
{
#ifdef PERF_ATTR_SIZE_VER7
    if (request->attr.sample_period) {
        struct perf_event_attr attr = request->attr;
        attr.remove_on_exec = 1;
        int fd = ppl_hal_perf_open(&attr, request->task, request->cpu, leader_fd);
        if (fd != -EINVAL) /* as from kernels before 5.13 */
            return fd;
    }
#endif
    return ppl_hal_perf_open(&request->attr, request->task, request->cpu, leader_fd);
}

static int open_counter(struct ppl_perf_group *group, unsigned index, const char *name)
{
    struct ppl_perf_counter *counter = &group->counters[index];
    struct ppl_perf_request request = counter->request;
    bool is_member = counter->leader != index;
    int leader_fd = is_member ? group->counters[counter->leader].fd : -1;

    int fd = open_request(&request, leader_fd);
    if (fd == -EACCES && counter->kernel_forced) {
        /* It keeps its place in the group, where it counts nothing. */
        counter->absent = true;
        request.attr.exclude_kernel = 1;
        fd = open_request(&request, leader_fd);
    }
    PPL_TRACE("%s: type %u, config %#llx, task %ld, cpu %d, leader %d gave %d", name,
              request.attr.type, (unsigned long long)request.attr.config, request.task, request.cpu,
              leader_fd, fd);
    if (fd < 0)
        return ppl_perf_explain_refusal(&request, is_member, -fd);
    counter->fd = fd;
    return PAPI_OK;
}

/** Whether the caller is all that the group counts. */
static bool counts_caller(const struct ppl_perf_group *group)
{
    return group->keeps_still && group->leaders == 1 &&
           group->counters[0].request.task == ppl_hal_task_id();
}

/* One software event among them would need the system call anyway. */
static bool map_pages(struct ppl_perf_group *group)
{
    if (group->pinned_hardware != group->count || group->multiplex || !counts_caller(group))
        return false;
    for (unsigned i = 0; i < group->count; i++) {
        struct ppl_perf_counter *counter = &group->counters[i];
        if (!counter->page)
            counter->page = ppl_hal_perf_map(counter->fd);
        /* This look also takes the page's first fault, which a count would otherwise include. */
        if (!counter->page || !counter->page->cap_user_rdpmc)
            return false;
    }
    return true;
}

static int open_group(struct ppl_perf_group *group, unsigned first,
                      const struct ppl_group_config *config, const struct ppl_counter *counters)
{
    for (unsigned i = first; i < group->count; i++) {
        int status = open_counter(group, i, counters[i].event->name);
        if (status != PAPI_OK)
            return status;
    }
    group->read_fd = group->counters[group->plan == PPL_PERF_READ_VALUES].fd;

    /* The kernel checks a group against an empty PMU, but the NMI watchdog keeps a counter. */
    if (group->pinned_hardware > 1 && counts_caller(group) && !ppl_perf_could_start(group))
        return ppl_fail(PAPI_ECNFLCT,
                        "the NMI watchdog or another program holds a counter that the set needs; "
                        "count fewer events at once, or call PAPI_set_multiplex");

    for (unsigned i = 0; i < group->count; i++) {
        struct ppl_perf_counter *counter = &group->counters[i];
        if (counters[i].period) {
            int status = ppl_perf_route_overflows(counter->fd, i, config);
            if (status != PAPI_OK)
                return status;
            counter->routed = true;
        }
        group->needs_preparing |= counter->routed || counter->absent;
    }
    return PAPI_OK;
}

int ppl_perf_configure(void **handle, const struct ppl_group_config *config,
                       const struct ppl_counter *counters, size_t count)
{
    struct ppl_perf_group *old = *handle;
    struct ppl_perf_group *group =
        ppl_hal_alloc(1, sizeof *group + count * sizeof group->counters[0]);
    if (!group)
        return ppl_out_of_memory();
    int status = ppl_perf_plan(group, config, counters, count);
    if (status != PAPI_OK) {
        free(group);
        return status;
    }

    unsigned kept = keep_descriptors(group, old);
    status = open_group(group, kept, config, counters);
    if (status != PAPI_OK) {
        release(group, kept);
        return status;
    }
    group->mapped = map_pages(group);
    group->serial = kept ? old->serial : ++latest_serial;
    /* The core zeroes its samples, which is right for counters that have never run. */
    group->has_run = kept && old->has_run;
    group->at_rest = group->keeps_still && !group->has_run;
    if (old)
        release(old, kept);
    *handle = group;
    return PAPI_OK;
}

void ppl_perf_close(void *handle)
{
    release(handle, 0);
}

void ppl_perf_forked(void *handle)
{
    struct ppl_perf_group *group = handle;
    if (group->holds_counters)
        ppl_perf_yield_counters(group);
    group->mapped = false;
    group->is_inherited = true;
    for (unsigned i = 0; i < group->count; i++) {
        group->counters[i].page = NULL;
        group->counters[i].id = id_behind(group->counters[i].fd);
    }
}
