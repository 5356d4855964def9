/**
 * @file
 * The calls that Papillon adds to PAPI. Those that return int give a PAPI error code on failure.
 */
#ifndef PAPILLON_H
#define PAPILLON_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The longest event name, in bytes. A longer one is refused. */
#define PAPILLON_MAX_NAME_LENGTH 4095

/** How far a value can be trusted, best first. A derived value has the worst of its operands. */
typedef enum {
    PAPILLON_EXACT,  /**< counted all the time */
    PAPILLON_SCALED, /**< an estimate from the share of the time in which it was counted */
    PAPILLON_STALE,  /**< the source has stopped updating; this is its last value */
    PAPILLON_ABSENT  /**< there is no measurement behind the value */
} papillon_status_t;

/** Where values come from. */
typedef enum {
    PAPILLON_MEASURED,  /**< the real machine */
    PAPILLON_SIMULATED, /**< a simulator; they say nothing about the program's code */
    PAPILLON_TRACED     /**< the program's own instructions, on a model of a machine */
} papillon_origin_t;

/** What is known about one value of an event set. */
typedef struct {
    papillon_status_t status;
    papillon_origin_t origin;
    double share;  /**< of the interval, from 0 to 1, in which the event was counted */
    int is_double; /**< the long long holds the bits of a double */
} papillon_quality_t;

/** Whose activity an event covers, narrowest first. */
typedef enum {
    PAPILLON_THREAD,
    PAPILLON_CORE,
    PAPILLON_PROCESS,
    PAPILLON_SOCKET,
    PAPILLON_DEVICE,
    PAPILLON_NODE
} papillon_scope_kind_t;

/** Threads that count an event in one scope at one time see the same activity. */
typedef struct {
    papillon_scope_kind_t kind;
    int instance; /**< which core, socket or device of the node, or -1 if unknown; otherwise 0 */
} papillon_scope_t;

/** Papillon's own version, such as "0.2.0". PAPI_VERSION is that of the interface. */
const char *papillon_version(void);

/**
 * The cause and the remedy of the calling thread's latest failure, or "" if it has had none.
 * Successes leave it alone. The text is overwritten by the thread's next failure.
 */
const char *papillon_last_error(void);

/**
 * The problems that PAPI_library_init() passed over, such as bad lines of an event file, by
 * @p index from 0; NULL after the last. The texts last until PAPI_shutdown().
 */
const char *papillon_warning(int index);

/** Where this process's values come from. Needs no PAPI_library_init(). */
papillon_origin_t papillon_origin(void);

/** What the traced source models: "all", "caches", "branches" or "none". "" for other origins. */
const char *papillon_models(void);

/** A process's place in a parallel job. */
typedef struct papillon_job {
    long rank;       /**< -1 if no launcher gives one */
    long size;       /**< -1 if it is not known */
    unsigned key;    /**< The same in all ranks of the job */
    int is_parallel; /**< It is one rank of several, as far as can be told */
    int is_named;    /**< The launcher names its jobs, so that another job has another key */
} papillon_job_t;

/** What mpirun, srun or their like say of this process. Needs no PAPI_library_init(). */
papillon_job_t papillon_job(void);

/**
 * The scope of an event, as the calling thread would count it in a set that is not attached. A
 * preset or user-defined event has the widest of its operands.
 */
int papillon_get_scope(int code, papillon_scope_t *scope);

/**
 * Describes the values that the latest PAPI_read(), PAPI_accum() or PAPI_stop() of @p set gave.
 * @p qualities needs one element for each event. Safe in an overflow handler.
 */
int papillon_get_quality(int set, papillon_quality_t *qualities);

/**
 * The one word that reports show: "absent" or "stale" if the value is; otherwise "simulated" or
 * "traced" if it is; otherwise "scaled" or "exact".
 */
const char *papillon_quality_name(const papillon_quality_t *quality);

/**
 * An event's whole name, which may be too long for PAPI_event_code_to_name(); NULL for a bad code.
 * The text lasts until PAPI_shutdown().
 */
const char *papillon_event_name(int code);

/**
 * Like PAPI_start(), for a set attached to a task that has yet to call exec: counting begins at
 * the exec. If the counters turn out to be taken then, reads give PAPI_ECNFLCT.
 */
int papillon_start_on_exec(int set);

/**
 * Which of these events the counters can hold at once, without multiplexing: in a new set for
 * PAPI_NULL, or else with the events and options of @p set, which may be running and is not
 * changed. Each is tried beside the earlier ones that fit, and a repeat fits. @p verdicts is NULL,
 * or gets for each PAPI_OK, PAPI_ECNFLCT if there is no room, or another error of PAPI_add_event().
 * While a set that is not multiplexed is counting hardware events of the calling thread, Linux
 * cannot tell what the NMI watchdog or another program holds. The answer, like an add then, is for
 * empty counters: a refusal stands, but events that fit may be refused by a later add or start.
 * @return PAPI_OK if all fit, the set's own too; otherwise a refusal, the first of any verdicts.
 */
int papillon_which_fit(int set, const int *codes, int count, int *verdicts);

/**
 * Has these events of a stopped set take their turns together when it is multiplexed, so that
 * their ratios are of the same times. If one shares a counter with those of an earlier call, all
 * are kept together. PAPI_ECNFLCT, and no change, if they do not fit at once.
 */
int papillon_keep_together(int set, const int *codes, int count);

struct perf_event_attr;

/**
 * For tools that call perf_event_open() themselves: how to ask for an event of a task on one
 * @p cpu, in the PAPI_DOM_ modes of @p domain unless its name has others. It sets the type, the
 * configs, the exclude_ flags, precise_ip, and any period or frequency in the name; nothing else.
 * PAPI_ENOEVNT if that CPU's kind of core lacks it. PAPI_ENOSUPP unless it is one plain counter.
 */
int papillon_get_perf_attr(int code, int domain, int cpu, struct perf_event_attr *attr);

#ifdef __cplusplus
}
#endif

#endif
