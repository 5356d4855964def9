/* perf_event_open() and close(), with the kernel's refusals. */
#include "hal/linux/calls.h"
#include "hal/perf.h"
#include "machine/descriptors.h"
#include "machine/faults.h"
#include "machine/host.h"
#include "machine/wrap.h"
#include "perf_mock/kernel.h"

#include <errno.h>
#include <signal.h>

static int check_attr(const struct perf_event_attr *attr)
{
    const uint64_t formats = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING |
                             PERF_FORMAT_ID | PERF_FORMAT_GROUP;
    if (ppl_sim_machine()->kind == PPL_SIM_BGQ)
        return -ENOSYS;
    if (attr->size && attr->size < PERF_ATTR_SIZE_VER0)
        return -E2BIG;
    if (ppl_sim_kernel->paranoid > (attr->exclude_kernel ? 2 : 1))
        return -EACCES;
    if (attr->read_format & ~formats || attr->sample_period >> 63)
        return -EINVAL;
    if (attr->type != PERF_TYPE_SOFTWARE && attr->type != PERF_TYPE_TRACEPOINT &&
        ppl_sim_kernel->lacks_pmu)
        return -ENOENT;
    return attr->freq || attr->precise_ip ? -EOPNOTSUPP : 0;
}

static int choose_target(struct ppl_sim_event *event, long tid)
{
    if (tid == -1)
        return event->cpu == -1 ? -EINVAL : ppl_sim_kernel->paranoid > 0 ? -EACCES : 0;
    tid = tid ? tid : ppl_hal_task_id();
    if (__real_ppl_hal_task_check(tid))
        return -ESRCH;
    if (kill((pid_t)tid, 0)) /* another user's */
        return -EACCES;

    struct ppl_sim_task *task = ppl_sim_task_of(tid);
    if (task && event->attr.inherit && ppl_sim_source()->lumps_families)
        task = ppl_sim_family_of(task);
    if (!task)
        return -ENOMEM;
    event->task = task;
    event->task_id = task->id;
    event->tid = tid;
    event->pid = task->pid;
    event->gets_new_threads = tid == task->pid || tid == ppl_hal_task_id();
    if (event->attr.enable_on_exec && task->pid != event->opener)
        event->program = ppl_sim_host_program(tid);
    return 0;
}

static int ask_source(const struct ppl_sim_event *event)
{
    if (event->attr.type == PERF_TYPE_SOFTWARE && event->attr.config == PERF_COUNT_SW_DUMMY)
        return 0;
    if (event->never_happens)
        return 0;
    return ppl_sim_source()->admit ? ppl_sim_source()->admit(&event->meter, event->tid) : 0;
}

static int choose_leader(struct ppl_sim_event *event, int group_fd)
{
    if (group_fd == -1)
        return ppl_sim_can_join(event, NULL) ? 0 : -EINVAL;
    struct ppl_sim_event *leader = ppl_sim_event_of(group_fd);
    if (!leader || !leader->is_open)
        return -EBADF;
    if (leader->leader != leader || leader->tid != event->tid || leader->cpu != event->cpu ||
        leader->attr.inherit != event->attr.inherit || event->attr.pinned || event->attr.exclusive)
        return -EINVAL;
    event->leader = leader;
    return ppl_sim_can_join(event, leader) ? 0 : -EINVAL;
}

/* Slots are taken in turn, so a child can long read an event that its parent has closed. */
static struct ppl_sim_event *free_slot(void)
{
    for (size_t tried = 0; tried < PPL_SIM_MAX_EVENTS; tried++) {
        struct ppl_sim_event *slot =
            &ppl_sim_kernel->slots[ppl_sim_kernel->next_slot++ % PPL_SIM_MAX_EVENTS];
        if (!slot->is_open)
            return slot;
    }
    return NULL;
}

static int install(const struct ppl_sim_event *draft)
{
    ppl_sim_sweep_events();
    struct ppl_sim_event *event = free_slot();
    if (!event)
        return -ENOMEM;
    uint64_t serial = ppl_sim_serial();
    int fd = ppl_sim_descriptor_open((struct ppl_sim_descriptor){.event = event, .serial = serial});
    if (fd < 0)
        return fd;
    *event = *draft;
    event->serial = serial;

    struct ppl_sim_event **link = &ppl_sim_kernel->oldest;
    while (*link)
        link = &(*link)->next;
    *link = event;
    for (link = &event->leader; *link;)
        link = &(*link)->next_member;
    *link = event;
    return fd;
}

/*
 * Whether the event can come and go unnoticed by any work, which may then wait for the next call.
 * Asking the host for it takes dozens of system calls, and trials open hundreds of such events.
 */
