/* The kernel has few error numbers for many causes. Trial requests find out which one it was. */
#include "backends/perf/counting/request.h"
#include "common/error.h"
#include "hal/files.h"
#include "hal/perf.h"
#include "hal/system.h"

#include <errno.h>
#include <stdlib.h>

#define USE_RUSAGE "the rusage events work without it"

static const struct {
    int errnum, code;
    const char *text;
} plain_refusals[] = {
    {EMFILE, PAPI_ECOUNT,
     "no file descriptor is left, and each event needs one; raise 'ulimit -n' or count fewer "
     "events"},
    {ENFILE, PAPI_ECOUNT, "the system has no file descriptor left; raise fs.file-max"},
    {ENOMEM, PAPI_ENOMEM, "the kernel is out of memory; free some and try again"},
    {ESRCH, PAPI_ESYS, "the task does not exist; attach to one that is running"},
    {EBUSY, PAPI_ESYS, "another program has the PMU to itself; try again when it has finished"},
    {ENODATA, PAPI_ENOEVNT,
     "the traced source sees neither the kernel nor tasks outside the tool, and has misses only "
     "from the models that are on; count another event, or leave out --models"},
    {ENOSYS, PAPI_ESYS, "this kernel or container has no perf_event_open; " USE_RUSAGE},
};

struct ppl_perf_request ppl_perf_plain_request(uint32_t type, uint64_t config)
{
    return (struct ppl_perf_request){.attr = {.size = sizeof(struct perf_event_attr),
                                              .type = type,
                                              .config = config,
                                              .disabled = 1,
                                              .exclude_kernel = 1,
                                              .exclude_hv = 1,
                                              .exclude_guest = 1},
                                     .cpu = -1};
}

int ppl_perf_try(const struct ppl_perf_request *request)
{
    int fd = ppl_hal_perf_open(&request->attr, request->task, request->cpu, -1);
    if (fd < 0)
        return fd;
    ppl_hal_perf_close(fd);
    return 0;
}

bool ppl_perf_read_setting(const char *path, long *value)
{
    char text[16], *end;
    ppl_hal_file_text(path, text, sizeof text);
    *value = strtol(text, &end, 10);
    return end != text;
}

static int explain_permission(const struct ppl_perf_request *request)
{
    bool whole_cpu = request->task == -1, kernel = !request->attr.exclude_kernel;
    long level, allowed = whole_cpu ? 0 : kernel ? 1 : 2;
    const char *what = whole_cpu ? " a whole CPU" : kernel ? " in kernel mode" : "";
    struct ppl_perf_request least =
        ppl_perf_plain_request(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK);
    bool call_works = ppl_perf_try(&least) == 0;

    if (ppl_perf_read_setting("/proc/sys/kernel/perf_event_paranoid", &level) &&
        level > (call_works ? allowed : 2))
        return ppl_fail(PAPI_EPERM,
                        "kernel.perf_event_paranoid is %ld, which forbids counting%s; run "
                        "'sysctl kernel.perf_event_paranoid=%ld' as root, or grant CAP_PERFMON",
                        level, what, allowed);
    if (!call_works)
        return ppl_fail(PAPI_EPERM,
                        "a container or security policy forbids perf_event_open; allow the "
                        "call (Docker: --cap-add PERFMON); " USE_RUSAGE);
    return ppl_fail(PAPI_EPERM, "this user may not observe that task or event; run as the task's "
                                "owner, or grant CAP_PERFMON");
}

bool ppl_perf_means_unsupported(int errnum)
{
    /* Some PMUs answer a group that is too large with ENOSPC. */
    return errnum == ENOENT || errnum == ENODEV || errnum == EOPNOTSUPP || errnum == EINVAL ||
           errnum == ENOSPC;
}

/** For the causes that are the same whatever the event. */
static int explain_general(const struct ppl_perf_request *request, int errnum)
{
    if (errnum == EACCES || errnum == EPERM)
        return explain_permission(request);
    for (size_t i = 0; i < PPL_COUNT_OF(plain_refusals); i++)
        if (plain_refusals[i].errnum == errnum)
            return ppl_fail(plain_refusals[i].code, "%s", plain_refusals[i].text);
    return ppl_fail(PAPI_ESYS, "perf_event_open failed with errno %d; see its manual page", errnum);
}

