/* The simulated kernel's events, which forked children share. Callers hold the machine's lock. */
#ifndef PPL_SIM_KERNEL_H
#define PPL_SIM_KERNEL_H

#include "cpus/counters.h"
#include "machine/node.h"
#include "perf_mock/natives.h"
#include "perf_mock/pmus.h"

enum { PPL_SIM_MAX_EVENTS = 8192, PPL_SIM_NO_COUNTER = -1, PPL_SIM_SLICE_NS = 1000000 };

enum ppl_sim_event_state {
    PPL_SIM_OFF,
    PPL_SIM_ON,
    PPL_SIM_ERROR,   /* a pinned leader that found no room */
    PPL_SIM_REMOVED, /* from its task, at the exec of a set-uid program */
};

struct ppl_sim_event {
    uint64_t serial; /* also its id */
    bool is_open;
    long opener; /* a process */
    struct ppl_sim_event *next, *leader, *next_member;

    struct perf_event_attr attr;
    struct ppl_sim_unit unit;
    const struct ppl_sim_core_pmu *core; /* if it takes a counter there, as the demand says */
    struct ppl_sim_demand demand;
    struct ppl_sim_meter meter, less;
    bool never_happens;        /* on a simulated machine, so that 0 is its true count */
    struct ppl_sim_task *task; /* NULL for every task on the CPU */
    uint64_t task_id;
    long tid, pid;
    bool
        gets_new_threads; /* their maker is not known, and is taken to be the opener or the first */
    int cpu;
    uint64_t program; /* of another process, while the event waits for its exec */

    enum ppl_sim_event_state state;
    uint64_t count, enabled_ns, running_ns;
    uint64_t measured;    /* of which a box of an uncore PMU counts its part */
    uint64_t measured_ns; /* when an event of energy last took `measured` from its rail */
    uint64_t owed;        /* of what `less` measured, the part that is yet to be taken off */
    uint64_t lost_child;  /* the id of the latest descendant whose copy of this leader stopped */

    /* Set by ppl_sim_schedule(). */
    bool is_placed;
    int counter; /* its number for user space */

    uint64_t to_overflow;
    uint64_t overflows_allowed; /* until it disables itself; 0 for no limit */
    uint64_t slice, overflows_in_slice;
    uint64_t throttled_since, throttled_until; /* most recently, in its task's CPU time */
    uint64_t signals_owed;
    bool hung_up; /* the last of them tells that the limit was reached */
    long signal_task;
    int signal, signal_fd;

    struct perf_event_mmap_page *page; /* in the opener */
    struct ppl_sim_ring *ring;         /* the same */
};

struct ppl_sim_kernel {
    int paranoid;
    bool lacks_pmu, forbids_user_reads;
    bool is_other_kind[PPL_SIM_MAX_CPUS];
    unsigned counters_taken;
    unsigned most_overflows;      /* of an event in one slice; 0 for no limit */
    struct ppl_sim_event *oldest; /* of the open events */
    size_t next_slot;
    struct ppl_sim_event slots[PPL_SIM_MAX_EVENTS];
};

extern struct ppl_sim_kernel *ppl_sim_kernel PPL_HIDDEN;

#define PPL_SIM_EACH_EVENT(event) \
    for (struct ppl_sim_event * (event) = ppl_sim_kernel->oldest; event; (event) = (event)->next)

#define PPL_SIM_EACH_MEMBER(member, of) \
    for (struct ppl_sim_event * (member) = (of)->leader; member; (member) = (member)->next_member)

static inline bool ppl_sim_needs_counter(const struct ppl_sim_event *event)
{
    if (event->unit.pmu)
        return ppl_sim_has_role(&event->unit, PPL_SIM_CORE_PMU);
    return event->attr.type != PERF_TYPE_SOFTWARE && event->attr.type != PERF_TYPE_TRACEPOINT;
}

static inline bool ppl_sim_limits_counters(void)
{
    return !ppl_sim_source()->counts_all || !ppl_sim_source()->counts_all();
}

/* On Arm an event must ask, with this bit of config1. */
enum { PPL_SIM_ARM_USER_READS = 2 };

static inline bool ppl_sim_asks_for_user_reads(const struct ppl_sim_event *event)
{
    return event->core->driver == PPL_SIM_ARM_DRIVER &&
           event->attr.config1 & PPL_SIM_ARM_USER_READS;
}

/* ---- driver.c ---- */

/** From the attr and the CPU, finds the event's PMU and what it counts; or gives the refusal. */
int ppl_sim_identify(struct ppl_sim_event *event, long task);

/**
 * Whether the driver takes @p event into the group of @p leader, or with NULL into one of its own.
 * It tries the group on an empty PMU, whoever holds the counters now.
 */
bool ppl_sim_can_join(const struct ppl_sim_event *event, const struct ppl_sim_event *leader);

/* ---- open.c ---- */

/** The event of @p fd, or NULL. Its opener may have closed it, if that is another process. */
struct ppl_sim_event *ppl_sim_event_of(int fd);

/** Closes the events of processes that are gone. */
void ppl_sim_sweep_events(void);

/* ---- schedule.c ---- */

/**
 * Shares out the counters of @p cpu for when @p task, which may be NULL, runs there.
 * @return whether groups have to take turns.
 */
bool ppl_sim_schedule(const struct ppl_sim_task *task, unsigned cpu);

/** Whether @p event is enabled, with its leader, for the work of @p task. */
bool ppl_sim_event_follows(const struct ppl_sim_event *event, const struct ppl_sim_task *task);

/* ---- count.c ---- */

/** Does the work that the source has seen of the other threads that @p event counts. */
void ppl_sim_catch_up_for(const struct ppl_sim_event *event);

/** Brings the energy in the group of @p event up to date. One that is not yet open starts here. */
void ppl_sim_follow_rails(struct ppl_sim_event *event);

/** Takes the lock, and brings the counts of the event of @p fd up to date. NULL for no event. */
struct ppl_sim_event *ppl_sim_lock_event(int fd);

/** The same for a caller that has the lock. */
struct ppl_sim_event *ppl_sim_caught_up_event(int fd);

/** Applies changes of state, and releases the lock. */
void ppl_sim_unlock_events(void);

/* ---- page.c ---- */

/** Schedules for the calling thread, and updates the pages of its events. */
void ppl_sim_update_pages(const struct ppl_sim_task *self);

/** Zeroed memory for what mmap() would give of @p event, which may be NULL; or NULL. */
void *ppl_sim_map_for(const struct ppl_sim_event *event, size_t size);

/* ---- ring.c ---- */

void ppl_sim_record_samples(const struct ppl_sim_event *event, uint64_t count);

/** @p type is PERF_RECORD_THROTTLE or PERF_RECORD_UNTHROTTLE. */
void ppl_sim_record_throttle(const struct ppl_sim_event *event, uint32_t type, uint64_t ns);

/** Writes the last records of this process's events that an exec has removed. */
void ppl_sim_record_removals(void);

#endif
