/*
 * A signal does not say whether it was sent to one process or to its whole group. The witness is
 * an idle process in our group, which nobody has a reason to signal alone: what it gets too, the
 * command has got as well.
 */
#ifndef CLI_SUPPORT_WITNESS_H
#define CLI_SUPPORT_WITNESS_H

#include <signal.h>
#include <stdbool.h>

/**
 * Call with all signals blocked. @p words are the last of this process's arguments, and the witness
 * closes @p unwanted. If it cannot start, it has seen nothing.
 */
void cli_witness_start(char *const *words, int unwanted);

/** Whether it got this signal from the same sender, or does in a moment. For a signal handler. */
bool cli_witness_saw(const siginfo_t *signal);

/** For a child that has ended and that others will reap, after which its id may be anybody's. */
void cli_witness_forget(pid_t child);

void cli_witness_stop(void);

#endif
