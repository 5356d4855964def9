/**
 * @file
 * Controls for the simulated build of the library, lib/papillon/sim/libpapi.so: choose a machine,
 * tell it what the program "did", make it fail, and check what was left open.
 *
 * Calls that return int give 0 or a negative errno. None needs PAPI_library_init().
 */
#ifndef PAPILLON_SIM_H
#define PAPILLON_SIM_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The machine ---- */

/**
 * Replaces the machine with a new one: no activity, no faults, default settings. @p machine is
 * "linux", "power9", "bgq", "skylake-sp", "sapphire-rapids", "alder-lake", "zen4" or "grace";
 * @p source is "scripted", "timed" or "traced"; NULL takes PAPILLON_SIM or PAPILLON_SIM_SOURCE.
 * Call it before PAPI_library_init() or after PAPI_shutdown(), while no other thread uses the
 * library. Children forked afterwards share the machine.
 * @return -EINVAL for an unknown name, and the old machine stays.
 */
int papillon_sim_reset(const char *machine, const char *source);

/** Puts the calling thread on that hardware thread. -EINVAL if the machine has no such one. */
int papillon_sim_bind(unsigned cpu);

/* ---- Activity ---- */

typedef enum {
    PAPILLON_SIM_FP_ADD, /**< and subtract */
    PAPILLON_SIM_FP_MULTIPLY,
    PAPILLON_SIM_FP_FMA, /**< two operations in each lane */
    PAPILLON_SIM_FP_DIVIDE,
    PAPILLON_SIM_FP_SQRT, /**< the last kind that is arithmetic */
    PAPILLON_SIM_FP_COMPARE,
    PAPILLON_SIM_FP_CONVERT,
    PAPILLON_SIM_FP_MOVE,
    PAPILLON_SIM_FP_OTHER,
    PAPILLON_SIM_FP_KINDS
} papillon_sim_fp_kind_t;

typedef enum { PAPILLON_SIM_SINGLE, PAPILLON_SIM_DOUBLE } papillon_sim_precision_t;

typedef enum {
    PAPILLON_SIM_SCALAR,
    PAPILLON_SIM_128_BITS,
    PAPILLON_SIM_256_BITS,
    PAPILLON_SIM_512_BITS
} papillon_sim_width_t;

