#include "backends/sde/overflow.h"

#include "common/error.h"
#include "common/table.h"
#include "hal/memory.h"
#include "hal/task.h"
#include "libsde/stock_tool.h"

#include <stdlib.h>

/* The core gives no period to a counter that has no bit in the overflow vector. */
enum { MOST_ARMED = 64 };

enum { SHORTEST_PERIOD_NS = 100000, LONGEST_PERIOD_NS = 100000000 };

/* PAPI's pace, so that a program gets as many calls as it is used to. */
#define PERIOD_STEP 1.316
enum { FAST_IF_OVER_ONE_IN = 10, SLOW_IF_UNDER_ONE_IN = 30 };

/* Any thread that increments may look at these at any time, so they are never freed. */
struct alarm {
    long task; /* on which its set is running; else 0 */
    uint32_t id;
    bool is_taken;
    long long threshold, deadline;
    uint64_t bit, cookie;
    ppl_overflow_fn overflowed;
};

static struct ppl_table alarms;
static unsigned alarms_ever_taken;

struct ppl_sde_armed {
    const struct ppl_sde_tool *libsde;
    struct ppl_sde_reader *reader; /* not the set's, so that a reset does not put an overflow off */
    long task;
    bool has_just_started;
    size_t count;
    struct polled {
        struct alarm *alarm;
        uint64_t value;
        double previous, deadline;
    } counters[MOST_ARMED];
};

void papi_sde_check_overflow_status(uint32_t id, long long value)
{
    long task = ppl_hal_task_id();
    unsigned count = __atomic_load_n(&alarms_ever_taken, __ATOMIC_ACQUIRE);
    for (unsigned i = 0; i < count; i++) {
        struct alarm *alarm = ppl_table_at(&alarms, i, sizeof *alarm);
        if (__atomic_load_n(&alarm->task, __ATOMIC_ACQUIRE) != task || alarm->id != id)
            continue;
        long long deadline = __atomic_load_n(&alarm->deadline, __ATOMIC_RELAXED);
        if (value <= deadline)
            continue;
        long long passed = value - value % alarm->threshold;
        long long next =
            passed > INT64_MAX - alarm->threshold ? INT64_MAX : passed + alarm->threshold;
        /* A signal handler that incremented just now has made the call. */
        if (__atomic_compare_exchange_n(&alarm->deadline, &deadline, next, false, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED))
            alarm->overflowed(alarm->cookie, alarm->bit, __builtin_return_address(0), NULL);
    }
}

/* Part of PAPI's interface. Here an armed placeholder is polled from the start. */
int papi_sde_set_timer_for_overflow(void)
{
    return PAPI_OK;
}

/* NULL without memory. */
static struct alarm *free_alarm(void)
{
    for (unsigned i = 0;; i++) {
        struct alarm *alarm = ppl_table_reserve(&alarms, i, sizeof *alarm);
        if (alarm && i == alarms_ever_taken)
            __atomic_store_n(&alarms_ever_taken, i + 1, __ATOMIC_RELEASE);
        if (!alarm || !alarm->is_taken)
            return alarm;
    }
}

static int arm(struct ppl_sde_armed *armed, const struct ppl_group_config *config,
               const struct ppl_counter *counter, size_t position)
{
    uint32_t id = (uint32_t)counter->event->id;
    char unused[1];
    if (armed->libsde->describe(id, unused, sizeof unused).is_block)
        return ppl_fail(
            PAPI_EINVAL,
            "sde:::%s gives an address, which cannot overflow; for a recorder, use its :CNT event",
            counter->event->name);
    struct alarm *alarm = free_alarm();
    if (!alarm)
        return ppl_out_of_memory();

    alarm->is_taken = true;
    alarm->id = id;
    alarm->threshold = alarm->deadline = (long long)counter->period;
    alarm->bit = UINT64_C(1) << position;
    alarm->cookie = config->cookie;
    alarm->overflowed = config->overflowed;
    armed->counters[armed->count++].alarm = alarm;
    armed->libsde->listen(id, 1, papi_sde_check_overflow_status);
    return PAPI_OK;
}

int ppl_sde_armed_open(const struct ppl_sde_tool *libsde, const struct ppl_group_config *config,
                       const struct ppl_counter *counters, size_t count, struct ppl_sde_armed **out)
{
    uint32_t ids[MOST_ARMED];
    size_t id_count = 0;
    for (size_t i = 0; i < count; i++)
        if (counters[i].period)
            ids[id_count++] = (uint32_t)counters[i].event->id;
    if (id_count == 0)
        return PAPI_OK;
    struct ppl_sde_armed *armed = *out = ppl_hal_alloc(1, sizeof *armed);
    if (!armed)
        return ppl_out_of_memory();
    armed->libsde = libsde;
    armed->task = config->task;
    armed->reader = libsde->open(ids, id_count);
    int status = armed->reader ? PAPI_OK : ppl_out_of_memory();
    for (size_t i = 0; i < count && status == PAPI_OK; i++)
        if (counters[i].period)
            status = arm(armed, config, &counters[i], i);
    return status;
}

