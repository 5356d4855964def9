/*
 * PAPILLON_ALL_THREADS. The regions of the initial thread, the leader, count the whole process,
 * except inside a parallel block. Other threads count themselves, and each of their outermost
 * regions names its anchor: the leader's region that was open, and that counts it too.
 */
#ifndef PPL_REGIONS_TEAM_H
#define PPL_REGIONS_TEAM_H

#include "regions/document.h"

/** Once, after the events are chosen. False, with a warning, if one cannot follow other threads. */
bool ppl_team_is_possible(void);

/** Gives a new thread its role. False without memory. */
bool ppl_team_join(struct ppl_region_thread *thread);

/** Before a worker prepares a region. */
void ppl_team_anchor(struct ppl_region_thread *worker);

/* The rest are for the leader, and stand in for the calls on its counters and its log. */

void ppl_team_start(struct ppl_region_thread *leader);
void ppl_team_stop(void);

/** Prepares and opens a region. False without memory. */
bool ppl_team_open(struct ppl_region_thread *leader, const char *name, size_t length);

/** Takes a reading for @p frame, which is open, and leaves the log locked. */
void ppl_team_advance(struct ppl_region_thread *leader, const struct ppl_frame *frame);

/** The same, and closes it; any regions inside it close as unfinished. */
void ppl_team_close(struct ppl_region_thread *leader, const struct ppl_frame *frame);

void ppl_team_forked(void);

#endif