/** What a thread can do. Every event of every machine is a weighted sum of these. */
typedef enum {
    PAPILLON_SIM_NANOSECONDS, /**< of CPU time */
    PAPILLON_SIM_CYCLES,
    PAPILLON_SIM_FRONTEND_STALLS, /**< cycles, among the above, without an instruction to issue */
    PAPILLON_SIM_BACKEND_STALLS,  /**< cycles, among the above, spent waiting for data or a unit */

    /* Instructions. Each is in exactly one class, so their sum is the instruction count. */
    PAPILLON_SIM_OTHER_INSTRUCTIONS,
    PAPILLON_SIM_INTEGER_ADDS,
    PAPILLON_SIM_INTEGER_MULTIPLIES,
    PAPILLON_SIM_INTEGER_DIVIDES,
    PAPILLON_SIM_INTEGER_COMPARES,
    PAPILLON_SIM_INTEGER_LOGIC,
    PAPILLON_SIM_INTEGER_MOVES,
    PAPILLON_SIM_LOADS, /**< into an integer register */
    PAPILLON_SIM_FP_LOADS,
    PAPILLON_SIM_VECTOR_LOADS,
    PAPILLON_SIM_STORES, /**< from an integer register */
    PAPILLON_SIM_FP_STORES,
    PAPILLON_SIM_VECTOR_STORES,
    PAPILLON_SIM_BRANCHES_TAKEN,     /**< conditional */
    PAPILLON_SIM_BRANCHES_NOT_TAKEN, /**< conditional */
    PAPILLON_SIM_JUMPS,              /**< unconditional and direct */
    PAPILLON_SIM_INDIRECT_JUMPS,
    PAPILLON_SIM_CALLS,
    PAPILLON_SIM_RETURNS,
    PAPILLON_SIM_PREFETCHES,
    PAPILLON_SIM_BARRIERS,
    PAPILLON_SIM_ATOMICS,        /**< that succeeded: a store-conditional or its like */
    PAPILLON_SIM_FAILED_ATOMICS, /**< that failed */
    PAPILLON_SIM_FIRST_FP,       /**< see PAPILLON_SIM_FP() */
    PAPILLON_SIM_LAST_FP = PAPILLON_SIM_FIRST_FP + 8 * PAPILLON_SIM_FP_KINDS - 1,

    /* Loads and stores made by an instruction of another class, such as an add from memory. */
    PAPILLON_SIM_OPERAND_LOADS,
    PAPILLON_SIM_OPERAND_STORES,

    /* Mispredictions, among the branches above. */
    PAPILLON_SIM_WRONG_DIRECTIONS, /**< of conditional branches */
    PAPILLON_SIM_WRONG_TARGETS,    /**< of the others */

    /* Accesses that missed the first-level cache, by the level that had the line. */
    PAPILLON_SIM_LOADS_FROM_L2,
    PAPILLON_SIM_LOADS_FROM_L3,
    PAPILLON_SIM_LOADS_FROM_MEMORY,
    PAPILLON_SIM_STORES_FROM_L2,
    PAPILLON_SIM_STORES_FROM_L3,
    PAPILLON_SIM_STORES_FROM_MEMORY,
    PAPILLON_SIM_FETCHES_FROM_L2,
    PAPILLON_SIM_FETCHES_FROM_L3,
    PAPILLON_SIM_FETCHES_FROM_MEMORY,
    PAPILLON_SIM_LOAD_TLB_MISSES,
    PAPILLON_SIM_STORE_TLB_MISSES,
    PAPILLON_SIM_FETCH_TLB_MISSES,

    /* What the kernel sees. */
    PAPILLON_SIM_INTERRUPTS,
    PAPILLON_SIM_SYSTEM_CALLS,
    PAPILLON_SIM_MINOR_FAULTS,
    PAPILLON_SIM_MAJOR_FAULTS,
    PAPILLON_SIM_VOLUNTARY_SWITCHES,
    PAPILLON_SIM_FORCED_SWITCHES,
    PAPILLON_SIM_MIGRATIONS,

    /* On the network of bgq, 512 bytes each. */
    PAPILLON_SIM_PACKETS_SENT,
    PAPILLON_SIM_PACKETS_RECEIVED,

    PAPILLON_SIM_ACTIVITIES, /**< how many a script can give */

    /** Lines written to memory. Unless it is traced, one for each store from memory. */
    PAPILLON_SIM_WRITE_BACKS = PAPILLON_SIM_ACTIVITIES,

    PAPILLON_SIM_TOTALS
} papillon_sim_activity_t;

/** The class of floating-point instructions of one kind, precision and width. */
#define PAPILLON_SIM_FP(kind, precision, width)                               \
    ((papillon_sim_activity_t)((int)PAPILLON_SIM_FIRST_FP + 8 * (int)(kind) + \
                               4 * (int)(precision) + (int)(width)))

/** A stretch of work. If it gives only one of nanoseconds and cycles, the other follows from it. */
typedef struct {
    uint64_t count[PAPILLON_SIM_ACTIVITIES];
    int in_kernel;       /**< nonzero for kernel mode */
    const void *address; /**< that overflows report meanwhile; NULL for that of the call */
} papillon_sim_work_t;

/**
 * The calling thread does @p work, spread evenly over its time, and the clock moves by that time.
 * Overflow and timer signals come inside the call, each at the first point where its count is
 * reached; counters that reach theirs at the same point overflow together. Safe in a handler.
 * @return -ENOTSUP, as from the next two, unless the source is "scripted".
 */
int papillon_sim_run(const papillon_sim_work_t *work);

/** papillon_sim_run() for one activity in user mode. -EINVAL if there is no such activity. */
int papillon_sim_do(papillon_sim_activity_t activity, uint64_t count);

/** Moves the clock while the calling thread does nothing. Its real-time timers fire meanwhile. */
int papillon_sim_sleep(uint64_t nanoseconds);

