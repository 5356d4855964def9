/* Opening and closing a group's descriptors. */
#include "backends/perf/counting/group.h"
#include "common/error.h"
#include "common/trace.h"
#include "hal/memory.h"
#include "hal/perf.h"
#include "hal/task.h"

#include <errno.h>
#include <stdlib.h>

PPL_THREAD_LOCAL char ppl_perf_thread;
uint64_t ppl_perf_opens;

static bool is_open(const struct ppl_perf_counter *counter)
{
    return counter->fd >= 0 && ppl_hal_perf_id(counter->fd) == counter->id;
}

static int fd_to_read(const struct ppl_perf_group *group)
{
    return group->counters[group->plan == PPL_PERF_READ_VALUES].fd;
}

void ppl_perf_check_descriptors(struct ppl_perf_group *group)
{
    group->opens_seen = __atomic_load_n(&ppl_perf_opens, __ATOMIC_RELAXED);
    for (unsigned i = 0; i < group->count; i++)
        if (!is_open(&group->counters[i]))
            group->counters[i].fd = -1;
    group->read_fd = fd_to_read(group);
}

void ppl_perf_unmap(struct ppl_perf_group *group, unsigned first)
{
    group->reader = NULL;
    for (unsigned i = first; i < group->count; i++) {
        struct ppl_hal_perf_ring ring = group->counters[i].ring.map;
        group->counters[i].ring.map.page = NULL;
        if (ring.page)
            ppl_hal_perf_unmap_ring(ring);
        if (group->pages[i].page)
            ppl_hal_perf_unmap(group->pages[i].page);
        group->pages[i].page = NULL;
    }
}

/** Frees the group; the descriptors before @p first belong to another. */
static void release(struct ppl_perf_group *group, unsigned first)
{
    ppl_perf_unmap(group, first);
    /* Members go first: without their leader they would be scheduled on their own. */
    for (unsigned i = group->count; i-- > first;) {
        struct ppl_perf_counter *counter = &group->counters[i];
        if (counter->routed)
            ppl_perf_unroute_overflows(counter);
        if (is_open(counter))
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
static unsigned keep_descriptors(struct ppl_perf_group *group, struct ppl_perf_group *old)
{
    /* Children that exist already would lack the new members; and leaders must be of one age. */
    if (!old || !old->keeps_still || old->count > group->count ||
        (group->pinned_hardware && group->leaders > 1))
        return 0;
    if (old->has_run || !is_open(old->counters))
        ppl_perf_check_descriptors(old);
    for (unsigned i = 0; i < old->count; i++)
        if (old->counters[i].fd < 0 || old->counters[i].routed ||
            old->counters[i].role != PPL_PERF_COUNTS ||
            !same_request(&old->counters[i], &group->counters[i]))
            return 0;
    for (unsigned i = 0; i < old->count; i++) {
        group->counters[i].fd = old->counters[i].fd;
        group->counters[i].id = old->counters[i].id;
        group->pages[i] = old->pages[i];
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
    counter->fd = ppl_hal_perf_keep(fd);
    counter->id = ppl_hal_perf_id(counter->fd);
    __atomic_store_n(&ppl_perf_opens, ppl_perf_opens + 1, __ATOMIC_RELAXED);
    return PAPI_OK;
}

/* One software event among them would need the system call anyway. */
static bool map_pages(struct ppl_perf_group *group)
{
    if (group->plan != PPL_PERF_READ_GROUP || group->pinned_hardware != group->count ||
        group->counters->request.task != ppl_hal_task_id() || group->counters->core_kind)
        return false;
    for (unsigned i = 0; i < group->count; i++) {
        struct ppl_hal_perf_page *own = &group->pages[i];
        if (!own->page)
            own->page = ppl_hal_perf_map(group->counters[i].fd);
        /* This look also takes the page's first fault, which a count would otherwise include. */
        if (!own->page || !own->page->cap_user_rdpmc)
            return false;
        own->unused_bits = 64U - own->page->pmc_width;
    }
    return true;
}

static int open_group(struct ppl_perf_group *group, unsigned first,
                      const struct ppl_group_config *config, const struct ppl_counter *counters)
{
    int status = PAPI_OK;
    for (unsigned i = first; i < group->count && status == PAPI_OK; i++)
        status = open_counter(
            group, i,
            group->counters[i].event ? counters[group->counters[i].slot].event->name : "a guard");
    group->read_fd = fd_to_read(group);
    if (status == PAPI_OK && group->pinned_hardware > 1)
        status = ppl_perf_check_fit(group);

    for (unsigned i = 0; i < group->count && status == PAPI_OK; i++) {
        struct ppl_perf_counter *counter = &group->counters[i];
        if (counter->request.attr.sample_period)
            status = ppl_perf_route_overflows(counter, config);
        if ((counter->routed && !ppl_perf_is_sampled_clock(counter)) ||
            counter == group->exec_watch)
            counter->ring.map = ppl_hal_perf_map_ring(counter->fd);
        group->needs_preparing |= counter->routed || counter->absent;
    }
    return status;
}

int ppl_perf_configure(void **handle, const struct ppl_group_config *config,
                       const struct ppl_counter *counters, size_t count)
{
    struct ppl_perf_group *old = *handle;
    size_t most = ppl_perf_plan_size(counters, count);
    struct ppl_perf_group *group = ppl_hal_alloc(1, sizeof *group + most * sizeof *group->counters +
                                                        (most + 1) * sizeof *group->pages);
    if (!group)
        return ppl_out_of_memory();
    group->pages = (void *)&group->counters[most];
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
    group->reader = map_pages(group) ? &ppl_perf_thread : NULL;
    group->opens_seen = ppl_perf_opens;
    group->serial = kept ? old->serial : ppl_perf_opens;
    /* The core zeroes its samples, which is right for counters that have never run. */
    group->has_run = kept && old->has_run;
    group->at_rest =
        group->plan != PPL_PERF_READ_EACH && !group->pinned_hardware && !group->has_run;
    if (old)
        release(old, kept);
    *handle = group;
    return PAPI_OK;
}

bool ppl_perf_gives_times(const void *handle)
{
    return ((const struct ppl_perf_group *)handle)->gives_times;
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
    group->reader = NULL;
    group->is_inherited = true;
    for (unsigned i = 0; i < group->count; i++) {
        group->pages[i].page = NULL;
        group->counters[i].ring.map.page = NULL;
    }
}
