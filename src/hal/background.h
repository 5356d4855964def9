/* A thread of the library's own. */
#ifndef PPL_HAL_BACKGROUND_H
#define PPL_HAL_BACKGROUND_H

#include <stdint.h>

enum ppl_hal_job { PPL_HAL_SAVING, PPL_HAL_SAMPLING, PPL_HAL_JOBS };

/**
 * Calls @p work again and again, with that pause before each call, on a thread that takes no signal
 * and does not keep the process alive. A later call for the job changes its pause within a second.
 * A forked child has no jobs. @return 0 or a negative errno.
 */
int ppl_hal_background_start(enum ppl_hal_job job, uint64_t pause_ns, void (*work)(void));

/** That thread's task; 0 if this process has none. */
long ppl_hal_background_task(void);

#endif
