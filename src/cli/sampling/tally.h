/* Takes the kernel's records in the order of time, and makes call paths of the samples. */
#ifndef CLI_SAMPLING_TALLY_H
#define CLI_SAMPLING_TALLY_H

#include "cli/sampling/crowd.h"
#include "cli/sampling/paths.h"
#include "cli/sampling/processes.h"
#include "cli/sampling/rules.h"

#include <linux/perf_event.h>

/** Whose sample a record is. */
struct sample_source {
    size_t event;
    uint64_t period; /* 0 if each sample tells its own */
};

struct tally {
    struct quantity **events; /* whose `sampling` it keeps */
    struct paths paths;
    struct processes processes;
    struct rule_book rule_book;
    const struct rules **rules; /* for each site; NULL until a stack leads through it */
    size_t rule_count;
    struct crowd *crowd; /* that is told of the first event's samples; or NULL */

    uint64_t *weights;            /* of all samples of each event */
    uint64_t cut_short, unplaced; /* samples */
    char privileged[16];          /* a program from which the kernel took the events; or "" */
};

void tally_begin(struct tally *tally, struct profile *profile);
void tally_clear(struct tally *tally);

void tally_record(struct tally *tally, const struct perf_event_header *record,
                  const struct sample_source *source);

#endif
