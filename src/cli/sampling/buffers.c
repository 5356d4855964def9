#include "cli/sampling/buffers.h"

#include "cli/sampling/budget.h"
#include "cli/support/machine.h"
#include "common/cpu_list.h"

#include <errno.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MOST_CPUS = 8192, USUAL_LOCKED_KIB = 516 };

static void list_cpus(struct buffers *buffers, const char *online, struct budget *budget)
{
    cpu_set_t home[MOST_CPUS / CPU_SETSIZE], reach[MOST_CPUS / CPU_SETSIZE];
    memset(home, 0xff, sizeof home);
    memset(reach, 0xff, sizeof reach);
    sched_getaffinity(0, sizeof home, home);
    if (sched_setaffinity(0, sizeof reach, reach) == 0) {
        sched_getaffinity(0, sizeof reach, reach);
        sched_setaffinity(0, sizeof home, home);
    }
    for (long cpu = PPL_NO_CPU; (cpu = ppl_cpu_list_after(online, cpu)) != PPL_NO_CPU;) {
        bool is_home = CPU_ISSET_S((size_t)cpu, sizeof home, home);
        bool is_other = !is_home && CPU_ISSET_S((size_t)cpu, sizeof reach, reach);
        buffers->cpus = cli_grow(buffers->cpus, buffers->count, sizeof *buffers->cpus);
        buffers->cpus[buffers->count++] = (struct cpu_buffer){.cpu = (int)cpu,
                                                              .is_home = is_home,
                                                              .is_reachable = is_home || is_other,
                                                              .watcher = -1};
        budget->home_cpus += is_home;
        budget->other_cpus += is_other;
    }
    budget->cpus = buffers->count;
}

static struct buffer_sizes plan_buffers(struct buffers *buffers, const char *online)
{
    struct budget budget = {
        .page_size = (size_t)sysconf(_SC_PAGESIZE),
        .user_bytes_per_cpu =
            (size_t)sampling_setting("perf_event_mlock_kb", USUAL_LOCKED_KIB) * 1024,
        .process_bytes = cli_raise_limit(RLIMIT_MEMLOCK),
    };
    list_cpus(buffers, online, &budget);
    papillon_job_t job = papillon_job();
    budget.ranks = !job.is_parallel ? 1 : job.size > 0 ? (size_t)job.size : budget.cpus;
    return budget_divide(&budget);
}

static bool fail_to_open(int cpu)
{
    const char *remedy = errno == EMFILE ? "; each event needs a descriptor for each CPU, so raise "
                                           "'ulimit -Hn' or sample fewer events"
                                         : "";
    cli_warn("cannot sample on CPU %d: %s%s", cpu, strerror(errno), remedy);
    return false;
}

static bool open_watcher(struct cpu_buffer *buffer, pid_t task, size_t size)
{
    struct perf_event_attr attr = sampling_watcher();
    attr.watermark = 1;
    attr.wakeup_watermark = (uint32_t)size / 4;
    if (buffer->watcher >= 0)
        close(buffer->watcher);
#ifdef PERF_RECORD_MISC_MMAP_BUILD_ID
    attr.build_id = 1;
    buffer->watcher = sampling_open(&attr, task, buffer->cpu, 0);
    if (buffer->watcher >= 0)
        return true;
    attr.build_id = 0; /* before Linux 5.12 */
#endif
    buffer->watcher = sampling_open(&attr, task, buffer->cpu, 0);
    return buffer->watcher >= 0 || fail_to_open(buffer->cpu);
}

/** Maps the rings of the home CPUs, or of the others: all, or none. Each gets its watcher. */
static bool map_rings(struct buffers *buffers, pid_t task, bool at_home, size_t size, bool *fit)
{
    *fit = true;
    for (size_t i = 0; i < buffers->count; i++) {
        struct cpu_buffer *buffer = &buffers->cpus[i];
        if (buffer->is_home != at_home)
            continue;
        if (!open_watcher(buffer, task, size))
            return false;
        if (*fit && size && buffer->is_reachable)
            *fit = ring_map(&buffers->rings[i], buffer->watcher, size);
    }
    for (size_t i = 0; !*fit && i < buffers->count; i++)
        if (buffers->cpus[i].is_home == at_home)
            ring_unmap(&buffers->rings[i]);
    return true;
}

