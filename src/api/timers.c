/* Timers. They cannot fail, and are too hot to trace. */
#include "core/runtime/machine.h"
#include "hal/clock.h"

#include <papi.h>

enum { NS_PER_US = 1000 };

long long PAPI_get_real_nsec(void)
{
    return (long long)ppl_hal_real_ns();
}

long long PAPI_get_real_usec(void)
{
    return (long long)(ppl_hal_real_ns() / NS_PER_US);
}

long long PAPI_get_real_cyc(void)
{
    return (long long)ppl_hal_cycles();
}

long long PAPI_get_virt_nsec(void)
{
    return (long long)ppl_hal_cpu_ns(0);
}

long long PAPI_get_virt_usec(void)
{
    return (long long)(ppl_hal_cpu_ns(0) / NS_PER_US);
}

long long PAPI_get_virt_cyc(void)
{
    long long mhz = ppl_machine_mhz(); /* before the clock is read, since the first call is slow */
    return PAPI_get_virt_usec() * mhz;
}
