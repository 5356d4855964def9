/* From the regions of one file to the visits and values of a merge. */
#ifndef CLI_REPORT_VISITS_H
#define CLI_REPORT_VISITS_H

#include "cli/report/region_file.h"
#include "cli/results/merge.h"

enum { VISITS_MOST_METRICS = REGION_FIRST_EVENT + REGION_MAX_EVENTS };

/** Those of the file that is being merged. */
struct visits {
    const struct region_file *file;
    long long origin_ns;         /* the earliest start of any process */
    double offset_ns, latest_ns; /* of this file's start, and the end of any visit, since then */
    /* By metric; NULL if another file means something else by it. */
    struct quantity *quantities[VISITS_MOST_METRICS];
    struct place **places, **leaders_places; /* by region, thread after thread */
};

/** Finds or makes the file's quantities and places in @p result. False if there are too many. */
bool visits_place(struct visits *visits, struct result *result);

/** Must follow a successful visits_place(). Adds the file as one process, with the bar @p bar. */
void visits_merge(struct visits *visits, struct merge *merge, size_t bar);

#endif
