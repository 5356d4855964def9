/* Threads and processes. A task is a kernel thread id. */
#ifndef PPL_HAL_TASK_H
#define PPL_HAL_TASK_H

#include <stdbool.h>
#include <stdint.h>

/** The calling thread. Cheap enough for every read, right after a fork, and signal-safe. */
long ppl_hal_task_id(void);

/** In a child whose fork ran no handlers, before it asks for its id. */
void ppl_hal_task_forget(void);

long ppl_hal_process_id(void);

/** 0 if @p task exists; else -ESRCH. */
int ppl_hal_task_check(long task);

/** The CPU that the caller is on. */
int ppl_hal_current_cpu(void);

/** As pthread_atfork(), for the one caller in the library. Until then, task ids are not cached. */
int ppl_hal_on_fork(void (*prepare)(void), void (*parent)(void), void (*child)(void));

struct ppl_hal_usage {
    uint64_t user_ns, system_ns;
    uint64_t minor_faults, major_faults;
    uint64_t voluntary_switches, forced_switches;
    uint64_t peak_resident_bytes;
    /* Of another live process, the kernel shows neither the switches of a whole family nor the
     * peak of the children. The figures are then too low. */
    bool lacks_switches, lacks_peak;
    bool peak_outlives_exec; /* so that only ppl_hal_task_peak() tells that of the program */
};

/**
 * What the kernel has accounted to @p task, which may be a child that has ended and is not yet
 * reaped. With @p family, to its whole process and the children that this has waited for.
 * Safe in a signal handler.
 */
int ppl_hal_task_usage(long task, bool family, struct ppl_hal_usage *usage);

/** What earlier calls have learnt of one task. It starts as zeros. */
struct ppl_hal_peak_history {
    uint64_t inherited; /* the most that it can have from before its exec; 0 if that is unknown */
    uint64_t seen;      /* the most that it has had since */
};

/**
 * The most bytes that the task's process has had resident since its exec, or with @p family any
 * one of its children if that is more. 0 if the kernel does not show it. Safe in a signal handler.
 */
uint64_t ppl_hal_task_peak(long task, bool family, struct ppl_hal_peak_history *history);

#endif
