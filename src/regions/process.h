/* The regions of the whole process: set-up on first use, forks, and saving at the end. */
#ifndef PPL_REGIONS_PROCESS_H
#define PPL_REGIONS_PROCESS_H

#include "regions/document.h"

/** What the calling thread is doing. */
struct ppl_region_caller {
    struct ppl_region_thread *thread;  /* NULL before its first region in this process */
    const struct ppl_frame *inherited; /* the regions that were open when it was forked */
    volatile sig_atomic_t inside;      /* in a region call, so a termination signal has to wait */
    volatile sig_atomic_t waiting;     /* that signal */
};

extern PPL_THREAD_LOCAL struct ppl_region_caller ppl_region_caller PPL_HIDDEN;

/** Sets ppl_region_caller.thread, and on the first call sets up the process. */
int ppl_regions_add_thread(void);

/** A lock that a signal handler can take. False, without waiting, if the caller holds it. */
bool ppl_regions_lock(const void **lock);
void ppl_regions_unlock(const void **lock);

/** Brackets the library's work on a thread. False if that is under way already. */
bool ppl_regions_enter(void);
void ppl_regions_leave(void);

#endif
