/* When the process's report is written: at exit, before a signal ends it, and at an interval. */
#ifndef PPL_REGIONS_SAVING_H
#define PPL_REGIONS_SAVING_H

#include "regions/document.h"

/** Once, before any thread is added. The document lasts as long as the process. */
void ppl_saving_begin(struct ppl_document *own);

void ppl_saving_add_thread(struct ppl_region_thread *thread);

/** In a forked child, whose report begins empty. */
void ppl_saving_forked(void);

#endif
