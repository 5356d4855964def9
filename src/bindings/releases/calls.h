/* The calls that differ between releases, as the code at @p caller expects them. Not traced. */
#ifndef PPL_BINDINGS_RELEASES_CALLS_H
#define PPL_BINDINGS_RELEASES_CALLS_H

#include "api/calls.h"
#include "bindings/releases/release.h"

/** Comes before the tracing of an init, so that the init is traced too. */
void ppl_library_prepare(void);

int ppl_library_init_for(const void *caller, int version);
int ppl_event_info_for(const void *caller, int code, PAPI_event_info_t *info);
int ppl_enum_event_for(const void *caller, int *code, int modifier, int component);
int ppl_component_info_for(const void *caller, int component, PAPI_component_info_t **info);
int ppl_option_for(const void *caller, int option, PAPI_option_t *value, int component);
int ppl_ipc_for(const void *caller, struct ppl_rate_outputs out);
int ppl_epc_for(const void *caller, int code, struct ppl_rate_outputs out);

#endif
