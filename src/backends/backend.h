/*
 * What a backend is: one constant table for each component.
 *
 * A backend describes events and counts a group of them. Baselines, formulas, scaling, software
 * multiplexing and overflow, and state checks belong to the core. Operations return PAPI_OK, or a
 * PAPI error that they have recorded with ppl_fail().
 */
#ifndef PPL_BACKENDS_BACKEND_H
#define PPL_BACKENDS_BACKEND_H

#include "common/formula.h"

#include <papi.h>
#include <papillon.h>

struct perf_event_attr;

/** One native event, as its backend resolved it. It does not move or change until shutdown. */
struct ppl_event {
    const struct ppl_backend_ops *backend; /* the core sets it before resolve */
    uint64_t id;                           /* the backend's to use */
    void *data;       /* the same; NULL or a heap block, which the core frees */
    size_t redundant; /* leading bytes of the name that listings drop, such as "defaultpmu::" */
    bool is_gauge; /* its values are passed on as read; otherwise the core subtracts a baseline */
    papillon_scope_t scope;  /* if it is wider than the thread */
    const char *why_lacking; /* if it can be named but never counted here: a lasting message */
    const char *name;        /* without the component's prefix; the core sets it after resolve */
};

/** One way to count a preset. */
struct ppl_preset_row {
    int code; /* such as PAPI_TOT_CYC */
    enum ppl_derivation derivation;
    const char *operands; /* up to 8 native names, separated by commas */
    const char *formula;  /* over N0, N1, ...; for PPL_POSTFIX and PPL_INFIX only */
    const char *note;     /* optional: how the count departs from the preset's meaning */
};

struct ppl_counter {
    const struct ppl_event *event;
    uint64_t period; /* report an overflow after every so many events; 0 for none */
    unsigned
        bundle; /* multiplexing: those with this number take their turns together; 0 for none */
};

/**
 * Tells the core that counters overflowed: bit i is the group's counter i. It is called on the
 * counted thread, from a signal handler or not, with no lock held; the user's handler may run
 * inside it. @p context is a ucontext_t, or NULL where there is no signal.
 */
typedef void (*ppl_overflow_fn)(uint64_t cookie, uint64_t counters, void *address, void *context);

struct ppl_group_config {
    int domain;        /* PAPI_DOM_ bits, all of them available */
    int granularity;   /* PAPI_GRN_SYS: every task on the CPU */
    long task;         /* whom to count, and to signal; not always the caller */
    int cpu;           /* count only there; -1 for anywhere */
    bool attached;     /* the user named the task, which may be in another process */
    bool inherit;      /* with the threads and children that the task makes later */
    bool multiplex;    /* time-share the counters; asked only if the info has kernel_multiplex */
    bool on_exec;      /* the next start takes effect when the task calls exec */
    uint64_t slice_ns; /* for multiplexing, where the backend can choose */
    ppl_overflow_fn overflowed;
    uint64_t cookie; /* stale ones are harmless */
};

/**
 * One counter's reading. The core zeroes a group's samples at each configure and always passes the
 * same ones, so a backend writes only the fields that it uses.
 */
struct ppl_sample {
    uint64_t value;   /* a running total modulo 2^64, never scaled; or a gauge's value */
    uint64_t enabled; /* multiplexing: running total of the time that it was wanted, in any unit */
    uint64_t running; /* and of the time that it was counted */
    papillon_status_t status; /* with PAPILLON_SCALED, the two times give the share */
    bool is_double;           /* for gauges: the value holds the bits of a double */
};

/** Why a group is read; PAPI_accum() has both reasons at once. */
enum ppl_read_reason {
    PPL_READ_REPORT = 1,  /* the values go to the user */
    PPL_READ_REBASE = 2,  /* a new interval begins, which matters to gauges such as a mean */
    PPL_READ_DISCARD = 4, /* alone: nobody will see them, and no code of a user may run */
};

enum ppl_listing { PPL_NEXT_EVENT, PPL_NEXT_QUALIFIER };

struct ppl_backend_ops {
    const char *name, *short_name, *description;
    const void *variant; /* for components that share their code: tells them apart */
    bool needs_prefix;   /* its events are found only as "component:::event" */
    /** Optional, with needs_prefix: the shapes of name that it is asked about even without it, as
     * patterns for fnmatch() separated by spaces. Other names never start it. */
    const char *bare_names;
    bool scarce_counters;  /* groups can conflict, so multiplexing is of use */
    bool takes_bundles;    /* its multiplexing heeds them; each one fits on the counters */
    bool inherits_all;     /* with inheritance, it also counts the threads that exist already */
    bool is_signal_unsafe; /* it reads through another's library, so no timer may read it */

    /* ---- Under the library's lock: one call at a time, and never during a fork. ---- */

    /**
     * Optional. The first use: sets the capabilities in @p info, and does as little as it can.
     * Domain and granularity come as PAPI_DOM_USER and PAPI_GRN_THR; num_mpx_cntrs, if set, is the
     * most events in a group. A failure is the disabled reason, and the next use tries again.
     */
    int (*probe)(const struct ppl_backend_ops *self, PAPI_component_info_t *info);

