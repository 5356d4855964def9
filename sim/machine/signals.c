/* Signals are real. Those that the simulator raises report where the simulated work was. */
#include "machine/alarm.h"
#include "machine/faults.h"
#include "machine/source.h"
#include "machine/wrap.h"

static ppl_hal_signal_fn handlers[PPL_HAL_SIGNAL_KINDS];

static void pass_on(enum ppl_hal_signal_kind kind, struct ppl_hal_signal signal, bool is_simulated)
{
    if (is_simulated)
        signal.address = ppl_sim_interrupted_at(&signal.context);
    __atomic_load_n(&handlers[kind], __ATOMIC_ACQUIRE)(&signal);
}

static void from_descriptor(const struct ppl_hal_signal *signal)
{
    pass_on(PPL_HAL_FROM_DESCRIPTOR, *signal, true);
}

static void from_timer(const struct ppl_hal_signal *signal)
{
    pass_on(PPL_HAL_FROM_TIMER, *signal, ppl_sim_source()->virtual_time);
}

int __wrap_ppl_hal_signal_claim(int number, enum ppl_hal_signal_kind kind,
                                ppl_hal_signal_fn handler)
{
    int result = ppl_sim_fault(PAPILLON_SIM_SIGNAL_CLAIM);
    if (result)
        return result;
    __atomic_store_n(&handlers[kind], handler, __ATOMIC_RELEASE);
    result = __real_ppl_hal_signal_claim(number, kind,
                                         kind == PPL_HAL_FROM_TIMER ? from_timer : from_descriptor);
    PPL_SIM_HOLD(signal_claims, result == 0);
    return result;
}

void __wrap_ppl_hal_signal_release(int number, enum ppl_hal_signal_kind kind)
{
    __real_ppl_hal_signal_release(number, kind);
    PPL_SIM_HOLD(signal_claims, -1);
}
