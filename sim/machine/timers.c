/* Timers: the host's, or alarms where time is virtual. */
#include "hal/linux/timer_value.h"
#include "machine/alarm.h"
#include "machine/faults.h"
#include "machine/node.h"
#include "machine/part.h"
#include "machine/wrap.h"

#include <errno.h>

enum { MAX_TIMERS = 1024 };

static struct timer {
    struct ppl_sim_alarm alarm; /* first, so that the two have one address */
    long task;                  /* 0 in a free slot */
    int signal, cookie;
    uint64_t period_ns;
} timers[MAX_TIMERS];

static uint64_t now_for(const struct timer *timer)
{
    const struct ppl_sim_task *task = ppl_sim_task_of(timer->task);
    if (task && !timer->alarm.meter)
        return ppl_sim_clock_of(task);
    return task ? ppl_sim_measure(timer->alarm.meter, &task->totals) : 0;
}

static void fire(struct ppl_sim_alarm *alarm)
{
    struct timer *timer = (struct timer *)alarm;
    ppl_sim_lock();
    if (timer->period_ns) {
        /* Periods that other threads' work has used up give one signal, as overruns do. */
        uint64_t now = now_for(timer), late = now - alarm->target;
        ppl_sim_alarm_set_for(alarm, timer->task, now + timer->period_ns - late % timer->period_ns);
        siginfo_t info = {.si_signo = timer->signal, .si_code = SI_TIMER};
        info.si_value = ppl_timer_value(timer->cookie);
        ppl_sim_raise(&info);
    }
    ppl_sim_unlock();
}

static int open_virtual(enum ppl_hal_timer_clock clock, long task, int signal, int cookie)
{
    ppl_sim_lock();
    int id = 0;
    while (id < MAX_TIMERS && timers[id].task)
        id++;
    const struct ppl_sim_task *target = ppl_sim_task_of(task);
    if (!target || target->pid != ppl_hal_process_id())
        id = -EINVAL;
    else if (id == MAX_TIMERS)
        id = -EAGAIN;
    else
        timers[id] = (struct timer){
            .alarm = {.meter = clock == PPL_HAL_TIMER_CPU ? &ppl_sim_cpu_time : NULL, .ring = fire},
            .task = task,
            .signal = signal,
            .cookie = cookie};
    ppl_sim_unlock();
    return id;
}

static int set_virtual(int id, uint64_t period_ns)
{
    if (id < 0 || id >= MAX_TIMERS)
        return -EINVAL;
    struct timer *timer = &timers[id];
    ppl_sim_lock();
    if (ppl_sim_source()->sample)
        ppl_sim_catch_up();
    int result = timer->task ? 0 : -EINVAL;
    timer->period_ns = period_ns;
    if (timer->task && period_ns)
        ppl_sim_alarm_set_for(&timer->alarm, timer->task, now_for(timer) + period_ns);
    else
        ppl_sim_alarm_cancel(&timer->alarm);
    ppl_sim_unlock();
    return result;
}

int __wrap_ppl_hal_timer_open(enum ppl_hal_timer_clock clock, long task, int signal, int cookie)
{
    int timer = ppl_sim_fault(PAPILLON_SIM_TIMER_OPEN);
    if (timer)
        return timer;
    timer = ppl_sim_source()->virtual_time ? open_virtual(clock, task, signal, cookie)
                                           : __real_ppl_hal_timer_open(clock, task, signal, cookie);
    PPL_SIM_HOLD(timers, timer >= 0);
    return timer;
}

int __wrap_ppl_hal_timer_set(int timer, uint64_t period_ns)
{
    int fault = ppl_sim_fault(PAPILLON_SIM_TIMER_SET);
    if (fault)
        return fault;
    return ppl_sim_source()->virtual_time ? set_virtual(timer, period_ns)
                                          : __real_ppl_hal_timer_set(timer, period_ns);
}

void __wrap_ppl_hal_timer_close(int timer)
{
    ppl_sim_lock();
    if (!ppl_sim_source()->virtual_time)
        __real_ppl_hal_timer_close(timer);
    else if (set_virtual(timer, 0) == 0)
        timers[timer].task = 0;
    PPL_SIM_HOLD(timers, -1);
    ppl_sim_unlock();
}

static void drop_timers(void)
{
    for (size_t i = 0; i < MAX_TIMERS; i++)
        if (timers[i].task) /* leaves the pages untouched in a program without timers */
            timers[i] = (struct timer){0};
    __atomic_store_n(&ppl_sim_held.timers, 0, __ATOMIC_RELAXED);
}

static const struct ppl_sim_part timers_part = {.reset = drop_timers, .forked = drop_timers};
PPL_SIM_JOIN(timers_part);
