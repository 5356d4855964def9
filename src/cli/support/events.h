/* Walking the library's events. Loop as: for (int c = cli_first_...(); c; c = cli_next_event(c)) */
#ifndef CLI_SUPPORT_EVENTS_H
#define CLI_SUPPORT_EVENTS_H

#include "common/formula.h"

#include <papillon.h>

/* These give an event's code, or 0 if there is none. Unavailable events are included. */
int cli_first_preset(void);
int cli_first_user_event(void);
int cli_first_native(int component);
int cli_next_event(int code);

/** A native event with its first qualifier; from that, with its next one. */
int cli_next_qualifier(int code);

/** The last qualifier of an event's name, from its colon; "" if it has none. */
const char *cli_qualifier_name(int code);

/** The part of an event's description that is about its qualifiers. */
const char *cli_qualifier_meaning(const PAPI_event_info_t *info);

/** The end of a message of the library that reads "cannot count NAME: cause; remedy". */
const char *cli_cause_of(const char *error, const char *name);

/** Fills in @p info. If the library cannot, the program ends with its message. */
void cli_describe_event(int code, PAPI_event_info_t *info);

/** Whether it is computed from more than the plain count of one native event. */
bool cli_is_derived(const PAPI_event_info_t *info);

/** What a set gave for an event, as a number; NAN if it is absent. */
long double cli_amount(long long bits, const papillon_quality_t *quality, bool is_unsigned);

/** Whether @p code is not in @p set, and fits beside its events. */
bool cli_event_fits(int set, int code);

/** Whether the events of a list fit without multiplexing, and @p twice in two sets at once. */
bool cli_events_fit(const char *list, bool twice);

/**
 * Loads a shared library or a program's libraries, and has each register its software-defined
 * events. The events are for listing only and must not be read. False, with a message.
 */
bool cli_load_sde_library(const char *path);

#endif
