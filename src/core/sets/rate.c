#include "core/sets/rate.h"

#include "common/error.h"
#include "core/runtime/thread.h"
#include "core/sets/counting.h"
#include "core/sets/lifetime.h"
#include "core/sets/members.h"
#include "hal/clock.h"

static PPL_THREAD_LOCAL struct {
    unsigned epoch; /* the thread's when the set was made; 0 without a set */
    int set;
    int position[PPL_RATE_EVENTS]; /* in the set, or -1 */
    struct ppl_rate_request request;
    uint64_t real_ns, cpu_ns;
} rate;

static bool is_running(void)
{
    return rate.epoch && rate.epoch == ppl_thread_epoch();
}

static void discard(void)
{
    rate.epoch = 0;
    ppl_set_discard(rate.set);
}

int ppl_rate_stop(void)
{
    if (!is_running())
        return ppl_fail(PAPI_ENOEVNT, "this thread is measuring no rate, so there is none to stop");
    discard();
    return PAPI_OK;
}

static int add_events(void)
{
    const int *events = rate.request.events;
    int added = 0;
    for (size_t i = 0; i < PPL_RATE_EVENTS; i++) {
        size_t same = 0;
        while (events[same] != events[i])
            same++;
        rate.position[i] = same < i ? rate.position[same] : -1;
        if (same < i || events[i] == 0)
            continue;

        bool is_optional = i == PPL_RATE_EVENTS - 1;
        if (is_optional)
            ppl_trial_begin();
        int result = ppl_set_add(rate.set, events[i]);
        if (is_optional)
            ppl_trial_end();
        if (result == PAPI_OK)
            rate.position[i] = added++;
        else if (!is_optional)
            return result;
    }
    return PAPI_OK;
}

static int begin(const struct ppl_rate_request *request)
{
    int result = ppl_set_create(&rate.set);
    if (result != PAPI_OK)
        return result;
    rate.epoch = ppl_thread_epoch();
    rate.request = *request;
    result = add_events();
    if (result == PAPI_OK)
        result = ppl_set_start(rate.set);
    if (result != PAPI_OK)
        discard();
    rate.real_ns = ppl_hal_steady_ns();
    rate.cpu_ns = ppl_hal_cpu_ns(0);
    return result;
}

int ppl_rate_measure(const struct ppl_rate_request *request, struct ppl_rate_interval *interval)
{
    *interval = (struct ppl_rate_interval){
        .is_first = !is_running() || memcmp(&rate.request, request, sizeof *request) != 0};
    if (interval->is_first) {
        if (is_running())
            discard();
        return begin(request);
    }

    long long values[PPL_RATE_EVENTS] = {0};
    int result = ppl_set_accumulate(rate.set, values);
    if (result != PAPI_OK)
        return result;
    interval->real_ns = ppl_hal_steady_ns() - rate.real_ns;
    interval->cpu_ns = ppl_hal_cpu_ns(0) - rate.cpu_ns;
    rate.real_ns += interval->real_ns;
    rate.cpu_ns += interval->cpu_ns;
    for (size_t i = 0; i < PPL_RATE_EVENTS; i++)
        interval->counts[i] = rate.position[i] < 0 ? 0 : values[rate.position[i]];
    return PAPI_OK;
}
