/* A thread of the library's own. The simulators leave these calls alone. */
#ifndef PPL_HAL_BACKGROUND_H
#define PPL_HAL_BACKGROUND_H

#include <stdint.h>

/**
 * Calls @p work again and again, with that pause before each call, on a thread that takes no signal
 * and does not keep the process alive. Once in each process. @return 0 or a negative errno.
 */
int ppl_hal_background_start(uint64_t pause_ns, void (*work)(void));

/** That thread's task; 0 if this process has none. */
long ppl_hal_background_task(void);

#endif
