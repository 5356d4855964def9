/*
 * What the kernel has accounted to a task. getrusage() and waitid() give microseconds, but only
 * for the caller and for its ended children; /proc gives the same totals for any task, with times
 * rounded down to ticks.
 */
#include "hal/linux/usage.h"

#include "common/base.h"
#include "hal/clock.h"
#include "hal/linux/calls.h"
#include "hal/linux/lines.h"

#include <limits.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

/* USER_HZ, the unit of /proc, is 100 whatever the kernel's own rate. */
#define NS_PER_TICK (PPL_NS_PER_SECOND / 100)

static uint64_t nanoseconds(struct timeval time)
{
    return (uint64_t)time.tv_sec * PPL_NS_PER_SECOND + (uint64_t)time.tv_usec * 1000;
}

static void add_rusage(struct ppl_hal_usage *usage, const struct rusage *more)
{
    usage->user_ns += nanoseconds(more->ru_utime);
    usage->system_ns += nanoseconds(more->ru_stime);
    usage->minor_faults += (uint64_t)more->ru_minflt;
    usage->major_faults += (uint64_t)more->ru_majflt;
    usage->voluntary_switches += (uint64_t)more->ru_nvcsw;
    usage->forced_switches += (uint64_t)more->ru_nivcsw;
    uint64_t peak = (uint64_t)more->ru_maxrss * BYTES_PER_KIB;
    if (peak > usage->peak_resident_bytes)
        usage->peak_resident_bytes = peak;
}

int ppl_usage_add_own(struct ppl_hal_usage *usage, int who)
{
    struct rusage own;
    if (getrusage(who, &own))
        return -errno;
    add_rusage(usage, &own);
    return 0;
}

/* Only the kernel's waitid() has the last argument. WNOWAIT leaves the child to be reaped. */
bool ppl_usage_add_ended_child(struct ppl_hal_usage *usage, long task)
{
    siginfo_t info = {0};
    struct rusage ended = {0};
    if (syscall(SYS_waitid, P_PID, task, &info, WEXITED | WNOHANG | WNOWAIT, &ended) ||
        info.si_pid != task ||
        (info.si_code != CLD_EXITED && info.si_code != CLD_KILLED && info.si_code != CLD_DUMPED))
        return false;
    add_rusage(usage, &ended);
    return true;
}

const char *ppl_proc_path(char path[PATH_SIZE], long task, bool process, const char *file)
{
    char *end = ppl_put_decimal(stpcpy(path, "/proc/"), (uint64_t)task);
    if (!process)
        end = ppl_put_decimal(stpcpy(end, "/task/"), (uint64_t)task);
    stpcpy(end, file);
    return path;
}

int ppl_read_columns(long task, bool process, uint64_t columns[COLUMNS])
{
    char path[PATH_SIZE], text[PPL_LINE_SIZE];
    long result = ppl_read_text(ppl_proc_path(path, task, process, "/stat"), text, sizeof text);
    /* The program's name, in brackets, may hold any character. */
    const char *cursor = strrchr(text, ')');
    if (!cursor)
        return result < 0 ? (int)result : -ESRCH;
    for (int i = PARENT; i < COLUMNS; i++)
        columns[i] = ppl_next_number(&cursor);
    return 0;
}

static int read_thread(long task, struct ppl_hal_usage *usage)
{
    uint64_t columns[COLUMNS] = {0};
    int result = ppl_read_columns(task, false, columns);
    if (result)
        return result;
    usage->user_ns = columns[USER_TICKS] * NS_PER_TICK;
    usage->system_ns = columns[SYSTEM_TICKS] * NS_PER_TICK;
    usage->minor_faults = columns[MINOR_FAULTS];
    usage->major_faults = columns[MAJOR_FAULTS];

    char path[PATH_SIZE];
    long long voluntary = 0, forced = 0, peak_kib = 0;
    struct ppl_numbered_line wanted[] = {{"voluntary_ctxt_switches", &voluntary},
                                         {"nonvoluntary_ctxt_switches", &forced},
                                         {"VmHWM", &peak_kib},
                                         {NULL, NULL}};
    result = ppl_read_numbers(ppl_proc_path(path, task, false, "/status"), wanted);
    usage->voluntary_switches = (uint64_t)voluntary;
    usage->forced_switches = (uint64_t)forced;
    usage->peak_resident_bytes = (uint64_t)peak_kib * BYTES_PER_KIB;
    return result;
}

