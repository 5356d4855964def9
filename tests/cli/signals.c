/* What reaches the command when run or stat, or their process group, gets a signal. */
#include "support/shell.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

/* papillon, as the leader of a job, with a command that names each signal that it handles. */
static struct {
    pid_t pid;
    int to, from;
} job;

static int next_signal(void)
{
    unsigned char number;
    assert_int_equal(read(job.from, &number, 1), 1);
    return number;
}

static void start(const char *verb, const char *wrapper)
{
    int input[2], output[2];
    char line[256];
    snprintf(line, sizeof line, "exec papillon %s %s workload signals all 2>/dev/null", verb,
             wrapper);
    assert_int_equal(pipe(input) + pipe(output), 0);
    if ((job.pid = fork()) == 0) {
        setpgid(0, 0);
        for (int number = 1; number < NSIG; number++)
            signal(number, SIG_DFL);
        dup2(input[0], STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        close(input[1]);
        _exit(execl("/bin/sh", "sh", "-c", line, NULL));
    }
    close(input[0]);
    close(output[1]);
    job.to = input[1];
    job.from = output[0];
    assert_int_equal(next_signal(), 0);
}

/* papillon takes the lowest signal first, so whatever else it has to pass on comes before this. */
static void assert_nothing_more_comes(void)
{
    kill(job.pid, SIGRTMIN + 9);
    assert_int_equal(next_signal(), SIGRTMIN + 9);
}

static void finish(void)
{
    int status;
    assert_nothing_more_comes();
    close(job.to);
    assert_int_equal(waitpid(job.pid, &status, 0), job.pid);
    assert_int_equal(status, 0);
    assert_int_equal(kill(-job.pid, 0), -1);
    close(job.from);
}

static void suspend(pid_t whom, int number)
{
    int status;
    kill(whom, number);
    assert_int_equal(waitpid(job.pid, &status, WUNTRACED), job.pid);
    assert_true(WIFSTOPPED(status));
}

static void a_signal_to_the_group_is_handled_once(void **state)
{
    const int signals[] = {SIGTERM, SIGUSR1, SIGHUP, SIGINT, SIGALRM, SIGRTMIN + 1};
    for (int verb = 0; verb < 2; verb++) {
        start(verb ? "stat" : "run", "");
        for (size_t i = 0; i < LENGTH(signals); i++) {
            /* Meanwhile a second one could not merge with the first. */
            suspend(job.pid, SIGSTOP);
            kill(-job.pid, signals[i]);
            assert_int_equal(next_signal(), signals[i]);
            kill(job.pid, SIGCONT);
            assert_nothing_more_comes();
        }
        kill(job.pid, SIGTERM);
        assert_int_equal(next_signal(), SIGTERM);
        finish();
    }
}

static void papillon_outlives_and_passes_on_what_it_gets_alone(void **state)
{
    static const int signals[] = {SIGHUP,  SIGINT,  SIGQUIT,   SIGABRT, SIGUSR1, SIGUSR2, SIGPIPE,
                                  SIGALRM, SIGTERM, SIGVTALRM, SIGXCPU, SIGXFSZ, SIGPWR,  SIGSYS};
    start("run", "");
    for (size_t i = 0; i < LENGTH(signals); i++) {
        kill(job.pid, signals[i]);
        assert_int_equal(next_signal(), signals[i]);
    }
    finish();
}

static void a_signal_to_all_that_are_named_papillon_is_passed_on(void **state)
{
    start("run", "");
    assert_runs("for p in /proc/[0-9]*; do [ \"$(cut -d' ' -f5 $p/stat)\" = %d ] && "
                "grep -q papillon $p/comm $p/cmdline && echo ${p##*/}; done; true",
                job.pid);
    assert_int_equal(occurrences(last.out, "\n"), 1);
    finish();
}

static void a_command_that_has_left_the_group_gets_the_groups_signal(void **state)
{
    start("run", "setsid");
    kill(-job.pid, SIGUSR1);
    assert_int_equal(next_signal(), SIGUSR1);
    finish();
}

static void the_job_stops_and_continues_as_one(void **state)
{
    start("run", "");
    suspend(-job.pid, SIGTSTP);
    kill(-job.pid, SIGCONT);
    finish();
}

static void a_signal_that_ends_the_command_ends_the_repeats(void **state)
{
    assert_status(128 + SIGALRM,
                  "papillon stat -r 3 sh -c 'sh -c \"kill -ALRM $PPID\"; exec sleep 20'");
    assert_contains(last.err, "stopped after 1 of 3 runs");
}

static void a_reader_that_has_gone_ends_papillon_quietly(void **state)
{
    assert_runs(
        "mkfifo gone; (env --default-signal papillon stat -e rusage:::cpu_time --format csv "
        "cat gone; echo $? >status) | (exec <&-; : >gone); cat status");
    assert_string_equal(last.out, "141\n");
    assert_string_equal(last.err, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_signal_to_the_group_is_handled_once),
        cmocka_unit_test(papillon_outlives_and_passes_on_what_it_gets_alone),
        cmocka_unit_test(a_signal_to_all_that_are_named_papillon_is_passed_on),
        cmocka_unit_test(a_command_that_has_left_the_group_gets_the_groups_signal),
        cmocka_unit_test(the_job_stops_and_continues_as_one),
        cmocka_unit_test(a_signal_that_ends_the_command_ends_the_repeats),
        cmocka_unit_test(a_reader_that_has_gone_ends_papillon_quietly),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
