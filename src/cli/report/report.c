/* papillon report */
#include "cli/report/runs.h"
#include "cli/report/view.h"
#include "cli/support/output.h"

#include <unistd.h>

static const char help[] =
    "Usage: papillon report [OPTION...] [PATH...]\n"
    "\n"
    "Merges the region files of each run into a call tree, and prints it as one table,\n"
    "with the costliest regions first. A PATH is a file or a folder of them, written by\n"
    "Papillon or by PAPI; the default is " SOURCES_FOLDER ". It also merges the ranks'\n"
    "results of 'stat -o NAME.%r.json'.\n"
    "\n"
    "Options:\n" VIEW_HELP
    "      --format FORMAT  table (default), csv, json, html (one self-contained page),\n"
    "                       or trace (every visit, for Perfetto)\n"
    "  -o, --output FILE    write to FILE, not to standard output\n"
    "  -h, --help           show this help\n"
    "\n"
    "A file that cannot be read is named, the others are reported, and the exit status is 1.\n";

/* A trace is of the files themselves, and so has no format of results. */
static const char *const format_names[] = {"table", "csv", "json", "trace", "html", NULL};
static const struct format *const formats[] = {&table_format, &csv_format, &json_format, NULL,
                                               &html_format};

static int print_report(struct sources *sources, const struct format *format, struct view view,
                        const char *path)
{
    struct cli_output output;
    if (!cli_output_open(&output, path))
        return CLI_FAILURE;
    if (!(format ? runs_print(sources, format, view, output.stream)
                 : runs_print_trace(sources, output.stream))) {
        cli_output_discard(&output);
        return CLI_FAILURE;
    }
    return cli_output_commit(&output) && !sources->failed ? CLI_OK : CLI_FAILURE;
}

static int report(int argc, char **argv)
{
    static const struct option words[] = {{"format", required_argument, NULL, 'f'},
                                          {"output", required_argument, NULL, 'o'},
                                          VIEW_WORDS,
                                          {0}};
    const char *output = NULL;
    int format = 0;
    struct view view = {0};
    for (int option; (option = cli_next_option(argc, argv, "o:" VIEW_LETTERS, words)) != -1;) {
        if (option == 'o')
            output = optarg;
        else if (option == 'f')
            format = cli_parse_choice("--format", optarg, format_names);
        else if (!view_read_option(&view, option))
            return CLI_USAGE;
        if (format < 0)
            return CLI_USAGE;
    }
    if (format && (view.limit || view.sort))
        return cli_usage_error("--limit and --sort are for the table; %s has every row",
                               format_names[format]);
    if (!formats[format] && view.is_flat)
        return cli_usage_error("a trace has each visit in its place, so it cannot be flat");
    if (optind == argc && access(SOURCES_FOLDER, F_OK) != 0)
        return cli_fail("there is no " SOURCES_FOLDER " here; name a report, or make one with "
                        "'papillon run'");
    struct sources sources = {0};
    if (optind == argc)
        sources_add(&sources, SOURCES_FOLDER);
    for (int i = optind; i < argc; i++)
        sources_add(&sources, argv[i]);
    sources_sort(&sources);
    int status = sources_include(&sources, output)
                     ? cli_usage_error("%s is one of the files to read; choose another", output)
                     : print_report(&sources, formats[format], view, output);
    sources_free(&sources);
    return status;
}

const struct cli_command cli_report_command = {
    "report", "merge region files into a table, a page or a trace", help, report};
