/* A hardware counter, worked out from the machine's activity. */
#include "mock.h"

static uint64_t activity(const struct bgpm_counter *counter)
{
    struct ppl_sim_totals totals;
    if (counter->reach == BGPM_CORE)
        ppl_sim_core_totals((unsigned)counter->place, &totals);
    else if (counter->reach != BGPM_THREAD)
        ppl_sim_node_totals(&totals);
    else if (!ppl_sim_task_totals(counter->place, &totals))
        return counter->mark;
    uint64_t sum = ppl_sim_measure(&counter->meter, &totals);
    if (counter->reach != BGPM_LINK)
        return sum;
    /* The torus links take turns; the last link, to the I/O node, carries nothing. */
    return counter->place < BGPM_TORUS_LINKS ? (sum + (uint64_t)counter->place) / BGPM_TORUS_LINKS
                                             : 0;
}

uint64_t ppl_mock_counter_read(const struct bgpm_counter *counter)
{
    return counter->value + (counter->enabled ? activity(counter) - counter->mark : 0);
}

static void interrupt(struct ppl_sim_alarm *alarm)
{
    (void)alarm;
    ppl_sim_lock();
    siginfo_t info = {.si_signo = ppl_mock_node->signal, .si_code = SI_TKILL};
    ppl_sim_unlock();
    ppl_sim_raise(&info);
}

/* An alarm follows one thread. On a counter that others advance too, it therefore rings late. */
static void resume(struct bgpm_counter *counter, uint64_t value)
{
    counter->value = value;
    if (counter->enabled)
        counter->mark = activity(counter);
    if (!counter->watcher)
        return;
    ppl_sim_alarm_cancel(&counter->alarm);
    struct ppl_sim_totals totals;
    if (!counter->enabled || !counter->will_wrap || !ppl_sim_task_totals(counter->watcher, &totals))
        return;
    counter->alarm.meter = &counter->meter;
    counter->alarm.ring = interrupt;
    uint64_t left = BGPM_HAS_WRAPPED(value) ? 0 : -value;
    ppl_sim_alarm_set_for(&counter->alarm, counter->watcher,
                          ppl_sim_measure(&counter->meter, &totals) + left);
}

void ppl_mock_counter_write(struct bgpm_counter *counter, uint64_t value)
{
    counter->will_wrap = !BGPM_HAS_WRAPPED(value);
    resume(counter, value);
}

void ppl_mock_counter_enable(struct bgpm_counter *counter, bool on)
{
    uint64_t value = ppl_mock_counter_read(counter);
    counter->enabled = on;
    resume(counter, value);
}

uint64_t ppl_mock_counter_rearm(struct bgpm_counter *counter)
{
    uint64_t value = ppl_mock_counter_read(counter);
    if (!counter->period || !BGPM_HAS_WRAPPED(value))
        return 0;
    ppl_mock_counter_write(counter, -counter->period);
    return value + counter->period;
}