int ppl_perf_check_counters(void)
{
    struct ppl_perf_request cycles =
        ppl_perf_plain_request(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
    int errnum = -ppl_perf_try(&cycles);
    if (errnum == 0)
        return PAPI_OK;
    if (!ppl_perf_means_unsupported(errnum))
        return explain_general(&cycles, errnum);
    return ppl_fail(PAPI_ENOEVNT,
                    "this machine has no hardware counters, as is usual in a virtual "
                    "machine; count software events such as perf::TASK-CLOCK, or the "
                    "program's instructions with 'papillon --sim linux --source traced'");
}

/** Takes one demand after another off the request, to see which the kernel objects to. */
int ppl_perf_explain_refusal(const struct ppl_perf_request *refused, bool is_member, int errnum)
{
    if (!ppl_perf_means_unsupported(errnum))
        return explain_general(refused, errnum);
    struct ppl_perf_request request = *refused;
    request.attr.disabled = 1;
    if (is_member && ppl_perf_try(&request) == 0)
        return ppl_fail(PAPI_ECNFLCT,
                        "no counter is left for it beside the set's other events; count "
                        "fewer events at once, or call PAPI_set_multiplex");

    struct ppl_perf_request on_cpu =
        ppl_perf_plain_request(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK);
    on_cpu.task = request.task;
    on_cpu.cpu = request.cpu;
    if (request.cpu >= 0 && ppl_perf_means_unsupported(-ppl_perf_try(&on_cpu)))
        return ppl_fail(PAPI_EINVAL, "CPU %d is absent or offline; choose one that lscpu shows",
                        request.cpu);

    bool samples = request.attr.sample_period != 0;
    request.attr.sample_period = 0;
    request.attr.precise_ip = 0;
    if (samples && ppl_perf_try(&request) == 0)
        return ppl_fail(PAPI_ENOSUPP,
                        "its counter cannot interrupt as asked; use PAPI_OVERFLOW_FORCE_SW");

    /* The types of other PMUs are handed out at boot. */
    bool hardware = request.attr.type == PERF_TYPE_HARDWARE ||
                    request.attr.type == PERF_TYPE_HW_CACHE || request.attr.type == PERF_TYPE_RAW;
    int status = hardware ? ppl_perf_check_counters() : PAPI_OK;
    if (status != PAPI_OK)
        return status;
    /* POWER's driver answers EOPNOTSUPP for a generic event that the CPU lacks. */
    bool generic =
        request.attr.type == PERF_TYPE_HARDWARE || request.attr.type == PERF_TYPE_HW_CACHE;
    bool lacks = errnum == ENOENT || errnum == EINVAL || (generic && errnum == EOPNOTSUPP);
    return ppl_fail(lacks ? PAPI_ENOEVNT : PAPI_ENOSUPP,
                    "this %s does not have the event%s; 'papillon list' shows those that it has",
                    hardware ? "CPU" : "kernel",
                    ppl_hal_origin() == PAPILLON_MEASURED ? "" : ", or it is not modelled");
}

int ppl_perf_explain_counting(long result)
{
    if (result == 0)
        return ppl_fail(PAPI_ECNFLCT,
                        "the set's hardware counters are taken, by another event set, the NMI "
                        "watchdog or another program; stop that, count fewer events, or multiplex");
    if (result == -EBADF)
        return ppl_fail(PAPI_ESYS,
                        "the program has closed the set's file descriptors, as closefrom() does; "
                        "leave them open, or start the set again afterwards");
    return ppl_fail(PAPI_ESYS,
                    "a call on the set's counters failed with errno %d; the program must leave the "
                    "library's file descriptors open",
                    result < 0 ? (int)-result : EIO);
}

int ppl_perf_check_encoding(int result)
{
    if (result == 0 || result == -ENOENT || result == -ELIBACC)
        return PAPI_OK;
    if (result == -ENOMEM)
        return ppl_out_of_memory();
    return ppl_fail(PAPI_ESYS,
                    "loading libpfm4 failed with errno %d; raise 'ulimit -n' and try again",
                    -result);
}
