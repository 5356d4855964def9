#include "machine/alarm.h"

#include "hal/task.h"
#include "machine/node.h"
#include "machine/part.h"

#include <sys/syscall.h>
#include <unistd.h>

/* Those of this process that are set, oldest first. */
static struct ppl_sim_alarm *alarms;

/* The link that points to @p alarm, or else the last one. */
static struct ppl_sim_alarm **link_to(const struct ppl_sim_alarm *alarm)
{
    struct ppl_sim_alarm **link = &alarms;
    while (*link && *link != alarm)
        link = &(*link)->next;
    return link;
}

void ppl_sim_alarm_cancel(struct ppl_sim_alarm *alarm)
{
    ppl_sim_lock();
    struct ppl_sim_alarm **link = link_to(alarm);
    if (*link)
        *link = alarm->next;
    ppl_sim_unlock();
}

void ppl_sim_alarm_set_for(struct ppl_sim_alarm *alarm, long task, uint64_t target)
{
    ppl_sim_lock();
    ppl_sim_alarm_cancel(alarm);
    alarm->task = task;
    alarm->target = target;
    alarm->next = NULL;
    *link_to(alarm) = alarm;
    ppl_sim_replan();
    ppl_sim_unlock();
}

void ppl_sim_alarm_set(struct ppl_sim_alarm *alarm, uint64_t target)
{
    ppl_sim_alarm_set_for(alarm, ppl_hal_task_id(), target);
}

static uint64_t distance_of(const struct ppl_sim_alarm *alarm, const struct ppl_sim_task *task)
{
    uint64_t now =
        alarm->meter ? ppl_sim_measure(alarm->meter, &task->totals) : ppl_sim_clock_of(task);
    return alarm->target > now ? alarm->target - now : 0;
}

static void plan(struct ppl_sim_task *task, struct ppl_sim_goals *goals)
{
    for (const struct ppl_sim_alarm *alarm = alarms; alarm; alarm = alarm->next)
        if (alarm->task == task->tid && !task->is_family)
            ppl_sim_add_goal(goals,
                             (struct ppl_sim_goal){alarm->meter, distance_of(alarm, task), true});
}

static bool deliver(struct ppl_sim_task *self)
{
    struct ppl_sim_alarm *alarm = alarms;
    while (alarm && (alarm->task != self->tid || distance_of(alarm, self)))
        alarm = alarm->next;
    if (!alarm)
        return false;
    void (*ring)(struct ppl_sim_alarm *) = alarm->ring;
    ppl_sim_alarm_cancel(alarm);
    ppl_sim_unlock();
    ring(alarm);
    ppl_sim_lock();
    return true;
}

static void drop_alarms(void)
{
    alarms = NULL;
}

static const struct ppl_sim_part alarm_part = {
    .reset = drop_alarms, .forked = drop_alarms, .plan = plan, .deliver = deliver};
PPL_SIM_JOIN(alarm_part);

/* The lock makes it pending, and the unlock is a point where even a sanitizer lets it through. */
void ppl_sim_raise(const siginfo_t *info)
{
    ppl_sim_lock();
    syscall(SYS_rt_tgsigqueueinfo, getpid(), ppl_hal_task_id(), info->si_signo, info);
    ppl_sim_unlock();
}
