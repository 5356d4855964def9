#include "core/signals/ticker.h"

#include "common/error.h"
#include "hal/timer.h"

#include <errno.h>
#include <sys/time.h>

PAPI_itimer_option_t ppl_interval_timer;

void ppl_ticker_restore_defaults(void)
{
    ppl_interval_timer =
        (PAPI_itimer_option_t){.itimer_num = ITIMER_PROF, .itimer_sig = SIGPROF, .ns = 10000000};
}

static int refuse(int status)
{
    return ppl_fail(status == -ENOMEM ? PAPI_ENOMEM : PAPI_ESYS,
                    "cannot set up a timer and its signal (errno %d); raise 'ulimit -i', or choose "
                    "another signal with PAPI_DEF_ITIMER",
                    -status);
}

int ppl_ticker_open(struct ppl_ticker *ticker, enum ppl_tick kind, struct ppl_plan_owner owner,
                    ppl_hal_signal_fn on_tick)
{
    if (!ticker->is_needed)
        return PAPI_OK;
    int signal = kind == PPL_TICK_POLL ? ppl_hal_overflow_signal() : ppl_interval_timer.itimer_sig;
    int status = ppl_hal_signal_claim(signal, PPL_HAL_FROM_TIMER, on_tick);
    if (status < 0)
        return refuse(status);
    ticker->signal = signal;

    bool in_real_time = ticker->in_real_time || ppl_interval_timer.itimer_num == ITIMER_REAL;
    ticker->timer =
        ppl_hal_timer_open(in_real_time ? PPL_HAL_TIMER_REAL : PPL_HAL_TIMER_CPU, owner.task,
                           signal, owner.handle * PPL_TICK_KINDS + (int)kind);
    ticker->has_timer = ticker->timer >= 0;
    return ticker->has_timer ? PAPI_OK : refuse(ticker->timer);
}

int ppl_ticker_set(const struct ppl_ticker *ticker, uint64_t period_ns)
{
    int status = ticker->has_timer ? ppl_hal_timer_set(ticker->timer, period_ns) : 0;
    return status < 0 && period_ns ? refuse(status) : PAPI_OK;
}

void ppl_ticker_close(struct ppl_ticker *ticker)
{
    if (ticker->has_timer)
        ppl_hal_timer_close(ticker->timer);
    if (ticker->signal)
        ppl_hal_signal_release(ticker->signal, PPL_HAL_FROM_TIMER);
}
