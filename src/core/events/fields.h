/* Splitting a line into fields, as people type it and as spreadsheets save it. */
#ifndef PPL_CORE_EVENTS_FIELDS_H
#define PPL_CORE_EVENTS_FIELDS_H

#include <stdbool.h>

struct ppl_fields {
    char *rest;
    char separator;
    bool keeps_parentheses; /* a separator inside them is text, as in min(N0,N1) */
    bool keeps_terms;       /* so is a comma in cpu/event=1,umask=2/ */
};

/** The line is cut up in place. */
struct ppl_fields ppl_fields_of(char *line);

/** The next field, without the blanks and double quotes around it; NULL after the last. */
char *ppl_fields_next(struct ppl_fields *fields);

/** The same, passing over empty ones, with which spreadsheets pad their rows. */
char *ppl_fields_next_filled(struct ppl_fields *fields);

#endif
