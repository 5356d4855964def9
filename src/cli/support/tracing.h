/* Running commands under the Valgrind tool, which the traced source counts with. */
#ifndef CLI_SUPPORT_TRACING_H
#define CLI_SUPPORT_TRACING_H

#include <stdbool.h>
#include <sys/types.h>

/**
 * With the traced source, has every command that this process starts run under the tool.
 * @p models is the value of --models, or NULL. @return an exit status, with a message unless
 * CLI_OK.
 */
int cli_tracing_begin(const char *models);

/** What the traced source makes an event from, as papillon_sim_take_needs() has it. */
unsigned cli_tracing_needs(int code);

/** Whether the command's file names libpapi, as one that is linked with it does. */
bool cli_finds_papi_in(const char *command);

/**
 * Leaves on only the models for @p needs, unless the user has chosen them. A @p command that uses
 * PAPI itself gets them all, and the simulated library. If the values depend on which are on, it
 * names them in @p models. False, with a message.
 */
bool cli_tracing_prepare(const char *command, unsigned needs, char *models, size_t size);

/** execvp(), under the tool once tracing has begun. */
void cli_tracing_exec(char *const *argv);

/** Whether the tool was to start this process and did not. If so, it says why. */
bool cli_tracing_missed(pid_t process);

/**
 * Once a command has ended, gives its processes a few seconds to follow, as MPI's daemon does, or
 * until there is an @p interruption.
 */
void cli_tracing_await_rest(int (*interruption)(void));

struct cli_gaps {
    char uncounted[400]; /* the first part of the run that the result lacks, and why; or "" */
    bool lacks_work;     /* Valgrind could not run some program, so no count means anything */
};

/**
 * Once a command has ended: adds to @p gaps, which start as zeros, and warns of all that it does
 * not put there. The result is @p of_regions, or else of the whole command.
 */
void cli_tracing_find_gaps(struct cli_gaps *gaps, bool of_regions);

#endif
