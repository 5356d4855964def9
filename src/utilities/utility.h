/* What the papi_* utilities share. Scripts parse their output, so its layout is PAPI's. */
#ifndef UTILITIES_UTILITY_H
#define UTILITIES_UTILITY_H

#include "cli/support/base.h"
#include "cli/support/events.h"
#include "cli/support/machine.h"
#include "cli/support/options.h"

#include <papillon.h>

enum { UTILITY_WIDTH = 80 };

extern const struct cli_command utility_avail, utility_clockres, utility_command_line,
    utility_component_avail, utility_cost, utility_decode, utility_error_codes,
    utility_event_chooser, utility_mem_info, utility_native_avail, utility_version,
    utility_xml_event_info;

/** Prints one line to stdout, made safe for a terminal. */
CLI_PRINTF(1) void utility_line(const char *format, ...);

void utility_rule(char stroke);

/** Prints a heading between two rules. */
void utility_heading(const char *heading);

/** Prints a title and, on a simulated machine, a line that says so. */
void utility_title(const char *title);

/** Prints a title and the description of the machine. */
void utility_banner(const char *title);

/** Prints "@p label" and the version of PAPI, as in "7.2.0.0". */
void utility_print_version(const char *label);

/** Like PAPI_get_hardware_info(), but a failure ends the program. */
const PAPI_hw_info_t *utility_hardware(void);

/** Prints a preset as one row. @p available is its column's text, or NULL for no such column. */
void utility_preset_row(const PAPI_event_info_t *info, const char *available);

/** A new event set with the events of @p names, which end in NULL. A failure ends the program. */
int utility_set_of(char *const *names);

/** Ends the program with the library's message unless @p result is PAPI_OK. */
void utility_check(int result);

/** Reads a command line that has at most one option, @p letter. False after a usage error. */
bool utility_read_flag(int argc, char **argv, const char *letter, bool *given);

/** The same for a command line that is empty. */
bool utility_takes_nothing(int argc, char **argv);

/** False, after a usage error, if operands follow the options. */
bool utility_takes_no_operands(int argc, char **argv);

#endif
