/* A set's timers, each of which signals the one thread that the set belongs to. */
#ifndef PPL_CORE_SIGNALS_TICKER_H
#define PPL_CORE_SIGNALS_TICKER_H

#include "core/sets/plan.h"
#include "hal/signals.h"

enum ppl_tick { PPL_TICK_INTERVAL, PPL_TICK_POLL, PPL_TICK_KINDS };

/** PAPI's interval timer, for sets changed from now on. Needs the library's lock. */
extern PAPI_itimer_option_t ppl_interval_timer;

void ppl_ticker_restore_defaults(void);

/**
 * Does nothing for one that is not needed. The source of each tick is the set's handle times
 * PPL_TICK_KINDS, plus @p kind. Needs the library's lock, as does the close.
 */
int ppl_ticker_open(struct ppl_ticker *ticker, enum ppl_tick kind, struct ppl_plan_owner owner,
                    ppl_hal_signal_fn on_tick);

/** Does nothing for one without a timer. A period of 0 stops it. */
int ppl_ticker_set(const struct ppl_ticker *ticker, uint64_t period_ns);

void ppl_ticker_close(struct ppl_ticker *ticker);

#endif
