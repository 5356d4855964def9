/* The library's life: init, shutdown and fork. */
#ifndef PPL_CORE_LIBRARY_H
#define PPL_CORE_LIBRARY_H

#include "common/base.h"

#include <papi.h>

int ppl_library_init(void);

/** Init and thread init, for the calls that do both themselves. It never ends the program's sets.
 */
int ppl_library_auto_init(void);

void ppl_library_shutdown(void);

bool ppl_library_is_up(void);

/** PAPI_OK if the library is up; otherwise records PAPI_ENOINIT. */
int ppl_library_require(void);

/** Changes at each init and shutdown, after which handles and codes mean other things. */
unsigned ppl_library_epoch(void);

/** Takes the lock if the library is up; otherwise records PAPI_ENOINIT. */
int ppl_library_enter(void);

/**
 * The same for looking up a code's name without the lock, which an overflow handler must not wait
 * for. A shutdown waits until the visit ends.
 */
int ppl_library_visit(void);
void ppl_library_end_visit(void);

/** Takes in PAPI_DEBUG and PAPI_VERBOSE. */
void ppl_library_read_debug_variables(void);

void ppl_library_set_debug(const PAPI_debug_option_t *debug);
void ppl_library_get_debug(PAPI_debug_option_t *debug);

#endif
