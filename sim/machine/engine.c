#include "machine/engine.h"

#include "hal/task.h"
#include "machine/alarm.h"
#include "machine/node.h"
#include "machine/part.h"

/* A point of a stretch of work is a fraction of it, over 2^63. */
enum { POINT_BITS = 63 };
#define END (UINT64_C(1) << POINT_BITS)

struct stretch {
    const struct ppl_sim_totals *work;
    uint64_t point; /* how far it has been done */
};

static PPL_THREAD_LOCAL const void *work_address;
static PPL_THREAD_LOCAL void *work_context;

void *ppl_sim_interrupted_at(void **context)
{
    if (work_context)
        *context = work_context;
    /* Until the source has interrupted the thread once, it is known only to be in the library. */
    return work_address ? (void *)work_address : __builtin_return_address(0);
}

void ppl_sim_add_goal(struct ppl_sim_goals *goals, struct ppl_sim_goal goal)
{
    /* A goal past the limit is still noticed, at the next pause. */
    if (goals->count < PPL_SIM_MAX_GOALS)
        goals->goal[goals->count++] = goal;
}

static void add_goals(struct ppl_sim_task *task, struct ppl_sim_goals *goals)
{
    PPL_SIM_EACH_PART (part)
        if ((*part)->plan)
            (*part)->plan(task, goals);
}

static uint64_t portion(uint64_t count, uint64_t point)
{
    return (uint64_t)((unsigned __int128)count * point >> POINT_BITS);
}

/* A meter over one stretch, less the terms that are 0: the search sums it many times. */
struct terms {
    size_t count;
    uint64_t amount[PPL_SIM_MODES * PAPILLON_SIM_TOTALS];
    uint8_t weight[PPL_SIM_MODES * PAPILLON_SIM_TOTALS];
};

static void list_terms(struct terms *terms, const struct ppl_sim_meter *meter,
                       const struct ppl_sim_totals *work)
{
    terms->count = 0;
    for (int mode = 0; mode < PPL_SIM_MODES; mode++) {
        for (int i = 0; i < PAPILLON_SIM_TOTALS && !meter->excludes[mode]; i++) {
            if (!meter->weight[i] || !work->count[mode][i])
                continue;
            terms->amount[terms->count] = work->count[mode][i];
            terms->weight[terms->count++] = meter->weight[i];
        }
    }
}

static uint64_t sum_at(const struct terms *terms, uint64_t point)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < terms->count; i++)
        sum += terms->weight[i] * portion(terms->amount[i], point);
    return sum;
}

/* The first point at which the goal is reached, or @p limit if that comes first. */
static uint64_t point_of(const struct ppl_sim_goal *goal, const struct stretch *stretch,
                         uint64_t limit)
{
    struct terms terms;
    list_terms(&terms, goal->meter ? goal->meter : &ppl_sim_cpu_time, stretch->work);
    uint64_t short_of = stretch->point, start = sum_at(&terms, short_of);
    if (sum_at(&terms, limit) - start < goal->distance)
        return limit;
    while (limit - short_of > 1) {
        uint64_t middle = short_of + (limit - short_of) / 2;
        if (sum_at(&terms, middle) - start >= goal->distance)
            limit = middle;
        else
            short_of = middle;
    }
    return limit;
}

static uint64_t next_pause(struct ppl_sim_task *task, const struct stretch *stretch, bool deliver)
{
    struct ppl_sim_goals goals;
    goals.count = 0;
    add_goals(task, &goals);
    uint64_t pause = END, throttle_ns = ppl_sim_source()->throttle_ns;
    for (size_t i = 0; i < goals.count; i++)
        if (goals.goal[i].distance && (deliver || !goals.goal[i].delivers))
            pause = point_of(&goals.goal[i], stretch, pause);
    if (pause == END || !throttle_ns || !stretch->point)
        return pause;
    uint64_t earliest = point_of(&(struct ppl_sim_goal){.distance = throttle_ns}, stretch, END);
    return pause > earliest ? pause : earliest;
}

static void step_to(struct ppl_sim_task *task, struct stretch *stretch, uint64_t point)
{
    struct ppl_sim_totals step;
    for (int mode = 0; mode < PPL_SIM_MODES; mode++) {
        for (int i = 0; i < PAPILLON_SIM_TOTALS; i++) {
            uint64_t count = stretch->work->count[mode][i];
            step.count[mode][i] =
                count ? portion(count, point) - portion(count, stretch->point) : 0;
        }
    }
    stretch->point = point;

    PPL_SIM_EACH_PART (part)
        if ((*part)->count)
            (*part)->count(task, &step);
    ppl_sim_add_totals(&task->totals, &step);
    struct ppl_sim_node *node = ppl_sim_node();
    if (ppl_sim_counts_for_node(task))
        ppl_sim_add_totals(&node->cores[ppl_sim_core_of(&node->machine, task->cpu)], &step);
    if (!task->is_family)
        ppl_sim_move_clock(task, ppl_sim_both_modes(&step, PAPILLON_SIM_NANOSECONDS));
}