static bool is_dormant(const struct ppl_sim_event *event, const struct ppl_sim_event *leader)
{
    return ppl_sim_source()->lumps_families && leader->state == PPL_SIM_OFF &&
           !leader->attr.enable_on_exec && !event->attr.enable_on_exec &&
           (event != leader || !event->next_member);
}

static void unlock_after(bool is_noticed)
{
    if (is_noticed)
        ppl_sim_unlock_events();
    else
        ppl_sim_unlock();
}

static struct ppl_sim_event *event_in_table(int fd)
{
    const struct ppl_sim_descriptor *descriptor = ppl_sim_descriptor(fd);
    struct ppl_sim_event *event = descriptor ? descriptor->event : NULL;
    return event && event->serial == descriptor->serial ? event : NULL;
}

int ppl_hal_perf_open(const struct perf_event_attr *attr, long task, int cpu, int group_fd)
{
    int result = ppl_sim_fault(PAPILLON_SIM_PERF_OPEN);
    if (result)
        return result;
    /* Threads that exist now do not inherit the event. */
    if (attr->inherit && !ppl_sim_source()->lumps_families)
        ppl_sim_meet_threads();
    struct ppl_sim_event draft = {.is_open = true,
                                  .opener = ppl_hal_process_id(),
                                  .attr = *attr,
                                  .tid = -1,
                                  .cpu = cpu,
                                  .state = attr->disabled ? PPL_SIM_OFF : PPL_SIM_ON,
                                  .to_overflow = attr->sample_period};
    ppl_sim_lock();
    const struct ppl_sim_event *leader = event_in_table(group_fd);
    bool is_noticed = !is_dormant(&draft, leader ? leader : &draft);
    if (is_noticed)
        ppl_sim_catch_up();
    if (!(result = check_attr(attr)) && !(result = ppl_sim_identify(&draft, task)) &&
        !(result = choose_target(&draft, task)) && !(result = ask_source(&draft)) &&
        !(result = choose_leader(&draft, group_fd))) {
        if (is_noticed)
            ppl_sim_catch_up_for(&draft);
        ppl_sim_follow_rails(&draft);
        result = install(&draft);
    }
    unlock_after(is_noticed);
    return result;
}

/* A leader's members go on as groups of their own. */
static void leave_group(struct ppl_sim_event *event)
{
    if (event->leader != event) {
        PPL_SIM_EACH_MEMBER (member, event)
            if (member->next_member == event)
                member->next_member = event->next_member;
        event->leader = event;
        event->next_member = NULL;
        return;
    }
    for (struct ppl_sim_event *member = event, *next; member; member = next) {
        next = member->next_member;
        member->leader = member;
        member->next_member = NULL;
    }
}

/* The event keeps its `next`, so that a walk over all can go on. */
static void close_event(struct ppl_sim_event *event)
{
    leave_group(event);
    struct ppl_sim_event **link = &ppl_sim_kernel->oldest;
    while (*link != event)
        link = &(*link)->next;
    *link = event->next;
    event->is_open = false;
}

static void close_if_own(struct ppl_sim_event *event)
{
    if (event && event->is_open && event->opener == ppl_hal_process_id())
        close_event(event);
}

/* For a descriptor that the program has closed behind the library's back. */
static void forget(int fd)
{
    close_if_own(event_in_table(fd));
    ppl_sim_descriptor_forget(fd);
}

struct ppl_sim_event *ppl_sim_event_of(int fd)
{
    if (event_in_table(fd) && !ppl_sim_descriptor_is_open(fd))
        forget(fd);
    return event_in_table(fd);
}

int ppl_hal_perf_keep(int fd)
{
    ppl_sim_lock();
    int copy = ppl_copy_high(fd);
    if (copy >= 0) {
        forget(copy);
        ppl_sim_descriptor_move(fd, copy);
    }
    ppl_sim_unlock();
    return copy < 0 ? fd : copy;
}

void ppl_sim_sweep_events(void)
{
    long pid = ppl_hal_process_id();
    PPL_SIM_EACH_EVENT (event)
        if (event->opener != pid && __real_ppl_hal_task_check(event->opener))
            close_event(event);
}

void ppl_hal_perf_close(int fd)
{
    ppl_sim_lock();
    const struct ppl_sim_event *event = event_in_table(fd);
    bool is_noticed = !event || !is_dormant(event, event->leader);
    close_if_own(is_noticed ? ppl_sim_caught_up_event(fd) : ppl_sim_event_of(fd));
    ppl_sim_descriptor_close(fd);
    unlock_after(is_noticed);
}
