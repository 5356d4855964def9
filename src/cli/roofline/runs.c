#include "cli/roofline/runs.h"

#include "cli/profile/collector.h"
#include "cli/profile/loading.h"
#include "cli/report/runs.h"
#include "cli/results/metrics.h"
#include "cli/roofline/progress.h"
#include "cli/support/events.h"
#include "cli/support/machine.h"
#include "cli/support/text.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* A build without libdw has none. */
#pragma weak sampled_collector

enum { LAST_BYTES_OF_LOG = 2000, LOOK_EVERY_US = 50000 };

static double children_cpu_ns(void)
{
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return 1e9 * (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e3 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

/* Even regions that are passed over must not replace the user's own papi_hl_output. */
static void direct_regions(const char *folder, const char *name, const char *events)
{
    char *directory = cli_print("%s/%s", folder, name);
    mkdir(directory, S_IRWXU);
    setenv("PAPI_OUTPUT_DIRECTORY", directory, 1);
    free(directory);
    setenv("PAPILLON_REGIONS", "aggregate", 1);
    if (!events)
        return;
    setenv("PAPI_EVENTS", events, 1);
    setenv("PAPILLON_ALL_THREADS", "1", 1);
    setenv("PAPILLON_RUN_ID", name, 1);
}

/* False if there are files, and they cannot be read. */
static bool load_regions(struct run *run)
{
    struct sources sources = {0};
    char *folder = cli_print("%s/" SOURCES_FOLDER, getenv("PAPI_OUTPUT_DIRECTORY"));
    if (access(folder, F_OK) == 0)
        sources_add(&sources, folder);
    free(folder);
    sources_sort(&sources);
    if (sources.count)
        run->regions = runs_merge(&sources, 0, sources.count, RUNS_FLAT);
    sources_free(&sources);
    return !sources.failed;
}

static void say_how_it_ended(const char *which, int status, const char *consequence)
{
    int signal = cli_ending_signal(status);
    if (signal)
        cli_warn("%s was cut short by signal %d (%s)%s", which, signal, strsignal(signal),
                 consequence);
    else
        cli_warn("%s ended with status %d%s", which, status, consequence);
}

static int status_of(struct cli_child *child)
{
    int status = cli_child_reap(child);
    return status || !cli_interruption() ? status : CLI_BY_SIGNAL + cli_interruption();
}

/* ---- The native run ---- */

/* The library is for the command alone: the traced run needs another. */
static bool spawn(struct cli_child *child, bool with_library)
{
    char *before = cli_copy(getenv("LD_PRELOAD") ? getenv("LD_PRELOAD") : "");
    bool is_spawned =
        (!with_library || cli_preload_library(child->argv[0])) && cli_child_spawn(child);
    if (*before)
        setenv("LD_PRELOAD", before, 1);
    else
        unsetenv("LD_PRELOAD");
    free(before);
    return is_spawned;
}

static void *prepare_sampling(const struct run_request *request, struct run *run)
{
    if (!&sampled_collector) {
        cli_warn("this build cannot sample functions; install libdw-dev and build Papillon again");
        return NULL;
    }
    struct result *events = result_new(RESULT_OF_CODE);
    void *collection = sampled_collector.prepare(
        &(struct profile_request){request->words, request->sampled, .wants_threads = true}, events);
    if (!collection) {
        result_free(events);
        return NULL;
    }
    metrics_define(events, request->definitions);
    run->profile = profile_new(events);
    run->profile->is_sampled = true;
    return collection;
}

int run_natively(const struct run_request *request, struct run *run)
{
    void *collection = request->sampled ? prepare_sampling(request, run) : NULL;
    if (request->sampled && !collection)
        return CLI_FAILURE;
    direct_regions(request->folder, "native", request->in_regions);
    if (request->definitions && request->in_regions) {
        setenv("PAPILLON_METRIC_DEFINITIONS", request->definitions, 1);
        if (!cli_events_fit(request->in_regions, true))
            setenv("PAPI_MULTIPLEX", "1", 1);
    }
    struct cli_child child = {request->words, .stdout_to_stderr = request->stdout_to_stderr};
    int status = CLI_FAILURE;
    bool has_started = spawn(&child, request->in_regions);
    if (has_started) {
        has_started = collection ? sampled_collector.collect(collection, &child, run->profile)
                                 : cli_child_release(&child);
        status = status_of(&child);
    }
    if (collection) {
        sampled_collector.free(collection);
        profile_conclude(run->profile);
    }
    run->cpu_ns = children_cpu_ns();
    if (has_started && status)
        say_how_it_ended("the command", status, ", so there is no roofline");
    if (status || !has_started)
        return status ? status : CLI_FAILURE;
    return !request->in_regions || load_regions(run) ? CLI_OK : CLI_FAILURE;
}

/* ---- The traced run ---- */

static int log_fd;

static void hide_output(void)
{
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
    dup2(log_fd, STDERR_FILENO);
}

static void show_log(void)
{
    char bytes[LAST_BYTES_OF_LOG + 1] = "";
    off_t from = lseek(log_fd, 0, SEEK_END) - LAST_BYTES_OF_LOG;
    if (pread(log_fd, bytes, LAST_BYTES_OF_LOG, from > 0 ? from : 0) <= 0)
        return;
    cli_warn("its last messages:");
    char *rest, *start = from > 0 && strchr(bytes, '\n') ? strchr(bytes, '\n') : bytes;
    for (char *line = strtok_r(start, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        cli_put_line(stderr, cli_print("  %s", line));
}

static void show_time_until_end(const struct cli_child *child, const struct run *first)
{
    /* The usual range of the tool's slowdown, with its start. */
    double least = 1 + 10 * first->cpu_ns / 1e9, most = 2 + 100 * first->cpu_ns / 1e9;
    siginfo_t end = {0};
    for (long long start = cli_steady_ns();
         waitid(P_PID, (id_t)child->pid, &end, WEXITED | WNOWAIT | WNOHANG) == 0 && !end.si_pid;
         usleep(LOOK_EVERY_US))
        progress_show("%lld s, of perhaps %.0f to %.0f", (cli_steady_ns() - start) / 1000000000,
                      least, most);
    progress_clear();
}

static int run_hidden(char *const *head, size_t head_count, const struct run_request *request,
                      const struct run *first)
{
    size_t count = 0;
    while (request->words[count])
        count++;
    char **words = cli_allocate(head_count + count + 1, sizeof *words);
    memcpy(words, head, head_count * sizeof *words);
    memcpy(words + head_count, request->words, count * sizeof *words);
    struct cli_child child = {words, .prepare = hide_output};
    int status = CLI_FAILURE;
    if (cli_child_spawn(&child)) {
        if (cli_child_release(&child))
            show_time_until_end(&child, first);
        status = status_of(&child);
    }
    free(words);
    return status;
}

static bool load_profile(struct run *run, const char *path)
{
    struct sources sources = {0};
    sources_add(&sources, path);
    sources_sort(&sources);
    run->profile = profile_load(&sources);
    sources_free(&sources);
    return run->profile;
}

static bool load_traced(const struct run_request *request, struct run *run, const char *profile)
{
    if (!(request->in_regions ? load_regions(run) : load_profile(run, profile)))
        return false;
    const struct result *result = run->profile ? run->profile->run : run->regions;
    if (!result)
        cli_warn("the traced run left no regions, though the first had some");
    else if (*result->conditions.uncounted)
        cli_warn("only a part of the command could be traced, so there is no roofline: %s",
                 result->conditions.uncounted);
    return result && !*result->conditions.uncounted;
}

bool run_can_trace(void)
{
    char *tool = cli_install_path("libexec/papillon-trace");
    bool is_there = access(tool, X_OK) == 0;
    free(tool);
    return is_there;
}

int run_traced(const struct run_request *request, const struct run *first, struct run *run)
{
    direct_regions(request->folder, "traced", request->in_regions);
    setenv("PAPILLON_SIM_CACHES", "host", 0);
    /* Threads take turns there, so one that spins holds up the one that it waits for. */
    setenv("OMP_WAIT_POLICY", "passive", 1);
    char *self = cli_install_path("bin/papillon");
    char *log = cli_print("%s/log", request->folder);
    char *profile = cli_print("%s/profile.json", request->folder);
    char *const for_regions[] = {self, "--source=traced", "--models=caches", "run", "-q", "--"};
    char *const for_profile[] = {self,
                                 "--source=traced",
                                 "--models=caches",
                                 "profile",
                                 "-q",
                                 "-o",
                                 profile,
                                 "-e",
                                 (char *)request->sampled,
                                 "--"};
    log_fd = open(log, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);
    int status = request->in_regions
                     ? run_hidden(for_regions, CLI_COUNT_OF(for_regions), request, first)
                     : run_hidden(for_profile, CLI_COUNT_OF(for_profile), request, first);
    run->cpu_ns = children_cpu_ns() - first->cpu_ns;
    if (status)
        say_how_it_ended("the traced run", status,
                         cli_interruption() ? "" : ", unlike the first, so there is no roofline");
    else if (!load_traced(request, run, profile))
        status = CLI_FAILURE;
    if (status && !cli_interruption())
        show_log();
    close(log_fd);
    free(profile);
    free(log);
    free(self);
    return status;
}

void run_clear(struct run *run)
{
    profile_free(run->profile);
    result_free(run->regions);
}
