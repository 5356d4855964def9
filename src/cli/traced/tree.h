/* From what the Valgrind tool has counted at each instruction to the nodes of a profile. */
#ifndef CLI_TRACED_TREE_H
#define CLI_TRACED_TREE_H

#include "cli/symbols/symbols.h"
#include "cli/traced/weights.h"

/** Ends the tool's profile and puts it into @p profile, with a note on whatever it lacks. */
void read_traced_tree(struct profile *profile, struct symbols *symbols,
                      const struct weighted_event *events);

#endif
