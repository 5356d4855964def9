/* Notes on whatever part of a run the samples do not show. */
#ifndef CLI_SAMPLING_GAPS_H
#define CLI_SAMPLING_GAPS_H

#include "cli/sampling/buffers.h"

#include <sys/resource.h>

void gaps_note_records(struct result *run, const struct tally *tally);

/** @p share is what paths_to_profile() gave. */
void gaps_note_shortened(struct result *run, double share);

/** For a run that was sampled in user mode alone. */
void gaps_note_kernel(struct result *run, const struct rusage *usage);

/** @return what to multiply its samples by, to make up for the time without a counter. */
double gaps_note_event(struct result *run, struct quantity *event, struct coverage coverage,
                       uint64_t sampled);

#endif
