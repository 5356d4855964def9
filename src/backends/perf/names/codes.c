/* The kernel events that an event is the sum of. */
#include "backends/perf/event.h"
#include "common/error.h"

enum { MAX_CODES = 1024 };

int ppl_perf_add_code(struct ppl_perf_event *event, struct ppl_perf_code code)
{
    /* Too large for a small thread's stack; the library's lock guards it. */
    static struct ppl_perf_code codes[MAX_CODES];
    if (!event->codes) {
        event->codes = codes;
        event->code_count = 0;
    }
    if (event->code_count == MAX_CODES)
        return ppl_fail(PAPI_EATTR,
                        "the event is the sum of over %d counters; name one unit of the PMU, or "
                        "one socket with ':cpu=N'",
                        MAX_CODES);
    codes[event->code_count++] = code;
    return PAPI_OK;
}

struct ppl_perf_code ppl_perf_code_at(const struct ppl_perf_event *event, size_t index)
{
    if (event->codes)
        return event->codes[index];
    return (struct ppl_perf_code){event->config, event->config1, event->config2, event->type,
                                  .cpu = -1};
}
