/* The Linux HAL's signals and timers, on the real system. */
#include "support/test.h"

#include "hal/linux/timer_value.h"
#include "hal/signals.h"
#include "hal/task.h"
#include "hal/timer.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

static volatile struct {
    int calls, source;
    bool has_context, others_blocked, faults_blocked;
} ours, programs;

static bool is_blocked(int number)
{
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    return sigismember(&mask, number);
}

static void our_handler(const struct ppl_hal_signal *signal)
{
    ours.source = signal->source;
    ours.has_context = signal->address && signal->context;
    ours.others_blocked = is_blocked(SIGUSR2);
    ours.faults_blocked = is_blocked(SIGSEGV);
    ours.calls++;
    errno = EILSEQ;
}

static void plain_handler(int number)
{
    programs.others_blocked = is_blocked(SIGUSR2);
    programs.calls++;
}

static void detailed_handler(int number, siginfo_t *info, void *context)
{
    programs.source = info->si_value.sival_int;
    programs.calls++;
}

static int forget_calls(void **state)
{
    ours.calls = programs.calls = 0;
    return 0;
}

static void send_as_timer(int number, union sigval value)
{
    siginfo_t info = {.si_signo = number, .si_code = SI_TIMER};
    info.si_value = value;
    assert_int_equal(syscall(SYS_rt_tgsigqueueinfo, getpid(), ppl_hal_task_id(), number, &info), 0);
}

static void set_blocked(int how, int number)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    pthread_sigmask(how, &set, NULL);
}

static void timers_of_both_clocks_bring_their_cookie(void **state)
{
    assert_int_equal(ppl_hal_signal_claim(SIGPROF, PPL_HAL_FROM_TIMER, our_handler), 0);
    for (int clock = PPL_HAL_TIMER_CPU; clock <= PPL_HAL_TIMER_REAL; clock++) {
        ours.calls = 0;
        int timer = ppl_hal_timer_open(clock, ppl_hal_task_id(), SIGPROF, -7 - clock);
        assert_int_equal(ppl_hal_timer_set(timer, 1000000), 0);
        while (ours.calls < 2)
            sched_yield();
        ppl_hal_timer_close(timer);
        assert_int_equal(ours.source, -7 - clock);
        assert_true(ours.has_context && ours.others_blocked && !ours.faults_blocked);
        assert_int_equal(ppl_hal_timer_set(timer, 0), -EINVAL);
    }
    ppl_hal_signal_release(SIGPROF, PPL_HAL_FROM_TIMER);
    assert_int_equal(ppl_hal_timer_open(PPL_HAL_TIMER_REAL, getppid(), SIGPROF, 0), -EINVAL);
}

static void a_descriptor_s_signal_names_it_and_leaves_errno_alone(void **state)
{
    int number = ppl_hal_overflow_signal(), ends[2];
    assert_int_equal(ppl_hal_signal_claim(number, PPL_HAL_FROM_DESCRIPTOR, our_handler), 0);
    assert_int_equal(pipe(ends), 0);
    fcntl(ends[0], F_SETOWN, getpid());
    fcntl(ends[0], F_SETSIG, number);
    fcntl(ends[0], F_SETFL, O_ASYNC);
    errno = 0;
    assert_int_equal(write(ends[1], "x", 1), 1);
    assert_int_equal(errno, 0);
    close(ends[0]);
    close(ends[1]);
    ppl_hal_signal_release(number, PPL_HAL_FROM_DESCRIPTOR);
    assert_int_equal(ours.calls, 1);
    assert_int_equal(ours.source, ends[0]);
}

static void other_senders_reach_the_program_s_handler(void **state)
{
    signal(SIGPROF, plain_handler);
    ppl_hal_signal_claim(SIGPROF, PPL_HAL_FROM_TIMER, our_handler);
    raise(SIGPROF);
    assert_int_equal(programs.calls, 1);
    assert_false(programs.others_blocked);

    /* It installs another between two claims, and has a timer of its own. */
    struct sigaction detailed = {.sa_sigaction = detailed_handler, .sa_flags = SA_SIGINFO};
    sigaction(SIGPROF, &detailed, NULL);
    ppl_hal_signal_claim(SIGPROF, PPL_HAL_FROM_TIMER, our_handler);
    send_as_timer(SIGPROF, (union sigval){.sival_int = 5});
    assert_int_equal(programs.source, 5);
    assert_int_equal(ours.calls, 0);

    ppl_hal_signal_release(SIGPROF, PPL_HAL_FROM_TIMER);
    send_as_timer(SIGPROF, ppl_timer_value(5));
    assert_int_equal(ours.calls, 1);
    ppl_hal_signal_release(SIGPROF, PPL_HAL_FROM_TIMER);
    assert_ptr_equal(signal(SIGPROF, SIG_DFL), detailed_handler);
}

/* By default the signal would end the program. */
static void the_last_release_discards_what_is_pending(void **state)
{
    ppl_hal_signal_claim(SIGPROF, PPL_HAL_FROM_TIMER, our_handler);
    raise(SIGPROF);
    set_blocked(SIG_BLOCK, SIGPROF);
    send_as_timer(SIGPROF, ppl_timer_value(1));
    ppl_hal_signal_release(SIGPROF, PPL_HAL_FROM_TIMER);
    set_blocked(SIG_UNBLOCK, SIGPROF);
    assert_int_equal(ours.calls, 0);
    assert_ptr_equal(signal(SIGPROF, SIG_DFL), SIG_DFL);
}

static void a_handler_installed_after_the_claim_outlives_the_release(void **state)
{
    ppl_hal_signal_claim(SIGPROF, PPL_HAL_FROM_TIMER, our_handler);
    signal(SIGPROF, plain_handler);
    ppl_hal_signal_release(SIGPROF, PPL_HAL_FROM_TIMER);
    assert_ptr_equal(signal(SIGPROF, SIG_DFL), plain_handler);
}

static void signals_that_cannot_be_caught_are_refused(void **state)
{
    const int numbers[] = {-1, 0, SIGKILL, 1000};
    for (size_t i = 0; i < LENGTH(numbers); i++)
        assert_int_equal(ppl_hal_signal_claim(numbers[i], PPL_HAL_FROM_TIMER, our_handler),
                         -EINVAL);
}

static void an_imitation_is_like_a_signal(void **state)
{
    errno = 0;
    ppl_hal_signal_imitate(our_handler);
    assert_int_equal(errno, 0);
    assert_true(ours.calls == 1 && ours.has_context && ours.others_blocked);
    assert_false(is_blocked(SIGUSR2));
}

int main(void)
{
#ifdef __SANITIZE_THREAD__
    skip_program("ThreadSanitizer delivers signals itself, late and with its own mask");
#endif
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(timers_of_both_clocks_bring_their_cookie, forget_calls),
        cmocka_unit_test_setup(a_descriptor_s_signal_names_it_and_leaves_errno_alone, forget_calls),
        cmocka_unit_test_setup(other_senders_reach_the_program_s_handler, forget_calls),
        cmocka_unit_test_setup(the_last_release_discards_what_is_pending, forget_calls),
        cmocka_unit_test(a_handler_installed_after_the_claim_outlives_the_release),
        cmocka_unit_test(signals_that_cannot_be_caught_are_refused),
        cmocka_unit_test_setup(an_imitation_is_like_a_signal, forget_calls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
