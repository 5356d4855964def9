#include "cli/roofline/taking.h"

#include "cli/roofline/counters.h"
#include "cli/roofline/joining.h"
#include "cli/roofline/progress.h"
#include "cli/roofline/work.h"
#include "cli/support/input.h"
#include "cli/support/tracing.h"

#include <errno.h>
#include <ftw.h>
#include <unistd.h>

/* Regions can do without perf. */
static const char *cpu_time_event(void)
{
    return PAPI_query_named_event("perf::TASK-CLOCK") == PAPI_OK ? "perf::TASK-CLOCK"
                                                                 : "rusage:::cpu_time";
}

static int run_first(struct roofline *roofline, const struct run_request *request, struct run *run)
{
    int status = run_natively(request, run);
    if (status != CLI_OK)
        return status;
    roofline->is_of_regions = run->regions;
    if (!run->regions && !request->sampled)
        return cli_fail("the command marked no region; try '--by function'");
    return join_time(roofline, run) ? CLI_OK : CLI_FAILURE;
}

static int run_second(struct roofline *roofline, struct run_request request,
                      const struct run *first)
{
    char *events = work_traced_events();
    request.sampled = events;
    request.in_regions = first->regions ? events : NULL;
    if (getenv("PAPILLON_SIM_CACHES"))
        result_note(roofline->run, cli_print("the modelled caches are PAPILLON_SIM_CACHES=%s",
                                             getenv("PAPILLON_SIM_CACHES")));
    progress_step("run 2 of 2: traced, with its output hidden");
    struct run second = {0};
    int status = run_traced(&request, first, &second);
    if (status == CLI_OK && !join_work(roofline, first, &second))
        status = CLI_FAILURE;
    run_clear(&second);
    free(events);
    return status;
}

static int run_twice(const struct taking *taking, struct roofline *roofline,
                     struct run_request request)
{
    cli_warn("the command will run twice, so its side effects will too%s",
             isatty(STDIN_FILENO) ? "; only the first run can read the terminal" : "");
    progress_step("run 1 of 2: as it is, for the time");
    struct cli_input input;
    struct run first = {0};
    request.sampled = taking->by != ROWS_BY_REGION ? "perf::TASK-CLOCK" : NULL;
    request.in_regions = taking->by != ROWS_BY_FUNCTION ? cpu_time_event() : NULL;
    int status = cli_input_keep(&input) ? run_first(roofline, &request, &first) : CLI_FAILURE;
    if (status == CLI_OK)
        status = cli_input_rewind(&input) ? run_second(roofline, request, &first) : CLI_FAILURE;
    cli_input_end(&input);
    run_clear(&first);
    return status;
}

static int run_once(struct roofline *roofline, const struct run_request *request)
{
    struct run run = {0};
    if (roofline->method != METHOD_SIMULATED)
        roofline->method = METHOD_COUNTERS;
    progress_step("running the command once, on the CPU's counters");
    int status = run_first(roofline, request, &run);
    if (status == CLI_OK && !join_work(roofline, &run, &run))
        status = CLI_FAILURE;
    run_clear(&run);
    return status;
}

/* Samples and regions would compete for the counters, so the choice cannot wait for the run. */
static bool expects_regions(const struct taking *taking)
{
    bool found = taking->by == ROWS_BY_REGION || papillon_origin() == PAPILLON_SIMULATED;
    for (char *const *word = taking->words; taking->by == ROWS_BY_EITHER && !found && *word; word++)
        found = cli_finds_papi_in(*word);
    return found;
}

static int run_best_way(const struct taking *taking, struct roofline *roofline,
                        struct run_request request)
{
    bool is_of_regions = expects_regions(taking);
    char *events = cli_copy(cpu_time_event()), *why_not = NULL;
    char *definitions =
        taking->must_trace ? NULL : counters_plan(!is_of_regions, &events, &why_not);
    int status;
    if (definitions) {
        request.definitions = definitions;
        *(is_of_regions ? &request.in_regions : &request.sampled) = events;
        status = run_once(roofline, &request);
    } else if (roofline->method == METHOD_SIMULATED) {
        status = cli_fail("%s", why_not);
    } else if (run_can_trace()) {
        status = run_twice(taking, roofline, request);
    } else {
        status = cli_fail("this build cannot trace, which needs x86-64 and Valgrind%s%s",
                          why_not ? "; and the counters give " : "", why_not ? why_not : "");
    }
    free(definitions);
    free(why_not);
    free(events);
    return status;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

int take_rows(const struct taking *taking, struct roofline *roofline)
{
    const char *parent = cli_temporary_folder();
    char *pattern = cli_print("%s/papillon-XXXXXX", parent);
    char *folder = mkdtemp(pattern) ? realpath(pattern, NULL) : NULL;
    if (!folder)
        cli_warn("cannot make a folder in %s: %s; set TMPDIR", parent, strerror(errno));
    free(pattern);
    if (!folder)
        return CLI_FAILURE;
    struct run_request request = {taking->words, folder,
                                  .stdout_to_stderr = taking->stdout_to_stderr};
    int status = run_best_way(taking, roofline, request);
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    free(folder);
    return status;
}
