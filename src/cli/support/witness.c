#include "cli/support/witness.h"

#include <errno.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define NAME "signal-witness"

/* Slurm and systemd signal the processes of a job one by one. */
static const struct timespec patience = {.tv_nsec = 100000000};

static volatile sig_atomic_t witness, line = -1;

/* Or else "pkill papillon" would look like a signal to the group. */
static void take_own_name(char *const *words)
{
    prctl(PR_SET_NAME, NAME);
    while (words[1])
        words++;
    size_t size = (size_t)(strchr(*words, '\0') - program_invocation_name);
    strncpy(program_invocation_name, NAME, size);
}

static _Noreturn void answer_questions(int own_end)
{
    for (siginfo_t asked, seen; read(own_end, &asked, sizeof asked) == sizeof asked;) {
        sigset_t one;
        sigemptyset(&one);
        sigaddset(&one, asked.si_signo);
        bool is_same = false;
        while (!is_same && TEMP_FAILURE_RETRY(sigtimedwait(&one, &seen, &patience)) > 0)
            is_same = seen.si_pid == asked.si_pid;
        send(own_end, &is_same, sizeof is_same, MSG_NOSIGNAL);
    }
    _exit(0);
}

void cli_witness_start(char *const *words, int unwanted)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        return;
    pid_t pid = fork();
    if (pid == 0) {
        close(unwanted);
        close(ends[0]);
        take_own_name(words);
        send(ends[1], "", 1, MSG_NOSIGNAL);
        answer_questions(ends[1]);
    }
    close(ends[1]);
    line = ends[0];
    witness = pid;
    /* It is idle before anything is counted. */
    TEMP_FAILURE_RETRY(read(line, &(char){0}, 1));
}

bool cli_witness_saw(const siginfo_t *signal)
{
    bool is_same = false;
    /* It may have been stopped with the group, and not continued with us. */
    return witness > 0 && kill(witness, SIGCONT) == 0 &&
           send(line, signal, sizeof *signal, MSG_NOSIGNAL) == sizeof *signal &&
           TEMP_FAILURE_RETRY(read(line, &is_same, sizeof is_same)) > 0 && is_same;
}

void cli_witness_forget(pid_t child)
{
    if (witness == child)
        witness = 0;
}

void cli_witness_stop(void)
{
    pid_t pid = witness;
    witness = 0;
    if (pid > 0 && kill(pid, SIGKILL) == 0)
        TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
    close(line);
    line = -1;
}
