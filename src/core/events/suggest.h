#ifndef PPL_CORE_EVENTS_SUGGEST_H
#define PPL_CORE_EVENTS_SUGGEST_H

#include "core/events/component.h"

/**
 * Writes the event name that is nearest to a misspelt one; false if none is near. @p only is the
 * component that the name's prefix chose, or NULL. Needs the library's lock.
 */
bool ppl_suggest(const char *typed, struct ppl_component *only, char *nearest, size_t size);

#endif
