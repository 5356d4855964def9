#include "core/rate.h"

#include "common/error.h"
#include "core/library.h"
#include "core/set.h"
#include "core/thread.h"
#include "hal/clock.h"

static struct ppl_rate *running_rate(void)
{
    return ppl_thread_epoch() && ppl_self.record->rate.is_running ? &ppl_self.record->rate : NULL;
}

static void discard(struct ppl_rate *rate)
{
    rate->is_running = false;
    ppl_set_discard(rate->set);
}

int ppl_rate_stop(void)
{
    struct ppl_rate *rate = running_rate();
    if (!rate)
        return ppl_fail(PAPI_ENOEVNT, "this thread is measuring no rate, so there is none to stop");
    discard(rate);
    return PAPI_OK;
}

static int add_events(struct ppl_rate *rate)
{
    const int *events = rate->request.events;
    int added = 0;
    for (size_t i = 0; i < PPL_RATE_EVENTS; i++) {
        size_t same = 0;
        while (events[same] != events[i])
            same++;
        rate->position[i] = same < i ? rate->position[same] : -1;
        if (same < i || events[i] == 0)
            continue;

        bool is_optional = i == PPL_RATE_EVENTS - 1;
        if (is_optional)
            ppl_trial_begin();
        int result = ppl_set_add(rate->set, events[i]);
        if (is_optional)
            ppl_trial_end();
        if (result == PAPI_OK)
            rate->position[i] = added++;
        else if (!is_optional)
            return result;
    }
    return PAPI_OK;
}

static int begin(const struct ppl_rate_request *request)
{
    int set = PAPI_NULL;
    int result = ppl_set_create(&set);
    if (result != PAPI_OK)
        return result;
    struct ppl_rate *rate = &ppl_self.record->rate;
    *rate = (struct ppl_rate){.is_running = true, .set = set, .request = *request};
    result = add_events(rate);
    if (result == PAPI_OK)
        result = ppl_set_start(set);
    if (result != PAPI_OK)
        discard(rate);
    rate->real_ns = ppl_hal_steady_ns();
    rate->cpu_ns = ppl_hal_cpu_ns(0);
    return result;
}

int ppl_rate_measure(const struct ppl_rate_request *request, struct ppl_rate_interval *interval)
{
    int result = ppl_library_auto_init();
    if (result != PAPI_OK)
        return result;
    struct ppl_rate *rate = running_rate();
    *interval = (struct ppl_rate_interval){
        .is_first = !rate || memcmp(&rate->request, request, sizeof *request) != 0};
    if (interval->is_first) {
        if (rate)
            discard(rate);
        return begin(request);
    }

    long long values[PPL_RATE_EVENTS] = {0};
    result = ppl_set_accumulate(rate->set, values);
    if (result != PAPI_OK)
        return result;
    interval->real_ns = ppl_hal_steady_ns() - rate->real_ns;
    interval->cpu_ns = ppl_hal_cpu_ns(0) - rate->cpu_ns;
    rate->real_ns += interval->real_ns;
    rate->cpu_ns += interval->cpu_ns;
    for (size_t i = 0; i < PPL_RATE_EVENTS; i++)
        interval->counts[i] = rate->position[i] < 0 ? 0 : values[rate->position[i]];
    return PAPI_OK;
}
