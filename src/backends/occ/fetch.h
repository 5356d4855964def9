/* Untorn records from buffers that the OCC rewrites without a lock. */
#ifndef PPL_OCC_FETCH_H
#define PPL_OCC_FETCH_H

#include "backends/occ/tracks.h"

/**
 * Leaves in each listed track's `fetched` its newest record from a valid buffer, and in *now_ns the
 * time of the fetch. Safe in a signal handler.
 */
int ppl_occ_fetch(struct ppl_occ_tracker *tracker, struct ppl_occ_window *window, uint64_t *now_ns);

/** Whether the latest attempt found anything but what is in `checked`. */
static inline bool ppl_occ_track_changed(const struct ppl_occ_track *track)
{
    return track->fetched.finding != track->checked.finding ||
           memcmp(&track->fetched.record, &track->checked.record, sizeof track->record) != 0;
}

#endif
