/* The library's life: init and shutdown. */
#ifndef PPL_CORE_LIBRARY_H
#define PPL_CORE_LIBRARY_H

#include <papi.h>

/** The caller has looked for a fork, and read the debug variables. */
int ppl_library_init(void);

/** Init and thread init, for the calls that do both themselves. It never ends the program's sets.
 */
int ppl_library_auto_init(void);

void ppl_library_shutdown(void);

/** The program's own choice. Needs the library's lock. */
extern PAPI_debug_option_t ppl_debug_option;

/** Takes in that, PAPI_DEBUG and PAPI_VERBOSE. */
void ppl_library_read_debug_variables(void);

#endif
