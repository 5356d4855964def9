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
    utility_event_chooser, utility_hardware_avail, utility_mem_info, utility_multiplex_cost,
    utility_native_avail, utility_version, utility_xml_event_info;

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

/** The code of an event. For an unknown name, it prints PAPI's lines too, and ends the program. */
int utility_code_of(const char *name);

/** A new event set with the events of @p names, which end in NULL. A failure ends the program. */
int utility_set_of(char *const *names);

/** Ends the program with the library's message unless @p result is PAPI_OK. */
void utility_check(int result);

/** cli_next_option() for a utility without operands. A usage error ends the program. */
int utility_next_option(int argc, char **argv, const char *letters, const struct option *words);

/** Reads a command line whose only option is @p letter, or that has none for "". */
bool utility_read_flag(int argc, char **argv, const char *letter);

/** A failure ends the program. */
void utility_start_library(void);

struct utility_summary {
    long long min, max;
    double mean, deviation;
};

/** Sorts @p samples, at least one, and summarises them. */
struct utility_summary utility_summarise(long long *samples, size_t count);

#endif
