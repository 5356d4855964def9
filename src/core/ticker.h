/* A set's timers, each of which signals the one thread that the set belongs to. */
#ifndef PPL_CORE_TICKER_H
#define PPL_CORE_TICKER_H

#include "common/base.h"

#include <papi.h>

enum ppl_tick { PPL_TICK_INTERVAL, PPL_TICK_POLL, PPL_TICK_KINDS };

/** All zero is one that is not open. */
struct ppl_ticker {
    int signal;
    int timer;
    bool has_timer; /* a forked child keeps the signal's handler, but has no timer */
};

/** PAPI's interval timer, for sets changed from now on. Needs the library's lock. */
extern PAPI_itimer_option_t ppl_interval_timer;

void ppl_ticker_restore_defaults(void);

/** Needs the library's lock, as does the close. */
int ppl_ticker_open(struct ppl_ticker *ticker, enum ppl_tick kind, bool in_real_time, int set,
                    long task);

/** Does nothing for one without a timer. A period of 0 stops it. */
int ppl_ticker_set(const struct ppl_ticker *ticker, uint64_t period_ns);

void ppl_ticker_close(struct ppl_ticker *ticker);

#endif
