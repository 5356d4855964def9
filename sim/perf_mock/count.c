/* Counting the machine's work, and overflowing. */
#include "hal/task.h"
#include "machine/alarm.h"
#include "machine/host.h"
#include "machine/part.h"
#include "perf_mock/kernel.h"

/* As since Linux 6.16, a throttled event stops its whole group. The times go on. */
static bool is_throttled(const struct ppl_sim_event *event, uint64_t now_ns)
{
    PPL_SIM_EACH_MEMBER (member, event)
        if (member->throttled_until > now_ns && member->throttled_since <= now_ns)
            return true;
    return false;
}

static void throttle(struct ppl_sim_event *event, uint64_t overflows, uint64_t now_ns)
{
    uint64_t slice = now_ns / PPL_SIM_SLICE_NS;
    event->overflows_in_slice = overflows + (event->slice == slice ? event->overflows_in_slice : 0);
    event->slice = slice;
    if (event->overflows_in_slice < ppl_sim_kernel->most_overflows)
        return;
    event->throttled_since = now_ns;
    event->throttled_until = (slice + 1) * PPL_SIM_SLICE_NS;
    ppl_sim_record_throttle(event, PERF_RECORD_THROTTLE, now_ns);
}

static void plan(struct ppl_sim_task *task, struct ppl_sim_goals *goals)
{
    uint64_t used = ppl_sim_both_modes(&task->totals, PAPILLON_SIM_NANOSECONDS);
    if (ppl_sim_schedule(task, task->cpu) || ppl_sim_kernel->most_overflows) {
        ppl_sim_add_goal(goals,
                         (struct ppl_sim_goal){&ppl_sim_cpu_time,
                                               PPL_SIM_SLICE_NS - used % PPL_SIM_SLICE_NS, false});
    }
    /* One that waits for its turn has a goal too, so that the source calls back. */
    PPL_SIM_EACH_EVENT (event)
        if (event->attr.sample_period && ppl_sim_event_follows(event, task))
            ppl_sim_add_goal(goals,
                             (struct ppl_sim_goal){&event->meter,
                                                   event->is_placed && !is_throttled(event, used)
                                                       ? event->to_overflow
                                                       : UINT64_MAX,
                                                   true});
}

static void count_down(struct ppl_sim_event *event, uint64_t amount, uint64_t ns, uint64_t end_ns)
{
    uint64_t period = event->attr.sample_period, throttle_ns = ppl_sim_source()->throttle_ns;
    if (amount < event->to_overflow) {
        event->to_overflow -= amount;
        return;
    }
    uint64_t beyond = amount - event->to_overflow, overflows = 1 + beyond / period;
    event->to_overflow = period - beyond % period;
    if (throttle_ns && overflows > ns / throttle_ns)
        overflows = ns > throttle_ns ? ns / throttle_ns : 1;
    if (event->overflows_allowed) {
        event->hung_up = overflows >= event->overflows_allowed;
        if (event->hung_up) {
            overflows = event->overflows_allowed;
            event->state = PPL_SIM_OFF;
        }
        event->overflows_allowed -= overflows;
    }
    ppl_sim_record_samples(event, overflows);
    if (ppl_sim_kernel->most_overflows)
        throttle(event, overflows, end_ns);
    if (event->signal)
        event->signals_owed += overflows;
}

/* A counter never goes down, so what cannot be taken off now is taken off later. */
static uint64_t measure(struct ppl_sim_event *event, const struct ppl_sim_totals *work)
{
    uint64_t more = ppl_sim_measure(&event->meter, work);
    event->owed += ppl_sim_measure(&event->less, work);
    uint64_t paid = event->owed < more ? event->owed : more;
    event->owed -= paid;
    return more - paid;
}

static void count(struct ppl_sim_task *task, const struct ppl_sim_totals *work)
{
    uint64_t ns = ppl_sim_both_modes(work, PAPILLON_SIM_NANOSECONDS);
    uint64_t start_ns = ppl_sim_both_modes(&task->totals, PAPILLON_SIM_NANOSECONDS);
    ppl_sim_schedule(task, task->cpu);
    PPL_SIM_EACH_EVENT (event) {
        if (event->unit.energy || !ppl_sim_event_follows(event, task))
            continue;
        event->enabled_ns += ns;
        if (!event->is_placed)
            continue;
        uint64_t before = ppl_sim_unit_part(&event->unit, event->measured);
        event->measured += is_throttled(event, start_ns) ? 0 : measure(event, work);
        uint64_t amount = ppl_sim_unit_part(&event->unit, event->measured) - before;
        event->running_ns += ns;
        event->count += amount;
        if (event->throttled_until > start_ns && event->throttled_until <= start_ns + ns)
            ppl_sim_record_throttle(event, PERF_RECORD_UNTHROTTLE, event->throttled_until);
        if (event->attr.sample_period)
            count_down(event, amount, ns, start_ns + ns);
    }
}

