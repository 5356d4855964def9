/* papillon diff */
#include "cli/report/comparison.h"
#include "cli/report/formats.h"
#include "cli/support/json.h"
#include "cli/support/options.h"
#include "cli/support/table.h"
#include "cli/support/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: papillon diff [OPTION...] OLD NEW\n"
    "\n"
    "Compares two region reports by the inclusive values of each call path, or two results\n"
    "of 'stat --format json'. A report is a region file, a folder of them, or the output of\n"
    "'report --format json'.\n"
    "\n"
    "Options:\n"
    "      --fail-above PERCENT  exit with 1 if an event rose by more than PERCENT, or\n"
    "                            cannot be checked. Time is checked only if -e names it\n"
    "                            or there are no events, since it varies from run to run\n"
    "  -e, --events LIST         compare only these events; 'time' is the elapsed time\n"
    "      --format FORMAT       table (default), csv or json\n"
    "  -h, --help                show this help\n";

enum { TABLE, CSV, JSON };
static const char *const format_names[] = {"table", "csv", "json", NULL};

struct settings {
    double limit; /* NAN without one */
    char *wanted; /* ",name,name,"; or NULL for all */
    int format;
    bool checks_clocks;
};

struct verdict {
    const char *text;
    bool checked, fails;
};

struct outcome {
    size_t compared, checked, failures;
    struct cli_table *table;
    json_t *rows;
};

static const char *title_of(const struct pair *pair)
{
    return pair->kind == PAIR_CLOCK ? "time" : pair->metric;
}

static bool lists(const char *list, const char *name)
{
    char *item = cli_print(",%s,", name);
    bool found = strcasestr(list, item);
    free(item);
    return found;
}

static bool is_wanted(const struct settings *settings, const struct pair *pair)
{
    return !settings->wanted || lists(settings->wanted, pair->metric) ||
           lists(settings->wanted, title_of(pair));
}

/* In percent. Infinite for a change from 0. */
static double change_of(const struct pair *pair)
{
    double before = pair->values[OLD], after = pair->values[NEW];
    return before == after ? 0 : 100 * (after - before) / fabs(before);
}

static bool is_modelled(const char *quality)
{
    return strcmp(quality, "simulated") == 0 || strcmp(quality, "traced") == 0;
}

static struct verdict judge(const struct settings *settings, const struct place *place,
                            const struct pair *pair)
{
    bool checked = !isnan(settings->limit) && pair->kind != PAIR_DERIVED &&
                   (pair->kind == PAIR_EVENT || settings->checks_clocks);
    const char *before = pair->qualities[OLD], *after = pair->qualities[NEW];
    if (!place->exists[NEW])
        return (struct verdict){"only in old", false, false};
    if (isnan(pair->values[OLD]))
        return (struct verdict){isnan(pair->values[NEW]) ? "" : "only in new", false, false};
    if (isnan(pair->values[NEW]))
        return (struct verdict){"not counted in new", checked, checked};
    if ((is_modelled(before) || is_modelled(after)) && strcmp(before, after) != 0)
        return (struct verdict){"not comparable", checked, checked};
    bool above = checked && change_of(pair) > settings->limit;
    return (struct verdict){above ? "above the limit" : "", checked, above};
}

static void put_values(struct cli_table *table, const struct pair *pair)
{
    format_quantity_cell(table, pair->values[OLD], pair->unit);
    format_quantity_cell(table, pair->values[NEW], pair->unit);
    double change = change_of(pair);
    if (isfinite(change))
        cli_table_cell(table, change == 0 ? "%.0f %%" : "%+.2f %%", change);
    else
        cli_table_cell(table, isnan(change) ? "-" : "from 0");
}

static char *quality_text(const struct pair *pair)
{
    const char *before = pair->qualities[OLD], *after = pair->qualities[NEW];
    if (before && after && strcmp(before, after) != 0)
        return cli_print("%s, then %s", before, after);
    return cli_copy(before ? before : after);
}

static void add_row(struct outcome *outcome, int format, const char *path, const struct pair *pair,
                    const char *verdict)
{
    struct cli_table *table = outcome->table;
    char *quality = quality_text(pair);
    if (format == JSON) {
        json_array_append_new(
            outcome->rows,
            json_pack("{so ss ss so so so ss ss}", "path", cli_json_text(path), "metric",
                      pair->metric, "unit", pair->unit, "old", cli_json_number(pair->values[OLD]),
                      "new", cli_json_number(pair->values[NEW]), "change",
                      cli_json_number(change_of(pair)), "quality", quality, "verdict", verdict));
    } else {
        cli_table_cell(table, "%s", path);
        cli_table_cell(table, "%s", format == CSV ? pair->metric : title_of(pair));
        cli_table_cell(table, "%s", format == CSV ? pair->unit : "");
        if (format == CSV) {
            cli_table_cell(table, "%s", cli_plain(pair->values[OLD]).text);
            cli_table_cell(table, "%s", cli_plain(pair->values[NEW]).text);
            cli_table_cell(table, "%s", cli_plain(change_of(pair)).text);
        } else {
            put_values(table, pair);
        }
        cli_table_cell(table, "%s", quality);
        cli_table_cell(table, "%s", verdict);
    }
    free(quality);
}

