/* How the process ends, and doing work on any thread at any time. The simulators leave these calls
 * alone. */
#ifndef PPL_HAL_ENDING_H
#define PPL_HAL_ENDING_H

#include <stdbool.h>

struct ppl_hal_ending {
    const char *signal; /* such as "SIGTERM" */
    bool is_certain;    /* otherwise the program has a handler, and may go on */
    bool can_wait;      /* false for a fault or an abort, from which there is no going on */
};

/** Runs in signal context. Gives false to postpone a signal that can wait. */
typedef bool (*ppl_hal_ending_fn)(const struct ppl_hal_ending *ending);

/**
 * Calls @p handler before a signal ends the process, or reaches a handler that is likely to. The
 * signal then takes the effect that it would have had. Call it once.
 */
void ppl_hal_on_ending(ppl_hal_ending_fn handler);

/** Sends the calling thread the signals that it has postponed. */
void ppl_hal_raise_postponed(void);

/** Sleeps for so long, or until a signal. Keeps errno; safe in a signal handler. */
void ppl_hal_linger(unsigned milliseconds);

/**
 * Calls @p work on a large stack, with signals and cancellation held back and errno kept. One
 * caller at a time; safe in a signal handler.
 */
void ppl_hal_run_sheltered(void (*work)(void *), void *argument);

/** The same for any number of callers at once. Without memory it simply calls @p work. */
void ppl_hal_run_in_new_shelter(void (*work)(void *), void *argument);

#endif
