#include "cli/support/child.h"

#include "cli/support/base.h"
#include "cli/support/tracing.h"
#include "cli/support/witness.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* As in the shell. */
enum { CANNOT_RUN = 126, NOT_FOUND = 127 };

/* By default a signal ends the process, but for these. */
static const int harmless[] = {SIGCHLD, SIGCONT, SIGURG, SIGWINCH, SIGTSTP, SIGTTIN, SIGTTOU, 0};

/* These ask for an end. A program may use any other for its work. */
static const int requests[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGXCPU, 0};

static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, 0};

static volatile sig_atomic_t running_child, interruption, received[NSIG];

static bool is_among(const int *list, int number)
{
    while (*list && *list != number)
        list++;
    return *list;
}

/* Such as a crash, or a write to a closed pipe. */
static bool is_own_doing(const siginfo_t *info)
{
    return info->si_code > 0 ? is_among(faults, info->si_signo) : info->si_pid == getpid();
}

static bool has_reached_child(const siginfo_t *info)
{
    int number = info->si_signo;
    bool is_for_group = cli_witness_saw(info) ||
                        (info->si_code == SI_KERNEL && (number == SIGINT || number == SIGQUIT));
    if (!is_for_group || getpgid(running_child) != getpgrp())
        return info->si_pid == running_child;
    /* timeout(1) signals us and then the group. For the command alone, the two would be one. */
    sigset_t again;
    sigemptyset(&again);
    sigaddset(&again, number);
    if (number < SIGRTMIN)
        sigtimedwait(&again, NULL, &(struct timespec){0});
    return true;
}

static void relay(int number, siginfo_t *info, void *context)
{
    (void)context;
    int saved = errno;
    if (!is_own_doing(info)) {
        received[number] = true;
        interruption = is_among(requests, number) ? number : interruption;
        if (running_child && !has_reached_child(info))
            kill(running_child, number);
    } else if (number != SIGXFSZ) { /* for which the write fails, and we say so */
        signal(number, SIG_DFL);
        raise(number);
    }
    errno = saved;
}

/* What was ignored, as under nohup, stays ignored, and a library keeps its handlers. */
static void handle_signals(const struct sigaction *action)
{
    for (int number = 1; number < NSIG; number++) {
        struct sigaction old;
        if (!is_among(harmless, number) && sigaction(number, NULL, &old) == 0 &&
            (old.sa_handler == SIG_DFL || old.sa_sigaction == relay))
            sigaction(number, action, NULL);
    }
}

static void relay_signals(void)
{
    struct sigaction action = {.sa_sigaction = relay, .sa_flags = SA_SIGINFO | SA_RESTART};
    /* The witness takes one question at a time. */
    sigfillset(&action.sa_mask);
    handle_signals(&action);
}

void cli_outlive_signals(void)
{
    /* A script's background job ignores it, and 'kill -INT' is how scripts end such a one. */
    signal(SIGINT, SIG_DFL);
    relay_signals();
}

static _Noreturn void exec_when_released(const struct cli_child *child, int gate)
{
    char go;
    if (child->prepare)
        child->prepare();
    /* read() and write() would count as the command's input and output. */
    if (send(gate, "", 1, MSG_NOSIGNAL) != 1 || TEMP_FAILURE_RETRY(recv(gate, &go, 1, 0)) != 1)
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
    close(ends[1]);
    if (child->pid < 0) {
        cli_warn("cannot start %s: %s", child->argv[0], strerror(errno));
        close(ends[0]);
    } else {
        child->gate = ends[0];
        running_child = child->pid;
        cli_witness_start(child->argv, child->gate);
        relay_signals();
    }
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

static void wake(int number)
{
    (void)number;
}

/* Signals are blocked before and after, but not those that @p mask lacks meanwhile. */
static void suspend(const sigset_t *mask, long long deadline)
{
    enum { NS_PER_SECOND = 1000000000 };
    long long left = deadline - cli_steady_ns();
    if (deadline == CLI_NEVER)
        sigsuspend(mask);
    else if (left > 0)
        ppoll(NULL, 0, &(struct timespec){left / NS_PER_SECOND, left % NS_PER_SECOND}, mask);
}

void cli_sleep_until(long long deadline)
{
    sigset_t all, usual;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &usual);
    if (!interruption)
        suspend(&usual, deadline);
    sigprocmask(SIG_SETMASK, &usual, NULL);
}

/* ThreadSanitizer holds a signal back until a call returns, so none may come just before one. */
static siginfo_t await_end(idtype_t kind, pid_t process, long long deadline)
{
    sigset_t all, usual;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &usual);
    sigset_t asleep = usual;
    sigdelset(&asleep, SIGCHLD);
    signal(SIGCHLD, wake);
    siginfo_t end = {0};
    while (waitid(kind, (id_t)process, &end, WEXITED | WNOWAIT | WNOHANG) == 0 && !end.si_pid &&
           cli_steady_ns() < deadline)
        suspend(&asleep, deadline);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return end;
}

static pid_t wait_for(idtype_t kind, pid_t process, long long deadline)
{
    siginfo_t end = await_end(kind, process, deadline);
    if (end.si_pid == running_child && end.si_code != CLD_EXITED && received[end.si_status])
        interruption = end.si_status;
    return end.si_pid;
}

void cli_child_wait(const struct cli_child *child)
{
    wait_for(P_PID, child->pid, CLI_NEVER);
}

pid_t cli_child_wait_for_any(long long deadline)
{
    pid_t ended = wait_for(P_ALL, 0, deadline);
    cli_witness_forget(ended);
    return ended;
}

int cli_child_reap(struct cli_child *child)
{
    close_gate(child);
    cli_child_wait(child);
    /* Once it is reaped, its id may be somebody else's. */
    running_child = 0;
    cli_witness_stop();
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
