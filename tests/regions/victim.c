/*
 * A program on the production library that gets into trouble inside the region "main", after one
 * visit to "step". Its first argument names the trouble, and the second is a number for it.
 */
#include <papi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static int number;
static volatile sig_atomic_t handled;
static char *volatile page;
static void (*earlier_handler)(int);

static void require(int condition)
{
    if (!condition)
        _exit(99);
}

static void visit(const char *name)
{
    require(PAPI_hl_region_begin(name) == PAPI_OK && PAPI_hl_region_end(name) == PAPI_OK);
}

/* ---- Handlers ---- */

static void count(int signal_number)
{
    (void)signal_number;
    handled++;
}

static void leave_at_once(int signal_number)
{
    _exit(signal_number);
}

/* As those of gfortran and Open MPI do after their backtrace. */
static void give_up(int signal_number)
{
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void mend(int signal_number)
{
    count(signal_number);
    mprotect(page, 1, PROT_WRITE); /* NOLINT(bugprone-signal-handler,cert-sig30-c) */
}

/* As MPICH's does. */
static void pass_on(int signal_number)
{
    count(signal_number);
    earlier_handler(signal_number);
}

/* ---- Troubles ---- */

static void send(void)
{
    kill(getpid(), number);
}

static void send_often(void)
{
    for (int i = 0; i < 100; i++) {
        raise(number);
        visit("later");
    }
    printf("handled %d\n", handled);
    fflush(stdout);
    _exit(0);
}

static void fault(void)
{
    page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *(volatile char *)page = 1;
    printf("handled %d\n", handled);
}

static void fault_in_a_call(void)
{
    PAPI_hl_region_begin(mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

static void chain(void)
{
    earlier_handler = signal(number, pass_on);
    raise(number);
    printf("handled %d\n", handled);
}

static void *end_process(void *unused)
{
    visit("small");
    if (number)
        raise(number);
    exit(3);
    return unused;
}

static void end_on_a_small_stack(void)
{
    pthread_t thread;
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, PTHREAD_STACK_MIN);
    require(pthread_create(&thread, &small, end_process, NULL) == 0);
    pthread_join(thread, NULL);
}

static void write_a_file(void)
{
    FILE *file = fopen("own", "w");
    PAPI_hl_region_end("never begun");
    require(file && fputs("the program's\n", file) >= 0 && fclose(file) == 0);
}

static void visit_often(void)
{
    for (int i = 0; i < number; i++)
        visit("often");
}

static void break_the_pipes(void)
{
    int ends[2];
    require(pipe(ends) == 0 && close(ends[0]) == 0);
    dup2(ends[1], STDOUT_FILENO);
    dup2(ends[1], STDERR_FILENO);
    PAPI_hl_region_end("never begun");
    if (number)
        puts("the program's");
}

static pthread_barrier_t all_there;

static void *visit_and_wait(void *unused)
{
    visit("crowd");
    pthread_barrier_wait(&all_there);
    return pause() ? unused : NULL;
}

/* It ends without a descriptor to spare. */
static void count_files_beside_a_crowd(void)
{
    pthread_t thread;
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 256 << 10);
    pthread_barrier_init(&all_there, NULL, number + 1);
    for (int i = 0; i < number; i++)
        require(pthread_create(&thread, &small, visit_and_wait, NULL) == 0);
    pthread_barrier_wait(&all_there);
    int files = 0;
    while (fopen("/dev/null", "r"))
        files++;
    printf("%d\n", files);
}

static void allocate_after_visits(void)
{
    for (int i = 0; i < 300000; i++) {
        require(PAPI_hl_region_begin("outer") == PAPI_OK);
        visit("inner");
        require(PAPI_hl_read("outer") == PAPI_OK && PAPI_hl_region_end("outer") == PAPI_OK);
    }
    require(mmap(NULL, (size_t)number << 20, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) !=
            MAP_FAILED);
}

static void *visit_without_end(void *unused)
{
    for (;; usleep(100))
        visit("busy");
    return unused;
}

/* Its sleep must not be interrupted. */
static void wait_until_saved(void)
{
    pthread_t thread;
    require(!number || pthread_create(&thread, NULL, visit_without_end, NULL) == 0);
    for (int round = 0; round < 2; round++) {
        visit(round ? "last" : "earlier");
        while (system(round ? "grep -qs ':.last' papi_hl_output/*" : "test -d papi_hl_output"))
            require(usleep(10000) == 0);
    }
}

static void die_once_saved(void)
{
    wait_until_saved();
    raise(SIGKILL);
}

static void leave_thread(void)
{
    puts("the program's");
    pthread_exit(NULL);
}

static const struct trouble {
    const char *name;
    void (*act)(void);
    void (*handler)(int); /* of the signal with that number, from the start */
} troubles[] = {
    {"signal", send, NULL},
    {"ignored", send, SIG_IGN},
    {"handler-exits", send, leave_at_once},
    {"handler-gives-up", send, give_up},
    {"often", send_often, count},
    {"fault", fault, NULL},
    {"fault-mended", fault, mend},
    {"fault-in-call", fault_in_a_call, NULL},
    {"abort", abort, NULL},
    {"chain", chain, NULL},
    {"small-stack", end_on_a_small_stack, NULL},
    {"file", write_a_file, NULL},
    {"visits", visit_often, NULL},
    {"crowd", count_files_beside_a_crowd, NULL},
    {"memory", allocate_after_visits, NULL},
    {"saved", wait_until_saved, NULL},
    {"killed", die_once_saved, NULL},
    {"thread-exit", leave_thread, NULL},
    {"pipes", break_the_pipes, NULL},
};

int main(int argc, char **argv)
{
    const struct trouble *trouble = troubles;
    while (strcmp(trouble->name, argv[1]) != 0)
        trouble++;
    number = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
    /* Whatever the sanitizers, or whoever runs the tests, have chosen. */
    for (int i = 1; i < NSIG; i++)
        signal(i, i == number && trouble->handler ? trouble->handler : SIG_DFL);
    if (getenv("FROM_THE_START"))
        trouble->act();
    require(PAPI_hl_region_begin("main") == PAPI_OK);
    visit("step");
    trouble->act();
    require(PAPI_hl_region_end("main") == PAPI_OK);
    return 0;
}
