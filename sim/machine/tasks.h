/* The threads that the machine knows, of any process. Callers hold the machine's lock. */
#ifndef PPL_SIM_TASKS_H
#define PPL_SIM_TASKS_H

#include "machine/activity.h"

enum { PPL_SIM_LINEAGE = 16 };

/** The birth of a task or of one of its ancestors. */
struct ppl_sim_birth {
    uint64_t when;  /* a serial; 0 past the oldest that is known */
    long process;   /* of the maker */
    uint64_t maker; /* its id; 0 for a new thread, whose maker cannot be known */
};

struct ppl_sim_task {
    uint64_t id; /* a serial, so it tells a task from the next in the same slot */
    long tid, pid;
    bool is_family; /* it stands for the thread's process and the children that this has reaped */
    bool ended;
    bool delivering; /* its handlers are running, so its totals stand still */
    bool is_bound;
    unsigned cpu;
    uint64_t clock_ns;           /* see ppl_sim_clock_of() */
    struct ppl_sim_task *family; /* with the same tid, once an event has asked; or its older one */
    int heirs_after;             /* of a family: the threads made up to this birth are not in it */
    struct ppl_sim_birth lineage[PPL_SIM_LINEAGE]; /* newest first */
    struct ppl_sim_totals totals;
    struct ppl_sim_totals sampled; /* the source's latest totals */
};

#define PPL_SIM_EACH_TASK(task)                                \
    for (struct ppl_sim_task * (task) = ppl_sim_node()->tasks; \
         (task) < ppl_sim_node()->tasks + ppl_sim_node()->task_count; (task)++)

struct ppl_sim_task *ppl_sim_self(void);

/** The task of any thread, made if it is new; NULL if there is no such thread, or no room. */
struct ppl_sim_task *ppl_sim_task_of(long tid);

/** The task that stands for the family of @p task, or NULL if there is no room. */
struct ppl_sim_task *ppl_sim_family_of(struct ppl_sim_task *task);

/** Whether the task with @p id, in process @p pid, made @p task or its ancestor after @p since. */
bool ppl_sim_descends(const struct ppl_sim_task *task, uint64_t id, long pid, uint64_t since);

/** The virtual clock that @p task reads: its own, or the one that all threads share. */
uint64_t ppl_sim_clock_of(const struct ppl_sim_task *task);

void ppl_sim_move_clock(struct ppl_sim_task *task, uint64_t nanoseconds);

/** Sets the clock of a task that is new, and has been sampled. */
void ppl_sim_start_clock(struct ppl_sim_task *task);

/** The next serial. */
uint64_t ppl_sim_serial(void);

/** Makes tasks for the threads that this process has now. Takes the lock, and uses the heap. */
void ppl_sim_meet_threads(void);

/** Whether the node and its CPUs get this task's work, so that they get each piece once. */
bool ppl_sim_counts_for_node(const struct ppl_sim_task *task);

#endif
