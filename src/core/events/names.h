/* Between the names and the codes of events of every kind. */
#ifndef PPL_CORE_EVENTS_NAMES_H
#define PPL_CORE_EVENTS_NAMES_H

/** Needs the library's lock. */
int ppl_name_to_code(const char *name, int *code);

/** NULL if the code means nothing. Needs no lock. */
const char *ppl_code_to_name(int code);

/** PAPI_OK if the code has a name; otherwise records why it has none. Needs no lock. */
int ppl_code_check(int code);

#endif
