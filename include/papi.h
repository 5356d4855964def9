/**
 * @file
 * The PAPI 7.2 interface, as Papillon implements it. papillon.h has the calls that Papillon adds.
 *
 * @code
 * int set = PAPI_NULL;
 * long long faults;
 * if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT ||
 *     PAPI_create_eventset(&set) != PAPI_OK ||
 *     PAPI_add_named_event(set, "perf::PAGE-FAULTS") != PAPI_OK || PAPI_start(set) != PAPI_OK)
 *     fprintf(stderr, "%s\n", papillon_last_error());
 * work();
 * PAPI_stop(set, &faults);
 * @endcode
 *
 * Unless its comment says otherwise, a call returns PAPI_OK or a negative error code, and
 * papillon_last_error() then gives the cause and the remedy. Every call gives PAPI_EINVAL for a
 * NULL that it cannot use and PAPI_ENOEVST for an unknown event set, and most need
 * PAPI_library_init() first. Any thread may make any call, but only one at a time may use a set.
 */
#ifndef PAPILLON_PAPI_H
#define PAPILLON_PAPI_H

/* Programs rely on getting these through this file. */
#include <limits.h>
#include <signal.h>
#include <sys/types.h>

#include "papiStdEventDefs.h"

/* Counts are long long, which C89 and C++98 have only as an extension. */
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wlong-long"
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** @name Version
 * @{ */

#define PAPI_VERSION_NUMBER(major, minor, revision, increment) \
    (((major) << 24) | ((minor) << 16) | ((revision) << 8) | (increment))
#define PAPI_VERSION_MAJOR(version) (((version) >> 24) & 0xFF)
#define PAPI_VERSION_MINOR(version) (((version) >> 16) & 0xFF)
#define PAPI_VERSION_REVISION(version) (((version) >> 8) & 0xFF)
#define PAPI_VERSION_INCREMENT(version) (0xFF & (version))

/* Build scripts match the text of this line. */
/* clang-format off */
#define PAPI_VERSION PAPI_VERSION_NUMBER(7,2,0,0)
/* clang-format on */

/** What PAPI_library_init() takes and returns. */
#define PAPI_VER_CURRENT (PAPI_VERSION & 0xFFFF0000)

/** @}
 * @name Error codes
 * @{ */

#define PAPI_OK 0                /**< success */
#define PAPI_EINVAL (-1)         /**< a bad argument, or a call that the set's state rules out */
#define PAPI_ENOMEM (-2)         /**< out of memory */
#define PAPI_ESYS (-3)           /**< the operating system refused a request */
#define PAPI_ECMP (-4)           /**< the component cannot do this */
#define PAPI_ESBSTR PAPI_ECMP    /**< an older name */
#define PAPI_ECLOST (-5)         /**< the counters were taken away */
#define PAPI_EBUG (-6)           /**< a fault in the library */
#define PAPI_ENOEVNT (-7)        /**< no such event, or none on this machine */
#define PAPI_ECNFLCT (-8)        /**< the event cannot be counted beside the others */
#define PAPI_ENOTRUN (-9)        /**< the set is stopped */
#define PAPI_EISRUN (-10)        /**< the set is running */
#define PAPI_ENOEVST (-11)       /**< no such event set */
#define PAPI_ENOTPRESET (-12)    /**< the code is not that of a preset */
#define PAPI_ENOCNTR (-13)       /**< the machine has no counters */
#define PAPI_EMISC (-14)         /**< a failure that has no code of its own */
#define PAPI_EPERM (-15)         /**< the user lacks permission */
#define PAPI_ENOINIT (-16)       /**< PAPI_library_init() has not been called */
#define PAPI_ENOCMP (-17)        /**< no such component, or the set has none yet */
#define PAPI_ENOSUPP (-18)       /**< the machine does not support this */
#define PAPI_ENOIMPL (-19)       /**< the library does not implement this */
#define PAPI_EBUF (-20)          /**< a buffer is too small */
#define PAPI_EINVAL_DOM (-21)    /**< the counting domain is not available */
#define PAPI_EATTR (-22)         /**< a qualifier of the event is wrong or missing */
#define PAPI_ECOUNT (-23)        /**< too many events */
#define PAPI_ECOMBO (-24)        /**< the options do not go together */
#define PAPI_ECMP_DISABLED (-25) /**< the event's component is disabled */
#define PAPI_EDELAY_INIT (-26)   /**< the component starts on first use */
#define PAPI_EMULPASS (-27)      /**< the event needs several runs of the program */
#define PAPI_PARTIAL (-28)       /**< only part of the component works */
#define PAPI_NUM_ERRORS 29       /**< the codes above, PAPI_OK included */

/** A fixed phrase for an error code, or NULL for any other number. Do not change or free it. */
char *PAPI_strerror(int code);
#define PAPI_descr_error(code) PAPI_strerror(code)

/** Prints @p prefix, unless it is NULL or empty, and the latest failure to stderr. */
void PAPI_perror(const char *prefix);

#define PAPI_QUIET 0      /**< failures are only returned; the default */
#define PAPI_VERB_ECONT 1 /**< failures are also printed to stderr */
#define PAPI_VERB_ESTOP 2 /**< the same; the library never ends the program */

/** Chooses one of the three levels above. Needs no PAPI_library_init(). */
int PAPI_set_debug(int level);

/** @}
 * @name Limits and plain types
 * @{ */

/* Sizes of text fields, with the terminating NUL. */
#define PAPI_MIN_STR_LEN 64
#define PAPI_MAX_STR_LEN 128
#define PAPI_2MAX_STR_LEN 256
#define PAPI_HUGE_STR_LEN 1024

#define PAPI_PMU_MAX 80        /**< PMU names in PAPI_component_info_t */
#define PAPI_MAX_INFO_TERMS 12 /**< operands in PAPI_event_info_t */
#define PAPI_MAX_COMP_QUALS 8  /**< qualifiers in PAPI_event_info_t */
#define PAPI_INIT_SLOTS 64     /**< has no effect; the number of event sets is not limited by it */

/* Macros, because programs write "unsigned long_long". */
#define long_long long long
#define u_long_long unsigned long long

/** An address in the program. */
typedef void *vptr_t;

/** @}
 * @name Initialisation
 * @{ */

#define PAPI_NOT_INITED 0
#define PAPI_LOW_LEVEL_INITED 1    /**< by PAPI_library_init() */
#define PAPI_HIGH_LEVEL_INITED 2   /**< never set */
#define PAPI_THREAD_LEVEL_INITED 4 /**< by PAPI_thread_init(), a rate call or a region call */

/**
 * Prepares the library. Repeating it changes nothing, except in a forked child, which starts
 * afresh. A component that cannot work does not make it fail: see PAPI_get_component_info().
 * @param version PAPI_VER_CURRENT
 * @return PAPI_VER_CURRENT, not PAPI_OK; PAPI_EINVAL for a release before 5.7 or after this.
 */
int PAPI_library_init(int version);

/** The PAPI_*_INITED bits. */
int PAPI_is_initialized(void);

/**
 * Stops and frees all event sets, and forgets threads, native event codes and user-defined
 * events. PAPI_library_init() may follow.
 */
void PAPI_shutdown(void);

/** @}
 * @name Components
 * A component is one source of events. Component 0 counts the CPU, and calls that take no
 * component mean that one.
 * @{ */

/** What a component is and what it can do. */
typedef struct _papi_component_option {
    char name[PAPI_MAX_STR_LEN]; /**< as in "name:::EVENT" */
    char short_name[PAPI_MIN_STR_LEN];
    char description[PAPI_MAX_STR_LEN];
    char version[PAPI_MIN_STR_LEN];
    char support_version[PAPI_MIN_STR_LEN]; /**< of the library that it builds on */
    char kernel_version[PAPI_MIN_STR_LEN];
    char disabled_reason[PAPI_HUGE_STR_LEN];
    int disabled; /**< 0 if it is usable */
    char partially_disabled_reason[PAPI_HUGE_STR_LEN];
    int partially_disabled; /**< some of its events cannot be counted */
    int initialized;
    int CmpIdx;        /**< its index */
    int num_cntrs;     /**< events that it counts at once */
    int num_mpx_cntrs; /**< the same for a multiplexed set */
    int num_preset_events;
    int num_native_events;
    int default_domain; /**< PAPI_DOM_ bits */
    int available_domains;
    int default_granularity; /**< PAPI_GRN_ bits */
    int available_granularities;
    int hardware_intr_sig; /**< the signal that reports an overflow */
    int component_type;
    char *pmu_names[PAPI_PMU_MAX]; /**< as in "pmu::EVENT"; unused ones are NULL */
    int reserved[8];
    unsigned int hardware_intr : 1;      /**< a counter interrupts when it overflows */
    unsigned int precise_intr : 1;       /**< and names the exact instruction */
    unsigned int posix1b_timers : 1;     /**< uses POSIX timers */
    unsigned int kernel_profile : 1;     /**< the kernel takes the samples of a profile */
    unsigned int kernel_multiplex : 1;   /**< the kernel time-shares the counters */
    unsigned int fast_counter_read : 1;  /**< counters are read without a system call */
    unsigned int fast_real_timer : 1;    /**< so is real time */
    unsigned int fast_virtual_timer : 1; /**< so is CPU time */
    unsigned int attach : 1;             /**< supports PAPI_attach() */
    unsigned int attach_must_ptrace : 1; /**< which needs the right to trace the task */
    unsigned int cntr_umasks : 1;        /**< events take qualifiers */
    unsigned int cpu : 1;                /**< supports PAPI_CPU_ATTACH */
    unsigned int inherit : 1;            /**< supports PAPI_INHERIT */
    unsigned int reserved_bits : 19;
} PAPI_component_info_t;

/** The number of components, disabled ones included. Needs no PAPI_library_init(). */
int PAPI_num_components(void);

/**
 * Describes a component, which it starts if nothing has used it yet; NULL for a bad index.
 * The library owns the result, which lasts until PAPI_shutdown().
 */
const PAPI_component_info_t *PAPI_get_component_info(int component);

/** The index of the component with exactly this name, or PAPI_ENOCMP. */
int PAPI_get_component_index(const char *name);

/** Keeps a component from starting. Call it before PAPI_library_init(); later: PAPI_ENOINIT. */
int PAPI_disable_component(int component);
int PAPI_disable_component_by_name(const char *name);

/** The number of events that a component counts at once. */
int PAPI_num_cmp_hwctrs(int component);
int PAPI_num_hwctrs(void);

/** @}
 * @name Events
 * An event is a preset (papiStdEventDefs.h), a native event of a component, or one that the file
 * named by the environment variable PAPI_USER_EVENTS_FILE defines. A native event's name has the
 * form [component:::][pmu::]EVENT[:qualifier]... Its code is handed out on first use, differs
 * between runs and lasts until PAPI_shutdown().
 * @{ */

#define IS_NATIVE(code) ((((code) >> 30) & 3) == 1)
#define IS_PRESET(code) ((((code) >> 30) & 3) == 2)
#define IS_USER_DEFINED(code) ((((code) >> 30) & 3) == 3)

/** How PAPI_enum_event() moves on. */
enum {
    PAPI_ENUM_EVENTS,            /**< to the next event of the same kind */
    PAPI_ENUM_FIRST,             /**< to the first event of the same kind */
    PAPI_PRESET_ENUM_FIRST_COMP, /**< to the first preset of a component other than the CPU */
    PAPI_PRESET_ENUM_AVAIL,      /**< to the next available preset */

    /* The classes of presets. Do not enumerate with them: test PAPI_event_info_t.event_type. */
    PAPI_PRESET_ENUM_MSC,
    PAPI_PRESET_ENUM_INS,
    PAPI_PRESET_ENUM_IDL,
    PAPI_PRESET_ENUM_BR,
    PAPI_PRESET_ENUM_CND,
    PAPI_PRESET_ENUM_MEM,
    PAPI_PRESET_ENUM_CACH,
    PAPI_PRESET_ENUM_L1,
    PAPI_PRESET_ENUM_L2,
    PAPI_PRESET_ENUM_L3,
    PAPI_PRESET_ENUM_TLB,
    PAPI_PRESET_ENUM_FP,

    PAPI_PRESET_ENUM_CPU,       /**< to the next preset of the CPU */
    PAPI_PRESET_ENUM_CPU_AVAIL, /**< to the next available preset of the CPU */
    PAPI_NTV_ENUM_UMASKS,       /**< to the same native event with its next qualifier */

    /* For CPUs that Papillon does not support; they give PAPI_EINVAL. */
    PAPI_NTV_ENUM_UMASK_COMBOS,
    PAPI_NTV_ENUM_IARR,
    PAPI_NTV_ENUM_DARR,
    PAPI_NTV_ENUM_OPCM,
    PAPI_NTV_ENUM_IEAR,
    PAPI_NTV_ENUM_DEAR,
    PAPI_NTV_ENUM_GROUPS
};
#define PAPI_ENUM_ALL 0                    /**< the same as PAPI_ENUM_EVENTS */
#define PAPI_NTV_GROUP_AND_MASK 0x00FF0000 /**< for PAPI_NTV_ENUM_GROUPS */
#define PAPI_NTV_GROUP_SHIFT 16

/* Bits of PAPI_event_info_t.event_type. */
#define PAPI_PRESET_BIT_MSC (1 << 4)   /**< miscellaneous */
#define PAPI_PRESET_BIT_INS (1 << 5)   /**< instructions */
#define PAPI_PRESET_BIT_IDL (1 << 6)   /**< idle and stalled cycles */
#define PAPI_PRESET_BIT_BR (1 << 7)    /**< branches */
#define PAPI_PRESET_BIT_CND (1 << 8)   /**< conditional instructions */
#define PAPI_PRESET_BIT_MEM (1 << 9)   /**< memory */
#define PAPI_PRESET_BIT_CACH (1 << 10) /**< any cache */
#define PAPI_PRESET_BIT_L1 (1 << 11)   /**< the level 1 cache */
#define PAPI_PRESET_BIT_L2 (1 << 12)   /**< the level 2 cache */
#define PAPI_PRESET_BIT_L3 (1 << 13)   /**< the level 3 cache */
#define PAPI_PRESET_BIT_TLB (1 << 14)  /**< address translation */
#define PAPI_PRESET_BIT_FP (1 << 15)   /**< floating point */

#define PAPI_DERIVED 0x1 /**< a flag for programs' own use; no call reports it */

/** What an event belongs to. */
enum { PAPI_LOCATION_CORE, PAPI_LOCATION_CPU, PAPI_LOCATION_PACKAGE, PAPI_LOCATION_UNCORE };

/** What the bits of an event's long long mean. */
enum {
    PAPI_DATATYPE_INT64,
    PAPI_DATATYPE_UINT64,
    PAPI_DATATYPE_FP64, /**< a double; copy it out with memcpy() */
    PAPI_DATATYPE_BIT64 /**< flags */
};

enum {
    PAPI_VALUETYPE_RUNNING_SUM, /**< a count, which starts at 0 */
    PAPI_VALUETYPE_ABSOLUTE     /**< a level, such as a temperature */
};

/** The time that a value covers. */
enum {
    PAPI_TIMESCOPE_SINCE_START,
    PAPI_TIMESCOPE_SINCE_LAST,
    PAPI_TIMESCOPE_UNTIL_NEXT,
    PAPI_TIMESCOPE_POINT
};

/** When a value changes. */
enum {
    PAPI_UPDATETYPE_ARBITRARY,
    PAPI_UPDATETYPE_PUSH,     /**< when its source says so */
    PAPI_UPDATETYPE_PULL,     /**< when it is read */
    PAPI_UPDATETYPE_FIXEDFREQ /**< update_freq times a second */
};

/** The description of an event. */
typedef struct event_info {
    unsigned int event_code;
    char symbol[PAPI_HUGE_STR_LEN]; /**< its name */
    char short_descr[PAPI_MIN_STR_LEN];
    char long_descr[PAPI_HUGE_STR_LEN];
    int component_index;
    char units[PAPI_MIN_STR_LEN]; /**< empty for a plain count */
    int location;                 /**< PAPI_LOCATION_ */
    int data_type;                /**< PAPI_DATATYPE_ */
    int value_type;               /**< PAPI_VALUETYPE_ */
    int timescope;                /**< PAPI_TIMESCOPE_ */
    int update_type;              /**< PAPI_UPDATETYPE_ */
    int update_freq;

    /* For presets and user-defined events. */
    unsigned int count;              /**< of its native operands; 0 if it is not available */
    unsigned int event_type;         /**< PAPI_PRESET_BIT_ bits */
    char derived[PAPI_MIN_STR_LEN];  /**< the kind of formula: NOT_DERIVED, DERIVED_ADD... */
    char postfix[PAPI_2MAX_STR_LEN]; /**< the formula of DERIVED_POSTFIX, such as "N0|N1|+|" */
    unsigned int code[PAPI_MAX_INFO_TERMS];            /**< of each operand */
    char name[PAPI_MAX_INFO_TERMS][PAPI_2MAX_STR_LEN]; /**< of each operand */
    char note[PAPI_HUGE_STR_LEN];                      /**< caveats on this machine */

    /* For presets of components other than the CPU, which Papillon does not have. */
    int num_quals;
    char quals[PAPI_MAX_COMP_QUALS][PAPI_HUGE_STR_LEN];
    char quals_descrs[PAPI_MAX_COMP_QUALS][PAPI_HUGE_STR_LEN];
} PAPI_event_info_t;

/**
 * Finds an event by name. A preset is found even where it is not available.
 * @return PAPI_ENOEVNT for an unknown name; papillon_last_error() suggests the nearest one.
 */
int PAPI_event_name_to_code(const char *name, int *code);

/**
 * Writes an event's name to @p name, which has PAPI_MAX_STR_LEN bytes. papillon_event_name() also
 * gives longer names.
 */
int PAPI_event_code_to_name(int code, char *name);

/** Describes an event, available or not. */
int PAPI_get_event_info(int code, PAPI_event_info_t *info);

/** The index of the component that counts an event. */
int PAPI_get_event_component(int code);
#define PAPI_COMPONENT_INDEX(code) PAPI_get_event_component(code)

/**
 * PAPI_OK if the event is available, which means that adding it to an empty set would succeed
 * on this machine now; otherwise the error that the add would give.
 */
int PAPI_query_event(int code);
int PAPI_query_named_event(const char *name);

/**
 * Replaces @p *code with the next event. Start from PAPI_PRESET_MASK, PAPI_NATIVE_MASK or
 * PAPI_UE_MASK with PAPI_ENUM_FIRST, and go on until the result is not PAPI_OK.
 */
int PAPI_enum_event(int *code, int modifier);

/** The same within one component; PAPI_ENOCMP if it is disabled. */
int PAPI_enum_cmp_event(int *code, int modifier, int component);

/** @}
 * @name Event sets
 * A set is a list of events that start, stop and are read together. It may mix components, and
 * several sets may run on one thread while there are counters for them. It counts the thread
 * that added its events. Calls that change it give PAPI_EISRUN while it runs, and leave it as it
 * was if they fail.
 * @{ */

#define PAPI_NULL (-1) /**< no event set */

/* Bits of PAPI_state(). */
#define PAPI_STOPPED 0x01
#define PAPI_RUNNING 0x02
#define PAPI_PAUSED 0x04   /**< never set */
#define PAPI_NOT_INIT 0x08 /**< never set */
#define PAPI_OVERFLOWING 0x10
#define PAPI_PROFILING 0x20
#define PAPI_MULTIPLEXING 0x40
#define PAPI_ATTACHED 0x80
#define PAPI_CPU_ATTACHED 0x100

/** Makes an empty set. @p *set must be PAPI_NULL on entry, and gets the lowest free handle. */
int PAPI_create_eventset(int *set);

/** Removes a stopped set's events, overflow, profiling and options. */
int PAPI_cleanup_eventset(int set);

/** Frees an empty set and stores PAPI_NULL in @p *set. PAPI_EINVAL if it still has events. */
int PAPI_destroy_eventset(int *set);

/** Gives a new set a component, as its first event would, so that options can be set first. */
int PAPI_assign_eventset_component(int set, int component);

/** The set's first component, or PAPI_ENOCMP if it has none yet. */
int PAPI_get_eventset_component(int set);

/**
 * Appends an event. Events that need the same native event share its counter.
 * @return PAPI_ENOEVNT if this machine lacks it, PAPI_EPERM if this user may not count it,
 * PAPI_ECNFLCT if the set has it already or has no counter left for it.
 */
int PAPI_add_event(int set, int code);
int PAPI_add_named_event(int set, const char *name);

/**
 * Appends events in order, up to the first that fails.
 * @return PAPI_OK if all were added, the error if none was, or else the positive number added.
 */
int PAPI_add_events(int set, int *codes, int count);

/** Removes an event; later ones move up. PAPI_EINVAL if the set does not have it. */
int PAPI_remove_event(int set, int code);
int PAPI_remove_named_event(int set, const char *name);

/** Removes events in order, and returns as PAPI_add_events() does. */
int PAPI_remove_events(int set, int *codes, int count);

/** The number of events in the set. */
int PAPI_num_events(int set);

/**
 * Lists the set's events. @p *count is the room in @p codes on entry and the number stored on
 * return. With no room, @p codes may be NULL and @p *count gets the number of events.
 */
int PAPI_list_events(int set, int *codes, int *count);

/** Stores PAPI_STOPPED or PAPI_RUNNING, with the other bits that apply. */
int PAPI_state(int set, int *status);

/** @}
 * @name Counting
 * @p values has one element for each event, in the order in which they were added.
 * papillon_get_quality() says how far each can be trusted.
 * @{ */

/**
 * Starts counting from 0. Running sets never disturb each other: a set that does not fit beside
 * them gives PAPI_ECNFLCT.
 */
int PAPI_start(int set);

/** Stops counting and stores the counts, unless @p values is NULL. They stay readable. */
int PAPI_stop(int set, long long *values);

/** Stores the counts so far, or those of the last stop. Safe in an overflow handler. */
int PAPI_read(int set, long long *values);

/** The same, and stores PAPI_get_real_cyc() in @p *cycles. */
int PAPI_read_ts(int set, long long *values, long long *cycles);

/** Adds the counts to @p values and goes on counting from 0. */
int PAPI_accum(int set, long long *values);

/** Sets the counts to 0. A running set keeps running. */
int PAPI_reset(int set);

/** Writes to events that are settings, such as a power cap. CPU counters give PAPI_ENOSUPP. */
int PAPI_write(int set, long long *values);

/** @}
 * @name Multiplexing
 * A multiplexed set may have more events than there are counters. They take turns, and each value
 * is an estimate, scaled up from its share of the time. No set is time-shared unless it asks.
 * @{ */

#define PAPI_MULTIPLEX_DEFAULT 0x0  /**< the kernel rotates the events, where it can */
#define PAPI_MULTIPLEX_FORCE_SW 0x1 /**< the library rotates them, on a timer signal */

/** Returns PAPI_OK; multiplexing needs no preparation. */
int PAPI_multiplex_init(void);

/** Multiplexes a stopped set, before or after its events are added. PAPI_EINVAL if it is. */
int PAPI_set_multiplex(int set);

/** 1 if the set is multiplexed; otherwise 0, also for a bad handle. */
int PAPI_get_multiplex(int set);

/** @}
 * @name Overflow and profiling
 * @{ */

#define PAPI_OVERFLOW_FORCE_SW 0x40 /**< check on a timer: at most one call for each tick */
#define PAPI_OVERFLOW_HARDWARE 0x80 /**< let the counter interrupt; the same as 0 */

/**
 * Runs in a signal handler, on the thread that the set counts.
 * @param address the interrupted instruction
 * @param vector a bit for each counter that overflowed; see PAPI_get_overflow_event_index()
 * @param context the signal's ucontext_t
 */
typedef void (*PAPI_overflow_handler_t)(int set, void *address, long long vector, void *context);

/**
 * Calls @p handler each time that an event of a stopped set has counted another @p threshold.
 * A threshold of 0 disarms the event. A set has one handler, the latest, and one mode. Derived
 * events need PAPI_OVERFLOW_FORCE_SW, and attached sets give PAPI_EINVAL.
 */
int PAPI_overflow(int set, int code, int threshold, int flags, PAPI_overflow_handler_t handler);

/**
 * Turns a handler's @p vector into positions of events in the set. @p *count is the room in
 * @p indexes on entry and the number stored on return. Safe in an overflow handler.
 */
int PAPI_get_overflow_event_index(int set, long long vector, int *indexes, int *count);

#define PAPI_PROFIL_POSIX 0x0      /**< each sample adds 1 */
#define PAPI_PROFIL_RANDOM 0x1     /**< drop a quarter of the samples */
#define PAPI_PROFIL_WEIGHTED 0x2   /**< weigh a sample by how far it is past the threshold */
#define PAPI_PROFIL_COMPRESS 0x4   /**< drop more samples as a bucket fills */
#define PAPI_PROFIL_BUCKET_16 0x8  /**< buckets are unsigned short; the default */
#define PAPI_PROFIL_BUCKET_32 0x10 /**< buckets are unsigned int */
#define PAPI_PROFIL_BUCKET_64 0x20 /**< buckets are unsigned long long */
#define PAPI_PROFIL_FORCE_SW 0x40  /**< as PAPI_OVERFLOW_FORCE_SW */
#define PAPI_PROFIL_DATA_EAR 0x80  /**< for Itanium */
#define PAPI_PROFIL_INST_EAR 0x100 /**< for Itanium */
#define PAPI_PROFIL_BUCKETS (PAPI_PROFIL_BUCKET_16 | PAPI_PROFIL_BUCKET_32 | PAPI_PROFIL_BUCKET_64)

/** A histogram of one range of code. Address A falls in bucket (A - pr_off) * pr_scale >> 17. */
typedef struct _papi_sprofil {
    void *pr_base;         /**< the buckets, which the caller clears; a full one wraps */
    unsigned int pr_size;  /**< in bytes; samples past the end are dropped */
    vptr_t pr_off;         /**< the lowest address */
    unsigned int pr_scale; /**< 131072 for a bucket per address, or 2 to 65536 for fewer */
} PAPI_sprofil_t;

/**
 * Samples the program counter each time that an event has counted another @p threshold, into the
 * region with the highest pr_off below it. @p regions and their buckets must last until a
 * threshold of 0 ends the profile. Otherwise as PAPI_overflow().
 */
int PAPI_sprofil(PAPI_sprofil_t *regions, int count, int set, int code, int threshold, int flags);

/** PAPI_sprofil() with one region. */
int PAPI_profil(void *buffer, unsigned int size, vptr_t offset, unsigned int scale, int set,
                int code, int threshold, int flags);

/** @}
 * @name Threads and other processes
 * @{ */

typedef unsigned long PAPI_thread_id_t;

/** Names the function that identifies threads, such as pthread_self. Counting works without it. */
int PAPI_thread_init(unsigned long (*id_function)(void));

/** The calling thread's id, or (unsigned long)PAPI_EMISC before PAPI_thread_init(). */
unsigned long PAPI_thread_id(void);

/** Records the calling thread, as its first event set would. The record goes when it exits. */
int PAPI_register_thread(void);

/** Frees the calling thread's record and event sets now. PAPI_EMISC if it has none. */
int PAPI_unregister_thread(void);

/**
 * Lists the recorded threads. @p *count is the room in @p ids on entry and the number stored on
 * return. If @p ids is NULL, it gets the number of threads.
 */
int PAPI_list_threads(unsigned long *ids, int *count);

/* Tags of the pointers that each thread may keep. */
#define PAPI_USR1_TLS 0x0
#define PAPI_USR2_TLS 0x1
#define PAPI_TLS_HIGH_LEVEL 0x2 /**< reserved */
#define PAPI_NUM_TLS 0x3
#define PAPI_TLS_USR1 PAPI_USR1_TLS
#define PAPI_TLS_USR2 PAPI_USR2_TLS
#define PAPI_TLS_NUM PAPI_NUM_TLS
#define PAPI_TLS_ALL_THREADS 0x10

/** One tag's pointer in every thread. The caller provides the arrays; either may be NULL. */
typedef struct _papi_all_thr_spec {
    int num; /**< the room on entry, the number stored on return */
    PAPI_thread_id_t *id;
    void **data;
} PAPI_all_thr_spec_t;

/** Keeps a pointer for the calling thread. */
int PAPI_set_thr_specific(int tag, void *data);

/**
 * Fetches that pointer, NULL if none was set. With PAPI_TLS_ALL_THREADS in @p tag, @p data is the
 * address of a PAPI_all_thr_spec_t to fill.
 */
int PAPI_get_thr_specific(int tag, void **data);

/* Two process-wide locks for the program's own use. They are not recursive. */
#define PAPI_USR1_LOCK 0x0
#define PAPI_USR2_LOCK 0x1
#define PAPI_NUM_LOCK 0x2
#define PAPI_LOCK_USR1 PAPI_USR1_LOCK
#define PAPI_LOCK_USR2 PAPI_USR2_LOCK
#define PAPI_LOCK_NUM PAPI_NUM_LOCK

int PAPI_lock(int lock);
int PAPI_unlock(int lock);

/**
 * Makes a stopped set, which has a component, count another thread or process.
 * @param tid the kernel's id of the task
 * @return PAPI_ECMP if a component of the set cannot attach, PAPI_ESYS if there is no such task,
 * PAPI_EPERM if it is not the caller's to trace, PAPI_EINVAL if the set is attached already.
 */
int PAPI_attach(int set, unsigned long tid);

/** Makes an attached set count the caller again. */
int PAPI_detach(int set);

/** @}
 * @name Timers
 * They cannot fail. Real time is the time of day, so it can jump. Virtual time is the calling
 * thread's CPU time, in user and kernel mode.
 * @{ */

long long PAPI_get_real_nsec(void); /**< since 1970 */
long long PAPI_get_real_usec(void); /**< since 1970 */
long long PAPI_get_real_cyc(void);  /**< of a fixed-rate clock, from any starting point */
long long PAPI_get_virt_nsec(void);
long long PAPI_get_virt_usec(void);
long long PAPI_get_virt_cyc(void); /**< virtual time at the CPU's highest frequency */

/** @}
 * @name The machine
 * @{ */

#define PAPI_VENDOR_UNKNOWN 0
#define PAPI_VENDOR_INTEL 1
#define PAPI_VENDOR_AMD 2
#define PAPI_VENDOR_IBM 3
#define PAPI_VENDOR_CRAY 4
#define PAPI_VENDOR_SUN 5
#define PAPI_VENDOR_FREESCALE 6
#define PAPI_VENDOR_ARM 7
#define PAPI_VENDOR_MIPS 8

/* Arm's codes for the implementers of its CPUs. */
#define PAPI_VENDOR_ARM_ARM 0x41
#define PAPI_VENDOR_ARM_BROADCOM 0x42
#define PAPI_VENDOR_ARM_CAVIUM 0x43
#define PAPI_VENDOR_ARM_FUJITSU 0x46
#define PAPI_VENDOR_ARM_HISILICON 0x48
#define PAPI_VENDOR_ARM_APM 0x50
#define PAPI_VENDOR_ARM_QUALCOMM 0x51

/* The type of a cache or TLB has several fields, each with a macro that extracts it. */
#define PAPI_MH_CACHE_TYPE(type) (0xF & (type))
#define PAPI_MH_TYPE_EMPTY 0x0 /**< an unused entry */
#define PAPI_MH_TYPE_INST 0x1
#define PAPI_MH_TYPE_DATA 0x2
#define PAPI_MH_TYPE_VECTOR 0x4
#define PAPI_MH_TYPE_TRACE 0x8
#define PAPI_MH_TYPE_UNIFIED (PAPI_MH_TYPE_INST | PAPI_MH_TYPE_DATA)

#define PAPI_MH_CACHE_WRITE_POLICY(type) (0xF0 & (type))
#define PAPI_MH_TYPE_WT 0x00 /**< write-through, or not known */
#define PAPI_MH_TYPE_WB 0x10 /**< write-back */

#define PAPI_MH_CACHE_REPLACEMENT_POLICY(type) (0xF00 & (type))
#define PAPI_MH_TYPE_UNKNOWN 0x000
#define PAPI_MH_TYPE_LRU 0x100
#define PAPI_MH_TYPE_PSEUDO_LRU 0x200
#define PAPI_MH_TYPE_FIFO 0x400

#define PAPI_MH_TYPE_TLB 0x1000  /**< holds translations */
#define PAPI_MH_TYPE_PREF 0x2000 /**< a prefetch buffer */

#define PAPI_MH_CACHE_ALLOCATION_POLICY(type) (0xF0000 & (type))
#define PAPI_MH_TYPE_RD_ALLOC 0x10000 /**< a line is brought in by a read */
#define PAPI_MH_TYPE_WR_ALLOC 0x20000 /**< by a write */
#define PAPI_MH_TYPE_RW_ALLOC 0x40000 /**< by either */

#define PAPI_MH_MAX_LEVELS 6 /**< caches, and TLBs, on one level */
#define PAPI_MAX_MEM_HIERARCHY_LEVELS 4

typedef struct _papi_mh_tlb_info {
    int type; /**< PAPI_MH_TYPE_ bits */
    int num_entries;
    int page_size; /**< in bytes */
    int associativity;
} PAPI_mh_tlb_info_t;

typedef struct _papi_mh_cache_info {
    int type;      /**< PAPI_MH_TYPE_ bits */
    int size;      /**< in bytes */
    int line_size; /**< in bytes */
    int num_lines;
    int associativity;
} PAPI_mh_cache_info_t;

typedef struct _papi_mh_level_info {
    PAPI_mh_tlb_info_t tlb[PAPI_MH_MAX_LEVELS];
    PAPI_mh_cache_info_t cache[PAPI_MH_MAX_LEVELS];
} PAPI_mh_level_t;

/** The caches and TLBs, from level 1 outwards. */
typedef struct _papi_mh_info {
    int levels;
    PAPI_mh_level_t level[PAPI_MAX_MEM_HIERARCHY_LEVELS];
} PAPI_mh_info_t;

typedef struct _papi_hw_info {
    int ncpu;    /**< hardware threads in a NUMA node */
    int threads; /**< hardware threads in a core */
    int cores;   /**< in a socket */
    int sockets;
    int nnodes;    /**< NUMA nodes */
    int totalcpus; /**< hardware threads in the machine */
    int vendor;    /**< PAPI_VENDOR_ */
    char vendor_string[PAPI_MAX_STR_LEN];
    int model;
    char model_string[PAPI_MAX_STR_LEN]; /**< a simulated machine says so here */
    float revision;
    int cpuid_family;
    int cpuid_model;
    int cpuid_stepping;
    int cpu_max_mhz;
    int cpu_min_mhz;
    PAPI_mh_info_t mem_hierarchy;
    int virtualized; /**< runs under a hypervisor */
    char virtual_vendor_string[PAPI_MAX_STR_LEN];
    char virtual_vendor_version[PAPI_MAX_STR_LEN];
    float mhz;     /**< obsolete; use cpu_max_mhz */
    int clock_mhz; /**< obsolete; use cpu_max_mhz */
    int reserved[8];
} PAPI_hw_info_t;

/** Describes the machine; NULL before init. The result lasts until PAPI_shutdown(). */
const PAPI_hw_info_t *PAPI_get_hardware_info(void);

/** @}
 * @name Devices
 * Papillon finds CPUs. It lists the two kinds of GPU too, with a count of 0.
 * @{ */

typedef enum {
    PAPI_DEV_TYPE_ID__CPU,
    PAPI_DEV_TYPE_ID__CUDA,
    PAPI_DEV_TYPE_ID__ROCM,
    PAPI_DEV_TYPE_ID__MAX_NUM
} PAPI_dev_type_id_e;

/** Masks for PAPI_enum_dev_type(). */
enum {
    PAPI_DEV_TYPE_ENUM__FIRST = 0,
    PAPI_DEV_TYPE_ENUM__CPU = 1 << PAPI_DEV_TYPE_ID__CPU,
    PAPI_DEV_TYPE_ENUM__CUDA = 1 << PAPI_DEV_TYPE_ID__CUDA,
    PAPI_DEV_TYPE_ENUM__ROCM = 1 << PAPI_DEV_TYPE_ID__ROCM,
    PAPI_DEV_TYPE_ENUM__ALL = (1 << PAPI_DEV_TYPE_ID__MAX_NUM) - 1
};

/** Attributes of a kind of device. INT ones are int, CHAR ones const char *. */
typedef enum {
    PAPI_DEV_TYPE_ATTR__INT_PAPI_ID,
    PAPI_DEV_TYPE_ATTR__INT_VENDOR_ID,
    PAPI_DEV_TYPE_ATTR__CHAR_NAME,
    PAPI_DEV_TYPE_ATTR__INT_COUNT,
    PAPI_DEV_TYPE_ATTR__CHAR_STATUS
} PAPI_dev_type_attr_e;

/** Attributes of a device. UINT ones are unsigned, ULONG unsigned long, CHAR const char *. */
typedef enum {
    PAPI_DEV_ATTR__CPU_CHAR_NAME,
    PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_SIZE,
    PAPI_DEV_ATTR__CPU_UINT_L1D_CACHE_SIZE,
    PAPI_DEV_ATTR__CPU_UINT_L2U_CACHE_SIZE,
    PAPI_DEV_ATTR__CPU_UINT_L3U_CACHE_SIZE,
    PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_LINE_SIZE,
    PAPI_DEV_ATTR__CPU_UINT_L1D_CACHE_LINE_SIZE,
    PAPI_DEV_ATTR__CPU_UINT_L2U_CACHE_LINE_SIZE,
    PAPI_DEV_ATTR__CPU_UINT_L3U_CACHE_LINE_SIZE,
    PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_LINE_COUNT,
    PAPI_DEV_ATTR__CPU_UINT_L1D_CACHE_LINE_COUNT,
    PAPI_DEV_ATTR__CPU_UINT_L2U_CACHE_LINE_COUNT,
    PAPI_DEV_ATTR__CPU_UINT_L3U_CACHE_LINE_COUNT,
    PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_ASSOC,
    PAPI_DEV_ATTR__CPU_UINT_L1D_CACHE_ASSOC,
    PAPI_DEV_ATTR__CPU_UINT_L2U_CACHE_ASSOC,
    PAPI_DEV_ATTR__CPU_UINT_L3U_CACHE_ASSOC,
    PAPI_DEV_ATTR__CPU_UINT_SOCKET_COUNT,
    PAPI_DEV_ATTR__CPU_UINT_NUMA_COUNT,
    PAPI_DEV_ATTR__CPU_UINT_CORE_COUNT,
    PAPI_DEV_ATTR__CPU_UINT_THREAD_COUNT,
    PAPI_DEV_ATTR__CPU_UINT_FAMILY,
    PAPI_DEV_ATTR__CPU_UINT_MODEL,
    PAPI_DEV_ATTR__CPU_UINT_STEPPING,
    PAPI_DEV_ATTR__CPU_UINT_NUMA_MEM_SIZE,
    PAPI_DEV_ATTR__CPU_UINT_THR_NUMA_AFFINITY,
    PAPI_DEV_ATTR__CPU_UINT_THR_PER_NUMA,

    PAPI_DEV_ATTR__CUDA_ULONG_UID,
    PAPI_DEV_ATTR__CUDA_CHAR_DEVICE_NAME,
    PAPI_DEV_ATTR__CUDA_UINT_WARP_SIZE,
    PAPI_DEV_ATTR__CUDA_UINT_SHM_PER_BLK,
    PAPI_DEV_ATTR__CUDA_UINT_SHM_PER_SM,
    PAPI_DEV_ATTR__CUDA_UINT_BLK_DIM_X,
    PAPI_DEV_ATTR__CUDA_UINT_BLK_DIM_Y,
    PAPI_DEV_ATTR__CUDA_UINT_BLK_DIM_Z,
    PAPI_DEV_ATTR__CUDA_UINT_GRD_DIM_X,
    PAPI_DEV_ATTR__CUDA_UINT_GRD_DIM_Y,
    PAPI_DEV_ATTR__CUDA_UINT_GRD_DIM_Z,
    PAPI_DEV_ATTR__CUDA_UINT_THR_PER_BLK,
    PAPI_DEV_ATTR__CUDA_UINT_SM_COUNT,
    PAPI_DEV_ATTR__CUDA_UINT_MULTI_KERNEL,
    PAPI_DEV_ATTR__CUDA_UINT_MAP_HOST_MEM,
    PAPI_DEV_ATTR__CUDA_UINT_MEMCPY_OVERLAP,
    PAPI_DEV_ATTR__CUDA_UINT_UNIFIED_ADDR,
    PAPI_DEV_ATTR__CUDA_UINT_MANAGED_MEM,
    PAPI_DEV_ATTR__CUDA_UINT_COMP_CAP_MAJOR,
    PAPI_DEV_ATTR__CUDA_UINT_COMP_CAP_MINOR,
    PAPI_DEV_ATTR__CUDA_UINT_BLK_PER_SM,

    PAPI_DEV_ATTR__ROCM_ULONG_UID,
    PAPI_DEV_ATTR__ROCM_CHAR_DEVICE_NAME,
    PAPI_DEV_ATTR__ROCM_UINT_WAVEFRONT_SIZE,
    PAPI_DEV_ATTR__ROCM_UINT_WORKGROUP_SIZE,
    PAPI_DEV_ATTR__ROCM_UINT_WAVE_PER_CU,
    PAPI_DEV_ATTR__ROCM_UINT_SHM_PER_WG,
    PAPI_DEV_ATTR__ROCM_UINT_WG_DIM_X,
    PAPI_DEV_ATTR__ROCM_UINT_WG_DIM_Y,
    PAPI_DEV_ATTR__ROCM_UINT_WG_DIM_Z,
    PAPI_DEV_ATTR__ROCM_UINT_GRD_DIM_X,
    PAPI_DEV_ATTR__ROCM_UINT_GRD_DIM_Y,
    PAPI_DEV_ATTR__ROCM_UINT_GRD_DIM_Z,
    PAPI_DEV_ATTR__ROCM_UINT_CU_COUNT,
    PAPI_DEV_ATTR__ROCM_UINT_SIMD_PER_CU,
    PAPI_DEV_ATTR__ROCM_UINT_COMP_CAP_MAJOR,
    PAPI_DEV_ATTR__ROCM_UINT_COMP_CAP_MINOR
} PAPI_dev_attr_e;

/** Stores a handle to the next kind of device in @p mask. Then gives PAPI_EINVAL, and rewinds. */
int PAPI_enum_dev_type(int mask, void **handle);

/** Stores an attribute of a kind of device in @p *value. The library owns the texts. */
int PAPI_get_dev_type_attr(void *handle, PAPI_dev_type_attr_e attribute, void *value);

/** The same for one device. For NUMA attributes, @p id is that of the node or of the thread. */
int PAPI_get_dev_attr(void *handle, int id, PAPI_dev_attr_e attribute, void *value);

/** @}
 * @name The program
 * @{ */

/** Where a file is loaded. Each range ends just past its last byte. */
typedef struct _papi_address_map {
    char name[PAPI_HUGE_STR_LEN];
    vptr_t text_start;
    vptr_t text_end;
    vptr_t data_start;
    vptr_t data_end;
    vptr_t bss_start;
    vptr_t bss_end;
} PAPI_address_map_t;

typedef struct _papi_program_info {
    char fullname[PAPI_HUGE_STR_LEN]; /**< the path of the executable */
    PAPI_address_map_t address_info;
} PAPI_exe_info_t;

typedef struct _papi_shared_lib_info {
    PAPI_address_map_t *map;
    int count;
} PAPI_shlib_info_t;

/** The process's memory, in kB but for the page size. */
typedef struct _dmem_t {
    long long peak; /**< the largest that size has been */
    long long size; /**< of the address space */
    long long resident;
    long long high_water_mark; /**< the largest that resident has been */
    long long shared;
    long long text;
    long long library;
    long long heap;
    long long locked;
    long long stack;
    long long pagesize; /**< in bytes */
    long long pte;      /**< page tables */
} PAPI_dmem_info_t;

/* The positions of those fields in the array that PAPIF_get_dmem_info fills for Fortran. */
#define PAPIF_DMEM_VMPEAK 1
#define PAPIF_DMEM_VMSIZE 2
#define PAPIF_DMEM_RESIDENT 3
#define PAPIF_DMEM_HIGH_WATER 4
#define PAPIF_DMEM_SHARED 5
#define PAPIF_DMEM_TEXT 6
#define PAPIF_DMEM_LIBRARY 7
#define PAPIF_DMEM_HEAP 8
#define PAPIF_DMEM_LOCKED 9
#define PAPIF_DMEM_STACK 10
#define PAPIF_DMEM_PAGESIZE 11
#define PAPIF_DMEM_PTE 12
#define PAPIF_DMEM_MAXVAL 12

/** Describes the executable; NULL before init. The result lasts until PAPI_shutdown(). */
const PAPI_exe_info_t *PAPI_get_executable_info(void);

/** Lists the shared libraries loaded now; NULL before init. The next call replaces the result. */
const PAPI_shlib_info_t *PAPI_get_shared_lib_info(void);

/** Stores the process's use of memory now. */
int PAPI_get_dmem_info(PAPI_dmem_info_t *info);

/** @}
 * @name Options
 * @{ */

/* A domain is the modes of the CPU in which events count. */
#define PAPI_DOM_USER 0x1       /**< the program's own code; the default */
#define PAPI_DOM_KERNEL 0x2     /**< the kernel, working for the program */
#define PAPI_DOM_OTHER 0x4      /**< transient modes, such as exceptions */
#define PAPI_DOM_SUPERVISOR 0x8 /**< the hypervisor */
#define PAPI_DOM_ALL 0xF        /**< all that are available */
#define PAPI_DOM_MIN PAPI_DOM_USER
#define PAPI_DOM_MAX PAPI_DOM_ALL
#define PAPI_DOM_HWSPEC 0x80000000 /**< the other bits have a meaning of the component's */

/* A granularity is the tasks that count. See available_granularities of the component. */
#define PAPI_GRN_THR 0x1      /**< one thread; the default */
#define PAPI_GRN_PROC 0x2     /**< a process */
#define PAPI_GRN_PROCG 0x4    /**< a process group */
#define PAPI_GRN_SYS 0x8      /**< every task on one CPU */
#define PAPI_GRN_SYS_CPU 0x10 /**< every task on every CPU */
#define PAPI_GRN_MIN PAPI_GRN_THR
#define PAPI_GRN_MAX PAPI_GRN_SYS_CPU

#define PAPI_INHERIT_NONE 0
#define PAPI_INHERIT_ALL 1 /**< also count the threads and processes created later */

/* The options, each with its member of PAPI_option_t. PAPI_get_opt() gives those marked
 * "returned" as its result, and then takes NULL for the union. */
#define PAPI_DETACH 1            /**< attach; getting it returns 1 if the set is not attached */
#define PAPI_DEBUG 2             /**< debug */
#define PAPI_MULTIPLEX 3         /**< multiplex; getting it returns 1 if the set is multiplexed */
#define PAPI_DEFDOM 4            /**< defdomain, returned: for sets made later */
#define PAPI_DOMAIN 5            /**< domain: for one set, from its next start */
#define PAPI_DEFGRN 6            /**< defgranularity, returned: for sets made later */
#define PAPI_GRANUL 7            /**< granularity: for one set */
#define PAPI_DEF_MPX_NS 8        /**< multiplex: the length of a turn */
#define PAPI_MAX_MPX_CTRS 11     /**< returned: the events that a multiplexed set can hold */
#define PAPI_PROFIL 12           /**< not an option; use PAPI_profil() */
#define PAPI_PRELOAD 13          /**< preload */
#define PAPI_CLOCKRATE 14        /**< returned: the CPU's highest frequency in MHz */
#define PAPI_MAX_HWCTRS 15       /**< returned: the number of counters */
#define PAPI_HWINFO 16           /**< hw_info */
#define PAPI_EXEINFO 17          /**< exe_info */
#define PAPI_MAX_CPUS 18         /**< returned: ncpu of PAPI_hw_info_t */
#define PAPI_ATTACH 19           /**< attach; getting it returns 1 if the set is attached */
#define PAPI_SHLIBINFO 20        /**< shlib_info */
#define PAPI_LIB_VERSION 21      /**< returned: the library's PAPI_VERSION */
#define PAPI_COMPONENTINFO 22    /**< cmp_info */
#define PAPI_DATA_ADDRESS 23     /**< addr; gives PAPI_ENOSUPP */
#define PAPI_INSTR_ADDRESS 24    /**< addr; gives PAPI_ENOSUPP */
#define PAPI_DEF_ITIMER 25       /**< itimer: the timer of software overflow and multiplexing */
#define PAPI_DEF_ITIMER_NS 26    /**< itimer: only its period */
#define PAPI_CPU_ATTACH 27       /**< cpu: count on that CPU only */
#define PAPI_INHERIT 28          /**< inherit */
#define PAPI_USER_EVENTS_FILE 29 /**< events_file; set the environment variable instead */

/** The dynamic loader's variables, and what separates the entries of each. */
typedef struct _papi_preload_option {
    char lib_preload_env[PAPI_MAX_STR_LEN];
    char lib_preload_sep;
    char lib_dir_env[PAPI_MAX_STR_LEN];
    char lib_dir_sep;
} PAPI_preload_info_t;

typedef int (*PAPI_debug_handler_t)(int code);

typedef struct _papi_debug_option {
    int level;                    /**< as for PAPI_set_debug() */
    PAPI_debug_handler_t handler; /**< kept, but never called */
} PAPI_debug_option_t;

typedef struct _papi_inherit_option {
    int eventset;
    int inherit; /**< PAPI_INHERIT_ */
} PAPI_inherit_option_t;

typedef struct _papi_granularity_option {
    int def_cidx;    /**< the component, for PAPI_DEFGRN */
    int eventset;    /**< for PAPI_GRANUL */
    int granularity; /**< one PAPI_GRN_ bit */
} PAPI_granularity_option_t;

typedef struct _papi_domain_option {
    int def_cidx; /**< the component, for PAPI_DEFDOM */
    int eventset; /**< for PAPI_DOMAIN */
    int domain;   /**< PAPI_DOM_ bits */
} PAPI_domain_option_t;

typedef struct _papi_attach_option {
    int eventset;
    unsigned long tid;
} PAPI_attach_option_t;

typedef struct _papi_cpu_option {
    int eventset;
    unsigned int cpu_num;
} PAPI_cpu_option_t;

typedef struct _papi_multiplex_option {
    int eventset;
    int ns;    /**< the length of a turn */
    int flags; /**< PAPI_MULTIPLEX_DEFAULT or PAPI_MULTIPLEX_FORCE_SW */
} PAPI_multiplex_option_t;

typedef struct _papi_itimer_option {
    int itimer_num; /**< ITIMER_PROF by default */
    int itimer_sig; /**< SIGPROF by default */
    int ns;         /**< the period; 10 ms by default */
    int flags;
} PAPI_itimer_option_t;

typedef struct _papi_addr_range_option {
    int eventset;
    vptr_t start;
    vptr_t end;
    int start_off;
    int end_off;
} PAPI_addr_range_option_t;

/** No call uses this. */
typedef struct _papi_mpx_info {
    int timer_sig;
    int timer_num;
    int timer_us;
} PAPI_mpx_info_t;

typedef char *PAPI_user_defined_events_file_t;

typedef union {
    PAPI_preload_info_t preload;
    PAPI_debug_option_t debug;
    PAPI_inherit_option_t inherit;
    PAPI_granularity_option_t granularity;
    PAPI_granularity_option_t defgranularity;
    PAPI_domain_option_t domain;
    PAPI_domain_option_t defdomain;
    PAPI_attach_option_t attach;
    PAPI_cpu_option_t cpu;
    PAPI_multiplex_option_t multiplex;
    PAPI_itimer_option_t itimer;
    PAPI_hw_info_t *hw_info;
    PAPI_shlib_info_t *shlib_info;
    PAPI_exe_info_t *exe_info;
    PAPI_component_info_t *cmp_info;
    PAPI_addr_range_option_t addr;
    PAPI_user_defined_events_file_t events_file;
} PAPI_option_t;

/** Sets an option. One that concerns a set needs it stopped, and with a component. */
int PAPI_set_opt(int option, PAPI_option_t *value);

/** Gets an option. For one that concerns a set, fill in the member's eventset first. */
int PAPI_get_opt(int option, PAPI_option_t *value);
int PAPI_get_cmp_opt(int option, PAPI_option_t *value, int component);

/** Sets the domain of sets made later. PAPI_ENOSUPP if it is not available. */
int PAPI_set_domain(int domain);
int PAPI_set_cmp_domain(int domain, int component);

/** Sets the granularity of sets made later. PAPI_EINVAL if it is not available. */
int PAPI_set_granularity(int granularity);
int PAPI_set_cmp_granularity(int granularity, int component);

/** @}
 * @name Rates
 * These calls initialise the library and keep a set of their own for each thread. The first starts
 * it and stores zeros. Each later one reports on the time since the one before: its length in
 * real and in CPU seconds, the count and the rate. Another call or event starts anew.
 * @{ */

/** Millions of PAPI_FP_OPS, PAPI_SP_OPS or PAPI_DP_OPS in a second of CPU time. */
int PAPI_flops_rate(int code, float *real_time, float *cpu_time, long long *count, float *rate);

/** Millions of PAPI_FP_INS, PAPI_VEC_SP or PAPI_VEC_DP in a second of CPU time. */
int PAPI_flips_rate(int code, float *real_time, float *cpu_time, long long *count, float *rate);

/** Instructions per cycle. */
int PAPI_ipc(float *real_time, float *cpu_time, long long *count, float *rate);

/**
 * Events per cycle; a @p code of 0 means PAPI_TOT_INS. @p core gets the cycles, and @p reference
 * gets PAPI_REF_CYC, or 0 where that is not available.
 */
int PAPI_epc(int code, float *real_time, float *cpu_time, long long *reference, long long *core,
             long long *count, float *rate);

/** Stops the thread's rate counters. PAPI_ENOEVNT if none are running. */
int PAPI_rate_stop(void);

/** @}
 * @name Regions
 * Mark parts of a program, and get their counts in papi_hl_output/ when it exits. These calls
 * initialise the library, and count the events that the environment variable PAPI_EVENTS lists.
 * `papillon run` sets that up, and `papillon report` reads the result.
 * @{ */

/** Opens a region on the calling thread, inside any that is open. @p name is copied. */
int PAPI_hl_region_begin(const char *name);

/** Records the counts so far of the innermost open region, which @p name must name. */
int PAPI_hl_read(const char *name);

/** Closes the innermost open region, which @p name must name. */
int PAPI_hl_region_end(const char *name);

/** Releases the thread's counters until its next region. PAPI_ENOEVNT if none are running. */
int PAPI_hl_stop(void);

/** @}
 * @name PAPI 5's counter calls
 * PAPI 6 removed these. They initialise the library and share one set for each thread. @p count
 * is the length of the array, at least the number of events started.
 * @{ */

/** The number of hardware counters. */
int PAPI_num_counters(void);

/** Starts counting these events. PAPI_EINVAL if the thread has started some already. */
int PAPI_start_counters(int *codes, int count);

/** Stores the counts and, unlike PAPI_read(), goes on from 0. */
int PAPI_read_counters(long long *values, int count);

/** Adds the counts to @p values and goes on from 0. */
int PAPI_accum_counters(long long *values, int count);

/** Stores the counts and stops. It also ends PAPI_flops() and PAPI_flips(). */
int PAPI_stop_counters(long long *values, int count);

/**
 * Like PAPI_flops_rate() with PAPI_FP_OPS, and PAPI_flips_rate() with PAPI_FP_INS, but the times
 * and the count are totals since the first call.
 */
int PAPI_flops(float *real_time, float *cpu_time, long long *count, float *rate);
int PAPI_flips(float *real_time, float *cpu_time, long long *count, float *rate);

/** @} */

#ifdef __cplusplus
}
#endif

#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif

#endif
