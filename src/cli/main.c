#include "cli/support/base.h"
#include "cli/support/machine.h"
#include "cli/support/options.h"
#include "cli/support/tracing.h"

#include <papi.h>
#include <papillon.h>
#include <stdlib.h>
#include <string.h>

extern const struct cli_command cli_stat_command, cli_profile_command, cli_roofline_command,
    cli_list_command, cli_explain_command, cli_run_command, cli_report_command, cli_diff_command,
    cli_sensors_command, cli_capture_command;

static const struct cli_command *const commands[] = {
    &cli_stat_command,    &cli_profile_command, &cli_roofline_command, &cli_list_command,
    &cli_explain_command, &cli_run_command,     &cli_report_command,   &cli_diff_command,
    &cli_sensors_command, &cli_capture_command,
};

static void print_overview(FILE *out)
{
    fputs("Usage: papillon [--sim MACHINE] [--source SOURCE] COMMAND [ARGUMENT...]\n"
          "\n"
          "Commands:\n",
          out);
    for (size_t i = 0; i < CLI_COUNT_OF(commands); i++)
        fprintf(out, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\n"
          "Options:\n"
          "  --sim MACHINE    use a simulated machine: linux, power9, bgq, skylake-sp,\n"
          "                   sapphire-rapids, alder-lake, zen4 or grace\n"
          "  --source SOURCE  what drives its counters: timed (the default), scripted or traced\n"
          "  --models MODELS  what the traced source models: all, caches, branches or none\n"
          "  --version        print the version\n"
          "\n"
          "Traced means that the program runs under Valgrind, which counts its instructions and\n"
          "models caches and branches: that needs no hardware counters and gives the same values\n"
          "on every run, but is several times slower.\n"
          "\n"
          "Start with 'papillon stat -- ls'. 'papillon COMMAND --help' describes a command.\n",
          out);
}

static const struct cli_command *find_command(const char *name)
{
    for (size_t i = 0; i < CLI_COUNT_OF(commands); i++)
        if (!strcmp(name, commands[i]->name))
            return commands[i];
    cli_usage_error("unknown command '%s'", name);
    return NULL;
}

static int help(const char *name)
{
    if (!name) {
        print_overview(stdout);
        return CLI_OK;
    }
    const struct cli_command *command = find_command(name);
    if (!command)
        return CLI_USAGE;
    fputs(command->help, stdout);
    return CLI_OK;
}

static int run_command(const struct cli_command *command, int argc, char **argv)
{
    char title[32];
    snprintf(title, sizeof title, "papillon %s", command->name);
    return cli_dispatch(command, title, argc, argv);
}

static int papillon(int argc, char **argv)
{
    static const struct option options[] = {
        {"sim", required_argument, NULL, 'm'},    {"source", required_argument, NULL, 's'},
        {"models", required_argument, NULL, 'M'}, {"version", no_argument, NULL, 'V'},
        {"help", no_argument, NULL, 'h'},         {0},
    };
    const char *machine = NULL, *source = NULL, *models = NULL;
    for (int option; (option = cli_next_option(argc, argv, "+hV", options)) != -1;) {
        switch (option) {
        case 'm':
            machine = optarg;
            break;
        case 's':
            source = optarg;
            break;
        case 'M':
            models = optarg;
            break;
        case 'V':
            printf("papillon %s (PAPI %d.%d interface)\n", papillon_version(),
                   PAPI_VERSION_MAJOR(PAPI_VERSION), PAPI_VERSION_MINOR(PAPI_VERSION));
            return CLI_OK;
        case 'h':
            return help(NULL);
        default:
            return CLI_USAGE;
        }
    }
    int status = cli_choose_machine(machine, source, "papillon-sim", argv);
    if (status == CLI_OK)
        status = cli_tracing_begin(models);
    if (status != CLI_OK)
        return status;
    if (optind >= argc) {
        print_overview(stderr);
        return CLI_USAGE;
    }
    if (!strcmp(argv[optind], "help"))
        return help(argv[optind + 1]);
    const struct cli_command *command = find_command(argv[optind]);
    return command ? run_command(command, argc - optind, argv + optind) : CLI_USAGE;
}

int main(int argc, char **argv)
{
    return cli_dispatch(&(struct cli_command){.run = papillon}, "papillon", argc, argv);
}
