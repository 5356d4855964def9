/* The library's life: init and shutdown. */
#ifndef PPL_CORE_LIBRARY_H
#define PPL_CORE_LIBRARY_H

#include <papi.h>

int ppl_library_init(void);

/** Init and thread init, for the calls that do both themselves. It never ends the program's sets.
 */
int ppl_library_auto_init(void);

void ppl_library_shutdown(void);

/** Takes in PAPI_DEBUG and PAPI_VERBOSE. */
void ppl_library_read_debug_variables(void);

void ppl_library_set_debug(const PAPI_debug_option_t *debug);
void ppl_library_get_debug(PAPI_debug_option_t *debug);

#endif
