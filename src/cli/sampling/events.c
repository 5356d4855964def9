#include "cli/sampling/events.h"

#include "cli/sampling/registers.h"
#include "cli/support/events.h"
#include "cli/support/machine.h"
#include "cli/support/text.h"
#include "common/cpu_list.h"
#include "common/event_list.h"

#include <errno.h>
#include <limits.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { USUAL_FREQUENCY = 999 }; /* out of step with the timers of programs and the kernel */

/** For free(); or NULL. */
static char *first_line(const char *path)
{
    char *line = NULL;
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    if (getline(&line, &(size_t){0}, file) <= 0) {
        free(line);
        line = NULL;
    }
    fclose(file);
    return line;
}

long sampling_setting(const char *name, long usual)
{
    char *path = cli_print("/proc/sys/kernel/%s", name), *line = first_line(path);
    long value = line ? strtol(line, NULL, 10) : usual;
    free(line);
    free(path);
    return value;
}

int sampling_open(struct perf_event_attr *attr, pid_t task, int cpu, uint32_t stack_size)
{
    attr->size = sizeof *attr;
    attr->disabled = attr->enable_on_exec = attr->inherit = attr->sample_id_all = 1;
    attr->use_clockid = 1; /* one that all CPUs agree on */
    attr->clockid = CLOCK_MONOTONIC;
    attr->read_format = PERF_FORMAT_TOTAL_TIME_RUNNING;
    attr->sample_type =
        PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME;
    /* With a fixed period, asking for it makes the kernel sample each software event. */
    if (attr->freq)
        attr->sample_type |= PERF_SAMPLE_PERIOD;
    if (attr->sample_period && sampled_registers.mask) {
        attr->sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
        attr->sample_regs_user = sampled_registers.mask;
        attr->sample_stack_user = stack_size;
    }
    return (int)syscall(SYS_perf_event_open, attr, task, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

bool sampled_event_attr(const struct sampled_events *events, int code, int cpu,
                        struct perf_event_attr *attr)
{
    *attr = (struct perf_event_attr){0};
    if (papillon_get_perf_attr(code, events->domain, cpu, attr) != PAPI_OK)
        return false;
    if (!attr->sample_period) {
        attr->freq = 1;
        attr->sample_freq = events->frequency;
    }
    return true;
}

struct perf_event_attr sampling_watcher(void)
{
    return (struct perf_event_attr){.type = PERF_TYPE_SOFTWARE,
                                    .config = PERF_COUNT_SW_DUMMY,
                                    .exclude_kernel = 1,
                                    .exclude_hv = 1,
                                    .mmap = 1,
                                    .mmap2 = 1,
                                    .comm = 1,
                                    .comm_exec = 1,
                                    .task = 1};
}

/** 0, or why this process could not open it. */
static int try_to_open(struct perf_event_attr attr, int cpu)
{
    int fd = sampling_open(&attr, 0, cpu, sizeof(uint64_t));
    if (fd < 0)
        return errno;
    close(fd);
    return 0;
}

static char *explain_refusal(const struct perf_event_attr *attr, int reason)
{
    long most = sampling_setting("perf_event_max_sample_rate", LONG_MAX);
    if (attr->freq && attr->sample_freq > (uint64_t)most)
        return cli_print("kernel.perf_event_max_sample_rate allows %ld samples a second; ask for "
                         "no more than that",
                         most);
    if (reason == EACCES && !attr->exclude_kernel)
        return cli_copy("it happens in kernel mode, which needs kernel.perf_event_paranoid at 1 or "
                        "less, or CAP_PERFMON");
    return cli_print("its counter cannot interrupt as asked (%s); choose another event, or count "
                     "it with 'papillon stat'",
                     strerror(reason));
}

/** For free(); or NULL if some CPU can sample it. */
static char *why_not_sampled(const struct sampled_events *events, const char *name, int code)
{
    struct perf_event_attr attr, refused = {0};
    int reason = 0;
    for (long cpu = PPL_NO_CPU; (cpu = ppl_cpu_list_after(events->online, cpu)) != PPL_NO_CPU;) {
        if (!sampled_event_attr(events, code, (int)cpu, &attr))
            continue;
        reason = try_to_open(attr, (int)cpu);
        if (!reason)
            return NULL;
        refused = attr;
    }
    /* The library has the better words for an event that cannot even be counted. */
    if (!reason || PAPI_query_event(code) != PAPI_OK)
        return cli_copy(cli_cause_of(papillon_last_error(), name));
    return explain_refusal(&refused, reason);
}

/** For free(); or NULL if it was added. */
static char *add_event(struct sampled_events *events, struct result *run, const char *name)
{
    int code;
    char label[PPL_LABEL_SIZE];
    if (PAPI_event_name_to_code(name, &code) != PAPI_OK)
        return cli_copy(cli_cause_of(papillon_last_error(), name));
    if (result_find(run, ROLE_EVENT, ppl_event_label(name, label)))
        return cli_copy("it is named twice");
    char *why = why_not_sampled(events, name, code);
    if (why)
        return why;

    PAPI_event_info_t info;
    cli_describe_event(code, &info);
    result_add(run, ROLE_EVENT, ppl_event_label(name, label), info.units);
    events->codes = cli_grow(events->codes, events->count, sizeof code);
    events->codes[events->count++] = code;
    return NULL;
}

static bool add_or_warn(struct sampled_events *events, struct result *run, const char *name)
{
    char *why = add_event(events, run, name);
    if (why)
        cli_warn("cannot sample %s: %s", name, why);
    free(why);
    return !why;
}

static bool add_usual(struct sampled_events *events, struct result *run)
{
    free(add_event(events, run, "PAPI_TOT_CYC"));
    return events->count || add_or_warn(events, run, "perf::TASK-CLOCK");
}

static bool has_event(const struct sampled_events *events, const char *name)
{
    int code;
    bool is_known = PAPI_event_name_to_code(name, &code) == PAPI_OK;
    for (size_t i = 0; is_known && i < events->count; i++)
        if (events->codes[i] == code)
            return true;
    return false;
}

static bool add_listed(struct sampled_events *events, struct result *run, const char *list)
{
    bool are_all_added = true;
    char *names = cli_copy(list);
    struct ppl_braced_list reader = {.rest = names};
    for (const char *name; (name = ppl_braced_list_next(&reader));)
        if (!reader.pairs || !has_event(events, name))
            are_all_added &= add_or_warn(events, run, name);
    free(names);
    return are_all_added && (events->count || add_usual(events, run));
}

static int widest_domain(int cpu)
{
    struct perf_event_attr attr = sampling_watcher();
    attr.exclude_kernel = 0;
    return try_to_open(attr, cpu) ? PAPI_DOM_USER : PAPI_DOM_USER | PAPI_DOM_KERNEL;
}

static void begin(struct sampled_events *events, long frequency)
{
    long most = sampling_setting("perf_event_max_sample_rate", USUAL_FREQUENCY);
    long usual = most < USUAL_FREQUENCY ? most : USUAL_FREQUENCY;
    events->frequency = (uint64_t)(frequency ? frequency : usual);
    events->online = cli_online_cpus();
    events->domain = widest_domain((int)ppl_cpu_list_after(events->online, PPL_NO_CPU));
}

char *sampled_refusal(const char *name, int code)
{
    struct sampled_events events = {0};
    begin(&events, 0);
    char *why = why_not_sampled(&events, name, code);
    char *text = why ? cli_print("cannot sample %s: %s", name, why) : NULL;
    free(why);
    sampled_events_clear(&events);
    return text;
}

bool sampled_events_choose(struct sampled_events *events, const struct profile_request *request,
                           struct result *run)
{
    begin(events, request->frequency);
    events->wants_threads = request->wants_threads;
    PPL_SET_TEXT(run->conditions.domain, ppl_domain_name(events->domain));
    return add_listed(events, run, request->events ? request->events : "");
}

void sampled_events_clear(struct sampled_events *events)
{
    free(events->codes);
    free(events->online);
}
