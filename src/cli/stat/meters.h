/* Why a counter of the node, which is read from a file or a driver, has no exact value. */
#ifndef CLI_STAT_METERS_H
#define CLI_STAT_METERS_H

#include "cli/stat/events.h"

/** Before the first run: gives each the reason for which it could be absent. */
void stat_explain_meters(struct stat_events *events);

/** After the last: adds a note for each that is stale. */
void stat_note_stale_meters(struct stat_events *events);

#endif
