/* papillon roofline */
#include "cli/report/view.h"
#include "cli/roofline/formats.h"
#include "cli/roofline/progress.h"
#include "cli/roofline/roofs.h"
#include "cli/roofline/taking.h"
#include "cli/support/machine.h"
#include "cli/support/output.h"
#include "cli/support/terminal.h"
#include "cli/support/text.h"

#include <stdlib.h>

static const char help[] =
    "Usage: papillon roofline [OPTION...] [--] COMMAND [ARGUMENT...]\n"
    "       papillon roofline --measure [-o FILE]\n"
    "\n"
    "Measures this machine's peak flops and bandwidths, and says of each hot function, or\n"
    "of each region if the program marks any, what bounds it and how near it comes to\n"
    "that. It prints to stderr and saves the result; 'papillon report --format svg' or\n"
    "'html' draws the chart.\n"
    "\n"
    "Without flop counters the command runs twice: once as it is, for the time, and once\n"
    "traced, for flops and bytes. Traced means under Valgrind, which counts instructions and\n"
    "models the caches, 10 to 100 times slower. The command must do the same work twice.\n"
    "\n"
    "      --by ROW         function or region\n"
    "      --traced         run twice even if there are counters\n"
    "      --ceilings FILE  take the ceilings from an earlier result\n"
    "      --measure        run no command, and only measure the ceilings\n"
    "  -o, --output FILE    save to FILE (default: " ROOFLINE_USUAL_FILE ")\n"
    "  -n, --limit N        print the N costliest rows; 0 for all\n"
    "  -q, --quiet          print no table and no progress\n";

struct settings {
    struct taking taking;
    const char *ceilings, *path;
    struct view view;
    bool only_measures, is_quiet;
};

static bool read_option(struct settings *settings, int option)
{
    switch (option) {
    case 'b':
        settings->taking.by =
            cli_parse_choice("--by", optarg, (const char *[]){"function", "region", NULL});
        return settings->taking.by != ROWS_BY_EITHER;
    case 'c':
        settings->ceilings = optarg;
        return true;
    case 'm':
        return settings->only_measures = true;
    case 't':
        return settings->taking.must_trace = true;
    case 'o':
        settings->path = optarg;
        return true;
    case 'q':
        progress_silence();
        return settings->is_quiet = true;
    default:
        return view_read_option(&settings->view, option);
    }
}

/* Why these cannot be; or NULL. */
static const char *objection(const struct settings *settings)
{
    if (settings->only_measures && (*settings->taking.words || settings->ceilings))
        return "--measure takes no command and no --ceilings";
    if (!settings->only_measures && !*settings->taking.words)
        return "name a command, as in 'papillon roofline -- ./app'";
    if (papillon_origin() == PAPILLON_TRACED)
        return "leave out '--source traced': a roofline needs real time, and traces by itself";
    if (papillon_origin() == PAPILLON_SIMULATED && !settings->ceilings)
        return "a simulated machine has no ceilings to measure; give some with --ceilings";
    if (papillon_origin() == PAPILLON_SIMULATED &&
        (settings->taking.must_trace || settings->taking.by == ROWS_BY_FUNCTION))
        return "a simulated machine counts only regions, in one run";
    if (papillon_job().is_parallel)
        return "put the launcher inside, as in 'papillon roofline -- mpirun -n 4 ./app'";
    return NULL;
}

static bool read_settings(struct settings *settings, int argc, char **argv)
{
    static const struct option words[] = {
        {"by", required_argument, NULL, 'b'},     {"ceilings", required_argument, NULL, 'c'},
        {"traced", no_argument, NULL, 't'},       {"measure", no_argument, NULL, 'm'},
        {"output", required_argument, NULL, 'o'}, {"limit", required_argument, NULL, 'n'},
        {"quiet", no_argument, NULL, 'q'},        {0}};
    for (int option; (option = cli_next_option(argc, argv, "+o:n:q", words)) != -1;)
        if (!read_option(settings, option))
            return false;
    settings->taking.words = argv + optind;
    settings->taking.stdout_to_stderr = cli_output_is_stdout(settings->path);
    if (objection(settings))
        cli_usage_error("%s", objection(settings));
    return !objection(settings);
}

static void print_next_step(const struct settings *settings)
{
    char *word = cli_shell_text((char *[]){(char *)settings->path, NULL});
    fputc('\n', stderr);
    cli_put_line(stderr,
                 cli_print(settings->only_measures
                               ? "Saved. To use them: papillon roofline --ceilings %s -- ./app"
                               : "Saved. For the chart: papillon report --format html -o "
                                 "roofline.html %s",
                           word));
    free(word);
}

static int report(const struct settings *settings, const struct roofline *roofline)
{
    struct cli_output output;
    bool is_saved = cli_output_open(&output, settings->path);
    if (is_saved) {
        roofline_as_json(output.stream, roofline, 0);
        is_saved = cli_output_commit(&output);
    }
    if (is_saved && settings->is_quiet)
        return CLI_OK;
    fputc('\n', stderr);
    roofline_as_table(stderr, roofline, settings->view.limit);
    if (is_saved && !cli_output_is_stdout(settings->path))
        print_next_step(settings);
    return is_saved ? CLI_OK : CLI_FAILURE;
}

static int take(const struct settings *settings, struct roofline *roofline)
{
    PPL_SET_TEXT(roofline->run->conditions.machine, cli_machine_model());
    roofline->run->command = cli_shell_text(settings->taking.words);
    roofline->method = settings->only_measures                   ? METHOD_NONE
                       : papillon_origin() == PAPILLON_SIMULATED ? METHOD_SIMULATED
                                                                 : METHOD_TRACED;
    if (settings->ceilings && !roofs_reuse(roofline, settings->ceilings))
        return CLI_FAILURE;
    int status = settings->only_measures ? CLI_OK : take_rows(&settings->taking, roofline);
    if (status != CLI_OK)
        return status;
    return roofs_complete(roofline) ? report(settings, roofline) : CLI_FAILURE;
}

static int roofline_main(int argc, char **argv)
{
    struct settings settings = {.taking.by = ROWS_BY_EITHER, .path = ROOFLINE_USUAL_FILE};
    if (!read_settings(&settings, argc, argv))
        return CLI_USAGE;
    if (!cli_output_check(settings.path) || !cli_start_library())
        return CLI_FAILURE;
    struct roofline *roofline = roofline_new();
    int status = take(&settings, roofline);
    roofline_free(roofline);
    return status;
}

const struct cli_command cli_roofline_command = {
    "roofline", "say what bounds each hot function, and how near it comes", help, roofline_main};