static int read_family(long task, struct ppl_hal_usage *usage)
{
    /* The thread is read last, so the process has more faults only if others made them. */
    uint64_t columns[COLUMNS] = {0};
    int result = ppl_read_columns(task, true, columns);
    if (!result)
        result = read_thread(task, usage);
    if (result)
        return result;
    uint64_t minor_faults = columns[MINOR_FAULTS] + columns[CHILD_MINOR_FAULTS];
    usage->lacks_switches = columns[THREADS] > 1 || minor_faults > usage->minor_faults;
    usage->lacks_peak = columns[CHILD_MINOR_FAULTS] > 0;
    usage->minor_faults = minor_faults;
    usage->major_faults = columns[MAJOR_FAULTS] + columns[CHILD_MAJOR_FAULTS];
    usage->user_ns = (columns[USER_TICKS] + columns[CHILD_USER_TICKS]) * NS_PER_TICK;
    usage->system_ns = (columns[SYSTEM_TICKS] + columns[CHILD_SYSTEM_TICKS]) * NS_PER_TICK;
    return 0;
}

/* An ended process that had no other thread and no child has that thread's totals, but finer. */
static void refine_ended_thread(long task, struct ppl_hal_usage *usage)
{
    struct ppl_hal_usage whole = {0};
    if (!ppl_usage_add_ended_child(&whole, task))
        return;
    usage->peak_resident_bytes = whole.peak_resident_bytes;
    if (whole.minor_faults == usage->minor_faults && whole.user_ns - usage->user_ns < NS_PER_TICK &&
        whole.system_ns - usage->system_ns < NS_PER_TICK) {
        usage->user_ns = whole.user_ns;
        usage->system_ns = whole.system_ns;
    }
}

static int thread_usage(long task, struct ppl_hal_usage *usage)
{
    if (task == ppl_hal_task_id()) {
        /* The kernel's total lags by up to a tick until the thread's clock is read. */
        ppl_hal_cpu_ns(0);
        return ppl_usage_add_own(usage, RUSAGE_THREAD);
    }
    /* The clock of a thread of ours has what the ticks round away. Reading it updates them too. */
    uint64_t exact_ns = ppl_hal_cpu_ns(task);
    int result = read_thread(task, usage);
    if (!result && !usage->peak_resident_bytes) /* it has no memory left, so it has ended */
        refine_ended_thread(task, usage);
    else if (!result && exact_ns > usage->user_ns + usage->system_ns)
        usage->user_ns = exact_ns - usage->system_ns;
    return result;
}

bool ppl_is_own_thread(long task)
{
    return task == ppl_hal_task_id() || syscall(SYS_tgkill, getpid(), task, 0) == 0;
}

static int family_usage(long task, struct ppl_hal_usage *usage)
{
    if (ppl_is_own_thread(task)) {
        int result = ppl_usage_add_own(usage, RUSAGE_SELF);
        return result ? result : ppl_usage_add_own(usage, RUSAGE_CHILDREN);
    }
    return ppl_usage_add_ended_child(usage, task) ? 0 : read_family(task, usage);
}

int ppl_hal_task_usage(long task, bool family, struct ppl_hal_usage *usage)
{
    if (task <= 0 || task > INT_MAX)
        return -ESRCH;
    *usage = (struct ppl_hal_usage){.peak_outlives_exec = true};
    int cancel_state = ppl_forbid_cancel();
    int result = family ? family_usage(task, usage) : thread_usage(task, usage);
    ppl_restore_cancel(cancel_state);
    usage->lacks_peak |= !usage->peak_resident_bytes;
    return result == -ENOENT ? -ESRCH : result;
}
