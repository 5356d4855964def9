/* What changed between two profiles. */
#ifndef CLI_PROFILE_CHANGES_H
#define CLI_PROFILE_CHANGES_H

#include "cli/profile/profile.h"
#include "cli/results/comparison.h"

/**
 * Gives @p comparison its two results, which the caller frees ahead of the profiles. They have the
 * same places: the totals, then up to @p limit functions and as many lines, whose own counts
 * changed by the largest share of a total. The profiles lose their trees.
 */
void profile_find_changes(struct comparison *comparison, struct profile *const profiles[SIDES],
                          size_t limit);

#endif
