/*
 * A group of the core, as kernel events.
 *
 * Counters of one task, CPU and PMU form one kernel group, which is pinned: the kernel gives it
 * all of its counters or puts its leader in an error state. Under multiplexing each stands alone.
 */
#ifndef PPL_BACKENDS_PERF_GROUP_H
#define PPL_BACKENDS_PERF_GROUP_H

#include "backends/perf/request.h"

enum { PPL_PERF_MAX_EVENTS = 384 };

/* Where a read of a group with its times has them, in words. */
enum { PPL_PERF_GROUP_TIMES = 1, PPL_PERF_GROUP_VALUES = 3 };

struct ppl_perf_counter {
    int fd;
    unsigned leader;    /* the index of its kernel group's leader, which may be its own */
    bool kernel_forced; /* kernel mode is counted although the domain lacks it */
    bool absent;        /* and permission for that was refused */
    bool must_run;      /* time in which it is enabled and does not run is an error */
    bool routed;        /* its overflows are signalled */
    uint64_t
        id; /* the kernel's, noted at a fork: a child often closes all and reuses the numbers */
    uint64_t idle_at_start, running_at_start;         /* with must_run, in ns */
    const volatile struct perf_event_mmap_page *page; /* for reads from user space, or NULL */
    struct ppl_perf_request request;                  /* as wanted, even if it is absent */
};

enum ppl_perf_read_plan {
    PPL_PERF_READ_VALUE,  /* one software event */
    PPL_PERF_READ_VALUES, /* software events in one kernel group */
    PPL_PERF_READ_GROUP,  /* one kernel group with hardware events, and its times */
    PPL_PERF_READ_EACH,   /* anything else, a counter at a time */
};

struct ppl_perf_group {
    enum ppl_perf_read_plan plan;
    int read_fd;
    unsigned count;
    unsigned leaders;
    unsigned pinned_hardware; /* how many counters a start must win */
    bool multiplex;
    bool mapped;  /* every counter has its page, which only `task` may use */
    bool at_rest; /* it is stopped, and the core's samples are what the kernel would give */
    bool has_run;
    bool is_inherited; /* from the process that forked this one */
    bool keeps_still;  /* nothing changes its counts while it is stopped */
    bool awaits_exec;  /* the kernel makes the next start */
    bool holds_counters;
    bool needs_preparing; /* some counter is absent or has a period */
    long task;
    uint64_t serial; /* groups whose leaders were opened later have higher ones */
    struct ppl_perf_counter counters[];
};

/** Fills in the group, which comes zeroed, with all but descriptors and pages. */
int ppl_perf_plan(struct ppl_perf_group *group, const struct ppl_group_config *config,
                  const struct ppl_counter *counters, size_t count);

/* For groups with pinned hardware events. */

/** Whether the calling thread's one kernel group could win its counters; true if there is no
 * telling. */
bool ppl_perf_could_start(const struct ppl_perf_group *group);

/** An error if enabling the group would take counters from one that is running. */
int ppl_perf_check_room(const struct ppl_perf_group *group);

void ppl_perf_hold_counters(struct ppl_perf_group *group);
void ppl_perf_yield_counters(struct ppl_perf_group *group);

/** False if a forked child has closed the counter's descriptor, which may be its own file now. */
bool ppl_perf_is_open(const struct ppl_perf_group *group, const struct ppl_perf_counter *counter);

/* Overflow signals. Under the library's lock. */
int ppl_perf_route_overflows(int fd, unsigned index, const struct ppl_group_config *config);
void ppl_perf_unroute_overflows(int fd);

/* The backend's operations. */
int ppl_perf_configure(void **handle, const struct ppl_group_config *config,
                       const struct ppl_counter *counters, size_t count);
void ppl_perf_close(void *handle);
void ppl_perf_forked(void *handle);
void ppl_perf_shutdown(void);
int ppl_perf_start(void *handle, struct ppl_sample *samples);
int ppl_perf_read(void *handle, struct ppl_sample *samples, unsigned reasons);
int ppl_perf_stop(void *handle, struct ppl_sample *samples, unsigned reasons);

#endif
