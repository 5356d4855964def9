/* Counters of the whole process, which its initial thread owns. */
#ifndef PPL_REGIONS_WHOLE_H
#define PPL_REGIONS_WHOLE_H

#include "regions/counters.h"

struct ppl_whole {
    struct ppl_arena arena;
    struct ppl_part *parts; /* event sets, which are used again after a stop */
    size_t running;         /* how many of them run; without any, the events are absent */
    struct ppl_reading reading;
};

/** False without memory. */
bool ppl_whole_init(struct ppl_whole *whole);

/** Counts the threads that exist, and all that they start. If it fails it warns. */
void ppl_whole_start(struct ppl_whole *whole);

/** Fills in the events of whole->reading. Safe in a signal handler. */
void ppl_whole_read(struct ppl_whole *whole);

void ppl_whole_stop(struct ppl_whole *whole);

#endif