static bool deliver_all(struct ppl_sim_task *self)
{
    bool any = false;
    PPL_SIM_EACH_PART (part)
        while ((*part)->deliver && (*part)->deliver(self))
            any = true;
    return any;
}

/* @return whether anything was delivered. */
static bool spread(struct ppl_sim_task *task, const struct ppl_sim_totals *work, bool deliver)
{
    struct stretch stretch = {.work = work};
    long tid = ppl_hal_task_id();
    bool delivered = false;
    /* A child that a handler forks leaves the rest of the work to its parent. */
    while (stretch.point < END && tid == ppl_hal_task_id()) {
        step_to(task, &stretch, next_pause(task, &stretch, deliver));
        if (deliver)
            delivered |= deliver_all(ppl_sim_self());
    }
    return delivered;
}

void ppl_sim_perform(const struct ppl_sim_totals *work, const void *address)
{
    const void *outer = work_address;
    work_address = address;
    struct ppl_sim_task *self = ppl_sim_self();
    bool is_outermost = !self->delivering;
    self->delivering = true;
    spread(self, work, !ppl_sim_lock_is_nested());
    self->delivering = !is_outermost;
    if (!is_outermost)
        work_address = outer;
}

void ppl_sim_idle(uint64_t nanoseconds, const void *address)
{
    bool deliver = !ppl_sim_lock_is_nested();
    work_address = address;
    while (nanoseconds) {
        struct ppl_sim_goals goals = {0};
        add_goals(ppl_sim_self(), &goals);
        uint64_t step = nanoseconds;
        for (const struct ppl_sim_goal *goal = goals.goal; goal < goals.goal + goals.count; goal++)
            if (!goal->meter && goal->distance && goal->distance < step)
                step = goal->distance;
        ppl_sim_move_clock(ppl_sim_self(), step);
        nanoseconds -= step;
        if (deliver)
            deliver_all(ppl_sim_self());
    }
}

/* Totals go down when a thread's id has passed to a new thread, which then counts from here. */
static bool take_new_work(struct ppl_sim_task *task, struct ppl_sim_totals *work)
{
    memset(work, 0, sizeof *work);
    if (task->ended || !ppl_sim_source()->sample || !ppl_sim_source()->sample(task, work))
        return false;
    for (int mode = 0; mode < PPL_SIM_MODES; mode++) {
        for (int i = 0; i < PAPILLON_SIM_TOTALS; i++) {
            uint64_t now = work->count[mode][i], before = task->sampled.count[mode][i];
            work->count[mode][i] = now > before ? now - before : 0;
            task->sampled.count[mode][i] = now;
        }
    }
    return true;
}

static void follow_source(struct ppl_sim_task *task, bool deliver)
{
    struct ppl_sim_totals work;
    if (task->delivering || !take_new_work(task, &work))
        return;
    task->delivering = true;
    if (spread(task, &work, deliver) && ppl_sim_source()->throttle_ns)
        take_new_work(task, &work);
    task->delivering = false;
}

void ppl_sim_catch_up_with(struct ppl_sim_task *task)
{
    if (task->tid != ppl_hal_task_id())
        follow_source(task, false);
}

void ppl_sim_replan(void)
{
    struct ppl_sim_task *self = ppl_sim_self();
    if (!ppl_sim_source()->set_goals || self->ended || self->delivering)
        return;
    struct ppl_sim_goals goals;
    goals.count = 0;
    add_goals(self, &goals);
    for (struct ppl_sim_task *family = self->family; family; family = family->family)
        add_goals(family, &goals);
    ppl_sim_source()->set_goals(&goals);
}

void ppl_sim_catch_up(void)
{
    struct ppl_sim_task *self = ppl_sim_self();
    if (ppl_sim_lock_is_nested() || self->delivering)
        return;
    /* What another thread has made due. */
    if (!ppl_sim_source()->sample) {
        self->delivering = true;
        deliver_all(self);
        self->delivering = false;
        return;
    }
    follow_source(self, true);
    for (struct ppl_sim_task *family = self->family; family; family = family->family) {
        self->delivering = true;
        follow_source(family, true);
        self->delivering = false;
    }
    ppl_sim_replan();
}

void ppl_sim_interrupt(const void *address, void *context)
{
    if (ppl_sim_self()->delivering)
        return;
    work_address = address;
    work_context = context;
    ppl_sim_catch_up();
    work_context = NULL;
}
