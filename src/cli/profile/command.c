/* papillon profile */
#include "cli/groups/groups.h"
#include "cli/profile/collector.h"
#include "cli/profile/file.h"
#include "cli/profile/source.h"
#include "cli/profile/views.h"
#include "cli/report/view.h"
#include "cli/results/metrics.h"
#include "cli/stat/ranks.h"
#include "cli/support/machine.h"
#include "cli/support/output.h"
#include "cli/support/terminal.h"
#include "cli/support/text.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>

/* A build without libdw has neither. */
#pragma weak sampled_collector
#pragma weak traced_collector

#define USUAL_FILE_OF_RANK "papillon-profile.%r.json"

static const char help[] =
    "Usage: papillon profile [OPTION...] [--] COMMAND [ARGUMENT...]\n"
    "\n"
    "Runs a command with its threads and children, prints its hot functions and lines to\n"
    "stderr, saves the profile for 'papillon report' and 'papillon diff', and exits with\n"
    "the command's status. Compile with -g for lines and inlined functions.\n"
    "\n"
    "It takes samples. 'papillon --source traced profile' instead runs the command under\n"
    "Valgrind, and counts every instruction, flop and modelled miss: slower, but the same\n"
    "on every run and on a machine without counters.\n"
    "\n"
    "  -e, --events LIST    events, with commas between them; may be repeated\n" GROUPS_HELP
    "  -F, --frequency HZ   take about HZ samples a second of each thread\n"
    "  -o, --output FILE    save to FILE (default: " PROFILE_USUAL_FILE "); %r in it\n"
    "                       stands for the rank of a parallel job\n"
    "  -n, --limit N        print the N costliest functions and lines; 0 for all\n"
    "  -q, --quiet          print no tables\n";

enum { HIGHEST_FREQUENCY = 100000 };

struct settings {
    char *events, *groups;
    long frequency;
    const char *path;
    struct view view;
    bool is_quiet;
};

static bool read_option(struct settings *settings, int option)
{
    switch (option) {
    case 'e':
        return cli_parse_events(optarg, &settings->events);
    case 'g':
        return groups_parse_option(optarg, &settings->groups);
    case 'F':
        return cli_parse_integer("-F", optarg, 1, HIGHEST_FREQUENCY, &settings->frequency);
    case 'o':
        settings->path = optarg;
        return true;
    case 'q':
        return settings->is_quiet = true;
    default:
        return view_read_option(&settings->view, option);
    }
}

static bool read_settings(struct settings *settings, int argc, char **argv)
{
    static const struct option words[] = {{"events", required_argument, NULL, 'e'},
                                          {"frequency", required_argument, NULL, 'F'},
                                          {"output", required_argument, NULL, 'o'},
                                          {"limit", required_argument, NULL, 'n'},
                                          {"quiet", no_argument, NULL, 'q'},
                                          GROUPS_WORD,
                                          {0}};
    for (int option; (option = cli_next_option(argc, argv, "+e:g:F:o:n:q", words)) != -1;)
        if (!read_option(settings, option))
            return false;
    if (optind == argc)
        cli_usage_error("name a command to profile, as in 'papillon profile -- ./app'");
    return optind < argc;
}

/* What is no rank of a job is a run of its own. */
static void name_run(struct profile *profile)
{
    struct result *run = profile->run;
    if (run->job.is_parallel)
        return;
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    run->job = (papillon_job_t){.rank = -1, .size = -1};
    run->host = cli_copy(host);
    run->run = cli_print("%lld-%d", (long long)profile->start.tv_sec, getpid());
}

/* False if the command did not start. */
static bool take(struct profile *profile, const struct collector *collector, void *collection,
                 const char *path)
{
    struct result *run = profile->run;
    struct cli_child child = {.argv = run->words, .stdout_to_stderr = cli_output_is_stdout(path)};
    run->conditions.exit_status = CLI_FAILURE;
    if (!cli_child_spawn(&child))
        return false;
    clock_gettime(CLOCK_REALTIME, &profile->start);
    bool has_started = collector->collect(collection, &child, profile);
    int status = cli_child_reap(&child), signal = cli_ending_signal(status);
    run->conditions.exit_status = status || has_started ? status : CLI_FAILURE;
    snprintf(run->conditions.ended, sizeof run->conditions.ended, signal ? "signal %d" : "exit",
             signal);
    if (signal)
        result_note(run, cli_print("the command was cut short by signal %d (%s)", signal,
                                   strsignal(signal)));
    else if (status)
        result_note(run, cli_print("the command ended with status %d", status));
    name_run(profile);
    profile_conclude(profile);
    source_keep(profile);
    return has_started;
}

/* The usual name was nobody's choice, so the profile that had it is kept. */
static void keep_earlier(const char *path)
{
    char *old = cli_print("%s.old", path);
    if (rename(path, old) < 0 && errno != ENOENT)
        cli_warn("cannot keep the earlier profile as %s: %s", old, strerror(errno));
    free(old);
}

