/* papillon run */
#include "cli/groups/groups.h"
#include "cli/report/ending.h"
#include "cli/report/runs.h"
#include "cli/report/view.h"
#include "cli/support/child.h"
#include "cli/support/events.h"
#include "cli/support/machine.h"
#include "cli/support/options.h"
#include "common/seconds.h"

#include <stdlib.h>
#include <unistd.h>

static const char help[] =
    "Usage: papillon run [OPTION...] [--] COMMAND [ARGUMENT...]\n"
    "\n"
    "Runs a program on Papillon's library, and then prints the report of the regions that\n"
    "it marked with PAPI_hl_region_begin and PAPI_hl_region_end. The files stay in the\n"
    "folder " SOURCES_FOLDER " for 'papillon report'; they are also written if any\n"
    "signal but SIGKILL ends the program.\n"
    "\n"
    "Options:\n"
    "  -e, --events LIST    events, with commas between them (sets PAPI_EVENTS)\n" GROUPS_HELP
    "  -d, --directory DIR  put " SOURCES_FOLDER " in DIR (sets PAPI_OUTPUT_DIRECTORY)\n"
    "      --aggregate      keep one record for each call path, not for each visit\n"
    "      --multiplex      share the counters among more events than fit\n"
    "      --all-threads    let a region of the initial thread count the whole process\n"
    "      --save-interval SECONDS\n"
    "                       also save the files that often, in case of SIGKILL\n"
    "  -q, --quiet          print no report; implied in a rank of a parallel job\n" VIEW_HELP
    "  -h, --help           show this help\n"
    "\n"
    "The exit status is the command's.\n";

/* Takes over @p value. */
static void set_variable(const char *name, char *value)
{
    cli_need(setenv(name, value, 1) == 0 ? value : NULL);
    free(value);
}

/* Absolute, so that the report is found even if the command changes its folder. */
static void fix_directory(void)
{
    const char *chosen = getenv("PAPI_OUTPUT_DIRECTORY");
    char *working = get_current_dir_name();
    if (working && (!chosen || *chosen != '/'))
        set_variable("PAPI_OUTPUT_DIRECTORY",
                     chosen && *chosen ? cli_print("%s/%s", working, chosen) : cli_copy(working));
    free(working);
}

/* Its length is fixed, so that it moves nothing in the heap of a traced program. */
static void set_tag(const struct timespec *now)
{
    set_variable("PAPILLON_RUN_ID",
                 cli_print("run-%07d-%lld.%09ld", getpid(), (long long)now->tv_sec, now->tv_nsec));
}

/* False if the folder could pass for a whole report of this run, and is none. */
static bool finish(struct ending *ending, struct view view, bool quiet)
{
    struct sources sources = {0};
    sources_add_tagged(&sources, ending->directory, getenv("PAPILLON_RUN_ID"), ending->start);
    sources_sort(&sources);
    bool is_sound = ending_of_run(ending, &sources);
    ending->is_shown = sources.count && !quiet;
    if (ending->is_shown) {
        putchar('\n');
        runs_print(&sources, &table_format, view, stdout);
    }
    sources_free(&sources);
    return is_sound;
}

static bool read_options(int argc, char **argv, struct view *view, bool *quiet, char **groups)
{
    static const struct option words[] = {{"events", required_argument, NULL, 'e'},
                                          GROUPS_WORD,
                                          {"directory", required_argument, NULL, 'd'},
                                          {"aggregate", no_argument, NULL, 'a'},
                                          {"multiplex", no_argument, NULL, 'm'},
                                          {"all-threads", no_argument, NULL, 'T'},
                                          {"save-interval", required_argument, NULL, 'I'},
                                          {"quiet", no_argument, NULL, 'q'},
                                          VIEW_WORDS,
                                          {0}};
    bool has_events = false;
    for (int option;
         (option = cli_next_option(argc, argv, "+e:g:d:q" VIEW_LETTERS, words)) != -1;) {
        switch (option) {
        case 'e':
            if (!cli_check_braces(optarg))
                return false;
            set_variable("PAPI_EVENTS", has_events
                                            ? cli_print("%s,%s", getenv("PAPI_EVENTS"), optarg)
                                            : cli_copy(optarg));
            has_events = true;
            unsetenv("PAPILLON_METRIC_DEFINITIONS"); /* they were of other events */
            break;
        case 'g':
            if (!groups_parse_option(optarg, groups))
                return false;
            break;
        case 'd':
            set_variable("PAPI_OUTPUT_DIRECTORY", cli_copy(optarg));
            break;
        case 'a':
            set_variable("PAPILLON_REGIONS", cli_copy("aggregate"));
            break;
        case 'm':
            set_variable("PAPI_MULTIPLEX", cli_copy("1"));
            break;
        case 'T':
            set_variable("PAPILLON_ALL_THREADS", cli_copy("1"));
            break;
        case 'I':
            if (!ppl_parse_seconds(optarg)) {
                cli_usage_error("--save-interval takes " PPL_SECONDS_RULE ", not '%s'", optarg);
                return false;
            }
            set_variable("PAPILLON_SAVE_INTERVAL", cli_copy(optarg));
            break;
        case 'q':
            *quiet = true;
            break;
        default:
            if (!view_read_option(view, option))
                return false;
        }
    }
    return true;
}

