/* read(), ioctl() and fcntl() on an event. */
#include "hal/perf.h"
#include "machine/faults.h"
#include "machine/wrap.h"
#include "perf_mock/kernel.h"

#include <errno.h>
#include <signal.h>
#include <sys/ioctl.h>

/* Words past the room are counted and not stored, which gives the size of a record. */
struct record {
    char *bytes;
    size_t room, size;
};

static void put(struct record *record, uint64_t word)
{
    if (record->size < record->room) {
        size_t left = record->room - record->size;
        memcpy(record->bytes + record->size, &word, left < sizeof word ? left : sizeof word);
    }
    record->size += sizeof word;
}

static void put_times(struct record *record, const struct ppl_sim_event *event, uint64_t format)
{
    if (format & PERF_FORMAT_TOTAL_TIME_ENABLED)
        put(record, event->enabled_ns);
    if (format & PERF_FORMAT_TOTAL_TIME_RUNNING)
        put(record, event->running_ns);
}

static void put_event(struct record *record, const struct ppl_sim_event *event)
{
    uint64_t format = event->attr.read_format;
    if (!(format & PERF_FORMAT_GROUP)) {
        put(record, event->count);
        put_times(record, event, format);
        if (format & PERF_FORMAT_ID)
            put(record, event->serial);
        return;
    }
    uint64_t members = 0;
    PPL_SIM_EACH_MEMBER (member, event)
        members++;
    put(record, members);
    put_times(record, event->leader, format);
    PPL_SIM_EACH_MEMBER (member, event) {
        put(record, member->count);
        if (format & PERF_FORMAT_ID)
            put(record, member->serial);
    }
}

static bool task_has_ended(const struct ppl_sim_event *event)
{
    return event->task && (event->task->id != event->task_id || event->task->ended ||
                           __real_ppl_hal_task_check(event->tid));
}

/* The end of its task replaces an event's error state. */
static long read_event(const struct ppl_sim_event *event, void *bytes, size_t size)
{
    if (event->state == PPL_SIM_ERROR && !task_has_ended(event))
        return 0;
    struct record needed = {0};
    put_event(&needed, event);
    if (needed.size > size)
        return -ENOSPC;
    struct record given = {bytes, ppl_sim_read_limit(PAPILLON_SIM_PERF_READ, needed.size), 0};
    put_event(&given, event);
    return (long)given.room;
}

long ppl_hal_perf_read(int fd, void *bytes, size_t size)
{
    long result = ppl_sim_fault(PAPILLON_SIM_PERF_READ);
    if (result)
        return result;
    const struct ppl_sim_event *event = ppl_sim_lock_event(fd);
    result = event ? read_event(event, bytes, size) : -EBADF;
    ppl_sim_unlock_events();
    return result;
}

static void enable(struct ppl_sim_event *event)
{
    event->lost_child = 0;
    if (event->state != PPL_SIM_REMOVED)
        event->state = PPL_SIM_ON;
}

static void disable(struct ppl_sim_event *event)
{
    if (event->state == PPL_SIM_ON)
        event->state = PPL_SIM_OFF;
}

/* The times and the distance to the next overflow stay. */
static void reset(struct ppl_sim_event *event)
{
    event->count = 0;
}

static int apply(struct ppl_sim_event *event, unsigned long flags,
                 void (*change)(struct ppl_sim_event *event))
{
    if (flags & PERF_IOC_FLAG_GROUP) {
        PPL_SIM_EACH_MEMBER (member, event)
            change(member);
    } else {
        change(event);
    }
    /* A CPU is always running; another task finds out at its next work. */
    if (!event->task) {
        ppl_sim_sweep_events();
        ppl_sim_schedule(NULL, (unsigned)event->cpu);
    }
    return 0;
}

static int set_period(struct ppl_sim_event *event, const uint64_t *period)
{
    if (!period)
        return -EFAULT;
    if (!event->attr.sample_period || !*period || *period >> 63)
        return -EINVAL;
    event->attr.sample_period = event->to_overflow = *period;
    return 0;
}

static int control(struct ppl_sim_event *event, unsigned long request, unsigned long argument)
{
    switch (request) {
    case PERF_EVENT_IOC_ENABLE:
        return apply(event, argument, enable);
    case PERF_EVENT_IOC_DISABLE:
        return apply(event, argument, disable);
    case PERF_EVENT_IOC_RESET:
        return apply(event, argument, reset);
    case PERF_EVENT_IOC_PERIOD:
        return set_period(event, (const uint64_t *)argument);
    case PERF_EVENT_IOC_REFRESH:
        if (!event->attr.sample_period || event->attr.inherit)
            return -EINVAL;
        event->overflows_allowed += argument;
        event->hung_up = false;
        return apply(event, 0, enable);
    case PERF_EVENT_IOC_ID:
        if (!argument)
            return -EFAULT;
        *(uint64_t *)argument = event->serial;
        return 0;
    default:
        return -ENOTTY;
    }
}

int ppl_hal_perf_ioctl(int fd, unsigned long request, unsigned long argument)
{
    int result = ppl_sim_fault(PAPILLON_SIM_PERF_IOCTL);
    if (result)
        return result;
    struct ppl_sim_event *event = ppl_sim_lock_event(fd);
    result = event ? control(event, request, argument) : -EBADF;
    ppl_sim_unlock_events();
    return result;
}

uint64_t ppl_hal_perf_id(int fd)
{
    ppl_sim_lock();
    const struct ppl_sim_event *event = ppl_sim_event_of(fd);
    uint64_t id = event ? event->serial : 0;
    ppl_sim_unlock();
    return id;
}

int ppl_hal_perf_route_signal(int fd, long task, int signal)
{
    int result = ppl_sim_fault(PAPILLON_SIM_PERF_ROUTE_SIGNAL);
    if (result)
        return result;
    struct ppl_sim_event *event = ppl_sim_lock_event(fd);
    if (!event)
        result = -EBADF;
    else if (signal <= 0 || signal >= NSIG)
        result = -EINVAL;
    else if (!(result = __real_ppl_hal_task_check(task))) {
        event->signal_task = task;
        event->signal = signal;
        event->signal_fd = fd;
    }
    ppl_sim_unlock_events();
    return result;
}
