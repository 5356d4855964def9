#ifndef CLI_STAT_SELECTION_H
#define CLI_STAT_SELECTION_H

#include "cli/stat/events.h"

/**
 * Adds each event of @p list, which has commas between its names; or, if that
 * is NULL, for the usual events that this machine can count. It tries them all.
 * @return false, with a message, if a name is unknown or nothing can be counted.
 */
bool stat_select_events(struct stat_events *events, const char *list);

#endif
