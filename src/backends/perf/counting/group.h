/*
 * A group of the core, as kernel events.
 *
 * Counters of one task, CPU and PMU form one kernel group, which is pinned: the kernel gives it
 * all of its counters or puts its leader in an error state. Under multiplexing each bundle is a
 * kernel group, and any other counter stands alone. So does one that overflows, since throttling
 * stops its whole kernel group.
 */
#ifndef PPL_BACKENDS_PERF_GROUP_H
#define PPL_BACKENDS_PERF_GROUP_H

#include "backends/perf/counting/request.h"
#include "backends/perf/counting/ring.h"
#include "backends/perf/event.h"

enum { PPL_PERF_MAX_EVENTS = 384 };

enum ppl_perf_role {
    PPL_PERF_COUNTS,       /* all or a part of one of the core's counters */
    PPL_PERF_LEADS_SLOTS,  /* top-down events count only behind it */
    PPL_PERF_WITNESS,      /* keeps the time, which stands still for a leader in the error state */
    PPL_PERF_BALLAST,      /* never enabled: it puts the witness on the hardware events' clock */
    PPL_PERF_WATCHES_EXEC, /* its ring shows whether the kernel took the events off the task */
};

/** What a read of one event gives. */
struct ppl_perf_reading {
    uint64_t value, enabled, running, id;
};

struct ppl_perf_counter {
    int fd;
    uint64_t id; /* the kernel's: a program may close the descriptor, and reuse its number */
    enum ppl_perf_role role;
    unsigned slot; /* its place among the core's counters; those of one slot are neighbours */
    const struct ppl_perf_event *event;
    uint32_t core_kind;
    unsigned leader;    /* the index of its kernel group's leader, which may be its own */
    unsigned bundle;    /* 0 unless it takes turns as a part of one */
    bool is_hardware;   /* it takes a counter */
    bool kernel_forced; /* kernel mode is counted although the domain lacks it */
    bool absent;        /* and permission for that was refused */
    bool holds_pinned;  /* it leads a pinned kernel group with hardware events */
    bool must_run;      /* time in which it is enabled and does not run is an error */
    bool routed;        /* its overflows are signalled */
    int routed_fd;      /* with this number */
    struct ppl_perf_reading at_start, latest;
    struct ppl_perf_ring ring;
    struct ppl_perf_request request; /* as wanted, even if it is absent */
};

enum ppl_perf_read_plan {
    PPL_PERF_READ_VALUE,  /* one software event */
    PPL_PERF_READ_VALUES, /* software events in one kernel group */
    PPL_PERF_READ_GROUP,  /* one kernel group with hardware events, and its times */
    PPL_PERF_READ_EACH,   /* anything else: see sums.c */
};

struct ppl_perf_group {
    const void *reader; /* the thread that may read the pages, if every counter has its own */
    struct ppl_hal_perf_page *pages; /* one for each counter, and the list's end */
    enum ppl_perf_read_plan plan;
    int read_fd;
    unsigned count;
    unsigned leaders;         /* that a start enables */
    unsigned pinned_hardware; /* how many counters a start must win */
    bool multiplex;
    bool gives_times; /* although it is not multiplexed */
    bool at_rest;     /* it is stopped, and the core's samples are what the kernel would give */
    bool has_run;
    bool is_inherited; /* from the process that forked this one */
    bool keeps_still;  /* nothing changes its counts while it is stopped */
    bool awaits_exec;  /* the kernel makes the next start */
    bool holds_counters;
    bool has_lost;        /* its counters, since the start */
    bool needs_preparing; /* some counter is absent or has a period */
    long task;
    uint64_t serial;     /* groups whose leaders were opened later have higher ones */
    uint64_t opens_seen; /* ppl_perf_opens when its descriptors were last known to be its own */
    struct ppl_perf_counter *witness, *exec_watch; /* NULL where there is no need */
    struct ppl_perf_counter counters[];
};

/** Its address tells the calling thread from the others. */
extern PPL_THREAD_LOCAL char ppl_perf_thread PPL_HIDDEN;

/** Grows whenever a group takes a descriptor, whose number the program may have freed. */
extern uint64_t ppl_perf_opens PPL_HIDDEN;

/** The most kernel events that these counters can need. */
size_t ppl_perf_plan_size(const struct ppl_counter *counters, size_t count);

/** Fills in the group, which comes zeroed, with all but descriptors and pages. */
int ppl_perf_plan(struct ppl_perf_group *group, const struct ppl_group_config *config,
                  const struct ppl_counter *counters, size_t count);

/** While the task is on other CPUs, such an event is enabled and does not run. */
static inline bool ppl_perf_is_filtered(const struct ppl_perf_request *request)
{
    return request->task != -1 && request->cpu != -1;
}

/** Throttling takes such an event's count anywhere, even too high, but leaves its running time. */
static inline bool ppl_perf_is_sampled_clock(const struct ppl_perf_counter *counter)
{
    const struct perf_event_attr *attr = &counter->request.attr;
    return attr->sample_period && attr->type == PERF_TYPE_SOFTWARE &&
           attr->config <= PERF_COUNT_SW_TASK_CLOCK;
}

/* For groups with pinned hardware events. */

/** An error if the group could not start even once the running ones have stopped. */
int ppl_perf_check_fit(const struct ppl_perf_group *group);

/** An error if enabling the group would take counters from one that is running. */
int ppl_perf_check_room(const struct ppl_perf_group *group);

void ppl_perf_hold_counters(struct ppl_perf_group *group);
void ppl_perf_yield_counters(struct ppl_perf_group *group);

/** Drops the descriptors that the program has closed, and that may be another's now. */
void ppl_perf_check_descriptors(struct ppl_perf_group *group);

/** Gives up the pages and rings of the counters from @p first on. */
void ppl_perf_unmap(struct ppl_perf_group *group, unsigned first);

/** Passes on a read's @p status; but a loss holds, although the kernel forgets it at an exit. */
static inline int ppl_perf_remember_loss(struct ppl_perf_group *group, int status, bool starting)
{
    group->has_lost = !starting && (group->has_lost || status == PAPI_ECNFLCT);
    return PPL_UNLIKELY(group->has_lost) && status == PAPI_OK ? ppl_perf_explain_counting(0)
                                                              : status;
}

/** A read by PPL_PERF_READ_EACH. */
int ppl_perf_read_sums(struct ppl_perf_group *group, struct ppl_sample *samples, bool starting);

/** An error if a leader that must run has been idle since its start. */
int ppl_perf_check_idle(const struct ppl_perf_counter *leader, uint64_t enabled, uint64_t running);

/* Overflow signals. Under the library's lock. */
int ppl_perf_route_overflows(struct ppl_perf_counter *counter,
                             const struct ppl_group_config *config);
void ppl_perf_unroute_overflows(const struct ppl_perf_counter *counter);

/* The backend's operations. */
int ppl_perf_attr(const struct ppl_event *named, int domain, int cpu, struct perf_event_attr *attr);
int ppl_perf_configure(void **handle, const struct ppl_group_config *config,
                       const struct ppl_counter *counters, size_t count);
bool ppl_perf_gives_times(const void *handle);
void ppl_perf_close(void *handle);
void ppl_perf_forked(void *handle);
void ppl_perf_shutdown(void);
int ppl_perf_start(void *handle, struct ppl_sample *samples);
int ppl_perf_read(void *handle, struct ppl_sample *samples, unsigned reasons);
int ppl_perf_stop(void *handle, struct ppl_sample *samples, unsigned reasons);
void ppl_perf_after_overflow(void *handle);

#endif
