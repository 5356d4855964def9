/* What explain says of groups and their metrics. These need cli_start_library(). */
#ifndef CLI_GROUPS_EXPLAIN_H
#define CLI_GROUPS_EXPLAIN_H

#include "cli/groups/group.h"

void groups_explain_metric(const struct group_metric *metric);
void groups_explain(const struct group *group);

#endif
