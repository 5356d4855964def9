/* papillon diff */
#include "cli/report/runs.h"
#include "cli/report/saved.h"
#include "cli/support/options.h"
#include "common/event_list.h"

#include <math.h>
#include <stdlib.h>

static const char help[] =
    "Usage: papillon diff [OPTION...] OLD NEW\n"
    "\n"
    "Compares two region reports by the inclusive values of each call path, or two results\n"
    "of 'stat --format json'. A report is a region file, a folder of them, or the output of\n"
    "'report --format json'. Either file may be a pipe, or - for standard input.\n"
    "\n"
    "Options:\n"
    "      --fail-above PERCENT  exit with 1 if an event rose by more than PERCENT, or\n"
    "                            cannot be checked. Time is checked only if -e names it\n"
    "                            or there are no events, since it varies from run to run.\n"
    "                            Both runs must be whole, and taken in the same way\n"
    "  -e, --events LIST         compare only these events; 'time' is the elapsed time\n"
    "      --format FORMAT       table (default), csv or json\n"
    "  -h, --help                show this help\n";

static const char *const format_names[] = {"table", "csv", "json", NULL};
static const struct format *const formats[] = {&table_format, &csv_format, &json_format};

struct settings {
    double limit; /* NAN without one */
    char *wanted; /* ",name,name,"; or NULL for all */
    int format;
};

static struct result *merge_one_run(const char *path)
{
    struct sources sources = {0};
    struct result *result = NULL;
    size_t runs = 0;
    sources_add(&sources, path);
    sources_sort(&sources);
    for (size_t first = 0, count; first < sources.count; first += count, runs++) {
        count = sources_run_length(&sources, first);
        result_free(result);
        result = runs_merge(&sources, first, count, 0);
    }
    if (!sources.failed && runs != 1)
        cli_warn(SAVED_NOT_ONE_RUN, path, runs);
    if (sources.failed || runs != 1) {
        result_free(result);
        result = NULL;
    }
    sources_free(&sources);
    return result;
}

/* NULL, with a message. */
static struct result *load(const char *path)
{
    struct mapping mapping;
    mapping_drain(path);
    bool is_saved = !mapping_open(&mapping, path) && saved_is_result(&mapping);
    struct result *result = is_saved ? saved_read(&mapping, path) : merge_one_run(path);
    mapping_close(&mapping);
    if (result)
        result_drop_parts(result);
    for (size_t i = 0; result && result->kind == RESULT_OF_PATHS && i < result->note_count; i++)
        cli_warn("%s: note: %s", path, result->notes[i]);
    return result;
}

/* A misspelt name must not leave a gate open. */
static bool check_names(const struct comparison *comparison, const char *path)
{
    bool known = true;
    for (const char *at = comparison->wanted; known && at && at[1];
         at = ppl_event_list_end(at + 1)) {
        int length = (int)(ppl_event_list_end(at + 1) - (at + 1));
        char *item = cli_print(",%.*s,", length, at + 1);
        known = length == 0 || comparison_old_has(comparison, item);
        if (!known)
            cli_warn("%s has no value of '%.*s'", path, length, at + 1);
        free(item);
    }
    return known;
}

static int conclude(const struct comparison *comparison, const struct format *format, char **paths)
{
    bool is_gate = !isnan(comparison->limit);
    format->print_changes(stdout, comparison);
    fflush(stdout);
    for (size_t i = 0; i < comparison->obstacle_count; i++)
        cli_warn("not comparable: %s", comparison->obstacles[i]);
    if (comparison->excused)
        cli_warn("%s has Papillon 0.1's totals of a ratio or a shared counter, which excuses %zu "
                 "rises; record it again",
                 paths[OLD], comparison->excused);
    if (is_gate && comparison->obstacle_count)
        return CLI_FAILURE;
    if (comparison->failures)
        return cli_fail("%zu of %zu values rose by more than %g %% or cannot be checked",
                        comparison->failures, comparison->checked, comparison->limit);
    if (comparison->compared == 0 || (is_gate && comparison->checked == 0))
        return cli_fail("%s and %s have no count in common", paths[OLD], paths[NEW]);
    if (comparison->checked && !comparison->excused && format == &table_format)
        printf("\nNone of the %zu values checked rose by more than %g %%.%s\n", comparison->checked,
               comparison->limit, comparison->checks_clocks ? "" : " '-e time' checks the time.");
    return CLI_OK;
}

static int compare(const struct settings *settings, char **paths)
{
    struct result *old = load(paths[OLD]), *now = old ? load(paths[NEW]) : NULL;
    struct comparison comparison = {{old, now}, settings->limit, .wanted = settings->wanted};
    int status = CLI_FAILURE;
    if (now && old->kind != now->kind) {
        cli_warn("a region report and a result of stat cannot be compared");
    } else if (now && old->is_flat != now->is_flat) {
        cli_warn(
            "a flat report and a call tree cannot be compared; save both with --flat, or neither");
    } else if (now && check_names(&comparison, paths[OLD])) {
        comparison_begin(&comparison);
        status = conclude(&comparison, formats[settings->format], paths);
        comparison_end(&comparison);
    }
    result_free(old);
    result_free(now);
    return status;
}

static bool parse_limit(const char *text, double *limit)
{
    char *end;
    *limit = strtod(text, &end);
    const char *rest = end + strspn(end, " ");
    if (end > text && (!*rest || strcmp(rest, "%") == 0) && *limit >= 0 && isfinite(*limit))
        return true;
    cli_usage_error("--fail-above needs a percentage such as 2.5, not '%s'", text);
    return false;
}

static void add_wanted(struct settings *settings, const char *list)
{
    char *all = cli_print("%s%s,", settings->wanted ? settings->wanted : ",", list), *kept = all;
    for (const char *at = all; *at; at++)
        if (*at != ' ')
            *kept++ = *at;
    *kept = '\0';
    free(settings->wanted);
    settings->wanted = all;
}

static bool read_options(int argc, char **argv, struct settings *settings)
{
    static const struct option words[] = {{"fail-above", required_argument, NULL, 'l'},
                                          {"events", required_argument, NULL, 'e'},
                                          {"format", required_argument, NULL, 'f'},
                                          {0}};
    bool valid = true;
    for (int option; valid && (option = cli_next_option(argc, argv, "e:", words)) != -1;) {
        if (option == 'e')
            add_wanted(settings, optarg);
        else if (option == 'f')
            valid = (settings->format = cli_parse_choice("--format", optarg, format_names)) >= 0;
        else
            valid = option == 'l' && parse_limit(optarg, &settings->limit);
    }
    if (valid && argc - optind != SIDES) {
        cli_usage_error("name two results, OLD and NEW");
        return false;
    }
    return valid;
}

static int diff(int argc, char **argv)
{
    struct settings settings = {.limit = NAN};
    int status =
        read_options(argc, argv, &settings) ? compare(&settings, argv + optind) : CLI_USAGE;
    free(settings.wanted);
    return status;
}

const struct cli_command cli_diff_command = {
    "diff", "compare two reports or two results of stat, as a gate for CI", help, diff};
