/*
 * The simulated node, as the mocks see it. Every call is safe in a signal handler and from any
 * thread. The first one sets the machine up from the environment.
 */
#ifndef PPL_SIM_MACHINE_H
#define PPL_SIM_MACHINE_H

#include "machine/activity.h"

enum ppl_sim_machine_kind {
    PPL_SIM_LINUX,
    PPL_SIM_POWER9,
    PPL_SIM_BGQ,
    PPL_SIM_SKYLAKE_SP,
    PPL_SIM_SAPPHIRE_RAPIDS,
    PPL_SIM_ALDER_LAKE,
    PPL_SIM_ZEN4,
    PPL_SIM_GRACE,
    PPL_SIM_MACHINE_KINDS
};

enum ppl_sim_cache_name { PPL_SIM_L1I, PPL_SIM_L1D, PPL_SIM_L2, PPL_SIM_L3, PPL_SIM_CACHES };
enum { PPL_SIM_MOST_L1_SETS = 256 }; /* that the traced source can model */

struct ppl_sim_cache {
    int bytes, ways, line_bytes; /* all 0 if the machine lacks it */
};

/** As PAPI_hw_info_t has it. On Arm the numbers are the architecture, the part and the variant. */
struct ppl_sim_identity {
    int vendor;
    const char *vendor_name;
    int family, model, stepping;
};

struct ppl_sim_machine {
    const char *name;
    struct ppl_sim_identity identity;
    enum ppl_sim_machine_kind kind;
    unsigned sockets, cores_per_socket, threads_per_core;
    unsigned efficiency_cores; /* of a hybrid: further cores, of one thread each, numbered last */
    unsigned dies_per_socket;  /* 1, unless PAPILLON_SIM_DIES says 2 */
    unsigned mhz;
    struct ppl_sim_cache caches[PPL_SIM_CACHES];
    char other_caches[64]; /* as PAPILLON_SIM_CACHES would list them; "" if they are its own */
};

/** The current machine; linux if the settings are bad, which ppl_hal_machine_check() reports. */
const struct ppl_sim_machine *ppl_sim_machine(void);

static inline unsigned ppl_sim_performance_cpus(const struct ppl_sim_machine *machine)
{
    return machine->sockets * machine->cores_per_socket * machine->threads_per_core;
}

static inline unsigned ppl_sim_cpu_count(const struct ppl_sim_machine *machine)
{
    return ppl_sim_performance_cpus(machine) + machine->efficiency_cores;
}

/** Of the count of CPUs, it gives the count of cores. */
static inline unsigned ppl_sim_core_of(const struct ppl_sim_machine *machine, unsigned cpu)
{
    unsigned large = ppl_sim_performance_cpus(machine), threads = machine->threads_per_core;
    return cpu < large ? cpu / threads : large / threads + cpu - large;
}

static inline unsigned ppl_sim_cpus_per_socket(const struct ppl_sim_machine *machine)
{
    return ppl_sim_cpu_count(machine) / machine->sockets;
}

/**
 * The calling thread's hardware thread. On bgq, a thread that is not bound gets a free one at its
 * first call, on an idle core while there is one, and keeps it.
 */
unsigned ppl_sim_current_cpu(void);

/** Nanoseconds since the machine was set up, on the clock that the calling thread reads. */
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
