/* What the files of the Blue Gene/Q backend share. */
#ifndef PPL_BACKENDS_BGQ_H
#define PPL_BACKENDS_BGQ_H

#include "backends/backend.h"
#include "common/error.h"
#include "common/spin.h"

#include <bgpm/include/bgpm.h>

/* In a group; the core holds sets to it. An overflow vector has a bit for each. */
enum { BGQ_MOST_EVENTS = 64 };

enum { BGQ_NO_SET = -1 };

#define BGQ_BOTH_DOMAINS (PAPI_DOM_USER | PAPI_DOM_KERNEL)

/** The id of a struct ppl_event is BGPM's id, with an opcode mask in the upper half. */
#define BGQ_EVENT_ID(event) ((unsigned)((event)->id & UINT32_MAX))
#define BGQ_EVENT_MASK(event) ((event)->id >> 32)

/** All that BGPM must be told about one event. A set is only ever built from these. */
struct bgq_counter {
    unsigned id;
    uint64_t mask, period;
    unsigned index; /* in the BGPM set that counts it now */
};

struct bgq_group {
    const struct bgq_unit *unit;
    struct bgq_home *home;
    struct bgq_group *next;        /* of the same home */
    struct bgq_group *next_member; /* of the BGPM set that is being built */

    struct ppl_group_config config;
    bool is_armed;
    unsigned count;
    struct bgq_counter counters[BGQ_MOST_EVENTS];

    int handle;     /* its own BGPM set, which reserves what it needs */
    int counted_by; /* the BGPM set that counts for it now */
    bool running;
    bool interrupted;                           /* it lost its counters while it ran */
    bool is_giving_way;                         /* to the group that is to replace it */
    bool closed;                                /* by a caller who could not delete its set */
    bool orphaned;                              /* its thread is gone */
    struct ppl_sample totals[BGQ_MOST_EVENTS];  /* the latest reading */
    struct ppl_sample carried[BGQ_MOST_EVENTS]; /* the part of that from earlier BGPM sets */
    uint64_t reported[BGQ_MOST_EVENTS];         /* the part that overflow calls have stood for */
};

/** A hardware thread. BGPM lets only the one that made a set control or delete it. */
struct bgq_home {
    ppl_spin lock; /* over this and its groups */
    /* Taken after its own: keeps the core's other threads from taking banks, or a prefetcher mode,
     * that this one has let go of only to build its sets again. */
    ppl_spin *core_lock;
    struct bgq_group *groups; /* only the owner changes the list */
    bool is_claimed;          /* by a thread, its owner */
    bool holds_excess;        /* banks or a prefetcher mode that no set needs any more */

    /** The set on its Punit counters. */
    struct bgq_live {
        bool counting, shared, multiplexed;
        unsigned handle;
        unsigned clock; /* the index of a cycle counter for groups that expect multiplexing */
    } live;
};

/** How a kind of unit is shared. Each runs with BGPM quiet and the group's home locked. */
struct bgq_driver {
    /** On the owner: checks the events, and gives the group its own set if it needs one. */
    int (*build)(struct bgq_group *group);
    /** On the owner. The totals come zeroed, and are left as the readings to count from. */
    int (*start)(struct bgq_group *group);
    /** Brings the totals up to date. */
    int (*read)(struct bgq_group *group);
    /** As read, and ends the run even if that fails. */
    int (*stop)(struct bgq_group *group);
};

extern const struct bgq_driver ppl_bgq_punit_driver, ppl_bgq_node_driver, ppl_bgq_network_driver,
    ppl_bgq_kernel_driver;

/** What differs between the five components. */
struct bgq_unit {
    const struct bgq_driver *driver;
    unsigned first_id, last_id;
    int counters;
    bool interrupts, multiplexes;
};

/* ---- library.c ---- */

struct bgq_thread {
    struct bgq_home *home;
    bool must_disable; /* we called Bgpm_Init(), not the program */
    bool in_handler, exit_is_near;
};

extern PPL_THREAD_LOCAL struct bgq_thread ppl_bgq_self PPL_HIDDEN;

/** The program's own settings for BGPM's errors. */
struct bgq_switches {
    ushort print, exit, dump;
};

