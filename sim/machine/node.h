/* The state of the machine. Forked children share it, as they share a kernel. */
#ifndef PPL_SIM_NODE_H
#define PPL_SIM_NODE_H

#include "machine/source.h"
#include "machine/tasks.h"

#include <pthread.h>

enum { PPL_SIM_MAX_TASKS = 4096, PPL_SIM_MAX_CORES = 72, PPL_SIM_MAX_CPUS = 128 };

struct ppl_sim_node {
    /* Fixed until the next reset. */
    struct ppl_sim_machine machine;
    const struct ppl_sim_source *source;
    const char *problem; /* why the machine cannot be used, or NULL */
    int first_paranoid;  /* the kernel's perf_event_paranoid */
    unsigned generation; /* counts resets */
    uint64_t start_ns, start_busy_ns;

    pthread_mutex_t lock;
    uint64_t virtual_ns; /* while threads have clocks of their own, the latest of these */
    uint64_t origin_ns;  /* how long the first task and its makers had worked at its first call */
    uint64_t suspended_ns;
    bool needs_one_clock;
    uint64_t serial; /* orders the births of tasks and events */
    struct ppl_sim_totals cores[PPL_SIM_MAX_CORES];
    size_t task_count;
    struct ppl_sim_task tasks[PPL_SIM_MAX_TASKS];
};

struct ppl_sim_node *ppl_sim_node(void);

/** False until something has used the machine. */
bool ppl_sim_is_set_up(void);

/** Whether the calling thread has taken the lock more than once. */
bool ppl_sim_lock_is_nested(void);

/* Static room in which whole pages can be found for an object, whatever the page size. */
enum { PPL_SIM_LARGEST_PAGE = 65536 };
#define PPL_SIM_ROOM_FOR(type) (sizeof(type) + 2 * (size_t)PPL_SIM_LARGEST_PAGE)

/**
 * Puts zeroed pages into @p room, which children forked from now on share, and gives their address.
 * Earlier children keep the pages that were there.
 */
void *ppl_sim_share(char *room, size_t size);

/** The machine of that name, or NULL. */
const struct ppl_sim_machine *ppl_sim_find_machine(const char *name);

#endif