/** Starts the counters that wait for the calling thread to call exec, as if it had. */
void papillon_sim_exec(void);

/** The same for a set-uid program, at which the kernel takes every event off the thread. */
void papillon_sim_exec_set_uid(void);

/** How much of @p activity the calling thread has done on this machine, in both modes. */
uint64_t papillon_sim_total(papillon_sim_activity_t activity);

/* ---- For launchers of the traced source. A library built without Valgrind lacks these. ---- */

/** What the value of an event is made from. */
enum {
    PAPILLON_SIM_CACHE_MODEL = 1, /**< with the translation buffers */
    PAPILLON_SIM_BRANCH_MODEL = 2,
    PAPILLON_SIM_ALL_MODELS = 3, /**< that can be switched off */
    PAPILLON_SIM_COST_MODEL = 4, /**< cycles and time, which draw on the other two */
    PAPILLON_SIM_COUNTING = 8
};

/**
 * Lets this process, which is not under the Valgrind tool, count children that it starts under it.
 * Resets the machine with the traced source, and gives the @p path for the tool's --ledger option.
 * @return -EALREADY if it has a ledger or is under the tool.
 */
int papillon_sim_open_ledger(char *path, size_t size);

/** Chooses the models, at first all, for the programs that start on that ledger from now on. */
void papillon_sim_set_models(unsigned models);

/** Lets those programs and this process count any number of events at once. */
void papillon_sim_lift_counter_limit(void);

/** What the events are made from that have been opened, or refused, since the last call. */
unsigned papillon_sim_take_needs(void);

/** What a process can have cost a result. */
enum {
    PAPILLON_SIM_GAP_IN_COUNTS = 1,  /**< some of its work is not counted */
    PAPILLON_SIM_GAP_IN_REGIONS = 2, /**< what it measured of itself may be missing */
    PAPILLON_SIM_GAP_IN_WORK = 4     /**< Valgrind could not run it, so its work was never done */
};

/** A process that did not run wholly under the tool, or not as it does natively. */
typedef struct {
    unsigned effects; /**< PAPILLON_SIM_GAP_*; 0 if it is only worth a remark */
    int cause;        /**< the same number for the same cause, from 0 to 31 */
    char text[400];   /**< the program, the cause and the remedy */
} papillon_sim_gap_t;

/**
 * Once a command on this process's ledger has ended, each call gives another of its gaps.
 * @return 1, or 0 if none is left.
 */
int papillon_sim_take_gap(papillon_sim_gap_t *gap);

/** 1 if a process whose gap has yet to be taken is still running, else 0. */
int papillon_sim_still_traces(void);

/** 1 if the tool has run this thread or process, else 0. */
int papillon_sim_was_traced(long task);

/**
 * What one of each activity in a profile adds to the native event that was opened last, with the
 * cycles and time that it takes. All are 0 if none has been opened since the last call.
 */
void papillon_sim_take_weights(double weights[PAPILLON_SIM_TOTALS]);

/**
 * Has the programs that start on this process's ledger from now on keep their counts by instruction
 * and call path too. @return -ENOTSUP without a ledger of its own; -EALREADY if they do.
 */
int papillon_sim_open_profile(void);

/** An instruction. */
typedef struct {
    const char *file; /**< NULL for code that was made at run time */
    uint64_t offset;  /**< in the file */
    int has_changed;  /**< nonzero if the file is gone, or is no longer the one that ran */
} papillon_sim_code_t;

/** Where a call path begins. */
typedef enum {
    PAPILLON_SIM_THREAD_START,
    PAPILLON_SIM_SIGNAL_HANDLER,
    PAPILLON_SIM_OTHER_PATHS /**< stands for all that were too deep or too many */
} papillon_sim_root_t;

