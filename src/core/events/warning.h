/* Problems that init passed over. All of this needs the library's lock. */
#ifndef PPL_CORE_EVENTS_WARNING_H
#define PPL_CORE_EVENTS_WARNING_H

/** Keeps @p text; @p event is the name whose definition it cost, or "". */
int ppl_warn(const char *text, const char *event);

const char *ppl_warning_at(int index);

/** The latest warning about an event of this name, in any case; or NULL. */
const char *ppl_warning_about(const char *event);

void ppl_warnings_forget(void);

#endif
