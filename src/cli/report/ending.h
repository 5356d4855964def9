/* After papillon run, nothing in the folder may pass for a whole new report unless it is one. */
#ifndef CLI_REPORT_ENDING_H
#define CLI_REPORT_ENDING_H

#include "cli/report/sources.h"

#include <sys/stat.h>

/** Notes in one of the run's files that its command ended with @p status, or was interrupted. */
bool ending_note(const struct sources *run, int status);

/** For a run that left no file: moves an earlier one out of @p folder, and says so. */
bool ending_clear(const char *folder);

/** The same for a rank, whose job's other ranks may have begun the folder. @p before: its file's.
 */
bool ending_clear_for_rank(const char *folder, const char *own_file, const struct stat *before);

#endif