/* Then a thread has the counters that it inherits from the initial one, and its own. */
static bool counts_all_threads(void)
{
    const char *choice = getenv("PAPILLON_ALL_THREADS");
    return choice && *choice && strcmp(choice, "0") != 0;
}

static char *refuse_level(const char *name, int code)
{
    PAPI_event_info_t info;
    cli_describe_event(code, &info);
    return IS_NATIVE(code) && info.value_type == PAPI_VALUETYPE_ABSOLUTE
               ? cli_print("%s is a level, and a region would give its change", name)
               : NULL;
}

/* The program's library copies the definitions into its report. */
static bool add_groups(const char *groups)
{
    if (!cli_start_library())
        return false;
    const char *listed = getenv("PAPI_EVENTS");
    char *events = listed && *listed ? cli_copy(listed) : NULL;
    char *definitions =
        groups_plan(groups, &(struct recipe_limits){.refusal = refuse_level}, &events);
    if (!definitions) {
        free(events);
        return false;
    }
    set_variable("PAPILLON_METRIC_DEFINITIONS", definitions);
    if (events && !cli_events_fit(events, counts_all_threads()))
        set_variable("PAPI_MULTIPLEX", cli_copy("1"));
    if (events)
        set_variable("PAPI_EVENTS", events);
    return true;
}

/* CLI_OK if the command is to be run. */
static int configure(int argc, char **argv, struct view *view, bool *quiet)
{
    char *groups = NULL;
    int status = !read_options(argc, argv, view, quiet, &groups) ? CLI_USAGE
                 : optind == argc                ? cli_usage_error("name the command to run")
                 : groups && !add_groups(groups) ? CLI_FAILURE
                                                 : CLI_OK;
    free(groups);
    return status;
}

static int run(int argc, char **argv)
{
    bool quiet = false;
    struct view view = {0};
    struct ending ending = {.job = papillon_job(), .status = CLI_FAILURE};
    int status = configure(argc, argv, &view, &quiet);
    if (status != CLI_OK)
        return status;

    struct timespec start;
    clock_gettime(CLOCK_REALTIME, &start);
    /* Ranks have their launcher's name for the run, which all of them share. */
    if (!ending.job.is_parallel)
        set_tag(&start);
    set_variable("PAPILLON_SAVE_ON_SIGNAL", cli_copy("1"));
    fix_directory();

    const char *directory = getenv("PAPI_OUTPUT_DIRECTORY");
    ending_prepare(&ending, directory ? directory : ".", start.tv_sec);

    struct cli_child child = {.argv = argv + optind};
    if (cli_preload_library(child.argv[0]) && cli_child_spawn(&child)) {
        ending.has_started = cli_child_release(&child);
        ending.status = cli_child_reap(&child);
        cli_tracing_find_gaps(&ending.gaps, true);
    }
    bool is_sound = ending.job.is_parallel ? ending_of_rank(&ending) : finish(&ending, view, quiet);
    /* Otherwise the report has said it. */
    if (*ending.gaps.uncounted && !ending.is_shown)
        cli_warn("%s", ending.gaps.uncounted);
    free(ending.folder);
    return ending.status || is_sound ? ending.status : CLI_FAILURE;
}

const struct cli_command cli_run_command = {"run", "run a program and report on its regions", help,
                                            run};