/** The first three are called once for each site or path, and give a number to know it by. */
typedef struct {
    uint32_t (*site)(void *argument, const papillon_sim_code_t *code);
    uint32_t (*root)(void *argument, papillon_sim_root_t root);
    /** The path that goes on from @p path with the call at @p site. */
    uint32_t (*call)(void *argument, uint32_t path, uint32_t site);
    /** The counts of one path, site and activity add up; a single one may be negative. */
    void (*work)(void *argument, uint32_t path, uint32_t site, papillon_sim_activity_t activity,
                 int64_t count);
} papillon_sim_visitor_t;

/** What a profile can lack, beside the gaps of the counts themselves. */
enum {
    PAPILLON_SIM_LACKS_PROGRAMS = 1, /**< that had no memory to join it */
    PAPILLON_SIM_LACKS_ROOM = 2      /**< for the code that first ran after it had filled up */
};

/**
 * Ends the profile, and shows all of it to @p visitor, in no order.
 * @return what it lacks; or -ENOENT if none is open.
 */
int papillon_sim_read_profile(const papillon_sim_visitor_t *visitor, void *argument);

/* ---- The kernel of every machine but bgq ---- */

/** Sets kernel.perf_event_paranoid, at first -1. As in Debian, 3 forbids every new event. */
void papillon_sim_set_paranoid(int level);

/** With 0 the machine has software events only, like most virtual machines. */
void papillon_sim_set_pmu(int present);

/**
 * Makes @p cpu a core of another kind, as in a hybrid processor: while a thread is there, its
 * groups with hardware events stay enabled and do not count. -EINVAL if there is no such CPU.
 */
int papillon_sim_remove_pmu(unsigned cpu);

/** With 0, counters cannot be read from user space, so every read is a system call. */
void papillon_sim_set_user_reads(int allowed);

/**
 * An event that has overflowed this often in one millisecond of its thread's time stops for the
 * rest of it, with its group, as under kernel.perf_event_max_sample_rate. At first 0, for no limit.
 */
void papillon_sim_throttle(unsigned overflows);

/**
 * Another user now holds @p count of the general counters on every CPU, ahead of everyone else; 0
 * gives them back. Running groups that no longer fit lose theirs.
 */
int papillon_sim_take_counters(unsigned count);

/* ---- The node's files under /sys and /proc. Forked children share what is done to them. ---- */

typedef enum {
    PAPILLON_SIM_LOOPBACK,   /**< lo, in packets of up to 65536 bytes */
    PAPILLON_SIM_ETHERNET,   /**< eth0, in packets of up to 1500 bytes */
    PAPILLON_SIM_INFINIBAND, /**< in packets of up to 4096 bytes */
    PAPILLON_SIM_LUSTRE,     /**< one read and one write */
    PAPILLON_SIM_DISK,       /**< the same, by the calling process alone */
    PAPILLON_SIM_LINKS
} papillon_sim_link_t;

/** Moves bytes in and out, in no time. -ENODEV if the machine has no such link. */
int papillon_sim_transfer(papillon_sim_link_t link, uint64_t bytes_in, uint64_t bytes_out);

/** Adds to the time that a hypervisor has kept from @p cpu. -EINVAL if there is no such CPU. */
int papillon_sim_steal(unsigned cpu, uint64_t nanoseconds);

/** Suspends the machine for that long. Only the time since boot shows it. */
void papillon_sim_suspend(uint64_t nanoseconds);

/**
 * Gives the file of one number at @p path this value, from which it goes on: so a counter is
 * brought close to its wrap or its ceiling, or cleared. energy_uj rounds down to its step.
 * @return -ENOENT if there is no such file.
 */
int papillon_sim_set_number(const char *path, uint64_t number);

typedef enum {
    PAPILLON_SIM_SOUND,     /**< as at first */
    PAPILLON_SIM_READ_ONLY, /**< opening to write gives EACCES */
    PAPILLON_SIM_FORBIDDEN, /**< any opening does; as in Linux, what is open goes on working */
    PAPILLON_SIM_FAILING,   /**< it opens, but reads and writes give ENODATA */
    PAPILLON_SIM_GONE       /**< ENOENT, and ENODEV for what is open */
} papillon_sim_file_state_t;

/**
 * Changes each file whose path holds @p path_part, such as "energy_uj" or "/intel-rapl:1". Of this
 * call and the next, the latest that names a file holds.
 * @return -ENOENT if no path holds it; -ENOSPC after 32 different ones.
 */