    /**
     * Optional. Completes @p info with what is costly to learn, when a user asks for it: counts,
     * PMU names, the domains that this user may count. A failure is shown as the disabled reason.
     */
    int (*inspect)(const struct ppl_backend_ops *self, PAPI_component_info_t *info);

    /**
     * Optional. How many events the listing has now, or an error. For a number that changes or is
     * costly: only a user who wants the whole of the component's info asks for it.
     */
    int (*count_events)(const struct ppl_backend_ops *self);

    /** Optional. Undoes a probe that succeeded. Every group has been closed. */
    void (*shutdown)(void);

    /**
     * Fills in @p event, which comes zeroed but for its backend. PAPI_ENOEVNT means an unknown
     * name, for which the core suggests the nearest; PAPI_EATTR a known event with bad qualifiers,
     * whose message is kept and which users see as PAPI_ENOEVNT.
     */
    int (*resolve)(const char *name, struct ppl_event *event);

    /** Sets the descriptions, units and types in @p info; the core has set the symbol and codes. */
    int (*describe)(const struct ppl_event *event, PAPI_event_info_t *info);

    /**
     * Writes the name that follows @p after in the listing, or the first if that is NULL. For
     * PPL_NEXT_QUALIFIER it is the same event with its next qualifier. False at the end.
     */
    bool (*next)(const struct ppl_backend_ops *self, const struct ppl_event *after,
                 enum ppl_listing step, char *name, size_t size);

    /**
     * For component 0 only. The ways to count a preset, best first, by @p choice from 0; NULL
     * after the last. The core takes the first whose operands resolve.
     */
    const struct ppl_preset_row *(*preset)(int code, size_t choice);

    /** Optional, for component 0. Records why @p code has no row here, and returns the error. */
    int (*explain_missing_preset)(int code);

    /** For a backend with events of a whole core: the calling thread's. */
    int (*own_core)(void);

    /** Optional: as papillon_get_perf_attr(). */
    int (*perf_attr)(const struct ppl_event *event, int domain, int cpu,
                     struct perf_event_attr *attr);

    /**
     * Makes the stopped group in *group, or a new one if that is NULL, hold these counters, at
     * least one. All or nothing: after a failure it counts what it did before. Neither array is
     * kept. An event that could never start in this group is refused here.
     */
    int (*configure)(void **group, const struct ppl_group_config *config,
                     const struct ppl_counter *counters, size_t count);

    /** Optional. Whether the samples of a group that is not multiplexed have times to scale by. */
    bool (*gives_times)(const void *group);

    /** Frees a group that is stopped or that has been through `forked`. Any thread may call. */
    void (*close)(void *group);

    /**
     * Optional. Runs in a forked child, for each group: its counters are the parent's. From now on
     * it gets only reads and a close, and neither may disturb the parent.
     */
    void (*forked)(void *group);

    /* ---- One call at a time for each group, from any thread, and from overflow handlers: no
     * process-wide lock and no heap. The core holds back overflow handlers meanwhile. ---- */

    /**
     * Starts counting, and leaves in @p samples the readings to count from; they come as the last
     * stop left them. PAPI_ECNFLCT if the counters are taken. After a failure it is stopped.
     */
    int (*start)(void *group, struct ppl_sample *samples);

    /** @p reasons are enum ppl_read_reason bits. A program's own signal handler may re-enter it. */
    int (*read)(void *group, struct ppl_sample *samples, unsigned reasons);

    /**
     * Stops, even if it fails, and always takes the last readings, which the user may read later.
     * @p reasons is 0 if they do not go to the user now.
     */
    int (*stop)(void *group, struct ppl_sample *samples, unsigned reasons);

    /** Optional. Each time that an overflow of the running group is delivered. */
    void (*after_overflow)(void *group);

    /** Optional. Before a stopped group's values are reported again: renews those that the user
     * frees. */
    int (*reread)(void *group, struct ppl_sample *samples);

    /** Optional: PAPI_write() on a running group. Without it the answer is PAPI_ENOSUPP. */
    int (*write)(void *group, const long long *values);

    /**
     * Optional, for counters that cannot interrupt. A group with a period gets this call at its
     * start, with *period_ns at 100 us, and then on the counted thread every *period_ns of real
     * time. It may change that, to 0 for no more calls. @return the counters that overflowed.
     */
    uint64_t (*poll)(void *group, uint64_t *period_ns);
};

/** For the probe of a component whose events know no modes and no threads. */
static inline void ppl_covers_whole_system(PAPI_component_info_t *info)
{
    info->default_domain = info->available_domains = PAPI_DOM_ALL;
    info->default_granularity = info->available_granularities = PAPI_GRN_SYS;
}

/** A backend in a link's list, with room for what the core learns of it. */
struct ppl_component {
    const struct ppl_backend_ops *ops;
    PAPI_component_info_t *info; /* apart, so that its page is untouched until the first use */
    int index;
    bool is_disabled, is_probed, is_inspected, has_counted_presets;
};

/** This link and machine's components, CPU first, up to a row without ops. */
struct ppl_component *ppl_linked_components(void);

#endif
