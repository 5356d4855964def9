#include "hal/ending.h"

#include "common/base.h"
#include "hal/linux/calls.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>

/* What a handler of the program's own is likely to mean. */
enum kind {
    ROUTINE, /* it is part of the program's work, and is left alone */
    REQUEST, /* it may end the process without exit(), so ours comes first */
    FAULT,   /* it mends the fault, as a virtual machine does, or gives up by restoring SIG_DFL */
};

/* A program that goes on after so many requests of one kind uses that signal for something else. */
enum { MOST_REQUESTS = 16 };

#define ROW(signal, kind) [signal] = {#signal, kind}

/* With the real-time signals, all that can be caught and end a process by default. */
static const struct {
    char name[sizeof "SIGVTALRM"];
    unsigned char kind;
} known[NSIG] = {
    ROW(SIGHUP, REQUEST),  ROW(SIGINT, REQUEST),    ROW(SIGQUIT, REQUEST), ROW(SIGTERM, REQUEST),
    ROW(SIGUSR1, REQUEST), ROW(SIGUSR2, REQUEST),   ROW(SIGXCPU, REQUEST), ROW(SIGXFSZ, REQUEST),
    ROW(SIGPWR, REQUEST),  ROW(SIGABRT, REQUEST),   ROW(SIGSEGV, FAULT),   ROW(SIGBUS, FAULT),
    ROW(SIGFPE, FAULT),    ROW(SIGILL, FAULT),      ROW(SIGTRAP, FAULT),   ROW(SIGSYS, FAULT),
    ROW(SIGPIPE, ROUTINE), ROW(SIGALRM, ROUTINE),   ROW(SIGPROF, ROUTINE), ROW(SIGVTALRM, ROUTINE),
    ROW(SIGIO, ROUTINE),   ROW(SIGSTKFLT, ROUTINE),
};

static struct caught {
    struct sigaction programs; /* the disposition that ours replaced */
    unsigned requests;
    bool is_spent;       /* that handler was for one signal only, which has come */
    siginfo_t postponed; /* si_signo is 0 if the sender is not known */
} caught[NSIG];

static PPL_THREAD_LOCAL uint64_t postponed; /* bit 0 is signal 1 */
static ppl_hal_ending_fn ending_handler;

/* False if the signal has been postponed. @p info may be NULL. */
static bool announce(int number, const siginfo_t *info, bool is_certain, bool can_wait)
{
    char numbered[sizeof "signal 128"];
    ppl_put_decimal(stpcpy(numbered, "signal "), (uint64_t)number);
    int saved_errno = errno;
    bool is_done = ending_handler(&(struct ppl_hal_ending){
        *known[number].name ? known[number].name : numbered, is_certain, can_wait});
    errno = saved_errno;
    if (!is_done) {
        caught[number].postponed = info ? *info : (siginfo_t){0};
        __atomic_fetch_or(&postponed, UINT64_C(1) << (number - 1), __ATOMIC_RELAXED);
    }
    return is_done;
}

void ppl_hal_raise_postponed(void)
{
    int saved_errno = errno;
    for (uint64_t rest = __atomic_exchange_n(&postponed, 0, __ATOMIC_RELAXED); rest;
         rest &= rest - 1) {
        int number = __builtin_ctzll(rest) + 1;
        siginfo_t info = caught[number].postponed;
        /* The program's handler may ask who sent it. */
        if (!info.si_signo ||
            syscall(SYS_rt_tgsigqueueinfo, getpid(), syscall(SYS_gettid), number, &info) != 0)
            raise(number);
    }
    errno = saved_errno;
}

void ppl_hal_linger(unsigned milliseconds)
{
    int saved_errno = errno;
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000L}, NULL);
    errno = saved_errno;
}

static struct sigaction disposition_of(int number)
{
    struct sigaction action = {.sa_handler = SIG_IGN};
    sigaction(number, NULL, &action);
    return action;
}

