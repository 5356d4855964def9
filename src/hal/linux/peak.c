/*
 * An exec adds the peak of the memory that it replaces, usually a copy of the parent, to the one
 * that getrusage() and waitid() give. /proc has the program's own, but only while it lives.
 */
#include "hal/linux/calls.h"
#include "hal/linux/lines.h"
#include "hal/linux/usage.h"

#include <string.h>
#include <sys/resource.h>
#include <sys/utsname.h>

/* The kernel sums resident pages in batches, and a process touches a few more to call exec. */
#define PEAK_SLACK larger(320 * BYTES_PER_KIB, 24 * (uint64_t)getpagesize())
#define SMALL_COPY (4096 * BYTES_PER_KIB)
enum { FORKED_WITHOUT_EXEC = 0x40 }; /* among the FLAGS */

/* The children that the process had waited for before this program. */
static struct {
    pid_t process;
    struct ppl_hal_usage children;
} earlier;

__attribute__((constructor(101))) static void note_earlier_children(void)
{
    if (!ppl_usage_add_own(&earlier.children, RUSAGE_CHILDREN) && earlier.children.minor_faults)
        earlier.process = getpid();
}

static uint64_t larger(uint64_t one, uint64_t two)
{
    return one > two ? one : two;
}

static uint64_t live_peak(long task)
{
    char path[PATH_SIZE];
    long long kib = 0;
    ppl_read_numbers(ppl_proc_path(path, task, false, "/status"),
                     (struct ppl_numbered_line[]){{"VmHWM", &kib}, {NULL, NULL}});
    return (uint64_t)kib * BYTES_PER_KIB;
}

/* /proc is slow, and not needed once the program has outgrown what it inherited. */
static uint64_t own_peak(struct ppl_hal_peak_history *history)
{
    struct ppl_hal_usage own = {0};
    ppl_usage_add_own(&own, RUSAGE_THREAD);
    uint64_t peak = own.peak_resident_bytes;
    if (!history->inherited || peak <= history->inherited) {
        uint64_t live = live_peak(ppl_hal_task_id());
        if (!live)
            return 0;
        history->inherited = live < peak ? peak : 1;
        peak = live;
    }
    return history->seen = larger(history->seen, peak);
}

static uint64_t own_family_peak(struct ppl_hal_peak_history *history)
{
    struct ppl_hal_usage children = {0};
    uint64_t own = own_peak(history);
    if (!own || ppl_usage_add_own(&children, RUSAGE_CHILDREN))
        return 0;
    uint64_t peak = larger(own, children.peak_resident_bytes);
    if (!earlier.process || earlier.process != getpid() || peak == own ||
        peak > earlier.children.peak_resident_bytes)
        return peak;
    return children.minor_faults == earlier.children.minor_faults ? own : 0;
}

/*
 * A search of PATH maps more code, 64 KiB at a time. Before Linux 6.2 a task's latest faults are
 * also missing from /proc, and may be megabytes.
 */
static uint64_t exec_slack(void)
{
    struct utsname system;
    bool is_old = uname(&system) != 0 || strverscmp(system.release, "6.2") < 0;
    return larger(2 * PEAK_SLACK, is_old ? SMALL_COPY / 2 : 0);
}

static uint64_t other_peak(long task, bool family, struct ppl_hal_peak_history *history)
{
    /* On both sides of the flags, since the exec may come at any time. */
    uint64_t before = live_peak(task), columns[COLUMNS] = {0};
    if (ppl_read_columns(task, true, columns))
        return 0;
    bool has_execed = !(columns[FLAGS] & FORKED_WITHOUT_EXEC);
    bool has_children = columns[CHILD_MINOR_FAULTS] > 0;
    uint64_t live = has_execed ? live_peak(task) : before;
    if (live) {
        uint64_t *most = has_execed ? &history->seen : &history->inherited;
        *most = larger(*most, live);
        return family && has_children ? 0 : *most;
    }

    struct ppl_hal_usage ended = {0};
    if (!ppl_usage_add_ended_child(&ended, task))
        return 0;
    uint64_t peak = ended.peak_resident_bytes;
    uint64_t seen = has_execed ? history->seen : history->inherited;
    if (seen && peak <= seen + PEAK_SLACK)
        return larger(peak, seen);
    /* It is our child, so it started as a copy of us. */
    uint64_t inherited = history->inherited ? history->inherited : live_peak(ppl_hal_task_id());
    inherited += larger(exec_slack(), inherited > SMALL_COPY ? SMALL_COPY + inherited / 8 : 0);
    bool is_doubtful = (has_execed && peak <= inherited) || (has_children && !family);
    return is_doubtful ? 0 : peak;
}

uint64_t ppl_hal_task_peak(long task, bool family, struct ppl_hal_peak_history *history)
{
    int cancel_state = ppl_forbid_cancel();
    uint64_t peak = !ppl_is_own_thread(task) ? other_peak(task, family, history)
                    : family                 ? own_family_peak(history)
                                             : own_peak(history);
    ppl_restore_cancel(cancel_state);
    return peak;
}
