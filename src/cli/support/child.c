#include "cli/support/child.h"

#include "cli/support/base.h"
#include "cli/support/tracing.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* As in the shell. */
enum { CANNOT_RUN = 126, NOT_FOUND = 127 };

static const int relayed[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2};

static volatile sig_atomic_t running_child, interruption;

static void relay(int number, siginfo_t *info, void *context)
{
    (void)context;
    int saved = errno;
    bool from_keyboard = info->si_code == SI_KERNEL && number != SIGHUP;
    if (number != SIGUSR1 && number != SIGUSR2)
        interruption = number;
    if (running_child && !from_keyboard && info->si_pid != running_child)
        kill(running_child, number);
    errno = saved;
}

/* What was ignored, as under nohup, stays ignored. */
static void handle_signals(const struct sigaction *action)
{
    for (size_t i = 0; i < CLI_COUNT_OF(relayed); i++) {
        struct sigaction old;
        if (sigaction(relayed[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(relayed[i], action, NULL);
    }
}

static void relay_signals(int flags)
{
    handle_signals(&(struct sigaction){.sa_sigaction = relay, .sa_flags = SA_SIGINFO | flags});
}

static _Noreturn void exec_when_released(const struct cli_child *child, int gate)
{
    char go;
    if (send(gate, "", 1, MSG_NOSIGNAL) != 1 || TEMP_FAILURE_RETRY(read(gate, &go, 1)) != 1)
        _exit(CLI_FAILURE);
    if (child->stdout_to_stderr)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    cli_tracing_exec(child->argv);
    int reason = errno;
    send(gate, &reason, sizeof reason, MSG_NOSIGNAL);
    _exit(reason == ENOENT ? NOT_FOUND : CANNOT_RUN);
}

bool cli_child_spawn(struct cli_child *child)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0) {
        cli_warn("cannot start %s: %s", child->argv[0], strerror(errno));
        return false;
    }
    /* If SIGCHLD came ignored, the kernel would discard the child's status. */
    signal(SIGCHLD, SIG_DFL);
    /* Signals wait until each side has its own handlers. */
    sigset_t all, mask;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &mask);
    child->pid = fork();
    if (child->pid == 0) {
        close(ends[0]);
        handle_signals(&(struct sigaction){.sa_handler = SIG_DFL});
        sigprocmask(SIG_SETMASK, &mask, NULL);
        exec_when_released(child, ends[1]);
    }
    if (child->pid < 0) {
        cli_warn("cannot start %s: %s", child->argv[0], strerror(errno));
        close(ends[0]);
    } else {
        child->gate = ends[0];
        running_child = child->pid;
        relay_signals(SA_RESTART);
    }
    close(ends[1]);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    /* Until the child waits, its faults and time are ours, and no count may include them. */
    if (child->pid > 0)
        TEMP_FAILURE_RETRY(read(child->gate, &(char){0}, 1));
    return child->pid > 0;
}

static void close_gate(struct cli_child *child)
{
    if (child->gate >= 0)
        close(child->gate);
    child->gate = -1;
}

bool cli_child_release(struct cli_child *child)
{
    /* A successful exec closes the other end; a failed one sends its errno. */
    int reason = 0;
    if (send(child->gate, "", 1, MSG_NOSIGNAL) != 1 ||
        TEMP_FAILURE_RETRY(read(child->gate, &reason, sizeof reason)) < 0)
        reason = EINTR;
    close_gate(child);
    if (reason == ENOENT && !strchr(child->argv[0], '/'))
        cli_warn("%s: command not found", child->argv[0]);
    else if (reason)
        cli_warn("cannot run %s: %s", child->argv[0], strerror(reason));
    return !reason;
}

void cli_child_wait(const struct cli_child *child)
{
    siginfo_t end;
    /* ThreadSanitizer runs a handler only once the interrupted call has returned. */
    relay_signals(0);
    TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)child->pid, &end, WEXITED | WNOWAIT));
    relay_signals(SA_RESTART);
}

int cli_child_reap(struct cli_child *child)
{
    close_gate(child);
    cli_child_wait(child);
    /* Once it is reaped, its id may be somebody else's. */
    running_child = 0;
    int status;
    if (waitpid(child->pid, &status, 0) < 0)
        return cli_fail("cannot learn how %s ended: %s", child->argv[0], strerror(errno));
    return WIFSIGNALED(status) ? CLI_BY_SIGNAL + WTERMSIG(status) : WEXITSTATUS(status);
}

int cli_interruption(void)
{
    return interruption;
}

int cli_ending_signal(int status)
{
    return cli_signal_of(status) ? cli_signal_of(status) : cli_interruption();
}
