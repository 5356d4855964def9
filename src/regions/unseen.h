/* Work of other threads that no region counts. The CPU time shows it, at no cost to the calls. */
#ifndef PPL_REGIONS_UNSEEN_H
#define PPL_REGIONS_UNSEEN_H

#include "regions/document.h"

/** At a process's first region. What came before does not count. */
void ppl_unseen_begin(void);

/** Notes it in the report if there is much. Needs the snapshots. Safe in a signal handler. */
void ppl_unseen_check(const struct ppl_document *document);

#endif
