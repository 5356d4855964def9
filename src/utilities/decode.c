#include "cli/support/text.h"
#include "utilities/utility.h"

static const char help[] = "Usage: papi_decode [-a]\n"
                           "\n"
                           "Prints the definitions of the preset events as CSV.\n"
                           "\n"
                           "  -a  only those that are available\n";

static void print_field(const char *text, bool quoted)
{
    putchar(',');
    cli_csv_field(stdout, text, quoted && *text);
}

static void print_definition(int code)
{
    PAPI_event_info_t info;
    cli_describe_event(code, &info);
    fputs(info.symbol, stdout);
    print_field(info.derived, false);
    print_field(info.postfix, false);
    print_field(info.short_descr, true);
    print_field(info.long_descr, true);
    print_field(info.note, true);
    for (unsigned i = 0; i < info.count; i++)
        print_field(info.name[i], false);
    putchar('\n');
}

static int decode(int argc, char **argv)
{
    bool only_available = utility_read_flag(argc, argv, "a");
    utility_start_library();
    if (cli_simulated_machine())
        cli_warn("these are the events of the simulated %s machine", cli_simulated_machine());
    puts("name,derived,postfix,short_descr,long_descr,note,[native,...]\n");
    for (int code = cli_first_preset(); code; code = cli_next_event(code))
        if (!only_available || PAPI_query_event(code) == PAPI_OK)
            print_definition(code);
    return CLI_OK;
}

const struct cli_command utility_decode = {"papi_decode", "print the presets' definitions as CSV",
                                           help, decode};
