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

/**
 * Leaves on only the models for @p needs, unless the user has chosen them.
 * @return false if the values do not depend on which models are on.
 */
bool cli_tracing_limit_models(unsigned needs);

/** Whether the file of this command names libpapi, as one that is linked with it does. */
bool cli_tracing_finds_papi_in(const char *command);

/** execvp(), under the tool once tracing has begun. */
void cli_tracing_exec(char *const *argv);

/** Whether the tool was to start this process and did not. It has then said why. */
bool cli_tracing_missed(pid_t process);

#endif
