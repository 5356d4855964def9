/* A program whose every flop has a known line and call path: known WORK [ARGUMENT]. */
#include <dlfcn.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define APART __attribute__((noinline, used)) static

/* That many double-precision operations. The test finds a line by the word in its comment. */
#define FLOPS(count)                           \
    for (long left_ = (count); left_; left_--) \
    __asm__ volatile("addsd %%xmm0, %%xmm0" ::: "xmm0")

APART void shared(long count)
{
    FLOPS(count); /* SHARED */
}

APART void in_main(void)
{
    FLOPS(1000); /* MAIN_FIRST */
    shared(10);
    FLOPS(2000); /* MAIN_SECOND */
}

APART void *in_thread(void *unused)
{
    shared(200);
    FLOPS(400000); /* THREAD */
    return unused;
}

APART void in_child(void)
{
    shared(3000);
    FLOPS(5000); /* CHILD */
}

APART void family(char **argv)
{
    pthread_t thread;
    in_main();
    pthread_create(&thread, NULL, in_thread, NULL);
    if (fork() == 0) {
        in_child();
        execl(argv[0], argv[0], "successor", NULL);
    }
    pthread_join(thread, NULL);
    wait(NULL);
}

APART void successor(void)
{
    FLOPS(60000); /* EXEC */
}

APART void by_tail_call(void)
{
    FLOPS(1);
    shared(2);
}

static sigjmp_buf landing;

APART void leap(int number)
{
    FLOPS(number);
    siglongjmp(landing, 1);
}

APART void handler(int number)
{
    (void)number;
    shared(100);
    FLOPS(200);
}

APART void interrupted(int number)
{
    raise(number);
    FLOPS(1000);
}

/* The handlers' own stack lies above the frames that they interrupt. */
APART void leaps(void)
{
    char room[65536];
    sigaltstack(&(stack_t){.ss_sp = room, .ss_size = sizeof room}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handler}, NULL);
    sigaction(SIGUSR2, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK}, NULL);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = leap, .sa_flags = SA_ONSTACK}, NULL);
    by_tail_call();
    if (!sigsetjmp(landing, 1))
        leap(4);
    interrupted(SIGUSR1);
    interrupted(SIGUSR2);
    if (!sigsetjmp(landing, 1))
        interrupted(SIGALRM);
    shared(30);
    FLOPS(50);
}

APART void twice(int depth)
{
    if (depth)
        twice(depth - 1), twice(depth - 1);
    FLOPS(1);
}

APART void ping(int depth);

APART void pong(int depth)
{
    ping(depth);
    FLOPS(2);
}

APART void ping(int depth)
{
    if (depth)
        pong(depth - 1);
    FLOPS(1);
}

/* A chain of that many functions, each of which adds once and calls the next. */
APART void made_at_run_time(long length)
{
    static const unsigned char link[] = {0xf2, 0x0f, 0x58, 0xc0, 0xe8, 1, 0, 0, 0, 0xc3},
                               end = 0xc3;
    unsigned char *code =
        mmap(NULL, (size_t)length * sizeof link + 1, PROT_READ | PROT_WRITE | PROT_EXEC,
             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (long i = 0; i < length; i++)
        memcpy(code + i * sizeof link, link, sizeof link);
    code[length * sizeof link] = end;
    ((void (*)(void))code)();
    FLOPS(7);
}

/* Each takes the addresses of the one before. */
APART void plugins(char **paths)
{
    for (; *paths; paths++) {
        void *plugin = dlopen(*paths, RTLD_NOW);
        ((void (*)(void))dlsym(plugin, "start"))();
        dlclose(plugin);
    }
}

APART void touches_new_lines(long count)
{
    volatile char *pages =
        mmap(NULL, (size_t)count * 64, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (long i = 0; i < count; i++)
        (void)pages[i * 64]; /* MISSES */
}

static char *guarded;

static void lift_guard(int number)
{
    (void)number;
    mprotect(guarded, 1, PROT_READ);
    FLOPS(1);
}

/* A register and a flag are set before a fault and overwritten after it; the load is unused. */
APART void resumes(void)
{
    long count;
    guarded = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = lift_guard}, NULL);
    __asm__ volatile("mov $40, %k0; mov $1, %%ecx; sub $2, %%ecx; mov (%1), %%ecx; mov $0, %%ecx;"
                     "adc $1, %0; test %0, %0"
                     : "=&r"(count)
                     : "r"(guarded)
                     : "rcx", "cc");
    FLOPS(count);
}

APART void ends_by(int number)
{
    FLOPS(9000);
    if (number == SIGSEGV)
        __asm__ volatile("jmp 1f; 1: movb $0, 0");
    /* From outside, and without a system call that would bring the counts up to date. */
    if (fork() == 0)
        usleep(200000), kill(getppid(), number), _exit(0);
    for (;;)
        __asm__ volatile("");
}

int main(int argc, char **argv)
{
    int number = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
    if (!strcmp(argv[1], "family"))
        family(argv);
    else if (!strcmp(argv[1], "successor"))
        successor();
    else if (!strcmp(argv[1], "leaps"))
        leaps();
    else if (!strcmp(argv[1], "recursion"))
        twice(16), ping(50000);
    else if (!strcmp(argv[1], "made"))
        made_at_run_time(number);
    else if (!strcmp(argv[1], "plugins"))
        plugins(argv + 2);
    else if (!strcmp(argv[1], "misses"))
        touches_new_lines(number);
    else if (!strcmp(argv[1], "resume"))
        resumes();
    else
        ends_by(number);
    return 0;
}
