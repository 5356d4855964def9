/* The structures and constants of PAPI 5.7 to 7.1, where they differ from this release's. */
#ifndef PPL_BINDINGS_RELEASES_LAYOUTS_H
#define PPL_BINDINGS_RELEASES_LAYOUTS_H

#include <papi.h>

/** This release's number for an older modifier past PAPI_ENUM_FIRST, to move @p code on. */
int ppl_modifier_from_older(int modifier, int code);

/** Turns @p info into an older description, and stores that at @p older. */
void ppl_event_info_to_older(PAPI_event_info_t *info, void *older);

/** Points *info at a copy with the layout of @p release, which lasts for good. Needs the lock. */
int ppl_component_info_to_older(PAPI_component_info_t **info, int release);

#endif
