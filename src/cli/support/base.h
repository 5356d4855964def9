/* Messages and exit statuses, for every command. */
#ifndef CLI_SUPPORT_BASE_H
#define CLI_SUPPORT_BASE_H

#include "cli/support/memory.h"

enum { CLI_OK = 0, CLI_FAILURE = 1, CLI_USAGE = 2 };

struct cli_command {
    const char *name;
    const char *summary; /* one line, for the list of commands */
    const char *help;    /* all of what --help prints, from "Usage: " to a final newline */
    int (*run)(int argc, char **argv); /* argv[0] is the name; returns the exit status */
};

/**
 * Runs a command, whose messages then start with @p title, such as "papillon stat".
 * @return its exit status, or CLI_FAILURE if what it printed to stdout could not be written.
 */
int cli_dispatch(const struct cli_command *command, const char *title, int argc, char **argv);

/** Prints the running command's help and exits. */
_Noreturn void cli_show_help(void);

/* These print one line to stderr. They make it safe for a terminal, so pass users' text as it is.
 */
CLI_PRINTF(1) void cli_warn(const char *format, ...);
CLI_PRINTF(1) int cli_fail(const char *format, ...);        /* returns CLI_FAILURE */
CLI_PRINTF(1) int cli_usage_error(const char *format, ...); /* returns CLI_USAGE */

long long cli_steady_ns(void);

#endif
