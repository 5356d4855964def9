/* What there is to count: descriptions, availability and listings. All need the library's lock. */
#ifndef PPL_CORE_SETS_CATALOG_H
#define PPL_CORE_SETS_CATALOG_H

#include "core/events/component.h"

/** PAPI_OK if adding the event to a new set would succeed now; otherwise that add's error. */
int ppl_event_query(int code);

int ppl_event_describe(int code, PAPI_event_info_t *info);

/** The index of the component that counts the event. */
int ppl_event_component(int code);

/** As papillon_get_scope(). */
int ppl_event_scope(int code, papillon_scope_t *scope);

/** As papillon_get_perf_attr(). */
int ppl_event_perf_attr(int code, int domain, int cpu, struct perf_event_attr *attr);

/** Moves *code on by one of PAPI's modifiers. A native listing begins in component @p index. */
int ppl_event_next(int *code, int modifier, int index);

/** The component's info, complete. @p if_unknown is the error for a bad index. */
int ppl_component_describe(int index, int if_unknown, PAPI_component_info_t **info);

#endif
