#include "hal/signals.h"

#include "common/base.h"
#include "hal/linux/timer_value.h"

#include <errno.h>
#include <pthread.h>
#include <ucontext.h>

static struct claimed_signal {
    struct sigaction programs; /* the disposition that ours replaced */
    ppl_hal_signal_fn handlers[PPL_HAL_SIGNAL_KINDS];
    unsigned claims[PPL_HAL_SIGNAL_KINDS];
} claimed[NSIG];

int ppl_hal_overflow_signal(void)
{
    return SIGRTMIN + 2;
}

static void *interrupted_address(const ucontext_t *context)
{
#if defined(__x86_64__)
    return (void *)context->uc_mcontext.gregs[REG_RIP];
#elif defined(__aarch64__)
    return (void *)context->uc_mcontext.pc;
#elif defined(__powerpc64__)
    enum { NEXT_INSTRUCTION = 32 };
    return (void *)context->uc_mcontext.gp_regs[NEXT_INSTRUCTION];
#elif defined(__riscv)
    return (void *)context->uc_mcontext.__gregs[REG_PC];
#else
#error "Say where this processor's ucontext_t keeps the program counter"
#endif
}

/* A fault while its signal is blocked would kill the program without running its handler. */
static void asynchronous_signals(sigset_t *set)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigfillset(set);
    for (size_t i = 0; i < PPL_COUNT_OF(faults); i++)
        sigdelset(set, faults[i]);
}

/* The program's handler runs with the mask that it asked for; the return undoes that. */
static void pass_to_program(int number, siginfo_t *info, ucontext_t *context)
{
    const struct sigaction *action = &claimed[number].programs;
    if (action->sa_handler == SIG_DFL || action->sa_handler == SIG_IGN)
        return;
    sigset_t mask;
    sigorset(&mask, &context->uc_sigmask, &action->sa_mask);
    sigaddset(&mask, number);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    if (action->sa_flags & SA_SIGINFO)
        action->sa_sigaction(number, info, context);
    else
        action->sa_handler(number);
}

static ppl_hal_signal_fn handler_for(int number, const siginfo_t *info, int *source)
{
    enum ppl_hal_signal_kind kind = PPL_HAL_FROM_TIMER;
    if (info->si_code == POLL_IN || info->si_code == POLL_HUP) {
        kind = PPL_HAL_FROM_DESCRIPTOR;
        *source = info->si_fd;
    } else if (info->si_code != SI_TIMER || !ppl_timer_cookie(info->si_value, source)) {
        return NULL;
    }
    return __atomic_load_n(&claimed[number].handlers[kind], __ATOMIC_ACQUIRE);
}

static void dispatch(int number, siginfo_t *info, void *context)
{
    int saved_errno = errno;
    struct ppl_hal_signal signal = {.address = interrupted_address(context), .context = context};
    ppl_hal_signal_fn handler = handler_for(number, info, &signal.source);
    if (handler)
        handler(&signal);
    else
        pass_to_program(number, info, context);
    errno = saved_errno;
}

int ppl_hal_signal_claim(int number, enum ppl_hal_signal_kind kind, ppl_hal_signal_fn handler)
{
    struct sigaction current;
    if (sigaction(number, NULL, &current))
        return -errno;
    struct claimed_signal *signal = &claimed[number];
    if (current.sa_sigaction != dispatch) {
        signal->programs = current;
        struct sigaction ours = {.sa_sigaction = dispatch, .sa_flags = SA_SIGINFO | SA_RESTART};
        ours.sa_flags |= current.sa_flags & SA_ONSTACK; /* its handler runs inside ours */
        asynchronous_signals(&ours.sa_mask);
        if (sigaction(number, &ours, NULL))
            return -errno;
    }
    signal->claims[kind]++;
    __atomic_store_n(&signal->handlers[kind], handler, __ATOMIC_RELEASE);
    return 0;
}

void ppl_hal_signal_release(int number, enum ppl_hal_signal_kind kind)
{
    struct claimed_signal *signal = &claimed[number];
    signal->claims[kind]--;
    if (signal->claims[PPL_HAL_FROM_DESCRIPTOR] || signal->claims[PPL_HAL_FROM_TIMER])
        return;

    /* A handler that the program has installed since the claim stays. */
    struct sigaction current;
    sigaction(number, NULL, &current);
    if (current.sa_sigaction == dispatch) {
        /* Ignoring a signal discards it wherever it is pending. */
        sigaction(number, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
        sigaction(number, &signal->programs, NULL);
    }
    for (size_t i = 0; i < PPL_HAL_SIGNAL_KINDS; i++)
        __atomic_store_n(&signal->handlers[i], NULL, __ATOMIC_RELEASE);
}

void ppl_hal_signal_imitate(ppl_hal_signal_fn handler)
{
    int saved_errno = errno;
    ucontext_t context;
    getcontext(&context);
    sigset_t blocked;
    asynchronous_signals(&blocked);
    pthread_sigmask(SIG_BLOCK, &blocked, NULL);
    handler(&(struct ppl_hal_signal){
        .source = -1, .address = __builtin_return_address(0), .context = &context});
    pthread_sigmask(SIG_SETMASK, &context.uc_sigmask, NULL);
    errno = saved_errno;
}
