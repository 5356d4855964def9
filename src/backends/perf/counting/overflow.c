/* From the descriptor in an overflow signal to the counter of a group. */
#include "backends/perf/counting/group.h"
#include "common/error.h"
#include "common/table.h"
#include "hal/perf.h"
#include "hal/signals.h"

/* A signal may come while another thread closes the group, so a route refers to no group. */
struct route {
    ppl_overflow_fn overflowed; /* NULL while the descriptor has no route */
    uint64_t cookie, counter_bit, id;
};

static struct ppl_table routes; /* by descriptor */

static struct route *route_of(int fd)
{
    return ppl_table_at(&routes, (unsigned)fd, sizeof(struct route));
}

static void on_signal(const struct ppl_hal_signal *signal)
{
    struct route *route = route_of(signal->source);
    ppl_overflow_fn overflowed =
        route ? __atomic_load_n(&route->overflowed, __ATOMIC_ACQUIRE) : NULL;
    if (overflowed)
        overflowed(__atomic_load_n(&route->cookie, __ATOMIC_RELAXED),
                   __atomic_load_n(&route->counter_bit, __ATOMIC_RELAXED), signal->address,
                   signal->context);
}

int ppl_perf_route_overflows(struct ppl_perf_counter *counter,
                             const struct ppl_group_config *config)
{
    int fd = counter->fd;
    struct route *route = ppl_table_reserve(&routes, (unsigned)fd, sizeof *route);
    if (!route)
        return ppl_out_of_memory();
    int signal = ppl_hal_overflow_signal();
    int result = ppl_hal_perf_route_signal(fd, config->task, signal);
    if (result == 0)
        result = ppl_hal_signal_claim(signal, PPL_HAL_FROM_DESCRIPTOR, on_signal);
    if (result < 0)
        return ppl_fail(PAPI_ESYS,
                        "cannot send overflows to thread %ld as signal %d (errno %d); check that "
                        "the thread is running, or use PAPI_OVERFLOW_FORCE_SW",
                        config->task, signal, -result);
    __atomic_store_n(&route->cookie, config->cookie, __ATOMIC_RELAXED);
    __atomic_store_n(&route->counter_bit, UINT64_C(1) << counter->slot, __ATOMIC_RELAXED);
    __atomic_store_n(&route->overflowed, config->overflowed, __ATOMIC_RELEASE);
    route->id = counter->id;
    counter->routed = true;
    counter->routed_fd = fd;
    return PAPI_OK;
}

void ppl_perf_unroute_overflows(const struct ppl_perf_counter *counter)
{
    struct route *route = route_of(counter->routed_fd);
    if (route->id == counter->id)
        __atomic_store_n(&route->overflowed, NULL, __ATOMIC_RELEASE);
    ppl_hal_signal_release(ppl_hal_overflow_signal(), PPL_HAL_FROM_DESCRIPTOR);
}

void ppl_perf_shutdown(void)
{
    ppl_table_clear(&routes);
}
