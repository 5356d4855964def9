/* What a run's result says about itself: how it was taken, and what it lacks. */
#ifndef CLI_REPORT_RUN_NOTES_H
#define CLI_REPORT_RUN_NOTES_H

#include "cli/report/sources.h"

/** For each file. @p before is the source of the previous one, or NULL. */
void run_notes_of_file(struct result *result, const struct source *source,
                       const struct source *before, const struct region_file *file);

/** After the merge has ended. @p missing names the ranks without a file, or is NULL. */
void run_notes_of_whole(struct result *result, const struct region_header *header,
                        const char *missing);

#endif
