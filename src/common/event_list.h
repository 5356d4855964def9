/* Lists of event names, in which perf's "pmu/term,term/" is one name. */
#ifndef PPL_COMMON_EVENT_LIST_H
#define PPL_COMMON_EVENT_LIST_H

#include "common/base.h"

/** The comma that ends the first name of @p list, or its NUL. */
char *ppl_event_list_end(const char *list);

/** As strsep(rest, ","), for such a list. */
char *ppl_event_list_next(char **rest);

/** A list in which perf's braces hold events that are counted together: "{A,B},{A,C},D". */
struct ppl_braced_list {
    char *rest;        /* the text, which is cut into names; NULL at its end */
    unsigned pairs;    /* of braces so far */
    unsigned pair;     /* that holds the latest name, from 1; 0 if none does */
    bool is_open;      /* that pair goes on */
    const char *fault; /* the first that the braces have; the names are read all the same */
};

/** An event in so many pairs would make one of them all, so the other pairs are served first. */
enum { PPL_MANY_PAIRS = 3 };

/** The next name, without the blanks around it; NULL after the last. */
char *ppl_braced_list_next(struct ppl_braced_list *list);

/** The slash after the PMU, if @p name begins with "pmu/"; otherwise NULL. */
const char *ppl_event_terms(const char *name);

enum { PPL_LABEL_SIZE = 64 };

/** Copies the value of a "name=" term, which @p value begins with. False if it is no good name. */
bool ppl_event_label_of(const char *value, char label[PPL_LABEL_SIZE]);

/** What to call the event @p name: @p label, set to the value of its "name=" term, or itself. */
const char *ppl_event_label(const char *name, char label[PPL_LABEL_SIZE]);

#endif
