/* The regions of the whole process: set-up on first use, and forks. */
#ifndef PPL_REGIONS_PROCESS_H
#define PPL_REGIONS_PROCESS_H

#include "regions/caller.h"

/** Sets ppl_region_caller.thread, and on the first call sets up the process. */
int ppl_regions_add_thread(void);

/** The caller has entered a region that there is no memory to record. */
void ppl_regions_lose_visit(void);

#endif