/** Keeps BGPM from printing or ending the process, until ppl_bgq_restore(). */
struct bgq_switches ppl_bgq_hush(void);
void ppl_bgq_restore(struct bgq_switches switches);

/** Gives PAPI_OK for success and warnings; otherwise records why @p call failed. */
int ppl_bgq_check(int result, const char *call);
#define BGQ_TRY(function, ...) ppl_bgq_check(function(__VA_ARGS__), #function)

/** @return what ppl_bgq_unlock() needs: NULL if the caller held it already. */
ppl_spin *ppl_bgq_lock(ppl_spin *lock);
void ppl_bgq_unlock(ppl_spin *taken);

/** Refuses, inside BGPM's signal handler, a step that makes or deletes a set. */
int ppl_bgq_check_outside_handler(void);

/* ---- sets.c ---- */

/** Makes a BGPM set in *handle, which stays as it was on failure. */
int ppl_bgq_create_set(int *handle);

/** Deletes the set in *handle, if there is one. */
void ppl_bgq_delete_set(int *handle);

/** Gives the group its own set of its events, after the event @p leader unless that is 0. */
int ppl_bgq_build_plain(struct bgq_group *group, unsigned leader);

/** Builds a group's set again, if that is possible. Otherwise its next start tries. */
void ppl_bgq_rebuild(struct bgq_group *group);

/** Stops the group if it runs, for a caller who does not want its counts. */
void ppl_bgq_abandon_run(struct bgq_group *group);

/** Reads an event that only grows, unless somebody else has cleared it since *value was read. */
int ppl_bgq_read_growing(int handle, unsigned index, uint64_t *value);

/**
 * Each new BGPM set begins its periods afresh. This reports, in the owner's start or stop, an
 * overflow that the periods cut short in that way add up to.
 */
void ppl_bgq_make_up_overflow(struct bgq_group *group);

void ppl_bgq_on_overflow(int handle, uint64_t address, uint64_t counters,
                         const ucontext_t *context);

/* ---- threads.c ---- */

/** Makes BGPM usable on the calling thread until it exits. */
int ppl_bgq_join(void);

/** Gives the calling thread its hardware thread, in ppl_bgq_self.home. */
int ppl_bgq_claim_home(void);

/** On the owner, locked: frees closed groups and what they held, and the home if none is left. */
void ppl_bgq_tidy(struct bgq_home *home);

void ppl_bgq_forked(void *handle);

/** Ends the calling thread's use of BGPM. */
void ppl_bgq_leave(void);

static inline bool ppl_bgq_is_owner(const struct bgq_group *group)
{
    return !group->orphaned && group->home == ppl_bgq_self.home;
}

/* ---- groups.c: the operations of struct ppl_backend_ops with these names ---- */

int ppl_bgq_configure(void **handle, const struct ppl_group_config *config,
                      const struct ppl_counter *counters, size_t count);
void ppl_bgq_close(void *handle);
int ppl_bgq_start(void *handle, struct ppl_sample *samples);
int ppl_bgq_read(void *handle, struct ppl_sample *samples, unsigned reasons);
int ppl_bgq_stop(void *handle, struct ppl_sample *samples, unsigned reasons);

/* ---- events.c and presets.c: the same ---- */

int ppl_bgq_resolve(const char *name, struct ppl_event *event);
int ppl_bgq_describe(const struct ppl_event *event, PAPI_event_info_t *info);
bool ppl_bgq_next(const struct ppl_backend_ops *self, const struct ppl_event *after,
                  enum ppl_listing step, char *name, size_t size);
const struct ppl_preset_row *ppl_bgq_preset(int code, size_t choice);

/* ---- The drivers ---- */

/** On the owner: deletes a stopped group's own set, after taking a Punit one off the counters. */
void ppl_bgq_release_set(struct bgq_group *group);

/** On the owner, if no Punit group runs: stops the counters, and gives back what is not needed. */
void ppl_bgq_settle_punit(struct bgq_home *home);

/** Gives up the links if @p home controls them. False if it must keep them for another thread. */
bool ppl_bgq_release_links(const struct bgq_home *home);

#endif
