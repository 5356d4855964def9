/* stat as one rank of a parallel job. */
#ifndef CLI_STAT_RANKS_H
#define CLI_STAT_RANKS_H

#include "cli/results/result.h"

/** Whether @p path, which may be NULL, names a file for each rank. */
bool stat_names_ranks(const char *path);

/**
 * Notes the rank and its job in @p result, and warns if the ranks will overwrite each other's file.
 * @return @p path with the rank in it, for free(); NULL for NULL.
 */
char *stat_join_job(struct result *result, const char *path);

#endif
