#include "backends/meters/dial.h"

#include "common/error.h"
#include "hal/background.h"
#include "hal/clock.h"

#include <papi.h>

enum { MOST_DIALS = 256 };

/* Dials count microjoules, and no zone draws more than a kilowatt. */
#define LEAST_NS_PER_STEP 1
#define SHORTEST_PAUSE_NS (PPL_NS_PER_SECOND / 100)
#define LONGEST_PAUSE_NS (10 * PPL_NS_PER_SECOND)

/* Never freed, so that the thread needs no lock and a shutdown need not wait for it. */
static struct ppl_dial dials[MOST_DIALS];
static unsigned dial_count;

static uint64_t shortest_turn_ns(const struct ppl_dial *dial)
{
    return dial->source.range * LEAST_NS_PER_STEP;
}

struct ppl_dial_mark ppl_dial_mark(const struct ppl_dial *dial)
{
    return (struct ppl_dial_mark){__atomic_load_n(&dial->total, __ATOMIC_ACQUIRE),
                                  __atomic_load_n(&dial->read_ns, __ATOMIC_ACQUIRE)};
}

/* The reading is later than the mark, whatever other threads have read since. */
void ppl_dial_advance(struct ppl_dial *dial, struct ppl_dial_mark mark, struct ppl_reading *reading)
{
    uint64_t range = dial->source.range, raw = (uint64_t)reading->value;
    if (reading->result == 0 && raw > range)
        reading->result = PPL_NO_NUMBER;
    if (reading->result)
        return;
    raw %= range; /* the file can show the range itself */
    uint64_t now_ns = ppl_hal_steady_ns(), before = mark.total % range;
    if (now_ns > mark.read_ns && now_ns - mark.read_ns > shortest_turn_ns(dial))
        __atomic_add_fetch(&dial->gaps, 1, __ATOMIC_RELEASE);
    uint64_t total = mark.total + (raw >= before ? raw - before : range - before + raw);
    while (mark.total < total &&
           !__atomic_compare_exchange_n(&dial->total, &mark.total, total, true, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE))
        continue;
    __atomic_store_n(&dial->read_ns, now_ns, __ATOMIC_RELEASE);
    reading->value = (int64_t)(mark.total > total ? mark.total : total);
}

static void read_all(void)
{
    unsigned count = __atomic_load_n(&dial_count, __ATOMIC_ACQUIRE);
    for (struct ppl_dial *dial = dials; dial < dials + count; dial++) {
        if (!__atomic_load_n(&dial->users, __ATOMIC_ACQUIRE))
            continue;
        struct ppl_dial_mark mark = ppl_dial_mark(dial);
        struct ppl_reading reading = {.source = &dial->source};
        ppl_sources_read(-1, dial->source.path, &reading);
        ppl_dial_advance(dial, mark, &reading);
    }
}

static int keep_reading(void)
{
    uint64_t pause_ns = LONGEST_PAUSE_NS;
    for (unsigned i = 0; i < dial_count; i++)
        if (shortest_turn_ns(&dials[i]) / 2 < pause_ns)
            pause_ns = shortest_turn_ns(&dials[i]) / 2;
    int result = ppl_hal_background_start(
        PPL_HAL_SAMPLING, pause_ns < SHORTEST_PAUSE_NS ? SHORTEST_PAUSE_NS : pause_ns, read_all);
    return result ? ppl_fail(PAPI_ESYS,
                             "no thread can be started to follow the wraps of an energy counter "
                             "(errno %d); raise 'ulimit -u'",
                             -result)
                  : PAPI_OK;
}

int ppl_dial_find(const struct ppl_source *source, struct ppl_dial **dial)
{
    for (*dial = dials; *dial < dials + dial_count; ++*dial)
        if ((*dial)->source.range == source->range &&
            strcmp((*dial)->source.path, source->path) == 0)
            return keep_reading();
    if (dial_count == MOST_DIALS)
        return ppl_fail(PAPI_ECOUNT, "a process can follow only %d energy zones; count fewer",
                        MOST_DIALS);
    (*dial)->source = *source;
    __atomic_store_n(&dial_count, dial_count + 1, __ATOMIC_RELEASE);
    return keep_reading();
}