void ppl_sde_armed_stop(struct ppl_sde_armed *armed)
{
    for (size_t i = 0; armed && i < armed->count; i++)
        __atomic_store_n(&armed->counters[i].alarm->task, 0, __ATOMIC_RELEASE);
}

void ppl_sde_armed_close(struct ppl_sde_armed *armed)
{
    if (!armed)
        return;
    ppl_sde_armed_stop(armed); /* a forked child closes running groups */
    for (size_t i = 0; i < armed->count; i++) {
        struct alarm *alarm = armed->counters[i].alarm;
        armed->libsde->listen(alarm->id, -1, papi_sde_check_overflow_status);
        alarm->is_taken = false;
    }
    if (armed->reader)
        armed->libsde->close(armed->reader);
    free(armed);
}

static int read_armed(struct ppl_sde_armed *armed, unsigned reasons)
{
    return armed->libsde->read(armed->reader, &armed->counters[0].value, sizeof armed->counters[0],
                               reasons);
}

int ppl_sde_armed_start(struct ppl_sde_armed *armed)
{
    if (!armed)
        return PAPI_OK;
    /* Any other failure comes again from the set's own reader, which can name the event. */
    if (read_armed(armed, PPL_SDE_REBASE) == PAPI_ENOMEM)
        return ppl_out_of_memory();
    for (struct polled *counter = armed->counters; counter < armed->counters + armed->count;
         counter++) {
        counter->previous = 0;
        counter->deadline = (double)counter->alarm->threshold;
        __atomic_store_n(&counter->alarm->task, armed->task, __ATOMIC_RELEASE);
    }
    armed->has_just_started = true;
    return PAPI_OK;
}

static bool has_overflowed(struct polled *counter, double reading)
{
    double threshold = (double)counter->alarm->threshold, multiples = reading / threshold;
    /* Next to a huge reading, the threshold is lost in rounding and the deadline stays put. */
    if (!(reading >= counter->deadline) || reading == counter->previous)
        return false;
    /* Past 2^53 a double has no fraction, and may not fit an integer. */
    counter->deadline =
        ((multiples < 0x1p53 ? (double)(int64_t)multiples : multiples) + 1) * threshold;
    return true;
}

/* @p pace is the largest share of its threshold that a counter has moved since the last poll. */
static uint64_t next_period(uint64_t period_ns, double pace)
{
    double next = (double)period_ns;
    if (pace * FAST_IF_OVER_ONE_IN > 1)
        next /= PERIOD_STEP;
    else if (pace * SLOW_IF_UNDER_ONE_IN < 1)
        next *= PERIOD_STEP;
    if (next < SHORTEST_PERIOD_NS)
        return SHORTEST_PERIOD_NS;
    return next > LONGEST_PERIOD_NS ? LONGEST_PERIOD_NS : (uint64_t)next;
}

static uint64_t check_readings(struct ppl_sde_armed *armed, uint64_t *period_ns)
{
    uint64_t overflowed = 0;
    double pace = 0;
    for (size_t i = 0; i < armed->count; i++) {
        struct polled *counter = &armed->counters[i];
        struct ppl_sde_traits traits = armed->reader->traits[i];
        if (traits.is_created || traits.is_absent)
            continue;
        double reading = (double)(int64_t)counter->value;
        if (traits.is_double)
            memcpy(&reading, &counter->value, sizeof reading);
        double moved = (reading - counter->previous) / (double)counter->alarm->threshold;
        pace = moved > pace ? moved : pace;
        if (has_overflowed(counter, reading))
            overflowed |= counter->alarm->bit;
        counter->previous = reading;
    }
    *period_ns = next_period(*period_ns, pace);
    return overflowed;
}

uint64_t ppl_sde_armed_poll(struct ppl_sde_armed *armed, uint64_t *period_ns)
{
    uint64_t overflowed = 0;
    if (!armed->has_just_started && read_armed(armed, 0) == PAPI_OK)
        overflowed = check_readings(armed, period_ns);
    armed->has_just_started = false;

    /* The timer's signal cuts the program's sleeps short, so it runs only while it is needed. */
    bool all_are_created = true;
    for (size_t i = 0; i < armed->count; i++)
        all_are_created &= armed->reader->traits[i].is_created;
    if (all_are_created)
        *period_ns = 0;
    return overflowed;
}
