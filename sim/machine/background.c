/* The library's own thread, where time is virtual: its sampling is done by whoever moves the clock.
 */
#include "machine/node.h"
#include "machine/part.h"
#include "machine/wrap.h"

static struct {
    void (*work)(void);
    uint64_t pause_ns, due_ns;
} sampling;

int __wrap_ppl_hal_background_start(enum ppl_hal_job job, uint64_t pause_ns, void (*work)(void))
{
    /* Reports are real files, so they are saved in real time. */
    if (job != PPL_HAL_SAMPLING || !ppl_sim_source()->virtual_time)
        return __real_ppl_hal_background_start(job, pause_ns, work);
    ppl_sim_lock();
    uint64_t due_ns = ppl_sim_clock_of(ppl_sim_self()) + pause_ns;
    if (!sampling.work || due_ns < sampling.due_ns)
        sampling.due_ns = due_ns;
    sampling.work = work;
    sampling.pause_ns = pause_ns;
    ppl_sim_replan();
    ppl_sim_unlock();
    return 0;
}

static void plan(struct ppl_sim_task *task, struct ppl_sim_goals *goals)
{
    uint64_t now_ns = sampling.work && !task->is_family ? ppl_sim_clock_of(task) : UINT64_MAX;
    if (now_ns < sampling.due_ns)
        ppl_sim_add_goal(goals, (struct ppl_sim_goal){NULL, sampling.due_ns - now_ns, true});
}

static bool deliver(struct ppl_sim_task *self)
{
    void (*work)(void) = sampling.work;
    if (!work || ppl_sim_clock_of(self) < sampling.due_ns)
        return false;
    sampling.due_ns = ppl_sim_clock_of(self) + sampling.pause_ns;
    ppl_sim_unlock();
    work();
    ppl_sim_lock();
    return true;
}

static void stop(void)
{
    sampling.work = NULL;
}

static const struct ppl_sim_part background_part = {
    .reset = stop, .forked = stop, .plan = plan, .deliver = deliver};
PPL_SIM_JOIN(background_part);
