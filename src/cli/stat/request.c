#include "cli/stat/request.h"

#include "cli/groups/groups.h"
#include "cli/stat/ranks.h"
#include "cli/support/options.h"

#include <stdlib.h>

enum { MOST_RUNS = 1000000, MS_PER_DAY = 86400000 };

static const char *const format_names[] = {"table", "csv", "json", NULL};
static const struct format *const formats[] = {&table_format, &csv_format, &json_format};

static bool choose_kind(struct stat_target *target, unsigned kind)
{
    if (target->kind != STAT_OF_COMMAND && target->kind != kind) {
        cli_usage_error("-p counts processes, and -a and -C count CPUs; choose one");
        return false;
    }
    target->kind = kind;
    return true;
}

static bool read_option(struct stat_request *request, int option)
{
    struct stat_target *target = &request->target;
    int choice;
    switch (option) {
    case 'e':
        return cli_parse_events(optarg, &request->events);
    case 'g':
        return groups_parse_option(optarg, &request->groups);
    case 'r':
        return cli_parse_integer("-r", optarg, 1, MOST_RUNS, &request->runs);
    case 'P':
        request->in_passes = true;
        return true;
    case 'I':
        return cli_parse_integer("-I", optarg, 1, MS_PER_DAY, &target->interval_ms);
    case 'p':
        return choose_kind(target, STAT_OF_PROCESSES) && stat_parse_processes(optarg, &target->ids);
    case 'C':
        return choose_kind(target, STAT_OF_CPUS) && stat_parse_cpus(optarg, &target->ids);
    case 'a':
        return choose_kind(target, STAT_OF_CPUS);
    case 'T':
        target->per_thread = true;
        return true;
    case 'f':
        choice = cli_parse_choice("--format", optarg, format_names);
        request->format = choice < 0 ? NULL : formats[choice];
        return request->format;
    case 'o':
        request->path = optarg;
        return true;
    default:
        return false;
    }
}

/* A series that was meant for 'report' must not turn out hours later to be a table. */
static const struct format *usual_format(const struct stat_request *request)
{
    const char *dot = request->path ? strrchr(request->path, '.') : NULL;
    for (size_t i = 0; dot && request->target.interval_ms && i < CLI_COUNT_OF(formats); i++)
        if (strcasecmp(dot + 1, format_names[i]) == 0)
            return formats[i];
    return stat_names_ranks(request->path) ? &json_format : &table_format;
}

/* NULL if the options go together. */
static const char *objection(const struct stat_request *request)
{
    const struct stat_target *target = &request->target;
    if (target->per_thread && target->kind != STAT_OF_PROCESSES)
        return "--per-thread needs -p, as in 'papillon stat --per-thread -p 1234'";
    if (!*request->words && target->kind == STAT_OF_COMMAND)
        return "name a command to count, as in 'papillon stat -- ls'";
    if (!stat_target_is_watched(target))
        return NULL;
    if (request->runs > 1)
        return "-r repeats a command, so it does not go with -I, -p, -a or -C";
    if (request->in_passes)
        return "--passes repeats a command, so it does not go with -I, -p, -a or -C; without it "
               "the events take turns";
    if (papillon_origin() == PAPILLON_TRACED)
        return "the traced source counts one whole command, so it does not go with -I, -p, -a or "
               "-C";
    return NULL;
}

bool stat_read_request(struct stat_request *request, int argc, char **argv)
{
    static const struct option options[] = {
        {"events", required_argument, NULL, 'e'},
        GROUPS_WORD,
        {"interval", required_argument, NULL, 'I'},
        {"interval-print", required_argument, NULL, 'I'}, /* perf's word */
        {"pid", required_argument, NULL, 'p'},
        {"per-thread", no_argument, NULL, 'T'},
        {"all-cpus", no_argument, NULL, 'a'},
        {"cpu", required_argument, NULL, 'C'},
        {"repeat", required_argument, NULL, 'r'},
        {"passes", no_argument, NULL, 'P'},
        {"output", required_argument, NULL, 'o'},
        {"format", required_argument, NULL, 'f'},
        {0},
    };
    *request = (struct stat_request){.runs = 1};
    for (int option; (option = cli_next_option(argc, argv, "+e:g:I:p:aC:r:o:", options)) != -1;)
        if (!read_option(request, option))
            return false;
    request->words = argv + optind;
    request->target.is_whole_node =
        request->target.kind == STAT_OF_CPUS && !request->target.ids.count;
    request->format = request->format ? request->format : usual_format(request);
    if (objection(request))
        cli_usage_error("%s", objection(request));
    return !objection(request);
}

void stat_request_free(struct stat_request *request)
{
    stat_target_free(&request->target);
    free(request->events);
    free(request->groups);
}
