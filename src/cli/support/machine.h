/* Which machine a command runs on, the real one or a simulated one, and the library for it. */
#ifndef CLI_SUPPORT_MACHINE_H
#define CLI_SUPPORT_MACHINE_H

#include <stdbool.h>

/** The path of a file of this installation or build tree, such as "lib". Use free(). */
char *cli_install_path(const char *relative);

/**
 * Moves onto the machine that @p machine and @p source name, either of which may be NULL for its
 * environment variable. A simulated one means running libexec/@p twin, which is the same program
 * linked with the simulated library, with the same @p argv.
 * @return CLI_OK once the process is on that machine; otherwise an exit status, with a message.
 */
int cli_choose_machine(const char *machine, const char *source, const char *twin, char **argv);

/** The simulated machine's name, such as "bgq"; NULL on the real one. */
const char *cli_simulated_machine(void);

/** Whether the user chose the machine, by --sim or PAPILLON_SIM, and not only a source. */
bool cli_machine_is_named(void);

/** The CPU's model, which says so if it is simulated. Needs cli_start_library(). */
const char *cli_machine_model(void);

/** Such as "0-3,8", for free(). Needs cli_start_library(). */
char *cli_online_cpus(void);

/** Raises a soft RLIMIT_ to the hard one, which it gives. Fork the command first. */
unsigned long long cli_raise_limit(unsigned resource);

/** A line for reports that says what the values are, if they are not measured; otherwise NULL. */
const char *cli_origin_notice(void);

/** Makes @p command, and what it starts, load this machine's libpapi, whichever they ask for. */
bool cli_preload_library(const char *command);

/** Initialises PAPI until the process exits, and prints its warnings. False, with a message. */
bool cli_start_library(void);

#endif
