/* Splitting a line into fields, as people type it and as spreadsheets save it. */
#ifndef PPL_CORE_FIELDS_H
#define PPL_CORE_FIELDS_H

struct ppl_fields {
    char *rest;
    char separator;
};

/** The line is cut up in place. */
struct ppl_fields ppl_fields_of(char *line);

/** The next field, without the blanks and double quotes around it; NULL after the last. */
char *ppl_fields_next(struct ppl_fields *fields);

/** The same, passing over empty ones, with which spreadsheets pad their rows. */
char *ppl_fields_next_filled(struct ppl_fields *fields);

#endif