/* It is raised under the lock, so no close can slip in between, and handled at the unlock. */
static void signal_overflow(struct ppl_sim_event *event)
{
    event->signals_owed--;
    siginfo_t info = {.si_signo = event->signal,
                      .si_code = event->hung_up && !event->signals_owed ? POLL_HUP : POLL_IN};
    info.si_fd = event->signal_fd;
    ppl_sim_raise(&info);
    ppl_sim_unlock();
    ppl_sim_lock();
}

static bool deliver(struct ppl_sim_task *self)
{
    ppl_sim_update_pages(self);
    PPL_SIM_EACH_EVENT (event) {
        if (event->signals_owed && event->signal_task == self->tid) {
            signal_overflow(event);
            return true;
        }
    }
    return false;
}

static const struct ppl_sim_part counting_part = {.plan = plan, .count = count, .deliver = deliver};
PPL_SIM_JOIN(counting_part);

static void start_at_exec(long tid)
{
    PPL_SIM_EACH_EVENT (event) {
        if (event->tid != tid || !event->attr.enable_on_exec)
            continue;
        event->attr.enable_on_exec = 0;
        if (event->state == PPL_SIM_OFF)
            event->state = PPL_SIM_ON;
    }
}

void papillon_sim_exec(void)
{
    ppl_sim_lock();
    ppl_sim_catch_up();
    start_at_exec(ppl_hal_task_id());
    ppl_sim_unlock_events();
}

void papillon_sim_exec_set_uid(void)
{
    papillon_sim_exec();
    ppl_sim_lock();
    const struct ppl_sim_task *self = ppl_sim_self();
    PPL_SIM_EACH_EVENT (event) {
        if (event->tid == self->tid)
            event->state = PPL_SIM_REMOVED;
        else if (event->task && ppl_sim_event_follows(event, self))
            event->lost_child = self->id;
    }
    ppl_sim_unlock_events();
}

/* The exec of another process is seen only afterwards, so all its unseen work counts as after it.
 */
static void notice_execs(void)
{
    long tid = 0;
    uint64_t program = 0;
    PPL_SIM_EACH_EVENT (event) {
        if (!event->attr.enable_on_exec || !event->program)
            continue;
        if (event->tid != tid)
            program = ppl_sim_host_program(tid = event->tid);
        if (program && program != event->program)
            start_at_exec(event->tid);
    }
}

void ppl_sim_catch_up_for(const struct ppl_sim_event *event)
{
    if (!ppl_sim_source()->sample)
        return;
    notice_execs();
    if (event->task && (!event->attr.inherit || ppl_sim_source()->lumps_families)) {
        ppl_sim_catch_up_with(event->task);
        return;
    }
    PPL_SIM_EACH_TASK (task)
        ppl_sim_catch_up_with(task);
}

/* Energy flows while nobody works, so it is taken from the model before each use of the event. */
static void follow_rail(struct ppl_sim_event *event)
{
    enum { COUNT_BITS = 32 };
    const struct ppl_sim_code *code = event->unit.energy;
    struct ppl_sim_draw draw = ppl_sim_rail_draw(code->rail, (unsigned)event->cpu);
    uint64_t now_ns = ppl_sim_meter_ns();
    uint64_t steps =
        ppl_sim_scale(ppl_sim_energy_nj(&draw), UINT64_C(1) << code->rail_bits, PPL_NS_PER_SECOND);
    if (event->serial && event->state == PPL_SIM_ON && event->leader->state == PPL_SIM_ON) {
        event->count += (steps - event->measured) << (COUNT_BITS - code->rail_bits);
        event->running_ns = event->enabled_ns += now_ns - event->measured_ns;
    }
    event->measured = steps;
    event->measured_ns = now_ns;
}

void ppl_sim_follow_rails(struct ppl_sim_event *event)
{
    if (event->unit.energy)
        follow_rail(event);
    PPL_SIM_EACH_MEMBER (member, event)
        if (member != event && member->unit.energy)
            follow_rail(member);
}

struct ppl_sim_event *ppl_sim_caught_up_event(int fd)
{
    ppl_sim_catch_up();
    struct ppl_sim_event *event = ppl_sim_event_of(fd);
    if (event) {
        ppl_sim_catch_up_for(event);
        ppl_sim_follow_rails(event);
    }
    return event;
}

struct ppl_sim_event *ppl_sim_lock_event(int fd)
{
    ppl_sim_lock();
    return ppl_sim_caught_up_event(fd);
}

void ppl_sim_unlock_events(void)
{
    ppl_sim_record_removals();
    ppl_sim_update_pages(ppl_sim_self());
    ppl_sim_replan();
    ppl_sim_unlock();
}
