/* Keeping a tracker up to date. All but the first call are safe in a signal handler. */
#ifndef PPL_OCC_TRACKER_H
#define PPL_OCC_TRACKER_H

#include "backends/occ/fetch.h"

#include <papillon.h>

/**
 * Follows the sensors of block @p occ whose element of @p places is not 0, and sets each such
 * element to the index of its track. The caller calls ppl_occ_tracker_close(), even after a
 * failure.
 */
int ppl_occ_tracker_open(struct ppl_occ_tracker *tracker, unsigned occ, uint16_t *places);
void ppl_occ_tracker_close(struct ppl_occ_tracker *tracker);

/** Brings the records and intervals up to date. A failure leaves them as they were. */
int ppl_occ_tracker_refresh(struct ppl_occ_tracker *tracker, struct ppl_occ_window *window);

/** Begins new intervals at the records of the last refresh. */
void ppl_occ_tracker_rebase(struct ppl_occ_tracker *tracker);

papillon_status_t ppl_occ_track_status(const struct ppl_occ_tracker *tracker,
                                       const struct ppl_occ_track *track);

#endif
