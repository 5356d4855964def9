#include "cli/support/options.h"
#include "cli/support/output.h"
#include "utilities/hl_output_writer/writer.h"

static const char help[] =
    "Usage: papi_hl_output_writer [OPTION...]\n"
    "\n"
    "Merges region files into one JSON document, which it prints and writes in this folder.\n"
    "'papillon report' shows more, with the quality of each value.\n"
    "\n"
    "  --source PATH    a folder or one file (default " SOURCES_FOLDER "); also spelt\n"
    "                   --source_dir and --source_file\n"
    "  --type TYPE      summary (default): by region's name, in papi_sum.json\n"
    "                   detail: every visit, in papi.json\n"
    "  --notation KIND  derived (default): seconds and rates; raw: the counts\n"
    "  --format json    the only format\n";

static const struct option options[] = {
    {"source", required_argument, NULL, 's'},
    {"source_dir", required_argument, NULL, 's'},
    {"source_file", required_argument, NULL, 's'},
    {"type", required_argument, NULL, 't'},
    {"notation", required_argument, NULL, 'n'},
    {"format", required_argument, NULL, 'f'},
    {0},
};

/* The document has no place for this. */
static void warn_of_origin(struct sources *sources)
{
    struct region_file file;
    if (!sources_load(sources, sources->files, &file))
        return;
    if (*file.origin && strcmp(file.origin, "measured") != 0)
        cli_warn("these values are %s, and not measurements", file.origin);
    region_file_free(&file);
}

static bool write_to(const char *path, const json_t *document)
{
    struct cli_output output;
    if (!cli_output_open(&output, path))
        return false;
    json_dumpf(document, output.stream, JSON_INDENT(4) | JSON_REAL_PRECISION(15));
    fputc('\n', output.stream);
    return cli_output_commit(&output);
}

static int write_output(int argc, char **argv)
{
    static const char *const types[] = {"summary", "detail", NULL};
    static const char *const notations[] = {"raw", "derived", NULL};
    static const char *const formats[] = {"json", NULL};
    const char *path = SOURCES_FOLDER;
    int is_detailed = false, is_derived = true;
    for (int option; (option = cli_next_option(argc, argv, "", options)) != -1;) {
        path = option == 's' ? optarg : path;
        if (option == '?' ||
            (option == 't' && (is_detailed = cli_parse_choice("--type", optarg, types)) < 0) ||
            (option == 'n' &&
             (is_derived = cli_parse_choice("--notation", optarg, notations)) < 0) ||
            (option == 'f' && cli_parse_choice("--format", optarg, formats) < 0))
            return CLI_USAGE;
    }
    if (optind < argc)
        return cli_usage_error("unexpected argument '%s'; name the files with --source",
                               argv[optind]);

    struct sources sources = {0};
    sources_add(&sources, path);
    sources_sort(&sources);
    json_t *document = (is_detailed ? writer_detail : writer_summary)(&sources, is_derived);
    sources_clear_progress();
    if (!sources.failed)
        warn_of_origin(&sources);
    /* Without one of its files, the document would pass for that of a smaller job. */
    bool is_written = !sources.failed &&
                      write_to(is_detailed ? "papi.json" : "papi_sum.json", document) &&
                      write_to(NULL, document);
    json_decref(document);
    sources_free(&sources);
    return is_written ? CLI_OK : CLI_FAILURE;
}

int main(int argc, char **argv)
{
    static const struct cli_command writer = {"papi_hl_output_writer", "merge region files", help,
                                              write_output};
    return cli_dispatch(&writer, writer.name, argc, argv);
}