static bool save(const struct profile *profile, const char *path, bool is_usual)
{
    struct cli_output output;
    if (!cli_output_open(&output, path))
        return false;
    profile_write(output.stream, profile);
    if (is_usual && fflush(output.stream) == 0 && !ferror(output.stream))
        keep_earlier(path);
    return cli_output_commit(&output);
}

static void print_next_step(const struct result *run, const char *path)
{
    char *word = cli_shell_text((char *[]){(char *)path, NULL});
    fputc('\n', stderr);
    cli_put_paragraph(stderr,
                      run->job.is_parallel
                          ? cli_print("This is rank 0 alone, saved as %s. 'papillon report' "
                                      "merges the files of all ranks.",
                                      word)
                          : cli_print("Saved. For more: papillon report --by tree %s", word),
                      cli_screen_of(stderr).columns);
    free(word);
}

/* With the metrics, for the reasons why any is missing. */
static void warn_of_totals(const struct profile *profile)
{
    struct result *totals = profile_view_begin(profile, BY_FUNCTION);
    metrics_derive(totals);
    format_warn(totals);
    result_free(totals);
}

/* The file comes first: a launcher that has sent a signal will soon kill. */
static bool report(const struct profile *profile, const struct settings *settings, const char *path)
{
    bool is_saved = save(profile, path, !settings->path);
    if (is_saved && (settings->is_quiet || profile->run->job.rank > 0)) {
        if (profile->run->job.rank <= 0)
            warn_of_totals(profile);
        return true;
    }
    fputc('\n', stderr);
    profile_print(&table_format, &(struct printer){stderr, .view = settings->view}, profile);
    if (is_saved && !cli_output_is_stdout(path))
        print_next_step(profile->run, path);
    return is_saved;
}

static bool plan_events(struct settings *settings, const struct collector *collector,
                        struct result *run)
{
    const struct recipe_limits limits = {
        .no_time = "a profile has no elapsed time; 'papillon roofline' gives rates",
        .no_node = "an event of a whole socket or node belongs to no function",
        .needs_natives = run->origin != PAPILLON_TRACED,
        .refusal = collector->refusal};
    bool has_own_events = settings->events;
    if (!groups_add(settings->groups, &limits, &settings->events, run))
        return false;
    /* Rows are in the order of the first event, and cycles are the best measure of their cost. */
    if (!has_own_events && settings->events && strstr(settings->events, "PAPI_TOT_CYC")) {
        char *planned = settings->events;
        settings->events = cli_print("PAPI_TOT_CYC,%s", planned);
        free(planned);
    }
    return true;
}

/* Takes over @p run. */
static int profile_command(struct settings *settings, struct result *run, const char *path)
{
    const struct collector *collector =
        run->origin == PAPILLON_TRACED ? &traced_collector : &sampled_collector;
    if (!collector)
        cli_warn("this build cannot take profiles; install libdw-dev and build Papillon again");
    bool is_planned = collector && plan_events(settings, collector, run);
    const struct profile_request request = {run->words, settings->events,
                                            .frequency = settings->frequency};
    void *collection = is_planned ? collector->prepare(&request, run) : NULL;
    if (!collection) {
        result_free(run);
        return CLI_FAILURE;
    }
    struct profile *profile = profile_new(run);
    profile->is_sampled = run->origin != PAPILLON_TRACED;
    bool has_started = take(profile, collector, collection, path);
    collector->free(collection);
    int status = (int)run->conditions.exit_status;
    if (has_started && !report(profile, settings, path))
        status = CLI_FAILURE;
    profile_free(profile);
    return status;
}

static int start(struct settings *settings, char *const *words)
{
    if (!cli_start_library())
        return CLI_FAILURE;
    if (settings->frequency && papillon_origin() == PAPILLON_TRACED)
        return cli_usage_error("-F is for samples, and the traced source counts everything");
    struct result *run = result_new(RESULT_OF_CODE);
    run->words = words;
    run->command = cli_shell_text(words);
    run->origin = papillon_origin();
    PPL_SET_TEXT(run->conditions.machine, cli_machine_model());
    const char *usual = papillon_job().is_parallel ? USUAL_FILE_OF_RANK : PROFILE_USUAL_FILE;
    char *path = stat_join_job(run, settings->path ? settings->path : usual);
    int status = CLI_FAILURE;
    if (cli_output_check(path))
        status = profile_command(settings, run, path);
    else
        result_free(run);
    free(path);
    return status;
}

static int profile_main(int argc, char **argv)
{
    struct settings settings = {0};
    int status = read_settings(&settings, argc, argv) ? start(&settings, argv + optind) : CLI_USAGE;
    free(settings.events);
    free(settings.groups);
    return status;
}

const struct cli_command cli_profile_command = {
    "profile", "run a command and find its hot functions and lines", help, profile_main};