/* Other processes of the user may have taken more than we reckoned. */
static bool map_largest_rings(struct buffers *buffers, pid_t task, bool at_home, size_t size)
{
    for (bool fit = false; !fit; size /= 2) {
        if (size < (size_t)sysconf(_SC_PAGESIZE))
            size = 0;
        if (!size && at_home) {
            cli_warn("no memory may be locked for the samples; raise 'ulimit -Hl' or "
                     "kernel.perf_event_mlock_kb, or bind the command to fewer CPUs");
            return false;
        }
        if (!map_rings(buffers, task, at_home, size, &fit))
            return false;
    }
    return true;
}

static bool open_samplers(struct cpu_buffer *buffer, struct ring *ring,
                          const struct sampled_events *events, pid_t task)
{
    buffer->samplers = cli_resize(NULL, events->count, sizeof *buffer->samplers);
    memset(buffer->samplers, -1, events->count * sizeof *buffer->samplers);
    for (size_t event = 0; ring->size && event < events->count; event++) {
        struct perf_event_attr attr;
        uint64_t id;
        if (!sampled_event_attr(events, events->codes[event], buffer->cpu, &attr))
            continue;
        int fd = sampling_open(&attr, task, buffer->cpu, budget_stack_size(ring->size));
        buffer->samplers[event] = fd;
        if (fd < 0 && errno == ENOENT) /* this kind of core lacks it */
            continue;
        if (fd < 0 || ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, buffer->watcher) < 0 ||
            ioctl(fd, PERF_EVENT_IOC_ID, &id) < 0)
            return fail_to_open(buffer->cpu);
        ring_add_source(ring, id,
                        (struct sample_source){event, attr.freq ? 0 : attr.sample_period});
    }
    return true;
}

bool buffers_open(struct buffers *buffers, const struct sampled_events *events, pid_t task)
{
    cli_raise_limit(RLIMIT_NOFILE);
    struct buffer_sizes sizes = plan_buffers(buffers, events->online);
    buffers->event_count = events->count;
    buffers->rings = cli_allocate(buffers->count, sizeof *buffers->rings);
    bool is_open = map_largest_rings(buffers, task, true, sizes.home) &&
                   map_largest_rings(buffers, task, false, sizes.other);
    for (size_t i = 0; is_open && i < buffers->count; i++)
        is_open = open_samplers(&buffers->cpus[i], &buffers->rings[i], events, task);
    return is_open;
}

void buffers_close(struct buffers *buffers)
{
    for (size_t i = 0; i < buffers->count; i++) {
        struct cpu_buffer *buffer = &buffers->cpus[i];
        for (size_t event = 0; buffer->samplers && event < buffers->event_count; event++)
            if (buffer->samplers[event] >= 0)
                close(buffer->samplers[event]);
        ring_unmap(&buffers->rings[i]);
        if (buffer->watcher >= 0)
            close(buffer->watcher);
        free(buffer->samplers);
    }
    free(buffers->cpus);
    free(buffers->rings);
}

struct reading {
    uint64_t count, running_ns;
};

static struct reading read_event(int fd)
{
    struct reading reading;
    return read(fd, &reading, sizeof reading) == sizeof reading ? reading : (struct reading){0};
}

struct coverage buffers_coverage(const struct buffers *buffers, size_t event)
{
    struct coverage coverage = {0};
    for (size_t i = 0; i < buffers->count; i++) {
        const struct cpu_buffer *buffer = &buffers->cpus[i];
        uint64_t all_ns = read_event(buffer->watcher).running_ns;
        coverage.all_ns += all_ns;
        if (buffer->samplers[event] < 0)
            continue;
        struct reading reading = read_event(buffer->samplers[event]);
        coverage.count += reading.count;
        coverage.offered_ns += all_ns;
        coverage.running_ns += reading.running_ns;
    }
    return coverage;
}
