/* From the region files of a run to its result. */
#ifndef CLI_REPORT_RUNS_H
#define CLI_REPORT_RUNS_H

#include "cli/report/sources.h"
#include "cli/results/formats.h"

enum { RUNS_WITH_BARS = 1, RUNS_FLAT = 2 };

/** Merges @p count sorted sources from @p first on. NULL if none of them can be read. */
struct result *runs_merge(struct sources *sources, size_t first, size_t count, unsigned ways);

/** Prints each run of sorted @p sources, and frees it before the next. False if there was none. */
bool runs_print(struct sources *sources, const struct format *format, struct view view, FILE *out);

/** The same for every visit, as trace-event JSON. */
bool runs_print_trace(struct sources *sources, FILE *out);

#endif
