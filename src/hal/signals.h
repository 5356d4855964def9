/* Signals from counters and timers. */
#ifndef PPL_HAL_SIGNALS_H
#define PPL_HAL_SIGNALS_H

#include <stdbool.h>

enum ppl_hal_signal_kind { PPL_HAL_FROM_DESCRIPTOR, PPL_HAL_FROM_TIMER, PPL_HAL_SIGNAL_KINDS };

struct ppl_hal_signal {
    int source;    /* the descriptor, or the timer's cookie */
    void *address; /* of the interrupted instruction */
    void *context; /* a ucontext_t */
};

/** Runs in signal context with errno saved and other asynchronous signals blocked. */
typedef void (*ppl_hal_signal_fn)(const struct ppl_hal_signal *signal);

/** The signal that counters raise when they overflow. */
int ppl_hal_overflow_signal(void);

/**
 * Sends signals of this number and kind to @p handler, with SA_RESTART; those from any other
 * sender go to the handler that the program had installed, if any. Claims are counted, and all
 * claims of one kind pass the same handler. One caller at a time, here and in the release.
 */
int ppl_hal_signal_claim(int number, enum ppl_hal_signal_kind kind, ppl_hal_signal_fn handler);

/** The last release discards pending signals and puts the program's disposition back. */
void ppl_hal_signal_release(int number, enum ppl_hal_signal_kind kind);

/** Calls @p handler now as if a signal had come: same mask, and the context of this call. */
void ppl_hal_signal_imitate(ppl_hal_signal_fn handler);

#endif
