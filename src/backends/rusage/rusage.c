/* The rusage component: what the kernel accounts to every task, counters or not. */
#include "backends/fixed.h"
#include "common/error.h"
#include "common/trace.h"
#include "hal/memory.h"
#include "hal/system.h"
#include "hal/task.h"

#include <errno.h>
#include <stdlib.h>

enum figure { USER_NS, SYSTEM_NS, MINOR, MAJOR, VOLUNTARY, FORCED, PEAK, FIGURES };

#define BIT(figure) (1U << (figure))
#define SWITCHES (BIT(VOLUNTARY) | BIT(FORCED))

#define TIME_NOTE ". Another task's time moves in steps of 10 ms while that task lives"

/* A key is the figures that the event is the sum of. */
static const struct ppl_fixed_event events[] = {
    {"user_time", BIT(USER_NS), "ns", "CPU time in user mode",
     .detail = "CPU time in user mode. The kernel divides cpu_time between the two modes by "
               "sampling" TIME_NOTE},
    {"system_time", BIT(SYSTEM_NS), "ns", "CPU time in the kernel",
     .detail = "CPU time in the kernel. The kernel divides cpu_time between the two modes by "
               "sampling" TIME_NOTE},
    {"cpu_time", BIT(USER_NS) | BIT(SYSTEM_NS), "ns", "CPU time",
     .detail = "CPU time in user mode and in the kernel" TIME_NOTE},
    {"minor_faults", BIT(MINOR), "", "Page faults without I/O",
     .detail =
         "Page faults that were served from memory, those taken inside system calls included"},
    {"major_faults", BIT(MAJOR), "", "Page faults with I/O",
     .detail = "Page faults that had to wait for I/O"},
    {"page_faults", BIT(MINOR) | BIT(MAJOR), "", "Page faults",
     .detail = "Minor and major page faults, those taken inside system calls included"},
    {"voluntary_switches", BIT(VOLUNTARY), "", "Context switches to wait",
     .detail = "Context switches in which the task gave up the CPU to wait"},
    {"forced_switches", BIT(FORCED), "", "Context switches by preemption",
     .detail = "Context switches in which the CPU was taken from the task"},
    {"context_switches", SWITCHES, "", "Context switches",
     .detail = "Voluntary and forced context switches"},
    {"peak_memory", BIT(PEAK), "bytes", "Peak resident memory",
     "The most memory that the process has had resident since its exec, not since the start of "
     "the set. With inheritance, that of the largest single process",
     true, PAPILLON_PROCESS},
};

struct group {
    long task;
    bool family, wants_peak;
    struct ppl_hal_peak_history peak;
    uint64_t highest[FIGURES]; /* since the start */
    unsigned baseless;         /* figures that were not to be had at the start */
    size_t count;
    unsigned figures[]; /* of each counter */
};

static int probe(const struct ppl_backend_ops *self, PAPI_component_info_t *info)
{
    (void)self;
    /* The host's accounts would be Valgrind's. */
    if (ppl_hal_origin() == PAPILLON_TRACED)
        return ppl_fail(PAPI_ENOSUPP, "the traced source does not see the kernel's accounts; count "
                                      "perf::TASK-CLOCK for the modelled time");
    info->num_native_events = info->num_cntrs = (int)PPL_COUNT_OF(events);
    /* The kernel accounts both modes, so these events pay no heed to a set's domain. */
    info->available_domains = PAPI_DOM_USER | PAPI_DOM_KERNEL;
    info->attach = info->inherit = 1;
    return PAPI_OK;
}

