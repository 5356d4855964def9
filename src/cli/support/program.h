/* The file of a command that is about to be run. */
#ifndef CLI_SUPPORT_PROGRAM_H
#define CLI_SUPPORT_PROGRAM_H

#include <stdbool.h>

/** The path that execvp() would run, which the caller frees; or NULL, with errno. */
char *cli_find_program(const char *command);

/** Whether that file has @p name in it, as it has the soname of each library that it needs. */
bool cli_program_names(const char *command, const char *name);

#endif
