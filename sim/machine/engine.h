/*
 * Turns work into totals. Work from any source is spread evenly over its time and done in steps,
 * which end wherever a part has a goal. Callers hold the machine's lock.
 */
#ifndef PPL_SIM_ENGINE_H
#define PPL_SIM_ENGINE_H

#include "machine/tasks.h"

enum { PPL_SIM_MAX_GOALS = 64 };

struct ppl_sim_goal {
    const struct ppl_sim_meter *meter; /* NULL for the virtual clock */
    uint64_t distance;
    bool delivers; /* something must then happen on the thread, such as a signal */
};

struct ppl_sim_goals {
    size_t count;
    struct ppl_sim_goal goal[PPL_SIM_MAX_GOALS];
};

void ppl_sim_add_goal(struct ppl_sim_goals *goals, struct ppl_sim_goal goal);

/* Unless the lock is nested, these four release it while the calling thread's handlers run. */

/** The calling thread does @p work. Its signals report @p address. */
void ppl_sim_perform(const struct ppl_sim_totals *work, const void *address);

/** The virtual clock moves while the calling thread is idle. */
void ppl_sim_idle(uint64_t nanoseconds, const void *address);

/** Does the work that the source has seen the calling thread do, and delivers what is due. */
void ppl_sim_catch_up(void);

/** The same from a source's signal handler, which interrupted the work at @p address. */
void ppl_sim_interrupt(const void *address, void *context);

/** Does the work that the source has seen another thread do. Its signals wait for it. */
void ppl_sim_catch_up_with(struct ppl_sim_task *task);

/** Tells the source that the calling thread may have new goals. */
void ppl_sim_replan(void);

#endif
