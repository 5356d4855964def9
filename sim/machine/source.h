/* Where activity comes from: one constant table for each source. */
#ifndef PPL_SIM_SOURCE_H
#define PPL_SIM_SOURCE_H

#include "machine/engine.h"
#include "machine/machine.h"

#include <papillon.h>

/** The operations are optional, and run under the machine's lock. */
struct ppl_sim_source {
    const char *name;
    papillon_origin_t origin;

    /** The clock moves only with the work done, and timers are alarms on it. */
    bool virtual_time;

    /** An inheriting event counts a task of its own, which stands for a whole family. */
    bool lumps_families;

    /** If it knows makers: a number that grows when the thread makes another; 0 before that. */
    int (*latest_birth)(const struct ppl_sim_task *task);

    /**
     * The least CPU time between two pauses, or 0. With it, what handlers do is not counted, so
     * that no threshold can keep a thread in its handlers for ever.
     */
    uint64_t throttle_ns;

    /** The machine is being set up. @return NULL, or a lasting text on why it cannot be used. */
    const char *(*start)(const struct ppl_sim_machine *machine);

    /**
     * The running totals of @p task, which may be any thread of any process, from any fixed origin.
     * They come zeroed. False if they cannot be had.
     */
    bool (*sample)(const struct ppl_sim_task *task, struct ppl_sim_totals *totals);

    /**
     * When @p task was made, in the CPU time of its makers. With this, each thread has a
     * virtual clock of its own, which goes on from there by the thread's own work.
     */
    uint64_t (*birth_ns)(const struct ppl_sim_task *task);

    /**
     * An event is being opened on thread @p tid, or with -1 on any.
     * @return -ENODATA if the source could only ever give it 0.
     */
    int (*admit)(const struct ppl_sim_meter *meter, long tid);

    /**
     * These are now the goals of the calling thread, counted from its latest sample, and there may
     * be none. At or soon after the first, the source calls ppl_sim_interrupt() on that thread.
     */
    void (*set_goals)(const struct ppl_sim_goals *goals);

    /** Whether any number of events count at once, whatever counters the machine has. */
    bool (*counts_all)(void);

    /** As papillon_models(). Needs no lock. */
    const char *(*models)(void);

    /** The calling thread is exiting. */
    void (*thread_exit)(void);
};

extern const struct ppl_sim_source ppl_sim_scripted_source, ppl_sim_timed_source;

/* Its address is NULL in a build without Valgrind. */
extern const struct ppl_sim_source ppl_sim_traced_source __attribute__((weak));

const struct ppl_sim_source *ppl_sim_source(void);

#endif