int papillon_sim_set_files(const char *path_part, papillon_sim_file_state_t state);

/** Makes those files hold just @p text, of up to 4095 bytes; or with NULL, their own again. */
int papillon_sim_set_text(const char *path_part, const char *text);

/* ---- Faults. They belong to the process, and a forked child starts with a copy. ---- */

/** The library's requests to the system that can fail. */
typedef enum {
    PAPILLON_SIM_ANY_CALL, /**< all of the others, counted together */
    PAPILLON_SIM_ALLOCATE, /**< heap or pages */
    PAPILLON_SIM_FILE_OPEN,
    PAPILLON_SIM_FILE_READ,
    PAPILLON_SIM_FILE_WRITE,
    PAPILLON_SIM_FILE_SIZE,
    PAPILLON_SIM_FILE_LOAD, /**< a user's file, read whole */
    PAPILLON_SIM_PERF_OPEN,
    PAPILLON_SIM_PERF_READ, /**< the system call; reads from user space cannot fail */
    PAPILLON_SIM_PERF_IOCTL,
    PAPILLON_SIM_PERF_ROUTE_SIGNAL,
    PAPILLON_SIM_PERF_MAP,
    PAPILLON_SIM_ENCODING, /**< a look-up of the PMU's own events */
    PAPILLON_SIM_SIGNAL_CLAIM,
    PAPILLON_SIM_TIMER_OPEN,
    PAPILLON_SIM_TIMER_SET,
    PAPILLON_SIM_TASK_CHECK,
    PAPILLON_SIM_TASK_USAGE,
    PAPILLON_SIM_ON_FORK,
    PAPILLON_SIM_ENVIRONMENT_SET,
    PAPILLON_SIM_SYSTEM_INFO, /**< on the hardware, the executable, its libraries or its memory */
    PAPILLON_SIM_BGPM,        /**< a call of Blue Gene/Q's counter library */
    PAPILLON_SIM_NVML,        /**< one of NVIDIA's: ENODEV is a lost GPU, EACCES a refusal */
    PAPILLON_SIM_EMON,        /**< a question to Blue Gene/Q's power monitor */
    PAPILLON_SIM_CALL_KINDS
} papillon_sim_call_t;

/**
 * Makes the @p nth call of this kind from now, counting from 1, fail with @p errnum; an @p errnum
 * of 0 picks one that is usual for the call. Each kind has one such fault, which this replaces.
 */
int papillon_sim_fail(papillon_sim_call_t call, unsigned nth, int errnum);

/** The same for the @p nth call and all later ones, as when permission is lost or memory is out. */
int papillon_sim_fail_from(papillon_sim_call_t call, unsigned nth, int errnum);

/** Makes each PAPILLON_SIM_FILE_READ, or each PAPILLON_SIM_PERF_READ, give at most @p bytes. */
int papillon_sim_shorten_reads(papillon_sim_call_t call, size_t bytes);

/**
 * Calls @p action once, inside the @p nth call of this kind from now and before that takes effect.
 * An action that runs work puts a signal in the middle of a read or a stop. Here,
 * PAPILLON_SIM_PERF_READ also covers reads from user space.
 */
int papillon_sim_during(papillon_sim_call_t call, unsigned nth, void (*action)(void *argument),
                        void *argument);

/** Withdraws all of the above. @return how many calls were made to fail since the last time. */
unsigned papillon_sim_clear_faults(void);

/** How many calls of this kind the process has made on this machine. */
uint64_t papillon_sim_call_count(papillon_sim_call_t call);

/* ---- Leak checks ---- */

/** What the library holds in this process. */
typedef struct {
    int descriptors; /**< of files and events */
    int timers;
    int event_pages; /**< mapped for reads from user space, or for records */
    int mappings;    /**< of plain memory */
    int signal_claims;
} papillon_sim_resources_t;

papillon_sim_resources_t papillon_sim_resources(void);

#ifdef __cplusplus
}
#endif

#endif
