/* papillon report */
#include "cli/profile/file.h"
#include "cli/profile/loading.h"
#include "cli/profile/pictures.h"
#include "cli/profile/views.h"
#include "cli/report/runs.h"
#include "cli/report/series.h"
#include "cli/report/series_csv.h"
#include "cli/report/view.h"
#include "cli/roofline/formats.h"
#include "cli/support/output.h"

#include <stdlib.h>
#include <unistd.h>

static const char help[] =
    "Usage: papillon report [OPTION...] [PATH...]\n"
    "\n"
    "Merges the region files of each run into a call tree, and prints it as one table,\n"
    "with the costliest regions first. A PATH is a file or a folder of them, written by\n"
    "Papillon or by PAPI; the default is " SOURCES_FOLDER ". It also merges the ranks'\n"
    "results of 'stat -o NAME.%r.json', and shows the intervals of 'stat -I', with\n"
    "--format html as charts.\n"
    "\n"
    "It shows a profile in the same way, and merges those of the ranks of a job. Without\n"
    "a PATH or a " SOURCES_FOLDER ", it reads " PROFILE_USUAL_FILE " or, failing that,\n"
    "the roofline in " ROOFLINE_USUAL_FILE ".\n"
    "\n"
    "Options:\n" VIEW_HELP
    "      --by ROW         of a profile: function, symbol (a function with what is inlined\n"
    "                       into it), line, file or tree. Its COST may also be inclusive\n"
    "      --format FORMAT  table (default), csv, json, html (one self-contained page),\n"
    "                       or trace (every visit, for Perfetto). Of a profile: also source\n"
    "                       (the hot lines), folded (for flame-graph tools) or callgrind.\n"
    "                       Of a roofline: also svg\n"
    "  -o, --output FILE    write to FILE, not to standard output\n"
    "  -h, --help           show this help\n"
    "\n"
    "A file that cannot be read is named, the others are reported, and the exit status is 1.\n";

static const struct way {
    const char *name;
    const struct format *format; /* for the kinds of result that it prints; or NULL */
    /* These two are of the files themselves. The first may fail, with a message. */
    bool (*print_regions)(struct sources *sources, FILE *out);
    picture_writer *print_profile;
    roofline_writer *print_roofline;
    bool takes_event, takes_limit; /* as a picture */
} ways[] = {
    {"table", .format = &table_format, .print_roofline = roofline_as_table},
    {"csv", .format = &csv_format, .print_roofline = roofline_as_csv},
    {"json", .format = &json_format, .print_roofline = roofline_as_json},
    {"trace", .print_regions = runs_print_trace},
    {"html", .format = &html_format, .print_profile = picture_as_page,
     .print_roofline = roofline_as_page},
    {"svg", .print_roofline = roofline_as_svg, .takes_limit = true},
    {"source", .print_profile = picture_as_source, .takes_event = true, .takes_limit = true},
    {"folded", .print_profile = picture_as_folded, .takes_event = true},
    {"callgrind", .print_profile = picture_as_callgrind},
};

struct settings {
    const struct way *way;
    struct view view;
    const char *output;
};

static int print_regions(struct sources *sources, const struct settings *settings, FILE *out)
{
    const struct way *way = settings->way;
    if (sources->failed && !sources->count)
        return CLI_FAILURE;
    if (settings->view.by)
        return cli_usage_error("--by is for a profile");
    if (!way->format && !way->print_regions)
        return cli_usage_error("the format %s is for a %s", way->name,
                               way->print_profile ? "profile" : "roofline");
    if (!way->format && settings->view.is_flat)
        return cli_usage_error("a trace has each visit in its place, so it cannot be flat");
    bool is_printed = way->format ? runs_print(sources, way->format, settings->view, out)
                                  : way->print_regions(sources, out);
    return is_printed ? CLI_OK : CLI_FAILURE;
}

static int print_profile(struct sources *sources, const struct settings *settings, FILE *out)
{
    const struct way *way = settings->way;
    if (!way->print_profile && !(way->format && way->format->print[RESULT_OF_CODE]))
        return cli_usage_error("the format %s is for %s, not for a profile", way->name,
                               way->print_regions ? "regions" : "a roofline");
    if (way->print_profile && (settings->view.by || settings->view.is_flat))
        return cli_usage_error("--by and --flat are not for the format %s", way->name);
    struct profile *profile = profile_load(sources);
    struct printer printer = {out, .view = settings->view};
    bool is_printed = profile;
    if (profile && way->print_profile)
        is_printed = picture_print(way->print_profile, out, profile, &settings->view);
    else if (profile)
        profile_print(way->format, &printer, profile);
    sources->failed |= printer.failed;
    profile_free(profile);
    return is_printed ? CLI_OK : CLI_FAILURE;
}

static bool has_roofline(const struct sources *sources)
{
    for (size_t i = 0; i < sources->count; i++)
        if (!*sources->files[i].header.run && roofline_is_saved(sources->files[i].path))
            return true;
    return false;
}

