/*
 * A program to profile: subject MODE AMOUNT. A unit of work is a page fault if AMOUNT ends in "f",
 * which makes the samples the same on every run, and otherwise a thousand turns of a loop.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define APART __attribute__((noinline))

static long amount;
static int does_fault;
static char **arguments;

static inline __attribute__((always_inline)) void work(long units)
{
    if (!does_fault) {
        for (long i = 0; i < 1000 * units; i++)
            __asm__ volatile("");
        return;
    }
    size_t page = (size_t)getpagesize();
    volatile char *memory =
        mmap(NULL, page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (long i = 0; i < units; i++) {
        *memory = 1;
        madvise((void *)memory, page, MADV_DONTNEED);
    }
}

static APART void in_main(void)
{
    work(5 * amount);
}

static APART void *in_thread(void *unused)
{
    work(3 * amount);
    return unused;
}

static APART void in_child(void)
{
    work(2 * amount);
}

static void shares(void)
{
    pthread_t thread;
    pid_t child = fork();
    if (child == 0) {
        in_child();
        _exit(0);
    }
    waitpid(child, NULL, 0);
    pthread_create(&thread, NULL, in_thread, NULL);
    pthread_join(thread, NULL);
    in_main();
}

static APART void descend(long depth)
{
    if (depth)
        descend(depth - 1);
    else
        work(amount);
}

static void deep(void)
{
    descend(20000);
}

static void in_handler(int number)
{
    work(amount);
}

static void handler(void)
{
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = in_handler}, NULL);
    raise(SIGUSR1);
}

/* Such a frame is found by way of a register that a callee has saved. */
static APART void aligned(void)
{
    _Alignas(64) volatile char fixed[64], varying[amount % 7 + 1];
    fixed[0] = varying[0] = 0;
    descend(fixed[0] + varying[0]);
}

static void library(void)
{
    void (*call)(void (*)(void)) =
        (void (*)(void (*)(void)))dlsym(dlopen(arguments[3], RTLD_NOW), "calling_back");
    call(in_child);
}

static void crash(void)
{
    in_child();
    abort();
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } modes[] = {{"shares", shares},   {"deep", deep},       {"handler", handler},
                 {"aligned", aligned}, {"library", library}, {"crash", crash}};
    char *end;
    amount = strtol(argv[2], &end, 10);
    does_fault = *end == 'f';
    arguments = argv;
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++)
        if (strcmp(argv[1], modes[i].name) == 0)
            modes[i].run();
    return 0;
}
