/* One program that answers to the name of each utility. */
#include "utilities/utility.h"

#include <errno.h>
#include <string.h>

static const struct cli_command *const utilities[] = {
    &utility_avail,           &utility_clockres,       &utility_command_line,
    &utility_component_avail, &utility_cost,           &utility_decode,
    &utility_error_codes,     &utility_event_chooser,  &utility_hardware_avail,
    &utility_mem_info,        &utility_multiplex_cost, &utility_native_avail,
    &utility_version,         &utility_xml_event_info,
};

int main(int argc, char **argv)
{
    for (size_t i = 0; i < CLI_COUNT_OF(utilities); i++) {
        const struct cli_command *utility = utilities[i];
        /* Sites add prefixes and versions to the names of programs. */
        if (!strstr(program_invocation_short_name, utility->name))
            continue;
        int status = cli_choose_machine(NULL, NULL, "papi_utility-sim", argv);
        return status == CLI_OK ? cli_dispatch(utility, utility->name, argc, argv) : status;
    }
    fputs("Run this program by one of its other names:\n", stderr);
    for (size_t i = 0; i < CLI_COUNT_OF(utilities); i++)
        fprintf(stderr, "  %-21s %s\n", utilities[i]->name, utilities[i]->summary);
    return CLI_USAGE;
}