static int print_roofline(struct sources *sources, const struct settings *settings, FILE *out)
{
    const struct view *view = &settings->view;
    if (sources->count > 1)
        return cli_fail("a roofline is not merged with other files; name it alone");
    if (!settings->way->print_roofline)
        return cli_usage_error("the format %s is not for a roofline", settings->way->name);
    if (view->by || view->sort || view->is_flat || view->is_full)
        return cli_usage_error("--by, --sort, --flat and --full are not for a roofline");
    struct roofline *roofline = roofline_load(sources->files->path);
    if (!roofline)
        return CLI_FAILURE;
    settings->way->print_roofline(out, roofline, view->limit);
    roofline_free(roofline);
    return CLI_OK;
}

/* Several, as of a job's ranks, are merged by their totals like any results of stat. */
static bool is_one_series(const struct sources *sources)
{
    if (sources->count != 1)
        return false;
    struct mapping mapping;
    mapping_open(&mapping, sources->files->path);
    bool is_series = series_is_saved(&mapping) || series_csv_is_saved(&mapping);
    mapping_close(&mapping);
    return is_series;
}

static int print_series(struct sources *sources, const struct settings *settings, FILE *out)
{
    const struct view *view = &settings->view;
    if (!settings->way->format)
        return cli_usage_error("the format %s is not for a series", settings->way->name);
    if (view->by || view->sort || view->limit || view->is_flat || view->is_full)
        return cli_usage_error("--by, --sort, --limit, --flat and --full are not for a series");
    struct mapping mapping;
    mapping_open(&mapping, sources->files->path);
    struct printer printer = {.out = out};
    const struct format *format = settings->way->format;
    char *error = series_csv_is_saved(&mapping)
                      ? series_csv_print(&mapping, sources->files->path, format, &printer)
                      : series_print(&mapping, format, &printer);
    mapping_close(&mapping);
    int status = error ? cli_fail("%s: %s", sources->files->path, error) : CLI_OK;
    free(error);
    return status;
}

static int print_report(struct sources *sources, const struct settings *settings)
{
    struct cli_output output;
    if (sources_include(sources, settings->output))
        return cli_usage_error("%s is one of the files to read; choose another", settings->output);
    if (!cli_output_open(&output, settings->output))
        return CLI_FAILURE;
    int status = (is_one_series(sources)      ? print_series
                  : has_roofline(sources)     ? print_roofline
                  : profile_is_among(sources) ? print_profile
                                              : print_regions)(sources, settings, output.stream);
    if (status != CLI_OK) {
        cli_output_discard(&output);
        return status;
    }
    return cli_output_commit(&output) && !sources->failed ? CLI_OK : CLI_FAILURE;
}

static bool read_option(struct settings *settings, int option)
{
    const char *names[CLI_COUNT_OF(ways) + 1] = {NULL};
    int choice;
    switch (option) {
    case 'o':
        settings->output = optarg;
        return true;
    case 'f':
        for (size_t i = 0; i < CLI_COUNT_OF(ways); i++)
            names[i] = ways[i].name;
        choice = cli_parse_choice("--format", optarg, names);
        settings->way = &ways[choice < 0 ? 0 : choice];
        return choice >= 0;
    case 'b':
        choice = cli_parse_choice("--by", optarg, view_by_names);
        settings->view.by = (enum view_by)(BY_FUNCTION + choice);
        return choice >= 0;
    default:
        return view_read_option(&settings->view, option);
    }
}

static const char *usual_path(const struct way *way)
{
    bool is_for_roofline = way->print_roofline == roofline_as_svg;
    if (!is_for_roofline && access(SOURCES_FOLDER, F_OK) == 0)
        return SOURCES_FOLDER;
    if (!is_for_roofline && access(PROFILE_USUAL_FILE, F_OK) == 0)
        return PROFILE_USUAL_FILE;
    return ROOFLINE_USUAL_FILE;
}

static int report(int argc, char **argv)
{
    static const struct option words[] = {{"format", required_argument, NULL, 'f'},
                                          {"output", required_argument, NULL, 'o'},
                                          {"by", required_argument, NULL, 'b'},
                                          VIEW_WORDS,
                                          {0}};
    struct settings settings = {.way = ways};
    for (int option; (option = cli_next_option(argc, argv, "o:" VIEW_LETTERS, words)) != -1;)
        if (!read_option(&settings, option))
            return CLI_USAGE;
    if (settings.way != ways && ((settings.view.limit && !settings.way->takes_limit) ||
                                 (settings.view.sort && !settings.way->takes_event)))
        return cli_usage_error("--limit and --sort are for the table; %s has every row",
                               settings.way->name);
    if (settings.view.is_flat && settings.view.by == BY_TREE)
        return cli_usage_error("a tree cannot be flat");
    const char *usual = usual_path(settings.way);
    if (optind == argc && access(usual, F_OK) != 0 && !strcmp(settings.way->name, "svg"))
        return cli_fail("there is no %s here; make one with 'papillon roofline'", usual);
    if (optind == argc && access(usual, F_OK) != 0)
        return cli_fail("there is no " SOURCES_FOLDER " here, nor a " PROFILE_USUAL_FILE "; name a "
                        "report, or make one with 'papillon run' or 'papillon profile'");
    struct sources sources = {0};
    if (optind == argc)
        sources_add(&sources, usual);
    for (int i = optind; i < argc; i++)
        sources_add(&sources, argv[i]);
    sources_sort(&sources);
    int status = print_report(&sources, &settings);
    sources_free(&sources);
    return status;
}

const struct cli_command cli_report_command = {
    "report", "show regions, a series, a profile or a roofline as a table or a page", help, report};