/* Nothing here can wait for an exec, so with on_exec the little that precedes it counts too. */
static int configure(void **handle, const struct ppl_group_config *config,
                     const struct ppl_counter *counters, size_t count)
{
    struct group *group = ppl_hal_alloc(1, sizeof *group + count * sizeof group->figures[0]);
    if (!group)
        return ppl_out_of_memory();
    group->task = config->task;
    group->family = config->inherit;
    group->count = count;
    for (size_t i = 0; i < count; i++) {
        group->figures[i] = events[counters[i].event->id].key;
        group->wants_peak |= group->figures[i] == BIT(PEAK);
    }
    PPL_TRACE("rusage group of %zu events on task %ld", count, group->task);
    free(*handle);
    *handle = group;
    return PAPI_OK;
}

static int explain(long task, int errnum)
{
    if (errnum == ESRCH)
        return ppl_fail(PAPI_ESYS,
                        "task %ld is gone, and its resource usage with it; stop the set before the "
                        "task is reaped, after waitid() with WNOWAIT",
                        task);
    return ppl_fail(errnum == EACCES || errnum == EPERM ? PAPI_EPERM : PAPI_ESYS,
                    "cannot read the resource usage of task %ld (errno %d); check that this user "
                    "can open /proc/%ld/stat",
                    task, errnum, task);
}

static int take_samples(struct group *group, struct ppl_sample *samples, unsigned *lacking)
{
    struct ppl_hal_usage usage;
    int result = ppl_hal_task_usage(group->task, group->family, &usage);
    if (result < 0)
        return explain(group->task, -result);
    if (group->wants_peak && usage.peak_outlives_exec) {
        usage.peak_resident_bytes = ppl_hal_task_peak(group->task, group->family, &group->peak);
        usage.lacks_peak = !usage.peak_resident_bytes;
        group->highest[PEAK] = 0; /* an exec may have lowered it */
    }
    const uint64_t now[FIGURES] = {[USER_NS] = usage.user_ns,
                                   [SYSTEM_NS] = usage.system_ns,
                                   [MINOR] = usage.minor_faults,
                                   [MAJOR] = usage.major_faults,
                                   [VOLUNTARY] = usage.voluntary_switches,
                                   [FORCED] = usage.forced_switches,
                                   [PEAK] = usage.peak_resident_bytes};
    *lacking = group->baseless | (usage.lacks_switches ? SWITCHES : 0) |
               (usage.lacks_peak ? BIT(PEAK) : 0);

    /* A reading from another thread is coarser, and must not take a count backwards. */
    for (size_t figure = 0; figure < FIGURES; figure++)
        if (now[figure] > group->highest[figure])
            group->highest[figure] = now[figure];

    for (size_t i = 0; i < group->count; i++) {
        uint64_t sum = 0;
        for (unsigned rest = group->figures[i]; rest; rest &= rest - 1)
            sum += group->highest[__builtin_ctz(rest)];
        samples[i].value = sum;
        samples[i].status = group->figures[i] & *lacking ? PAPILLON_ABSENT : PAPILLON_EXACT;
    }
    return PAPI_OK;
}

static int start(void *handle, struct ppl_sample *samples)
{
    struct group *group = handle;
    memset(group->highest, 0, sizeof group->highest);
    group->baseless = 0;
    group->peak = (struct ppl_hal_peak_history){0};
    unsigned lacking = 0;
    int result = take_samples(group, samples, &lacking);
    group->baseless = lacking & ~BIT(PEAK);
    return result;
}

static int read_group(void *handle, struct ppl_sample *samples, unsigned reasons)
{
    (void)reasons;
    unsigned lacking;
    return take_samples(handle, samples, &lacking);
}

const struct ppl_backend_ops ppl_rusage_backend = {
    .name = "rusage",
    .short_name = "rusage",
    .description = "Time, faults, context switches and memory, as the kernel accounts them",
    .needs_prefix = true,
    .inherits_all = true,
    .probe = probe,
    PPL_FIXED_EVENTS(events, PPL_COUNT_OF(events), "see 'papillon list rusage'",
                     .update_type = PAPI_UPDATETYPE_PULL),
    .configure = configure,
    .close = free,
    .start = start,
    .read = read_group,
    .stop = read_group,
};
