#include "hal/process.h"

#include "common/base.h"
#include "hal/linux/lines.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static struct ppl_hal_ancestor ancestor;

/* Early, so that a program's own constructors can mark regions when it is linked statically. */
__attribute__((constructor(101))) static void remember_ancestor(void)
{
    ancestor = (struct ppl_hal_ancestor){getpid(), ppl_hal_calendar_ns()};
}

struct ppl_hal_ancestor ppl_hal_ancestor(void)
{
    return ancestor;
}

uint64_t ppl_hal_calendar_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * PPL_NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

void ppl_hal_host_name(char *name, size_t size)
{
    memset(name, 0, size);
    gethostname(name, size - 1);
}

void ppl_hal_command_line(char *line, size_t size)
{
    long length = ppl_read_text("/proc/self/cmdline", line, size);
    if (length <= 0) {
        ppl_copy_text(line, size, program_invocation_name);
        return;
    }
    for (long i = 0; i < length - 1; i++)
        if (line[i] == '\0')
            line[i] = ' ';
}

int ppl_hal_working_folder(char *path, size_t size)
{
    return getcwd(path, size) ? 0 : -errno;
}

void ppl_hal_populate(void *pages, size_t bytes)
{
    /* MADV_POPULATE_WRITE, from Linux 5.14. Older kernels refuse it, and older headers lack it. */
    enum { POPULATE_WRITE = 23 };
    int saved_errno = errno;
    madvise(pages, bytes, POPULATE_WRITE);
    errno = saved_errno;
}

static const int terminations[] = {SIGTERM, SIGINT};
static struct sigaction programs_actions[PPL_COUNT_OF(terminations)];
static ppl_hal_termination_fn termination_handler;

static void on_termination(int number, siginfo_t *info, void *context)
{
    int saved_errno = errno;
    const struct sigaction *programs = &programs_actions[number == terminations[1]];
    bool handled = programs->sa_handler != SIG_DFL;

    /* A handler that the program installed later may call this one, and means to go on. */
    struct sigaction current;
    sigaction(number, NULL, &current);
    bool fatal = !handled && current.sa_sigaction == on_termination;

    bool proceed = termination_handler(number, fatal);
    errno = saved_errno;
    if (!proceed)
        return;
    if (fatal) {
        sigaction(number, programs, NULL);
        raise(number);
    } else if (handled) {
        if ((unsigned)programs->sa_flags & SA_RESETHAND)
            signal(number, SIG_DFL);
        if (programs->sa_flags & SA_SIGINFO)
            programs->sa_sigaction(number, info, context);
        else
            programs->sa_handler(number);
    }
}

void ppl_hal_on_termination(ppl_hal_termination_fn handler)
{
    termination_handler = handler;
    for (size_t i = 0; i < PPL_COUNT_OF(terminations); i++) {
        struct sigaction action;
        sigaction(terminations[i], NULL, &action);
        if (action.sa_handler == SIG_IGN)
            continue;
        programs_actions[i] = action;
        bool restart = action.sa_handler == SIG_DFL || (action.sa_flags & SA_RESTART);
        action.sa_flags = SA_SIGINFO | (restart ? SA_RESTART : 0);
        action.sa_sigaction = on_termination;
        sigaction(terminations[i], &action, NULL);
    }
}

void ppl_hal_raise(int number)
{
    raise(number);
}