static void compare_place(const struct settings *settings, const struct place *place,
                          struct outcome *outcome)
{
    const char *path = place->path;
    for (const struct pair *pair = place->first; pair; pair = pair->next) {
        if (!is_wanted(settings, pair))
            continue;
        struct verdict verdict = judge(settings, place, pair);
        outcome->compared += isnan(change_of(pair)) ? 0 : 1;
        outcome->checked += verdict.checked;
        outcome->failures += verdict.fails;
        add_row(outcome, settings->format, path, pair, verdict.text);
        if (settings->format == TABLE)
            path = "";
    }
}

static struct outcome print_comparison(const struct settings *settings,
                                       const struct comparison *comparison)
{
    static const char *const headings[] = {"path", "metric", "unit",    "old",
                                           "new",  "change", "quality", "verdict"};
    struct outcome outcome = {.table = cli_table_new(), .rows = json_array()};
    for (size_t i = 0; i < CLI_COUNT_OF(headings); i++)
        cli_table_column(outcome.table, headings[i], i >= 3 && i <= 5 ? CLI_RIGHT : CLI_LEFT);
    for (size_t i = 0; i < comparison->count; i++)
        compare_place(settings, &comparison->places[i], &outcome);

    if (settings->format == JSON)
        cli_json_print(stdout, json_pack("{si sI sO}", "format", 1, "failures",
                                         (json_int_t)outcome.failures, "values", outcome.rows));
    else if (settings->format == CSV)
        cli_table_print_csv(outcome.table, stdout);
    else
        cli_table_print(outcome.table, stdout);
    fflush(stdout);
    cli_table_free(outcome.table);
    json_decref(outcome.rows);
    return outcome;
}

/* Whether OLD has a value of the metric that @p list names; of any event, if that is NULL. */
static bool old_has(const struct comparison *comparison, char *list)
{
    struct settings filter = {.wanted = list};
    for (size_t i = 0; i < comparison->count; i++)
        for (const struct pair *pair = comparison->places[i].first; pair; pair = pair->next)
            if (!isnan(pair->values[OLD]) &&
                (list ? is_wanted(&filter, pair) : pair->kind == PAIR_EVENT))
                return true;
    return false;
}

/* A misspelt name must not leave a gate open. */
static bool check_names(const struct comparison *comparison, const char *wanted, const char *path)
{
    bool known = true;
    for (const char *at = wanted; known && at && at[1]; at = strchr(at + 1, ',')) {
        int length = (int)strcspn(at + 1, ",");
        char *item = cli_print(",%.*s,", length, at + 1);
        known = length == 0 || old_has(comparison, item);
        if (!known)
            cli_warn("%s has no value of '%.*s'", path, length, at + 1);
        free(item);
    }
    return known;
}

static int compare(struct settings *settings, const struct comparison *comparison, char **paths)
{
    if (!check_names(comparison, settings->wanted, paths[OLD]))
        return CLI_FAILURE;
    settings->checks_clocks = settings->wanted || !old_has(comparison, NULL);
    struct outcome outcome = print_comparison(settings, comparison);
    if (outcome.failures)
        return cli_fail("%zu of %zu values rose by more than %g %% or cannot be checked",
                        outcome.failures, outcome.checked, settings->limit);
    if (outcome.compared == 0 || (!isnan(settings->limit) && outcome.checked == 0))
        return cli_fail("%s and %s have no count in common", paths[OLD], paths[NEW]);
    if (outcome.checked && settings->format == TABLE)
        printf("\nNone of the %zu values checked rose by more than %g %%.%s\n", outcome.checked,
               settings->limit, settings->checks_clocks ? "" : " '-e time' checks the time.");
    return CLI_OK;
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
    int status = CLI_USAGE;
    if (read_options(argc, argv, &settings)) {
        struct comparison comparison;
        status = comparison_read(&comparison, argv + optind)
                     ? compare(&settings, &comparison, argv + optind)
                     : CLI_FAILURE;
        comparison_free(&comparison);
    }
    free(settings.wanted);
    return status;
}

const struct cli_command cli_diff_command = {
    "diff", "compare two reports or two results of stat, as a gate for CI", help, diff};
