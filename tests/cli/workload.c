/*
 * Commands for the tests to count.
 *
 *   workload faults N        N page faults: half here, a quarter in a thread, a quarter in a child
 *   workload spin MS         that much CPU time
 *   workload hold N CMD...   runs CMD while N counters of CPU 0 are taken
 *   workload use MIB         touches that much memory
 *   workload no-perf CMD...  runs CMD where perf_event_open is forbidden, as in many containers
 *   workload as ID CMD...    runs CMD as that user and group
 *   workload peak CMD...     runs CMD, and prints its peak memory in KiB on stderr
 *   workload terminal CMD... runs CMD on a terminal of 8 rows, and prints what it showed
 *   workload signals all     writes a byte 0, and then each signal's number, until its input ends
 */
#include "../perf/own_pmu.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static void *touch(void *pages)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    volatile char *memory =
        mmap(NULL, page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (size_t i = 0; i < (size_t)pages; i++) {
        *memory = 1;
        madvise((void *)memory, page, MADV_DONTNEED);
    }
    return NULL;
}

static int fault(size_t pages)
{
    pid_t child = fork();
    if (child == 0) {
        touch((void *)(pages / 4));
        _exit(0);
    }
    pthread_t thread;
    if (child < 0 || pthread_create(&thread, NULL, touch, (void *)(pages / 4)) != 0)
        return 1;
    touch((void *)(pages / 2));
    return pthread_join(thread, NULL) != 0 || wait(NULL) != child;
}

static int spin(long milliseconds)
{
    while (clock() < milliseconds * (CLOCKS_PER_SEC / 1000))
        for (volatile int i = 0; i < 10000; i++)
            continue;
    return 0;
}

static int use_memory(size_t bytes)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE;
    return bytes && mmap(NULL, bytes, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED;
}

static int run_without_perf(char **command)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof rules / sizeof rules[0], rules};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0)
        execvp(command[0], command);
    return 77;
}

static int run_beside_counters(long count, char **command)
{
    while (count-- > 0)
        if (fcntl(take_counter((int)count), F_SETFD, 0) < 0)
            return 1;
    return execvp(command[0], command);
}

static int run_as(int id, char **command)
{
    return setgroups(0, NULL) || setgid(id) || setuid(id) || execvp(command[0], command);
}

static int print_peak(char **command)
{
    int status;
    struct rusage usage;
    if (fork() == 0)
        _exit(execvp(command[0], command));
    return wait3(&status, 0, &usage) < 0 || status || fprintf(stderr, "%ld\n", usage.ru_maxrss) < 0;
}

static int run_on_terminal(char **command)
{
    int screen = posix_openpt(O_RDWR | O_NOCTTY), status;
    if (screen < 0 || unlockpt(screen) || ioctl(screen, TIOCSWINSZ, &(struct winsize){8, 200}))
        return 77;
    int terminal = open(ptsname(screen), O_RDWR | O_NOCTTY);
    if (fork() == 0 && dup2(terminal, STDOUT_FILENO) > 0 && dup2(terminal, STDERR_FILENO) > 0)
        _exit(execvp(command[0], command));
    close(terminal);
    char bytes[4096];
    for (ssize_t count; (count = read(screen, bytes, sizeof bytes)) > 0;)
        fwrite(bytes, 1, count, stdout);
    return wait(&status) < 0 || status;
}

static void echo_signal(int number)
{
    if (write(STDOUT_FILENO, &(char){(char)number}, 1) != 1)
        _exit(1);
}

static int echo_signals(void)
{
    struct sigaction action = {.sa_handler = echo_signal, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    for (int number = 1; number < NSIG; number++)
        if (number != SIGCONT && number != SIGTSTP)
            sigaction(number, &action, NULL);
    echo_signal(0);
    return read(STDIN_FILENO, &(char){0}, 1) != 0;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    if (!strcmp(argv[1], "no-perf"))
        return run_without_perf(argv + 2);
    if (!strcmp(argv[1], "as"))
        return run_as((int)strtol(argv[2], NULL, 10), argv + 3);
    if (!strcmp(argv[1], "peak"))
        return print_peak(argv + 2);
    if (!strcmp(argv[1], "terminal"))
        return run_on_terminal(argv + 2);
    if (!strcmp(argv[1], "signals"))
        return echo_signals();
    long amount = strtol(argv[2], NULL, 10);
    if (!strcmp(argv[1], "hold"))
        return run_beside_counters(amount, argv + 3);
    if (!strcmp(argv[1], "use"))
        return use_memory((size_t)amount << 20);
    return strcmp(argv[1], "faults") == 0 ? fault((size_t)amount) : spin(amount);
}
