#include "cli/support/text.h"
#include "utilities/utility.h"

#include <stdlib.h>

static const char help[] = "Usage: papi_event_chooser NATIVE|PRESET EVENT...\n"
                           "\n"
                           "Lists the native or preset events that can be counted together with\n"
                           "the named ones.\n";

static void print_event(int code)
{
    PAPI_event_info_t info;
    cli_describe_event(code, &info);
    if (!IS_NATIVE(code)) {
        utility_preset_row(&info, NULL);
        return;
    }
    cli_put_text(stdout, papillon_event_name(code));
    printf("\t0x%08x\n", code);
    utility_line(" |%s|", info.long_descr);
    while ((code = cli_next_qualifier(code))) {
        cli_describe_event(code, &info);
        utility_line("    0x%08x%s  |%s|", code, cli_qualifier_name(code),
                     cli_qualifier_meaning(&info));
    }
    utility_rule('-');
}

/* Scripts match the first line, and the library's message follows it. */
static void add(int set, const char *name)
{
    int code = 0, result = PAPI_event_name_to_code(name, &code);
    char *safe = cli_terminal_text(name);
    if (result != PAPI_OK)
        fprintf(stderr, "Event %s can't be found\n", safe);
    else if ((result = PAPI_add_event(set, code)) != PAPI_OK)
        fprintf(stderr, "Event %s can't be counted with others %d\n", safe, result);
    free(safe);
    utility_check(result);
}

static int event_chooser(int argc, char **argv)
{
    enum { NATIVE, PRESET };
    static const char *const kinds[] = {"NATIVE", "PRESET", NULL};
    if (cli_next_option(argc, argv, "", NULL) != -1)
        return CLI_USAGE;
    if (argc - optind < 2)
        return cli_usage_error("give NATIVE or PRESET, and at least one event");
    int kind = cli_parse_choice("the first argument", argv[optind], kinds);
    if (kind < 0)
        return CLI_USAGE;
    utility_start_library();

    utility_banner("Event Chooser: Available events which can be added with given events.");
    int set = utility_set_of((char *[]){NULL});
    for (char **name = argv + optind + 1; *name; name++)
        add(set, *name);
    if (kind == PRESET)
        puts("    Name        Code    Deriv Description (Note)");
    int count = 0;
    int code =
        kind == PRESET ? cli_first_preset() : cli_first_native(PAPI_get_eventset_component(set));
    for (; code; code = cli_next_event(code)) {
        if (cli_event_fits(set, code)) {
            print_event(code);
            count++;
        }
    }
    if (kind == PRESET)
        utility_rule('-');
    printf("Total events reported: %d\n", count);
    return CLI_OK;
}

const struct cli_command utility_event_chooser = {
    "papi_event_chooser", "list the events that fit beside given ones", help, event_chooser};
