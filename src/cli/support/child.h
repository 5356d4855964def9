/*
 * Running the user's command, one at a time: spawn, release, wait, reap.
 *
 * From the spawn on, this process outlives every signal that can be caught, so that it can report.
 * It passes on those that have not reached the command too, as one for the process group has.
 */
#ifndef CLI_SUPPORT_CHILD_H
#define CLI_SUPPORT_CHILD_H

#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

enum { CLI_BY_SIGNAL = 128 }; /* as in the shell */

#define CLI_NEVER LLONG_MAX /* as a deadline, which is a time of cli_steady_ns() */

struct cli_child {
    char *const *argv;     /* the end of main()'s; the program is looked up in PATH */
    bool stdout_to_stderr; /* for when the report needs stdout to itself */
    void (*prepare)(void); /* runs in the child before it waits; or NULL */

    pid_t pid;
    int gate; /* -1 once it is released */
};

/** Forks a child that waits before its exec. Set the first three fields. False, with a message. */
bool cli_child_spawn(struct cli_child *child);

/** Lets it exec. False, with a message, if it cannot; the reaped status is then 127 or 126. */
bool cli_child_release(struct cli_child *child);

/** Waits for its end but leaves it unreaped, so that the kernel keeps its accounts. */
void cli_child_wait(const struct cli_child *child);

/** The same for whichever child ends first. Gives its id, or 0 if none does before the deadline. */
pid_t cli_child_wait_for_any(long long deadline);

/** In the place of a spawn, where there is no command. SIGINT counts even if it came ignored. */
void cli_outlive_signals(void);

/** It may return early, and does after an interruption. */
void cli_sleep_until(long long deadline);

/**
 * Waits for it, and returns its exit status or 128 plus the signal that ended it. A child that was
 * not released ends without running the command.
 */
int cli_child_reap(struct cli_child *child);

/** The signal that such a status stands for, or 0. */
static inline int cli_signal_of(long long status)
{
    return status > CLI_BY_SIGNAL && status < CLI_BY_SIGNAL + NSIG ? (int)status - CLI_BY_SIGNAL
                                                                   : 0;
}

/** The latest signal that asked this process to end, or 0. */
int cli_interruption(void);

/** The signal that cut short a command which gave @p status, sent to it or to us; or 0. */
int cli_ending_signal(int status);

#endif