static void pass_to_program(int number, siginfo_t *info, void *context)
{
    const struct sigaction *programs = &caught[number].programs;
    if ((unsigned)programs->sa_flags & SA_RESETHAND)
        __atomic_store_n(&caught[number].is_spent, true, __ATOMIC_RELAXED);
    if (programs->sa_flags & SA_SIGINFO)
        programs->sa_sigaction(number, info, context);
    else
        programs->sa_handler(number);
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    struct caught *own = &caught[number];
    /* A handler that the program installed later may call this one, with the number alone. */
    struct sigaction current = disposition_of(number);
    bool is_first = current.sa_sigaction == on_signal;
    const siginfo_t *sender = is_first && current.sa_flags & SA_SIGINFO ? info : NULL;
    bool is_fault = known[number].kind == FAULT;
    bool can_wait =
        is_first && ((!is_fault && number != SIGABRT) || (sender && sender->si_code == SI_USER));
    bool is_handled =
        own->programs.sa_handler != SIG_DFL && !__atomic_load_n(&own->is_spent, __ATOMIC_RELAXED);

    /* Such a handler means to go on, unless it passes on a fault that it cannot mend. */
    if (!is_handled && (is_first || is_fault)) {
        if (announce(number, sender, true, can_wait)) {
            signal(number, SIG_DFL);
            raise(number);
        }
        return;
    }
    bool comes_first = known[number].kind == REQUEST &&
                       __atomic_load_n(&own->requests, __ATOMIC_RELAXED) < MOST_REQUESTS;
    if (comes_first && !announce(number, sender, false, can_wait))
        return;
    __atomic_fetch_add(&own->requests, comes_first, __ATOMIC_RELAXED);
    if (!is_handled)
        return;
    pass_to_program(number, info, context);
    if (!comes_first && disposition_of(number).sa_handler == SIG_DFL)
        announce(number, NULL, false, false);
}

void ppl_hal_on_ending(ppl_hal_ending_fn handler)
{
    ending_handler = handler;
    for (int number = 1; number <= SIGRTMAX; number++) {
        if (number < SIGRTMIN && !*known[number].name)
            continue;
        struct sigaction action = disposition_of(number);
        bool is_handled = action.sa_handler != SIG_DFL;
        if (action.sa_handler == SIG_IGN || (is_handled && known[number].kind == ROUTINE))
            continue;
        caught[number].programs = action;
        int kept = SA_RESTART | SA_ONSTACK | SA_NODEFER;
        action.sa_flags = SA_SIGINFO | (is_handled ? action.sa_flags & kept : kept & ~SA_NODEFER);
        action.sa_sigaction = on_signal;
        sigaction(number, &action, NULL);
    }
}

/* ---- A stack of our own, since a thread's may have as little as 16 KiB ---- */

struct shelter {
    char stack[256 << 10];
    ucontext_t caller, callee;
    void (*work)(void *);
    void *argument;
};

static PPL_THREAD_LOCAL struct shelter *entered;

static void enter_shelter(void)
{
    entered->work(entered->argument);
}

/* Not by swapcontext(), of which AddressSanitizer warns on the program's standard error. */
static void switch_stacks(struct shelter *shelter)
{
    volatile bool has_left = false;
    getcontext(&shelter->callee);
    shelter->callee.uc_stack = (stack_t){.ss_sp = shelter->stack, .ss_size = sizeof shelter->stack};
    shelter->callee.uc_link = &shelter->caller;
    makecontext(&shelter->callee, enter_shelter, 0);
    getcontext(&shelter->caller);
    if (!has_left) {
        has_left = true;
        entered = shelter;
        setcontext(&shelter->callee);
    }
}

static void run_in(struct shelter *shelter, void (*work)(void *), void *argument)
{
    int saved_errno = errno, cancel_state = ppl_forbid_cancel();
    sigset_t held, before;
    sigfillset(&held);
    /* A fault while its signal is blocked would kill the program without running its handler. */
    for (int number = 1; number < NSIG; number++)
        if (known[number].kind == FAULT)
            sigdelset(&held, number);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    shelter->work = work;
    shelter->argument = argument;
    switch_stacks(shelter);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    ppl_restore_cancel(cancel_state);
    errno = saved_errno;
}

/* It is there from the start, since the process may have no memory left at its end. */
void ppl_hal_run_sheltered(void (*work)(void *), void *argument)
{
    static struct shelter lasting;
    run_in(&lasting, work, argument);
}

void ppl_hal_run_in_new_shelter(void (*work)(void *), void *argument)
{
    struct shelter *own =
        mmap(NULL, sizeof *own, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (own == MAP_FAILED) {
        work(argument);
        return;
    }
    run_in(own, work, argument);
    munmap(own, sizeof *own);
}
