/* papillon diff */
#include "cli/profile/changes.h"
#include "cli/profile/loading.h"
#include "cli/report/runs.h"
#include "cli/report/saved.h"
#include "cli/report/view.h"
#include "cli/roofline/formats.h"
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
    "Of two profiles it compares the totals, and names the functions and lines that changed.\n"
    "\n"
    "Options:\n"
    "      --fail-above PERCENT  exit with 1 if an event rose by more than PERCENT, or\n"
    "                            cannot be checked. Time is checked only if -e names it\n"
    "                            or there are no events, since it varies from run to run.\n"
    "                            Both runs must be whole, and taken in the same way\n"
    "  -e, --events LIST         compare only these events; 'time' is the elapsed time\n"
    "      --format FORMAT       table (default), csv, json, or markdown for a pull request\n"
    "  -n, --limit N             of profiles: the N functions and lines that changed most;\n"
    "                            0 for all, as CSV and JSON have by default\n"
    "  -h, --help                show this help\n";

static const char *const format_names[] = {"table", "csv", "json", "markdown", NULL};
static const struct format *const formats[] = {&table_format, &csv_format, &json_format,
                                               &markdown_format};

enum { USUAL_ROWS = 10 };

struct settings {
    double limit; /* NAN without one */
    char *wanted; /* ",name,name,"; or NULL for all */
    int format;
    struct view view;
};

/* One side: a result, or a profile, of which the comparison makes one. */
struct input {
    struct result *result;
    struct profile *profile;
};

static struct result *merge_one_run(struct sources *sources, const char *path)
{
    struct result *result = NULL;
    size_t runs = 0;
    for (size_t first = 0, count; first < sources->count; first += count, runs++) {
        count = sources_run_length(sources, first);
        result_free(result);
        result = runs_merge(sources, first, count, 0);
    }
    if (!sources->failed && runs != 1)
        cli_warn(SAVED_NOT_ONE_RUN, path, runs);
    sources->failed |= runs != 1;
    return result;
}

/* False, with a message. */
static bool load(struct input *input, const char *path)
{
    struct sources sources = {0};
    struct mapping mapping;
    sources_add(&sources, path);
    sources_sort(&sources);
    bool is_saved = !mapping_open(&mapping, path) && saved_is_result(&mapping);
    if (roofline_is_saved(path))
        cli_warn("%s: rooflines are not compared; 'papillon report' shows each", path);
    else if (profile_is_among(&sources))
        input->profile = profile_load(&sources);
    else
        input->result = is_saved ? saved_read(&mapping, path) : merge_one_run(&sources, path);
    mapping_close(&mapping);
    sources_free(&sources);
    const struct result *run = input->profile ? input->profile->run : input->result;
    if (!run || sources.failed)
        return false;
    if (input->result)
        result_drop_parts(input->result);
    for (size_t i = 0; run->kind != RESULT_OF_COMMAND && i < run->note_count; i++)
        cli_warn("%s: note: %s", path, run->notes[i]);
    return true;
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
    if (comparison->compared && is_gate && !comparison->checked && comparison->wanted)
        return cli_fail("the gate checks events and the time, but no metric; name the events that "
                        "'papillon explain METRIC' gives");
    if (comparison->compared == 0 || (is_gate && comparison->checked == 0))
        return cli_fail("%s and %s have no count in common", paths[OLD], paths[NEW]);
    if (comparison->checked && !comparison->excused && format == &table_format)
        printf("\nNone of the %zu values checked rose by more than %g %%.%s\n", comparison->checked,
               comparison->limit, comparison->checks_clocks ? "" : " '-e time' checks the time.");
    return CLI_OK;
}

static size_t row_limit(const struct settings *settings)
{
    const struct format *format = formats[settings->format];
    bool is_for_people = format == &table_format || format == &markdown_format;
    return settings->view.limit ? settings->view.limit : is_for_people ? USUAL_ROWS : SIZE_MAX;
}

/* A sampled total moves in steps of one sample. */
static void warn_of_coarse_totals(const struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->pair_count; i++) {
        const struct quantity *event = comparison->pairs[i].of[OLD];
        if (event && event->sampling.samples &&
            comparison->limit * (double)event->sampling.samples < 100)
            cli_warn(
                "%lld samples of %s are too few to tell a rise of %g %%; gate on a longer run, "
                "or with --source traced",
                event->sampling.samples, event->name, comparison->limit);
    }
}

static int compare_inputs(const struct settings *settings, struct input inputs[SIDES], char **paths)
{
    struct comparison comparison = {
        {inputs[OLD].result, inputs[NEW].result}, settings->limit, .wanted = settings->wanted};
    if (!inputs[OLD].profile != !inputs[NEW].profile)
        return cli_fail("a profile can be compared only with another, and %s is none",
                        paths[inputs[OLD].profile ? NEW : OLD]);
    if (inputs[OLD].profile)
        profile_find_changes(&comparison,
                             (struct profile *[]){inputs[OLD].profile, inputs[NEW].profile},
                             row_limit(settings));
    else if (settings->view.limit)
        return cli_usage_error("--limit is for profiles");
    const struct result *old = inputs[OLD].result = comparison.results[OLD],
                        *new = inputs[NEW].result = comparison.results[NEW];
    if (old->kind != new->kind)
        return cli_fail("a region report and a result of stat cannot be compared");
    if (old->is_flat != new->is_flat)
        return cli_fail(
            "a flat report and a call tree cannot be compared; save both with --flat, or neither");
    if (!check_names(&comparison, paths[OLD]))
        return CLI_FAILURE;
    comparison_begin(&comparison);
    warn_of_coarse_totals(&comparison);
    int status = conclude(&comparison, formats[settings->format], paths);
    comparison_end(&comparison);
    return status;
}

static int compare(const struct settings *settings, char **paths)
{
    struct input inputs[SIDES] = {{0}};
    int status = load(&inputs[OLD], paths[OLD]) && load(&inputs[NEW], paths[NEW])
                     ? compare_inputs(settings, inputs, paths)
                     : CLI_FAILURE;
    for (enum side side = OLD; side < SIDES; side++) {
        result_free(inputs[side].result);
        profile_free(inputs[side].profile);
    }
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
                                          {"limit", required_argument, NULL, 'n'},
                                          {0}};
    bool valid = true;
    for (int option; valid && (option = cli_next_option(argc, argv, "e:n:", words)) != -1;) {
        if (option == 'e')
            add_wanted(settings, optarg);
        else if (option == 'f')
            valid = (settings->format = cli_parse_choice("--format", optarg, format_names)) >= 0;
        else if (option == 'n')
            valid = view_read_option(&settings->view, option);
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
    "diff", "compare two reports, profiles or results of stat, as a gate for CI", help, diff};
