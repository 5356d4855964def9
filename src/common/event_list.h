/* Lists of event names, in which perf's "pmu/term,term/" is one name. */
#ifndef PPL_COMMON_EVENT_LIST_H
#define PPL_COMMON_EVENT_LIST_H

#include "common/base.h"

/** The comma that ends the first name of @p list, or its NUL. */
char *ppl_event_list_end(const char *list);

/** As strsep(rest, ","), for such a list. */
char *ppl_event_list_next(char **rest);

/** The slash after the PMU, if @p name begins with "pmu/"; otherwise NULL. */
const char *ppl_event_terms(const char *name);

enum { PPL_LABEL_SIZE = 64 };

/** Copies the value of a "name=" term, which @p value begins with. False if it is no good name. */
bool ppl_event_label_of(const char *value, char label[PPL_LABEL_SIZE]);

/** What to call the event @p name: @p label, set to the value of its "name=" term, or itself. */
const char *ppl_event_label(const char *name, char label[PPL_LABEL_SIZE]);

#endif
