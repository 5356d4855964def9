/*
 * The simulated node, as the mocks see it. Every call is safe in a signal handler and from any
 * thread. The first one sets the machine up from the environment.
 */
#ifndef PPL_SIM_MACHINE_H
#define PPL_SIM_MACHINE_H

#include "machine/activity.h"

enum ppl_sim_machine_kind { PPL_SIM_LINUX, PPL_SIM_POWER9, PPL_SIM_BGQ };
enum ppl_sim_cache_name { PPL_SIM_L1I, PPL_SIM_L1D, PPL_SIM_L2, PPL_SIM_L3, PPL_SIM_CACHES };

struct ppl_sim_cache {
    int bytes, ways, line_bytes; /* all 0 if the machine lacks it */
};

struct ppl_sim_machine {
    enum ppl_sim_machine_kind kind;
    const char *name;
    unsigned sockets, cores_per_socket, threads_per_core;
    unsigned mhz;
    struct ppl_sim_cache caches[PPL_SIM_CACHES];
};

/** The current machine; linux if the settings are bad, which ppl_hal_machine_check() reports. */
const struct ppl_sim_machine *ppl_sim_machine(void);

static inline unsigned ppl_sim_cpu_count(const struct ppl_sim_machine *machine)
{
    return machine->sockets * machine->cores_per_socket * machine->threads_per_core;
}

/**
 * The calling thread's hardware thread. On bgq, a thread that is not bound gets a free one at its
 * first call, on an idle core while there is one, and keeps it.
 */
unsigned ppl_sim_current_cpu(void);

/** Nanoseconds since the machine was set up. */
uint64_t ppl_sim_now_ns(void);

/** CPU time of the whole node since then. The load is its growth over that of the clock. */
uint64_t ppl_sim_busy_ns(void);

/*
 * These two first bring the calling thread up to date, unless the source is scripted, so its
 * alarms may ring inside them: hold no lock that an alarm takes. Inside an alarm, totals stand
 * still.
 */

/** What the calling thread has done. */
void ppl_sim_thread_totals(struct ppl_sim_totals *totals);

/** What all threads that have used the machine have done, ended ones included. */
void ppl_sim_node_totals(struct ppl_sim_totals *totals);

/* These two never ring an alarm. */

/** What another thread of this process has done; false if it is gone. */
bool ppl_sim_task_totals(long task, struct ppl_sim_totals *totals);

/** What has been done on one core, as far as the machine has seen. */
void ppl_sim_core_totals(unsigned core, struct ppl_sim_totals *totals);

/**
 * The machine's one lock, which mocks may use for their own state. It nests, blocks the holder's
 * signals, and is shared with forked children. The holder's totals stand still and its alarms wait.
 * Signal handlers take it, so the holder must not use the heap.
 */
void ppl_sim_lock(void);
void ppl_sim_unlock(void);

#endif
