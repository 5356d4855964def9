/* After papillon run, nothing in the folder may pass for a whole new report unless it is one. */
#ifndef CLI_REPORT_ENDING_H
#define CLI_REPORT_ENDING_H

#include "cli/report/sources.h"
#include "cli/support/tracing.h"

#include <sys/stat.h>

struct ending {
    papillon_job_t job;
    bool has_started;
    int status; /* the command's */
    struct cli_gaps gaps;
    bool is_shown; /* its report has been printed */

    /* Set by ending_prepare(). */
    const char *directory;
    char *folder; /* papi_hl_output in it, for free() */
    time_t start;
    struct stat before; /* of a rank's file; all zero if there was none */
};

/** Call before the command runs. */
void ending_prepare(struct ending *ending, const char *directory, time_t start);

/**
 * Says what is missing among the command's @p files, and notes in one of them how it ended. If
 * there are none, it moves an earlier run out of the folder. False if it cannot.
 */
bool ending_of_run(const struct ending *ending, const struct sources *files);

/** The same for a rank, whose job's other ranks may have begun the folder. */
bool ending_of_rank(const struct ending *ending);

#endif
