#include "cli/ceilings/ceilings.h"

#include "cli/ceilings/layout.h"
#include "cli/ceilings/mixes.h"
#include "cli/ceilings/score.h"
#include "cli/support/base.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A trial is shorter than the scheduler's turn, so that some go undisturbed on a busy machine. */
enum { TRIAL_NS = 500000, VISIT_NS = 20000000 };
static const long long last_round_ends_ns = 7000000000LL;

/* One loop. Each round visits every task, so that a busy moment spoils no ceiling for good. */
struct task {
    const struct kernels *kernels;
    arithmetic_kernel *arithmetic; /* or else a mix, in a level */
    const struct mix *mix;
    struct ceilings_level *level;
    double *ceiling;
    uint64_t repeats; /* in a trial */
    double work;      /* the flops or bytes of one repeat on one thread */
    struct score score;
};

struct tasks {
    struct task all[CEILINGS_WIDTHS * CEILINGS_PRECISIONS + CEILINGS_MAX_LEVELS * MIX_COUNT];
    int count;
};

/** Lists them in @p cpus, which has room for TEAM_MOST_CPUS. */
static int allowed_cpus(int *cpus)
{
    cpu_set_t set[TEAM_MOST_CPUS / CPU_SETSIZE] = {0};
    sched_getaffinity(0, sizeof set, set);
    int count = 0;
    for (int cpu = 0; cpu < TEAM_MOST_CPUS; cpu++)
        if (CPU_ISSET_S((size_t)cpu, sizeof set, set))
            cpus[count++] = cpu;
    return count;
}

int ceilings_cpus(void)
{
    int cpus[TEAM_MOST_CPUS];
    return allowed_cpus(cpus);
}

static void list_tasks(const struct kernels *kernels, struct ceilings *out, struct tasks *tasks)
{
    static const int lane_bits[] = {[CEILINGS_DOUBLE] = 64, [CEILINGS_SINGLE] = 32};
    for (int width = 0; width < CEILINGS_WIDTHS; width++) {
        for (int precision = 0; precision < CEILINGS_PRECISIONS; precision++) {
            int lanes = width == CEILINGS_VECTOR ? kernels->vector_bits / lane_bits[precision] : 1;
            tasks->all[tasks->count++] =
                (struct task){.kernels = kernels,
                              .arithmetic = kernels->arithmetic[width][precision],
                              .ceiling = &out->flops_per_second[width][precision],
                              .work = 2.0 * kernels->chains * lanes};
        }
    }
    for (struct ceilings_level *level = out->levels; level < out->levels + out->level_count;
         level++) {
        bool is_first = !strcmp(level->name, "L1");
        for (const struct mix *mix = mixes; mix < mixes + MIX_COUNT; mix++)
            tasks->all[tasks->count++] =
                (struct task){.kernels = kernels,
                              .mix = mix,
                              .level = level,
                              .ceiling = &level->bytes_per_second,
                              .work = (double)mix_bytes(mix, level->working_set, is_first)};
    }
}

/* The thread that first writes a page gets it from its own node. */
static void fill(const void *argument, double *memory)
{
    const struct task *task = argument;
    task->kernels->fill(memory, task->level->working_set / sizeof *memory, 1.1);
}

static void perform(const void *argument, double *memory)
{
    const struct task *task = argument;
    if (task->arithmetic)
        task->arithmetic(task->repeats, 1e-20); /* too little to change the values */
    else
        task->mix->run(task->kernels, memory, task->level->working_set / sizeof *memory,
                       task->repeats);
}

/* Also leaves the caches as this task keeps them: its data in, and as many lines to write back. */
static void warm_up(struct team *team, struct task *task)
{
    task->repeats += !task->repeats;
    for (long long took; (took = team_run(team, perform, task).running_ns) < TRIAL_NS * 3 / 4;)
        task->repeats = task->repeats * (uint64_t)(took < TRIAL_NS / 8 ? 8 : 3) / 2 + 1;
}

static void visit(struct team *team, int threads, struct task *task, int round)
{
    long long end = cli_steady_ns() + VISIT_NS;
    warm_up(team, task);
    double work = task->work * (double)task->repeats * threads;
    do
        score_add(&task->score, round, work, team_run(team, perform, task));
    while (cli_steady_ns() < end);
}

static void run_rounds(struct team *team, int threads, struct tasks *tasks,
                       ceilings_progress *progress, void *context)
{
    long long start = cli_steady_ns();
    team_run(team, fill, &tasks->all[tasks->count - 1]);
    for (int step = 0; step < SCORE_ROUNDS * tasks->count; step++) {
        int round = step / tasks->count;
        struct task *task = &tasks->all[step % tasks->count];
        double time_used = (double)(cli_steady_ns() - start) / (double)last_round_ends_ns;
        if (time_used >= 1 && round > 0)
            break;
        if (progress)
            progress(context, fmin(fmax(time_used, (double)step / SCORE_ROUNDS / tasks->count), 1),
                     task->level ? task->level->name : "flops");
        visit(team, threads, task, round);
    }
    if (progress)
        progress(context, 1, "memory");
}

static void take_the_best(const struct tasks *tasks, struct ceilings *out)
{
    const struct task *end = tasks->all + tasks->count;
    for (const struct task *task = tasks->all; task < end; task++)
        *task->ceiling = fmax(*task->ceiling, score_per_second(&task->score));
    for (const struct task *task = tasks->all; task < end; task++) {
        if (score_per_second(&task->score) < *task->ceiling)
            continue;
        if (task->level)
            task->level->mix = task->mix->name;
        out->was_disturbed |= !score_is_confirmed(&task->score);
    }
    if (out->was_disturbed)
        out->notes[out->note_count++] =
            "other work disturbed the measuring of the ceilings; repeat it on an idle machine";
}

bool ceilings_measure(int threads, ceilings_progress *progress, void *context, struct ceilings *out)
{
    int cpus[TEAM_MOST_CPUS], cpu_count = allowed_cpus(cpus);
    threads = threads < cpu_count ? threads : cpu_count;
    const struct kernels *kernels = kernels_usable(0);
    *out = (struct ceilings){.instructions = kernels->name, .vector_bits = kernels->vector_bits};
    layout_plan(
        &(struct layout_request){
            .folder = "/sys/devices/system/cpu",
            .cpus = cpus,
            .cpu_count = cpu_count,
            .threads = threads > 1 ? threads : 1,
            .most_memory = (size_t)sysconf(_SC_PHYS_PAGES) / 4 * (size_t)sysconf(_SC_PAGESIZE),
        },
        out);

    struct team *team =
        team_start(cpus, out->threads, out->levels[out->level_count - 1].working_set);
    if (!team)
        return false;
    struct tasks tasks = {0};
    list_tasks(kernels, out, &tasks);
    run_rounds(team, out->threads, &tasks, progress, context);
    team_end(team);
    take_the_best(&tasks, out);
    return true;
}
