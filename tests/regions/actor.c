/*
 * A program on the scripted simulator that does what its arguments say.
 *
 *   +NAME  -NAME  ?NAME    begin, end or read a region; @N is a name of N bytes, @i the turn
 *   stop                   PAPI_hl_stop
 *   =N                     the call before gave N; without this it must have given PAPI_OK
 *   N                      work for N ns: 2 N cycles, N instructions of which half are flops
 *   repeat N [ ... ]   thread [ ... ]   stuck [ ... ]   fork [ ... ]   at-exit [ ... ]
 *   busy [ ... ]           a thread that goes on repeating the block; a stuck one does it once
 *
 * The rest are in the table of words.
 */
#include <errno.h>
#include <papi.h>
#include <papillon.h>
#include <papillon_sim.h>
#include <pthread.h>
#include <sde_lib.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static __thread int status;
static __thread long turn;
static sem_t arrived, resumed[8];
static char **at_exit;
static double level;

static void act(char **words);

static long number(const char *text)
{
    return strtol(text, NULL, 10);
}

static void check(int expected, const char *where)
{
    if (status != expected) {
        fprintf(stderr, "actor: %d, not %d, from %s: %s\n", status, expected, where,
                papillon_last_error());
        _exit(99);
    }
    status = PAPI_OK;
}

static void work(long ns)
{
    papillon_sim_work_t work = {0};
    work.count[PAPILLON_SIM_NANOSECONDS] = ns;
    work.count[PAPILLON_SIM_OTHER_INSTRUCTIONS] = ns - ns / 2;
    work.count[PAPILLON_SIM_FP(PAPILLON_SIM_FP_ADD, PAPILLON_SIM_DOUBLE, PAPILLON_SIM_SCALAR)] =
        ns / 2;
    status = papillon_sim_run(&work);
}

static void call_region(char sign, const char *name)
{
    char made[8192] = "";
    if (strcmp(name, "@i") == 0)
        snprintf(made, sizeof made, "r%ld", turn);
    else if (name[0] == '@')
        memset(made, 'n', number(name + 1));
    name = strcmp(name, "NULL") == 0 ? NULL : name[0] == '@' ? made : name;
    status = (sign == '+'   ? PAPI_hl_region_begin
              : sign == '-' ? PAPI_hl_region_end
                            : PAPI_hl_read)(name);
}

/* ---- Blocks ---- */

static char **after_block(char **words)
{
    for (int depth = 0; (depth += !strcmp(*words, "[") - !strcmp(*words, "]")) > 0;)
        words++;
    return words + 1;
}

static void *act_and_end(void *block)
{
    act(block);
    return NULL;
}

static void *act_and_stay(void *block)
{
    act(block);
    sem_post(&arrived);
    for (;;)
        pause();
}

static void *act_meanwhile(void *block)
{
    act(block);
    sem_post(&arrived);
    for (int i = 0; i < 2000; i++)
        act(block);
    return NULL;
}

static void act_at_exit(void)
{
    act(at_exit);
}

static void run_block(const char *kind, char **block)
{
    pthread_t thread;
    int outcome;
    if (!strcmp(kind, "thread")) {
        pthread_create(&thread, NULL, act_and_end, block);
        pthread_join(thread, NULL);
    } else if (!strcmp(kind, "stuck") || !strcmp(kind, "busy")) {
        pthread_create(&thread, NULL, kind[0] == 's' ? act_and_stay : act_meanwhile, block);
        pthread_detach(thread);
        sem_wait(&arrived);
    } else if (!strcmp(kind, "at-exit")) {
        at_exit = block;
        atexit(act_at_exit);
    } else if (fork() == 0) {
        act(block);
        exit(0);
    } else if (wait(&outcome) > 0) {
        status = outcome;
    }
}

/* ---- Words, each with one argument ---- */

static void say_handled(int signal_number)
{
    (void)signal_number;
    status = write(STDOUT_FILENO, "handled\n", 8) != 8;
}

static void say_handled_with_info(int signal_number, siginfo_t *info, void *context)
{
    (void)info, (void)context;
    say_handled(signal_number);
}

static void set_disposition(const char *how)
{
    struct sigaction action = {.sa_handler = strcmp(how, "ignore") ? say_handled : SIG_IGN};
    if (!strcmp(how, "once"))
        action = (struct sigaction){.sa_sigaction = say_handled_with_info,
                                    .sa_flags = SA_SIGINFO | SA_RESETHAND};
    sigaction(SIGTERM, &action, NULL);
}

static void say_value(int signal_number, siginfo_t *info, void *context)
{
    (void)context;
    char line[32];
    int length = sprintf(line, "%d with %d\n", signal_number, info->si_value.sival_int);
    status = write(STDOUT_FILENO, line, length) != length;
}

static void on_signal(const char *text)
{
    sigaction((int)number(text),
              &(struct sigaction){.sa_sigaction = say_value, .sa_flags = SA_SIGINFO}, NULL);
}

static void raise_signal(const char *text)
{
    raise((int)number(text));
}

static void kill_parent(const char *text)
{
    /* From a third process: papillon does not pass a signal back to its sender. */
    pid_t parent = getppid();
    if (fork() == 0)
        _exit(kill(parent, (int)number(text)));
    for (;;)
        pause();
}

static void interrupt(void *what)
{
    if (!strcmp(what, "begin"))
        printf("nested %d\n", PAPI_hl_region_begin("nested"));
    else if (!strcmp(what, "users"))
        for (int i = 0; i < 2; i++)
            sigqueue(getpid(), i ? SIGUSR2 : SIGUSR1, (union sigval){.sival_int = 7});
    else
        raise(SIGTERM);
}

static void during_read(const char *what)
{
    papillon_sim_during(PAPILLON_SIM_PERF_READ, 1, interrupt, (void *)what);
}

/* NSxRATE: for so long, RATE stores a ns and three times as many loads. */
static void access_memory(const char *ns_and_rate)
{
    char *rest;
    long ns = strtol(ns_and_rate, &rest, 10), rate = number(rest + 1);
    papillon_sim_work_t work = {.count[PAPILLON_SIM_NANOSECONDS] = ns};
    work.count[PAPILLON_SIM_LOADS] = 3 * rate * ns;
    work.count[PAPILLON_SIM_STORES] = rate * ns;
    status = papillon_sim_run(&work);
}

static void fail_read(const char *nth)
{
    papillon_sim_set_user_reads(0);
    papillon_sim_fail(PAPILLON_SIM_PERF_READ, number(nth), EIO);
}

static void fail_allocation(const char *nth)
{
    papillon_sim_fail(PAPILLON_SIM_ALLOCATE, number(nth), 0);
}

static void fail_open(const char *nth)
{
    papillon_sim_fail(PAPILLON_SIM_PERF_OPEN, number(nth), EMFILE);
}

static void set_machine(const char *what)
{
    if (!strcmp(what, "no-pmu"))
        papillon_sim_set_pmu(0);
    else if (!strcmp(what, "no-perf"))
        papillon_sim_set_paranoid(3);
    else
        papillon_sim_take_counters(number(what));
}

/* Runs a set of the program's own, which gets the lowest free handle. */
static void count_own(const char *event)
{
    int set = PAPI_NULL;
    PAPI_library_init(PAPI_VER_CURRENT);
    if (!(status = PAPI_create_eventset(&set)) && !(status = PAPI_add_named_event(set, event)))
        status = PAPI_start(set);
}

static void call_papi(const char *what)
{
    float real, virtual, ipc;
    long long instructions;
    if (!strcmp(what, "shutdown"))
        PAPI_shutdown();
    else if (!strcmp(what, "all-modes") && PAPI_library_init(PAPI_VER_CURRENT) > 0)
        status = PAPI_set_domain(PAPI_DOM_ALL);
    else if (!strcmp(what, "unregister"))
        status = PAPI_unregister_thread();
    else
        status = PAPI_ipc(&real, &virtual, &instructions, &ipc);
}

/* sde:::Actor::level is a double, and sde:::Actor::series a recorder. */
static void set_level(const char *text)
{
    static papi_handle_t library;
    void *recorder;
    if (!library) {
        library = papi_sde_init("Actor");
        papi_sde_register_counter(library, "level", PAPI_SDE_INSTANT, PAPI_SDE_double, &level);
        papi_sde_create_recorder(library, "series", sizeof level, NULL, &recorder);
    }
    level = strtod(text, NULL);
}

/* sde:::Actor::tasks is a counter. */
static void add_tasks(const char *count)
{
    static void *counter;
    if (!counter)
        papi_sde_create_counter(papi_sde_init("Actor"), "tasks", PAPI_SDE_DELTA, &counter);
    papi_sde_inc_counter(counter, number(count));
}

/* Time and cycles pass, without instructions. */
static void stall(const char *ns)
{
    status =
        papillon_sim_run(&(papillon_sim_work_t){.count[PAPILLON_SIM_NANOSECONDS] = number(ns)});
}

static void take_interrupts(const char *count)
{
    status =
        papillon_sim_run(&(papillon_sim_work_t){.count[PAPILLON_SIM_INTERRUPTS] = number(count)});
}

static void bind_to(const char *cpu)
{
    status = papillon_sim_bind(number(cpu));
}

/* A stuck thread lets its parent go on, until that resumes it by the same number. */
static void yield(const char *slot)
{
    sem_post(&arrived);
    sem_wait(&resumed[number(slot)]);
}

static void resume(const char *slot)
{
    sem_post(&resumed[number(slot)]);
    sem_wait(&arrived);
}

/* The actor is its own OpenMP runtime. */
static __thread int is_in_block;

int omp_in_parallel(void)
{
    return is_in_block;
}

static void set_parallel(const char *text)
{
    is_in_block = (int)number(text);
}

static void run_shell(const char *command)
{
    status = system(command);
}

static void change_folder(const char *path)
{
    status = chdir(path);
}

static void limit_files(const char *bytes)
{
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){number(bytes), number(bytes)});
}

static void print_figure(const char *what)
{
    printf("%s %llu\n", what,
           !strcmp(what, "faults")
               ? papillon_sim_clear_faults()
               : (unsigned long long)papillon_sim_call_count(PAPILLON_SIM_ALLOCATE));
}

static void leave(const char *text)
{
    exit((int)number(text));
}

static const struct word {
    const char *name;
    void (*act)(const char *argument);
} table[] = {
    {"on-term", set_disposition},
    {"on-signal", on_signal},
    {"raise", raise_signal},
    {"kill-parent", kill_parent},
    {"during-read", during_read},
    {"access", access_memory},
    {"fail-read", fail_read},
    {"fail-allocation", fail_allocation},
    {"fail-open", fail_open},
    {"machine", set_machine},
    {"count", count_own},
    {"papi", call_papi},
    {"level", set_level},
    {"sh", run_shell},
    {"cd", change_folder},
    {"limit", limit_files},
    {"print", print_figure},
    {"exit", leave},
    {"add", add_tasks},
    {"stall", stall},
    {"interrupts", take_interrupts},
    {"bind", bind_to},
    {"parallel", set_parallel},
    {"yield", yield},
    {"resume", resume},
};

static char **act_once(char **words)
{
    const char *word = *words++;
    for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
        if (!strcmp(word, table[i].name)) {
            table[i].act(*words);
            return words + 1;
        }
    }
    if (!strcmp(word, "repeat")) {
        for (long i = 0; i < number(words[0]); i++) {
            turn = i;
            act(words + 2);
        }
        return after_block(words + 1);
    }
    if (*words && !strcmp(*words, "[")) {
        run_block(word, words + 1);
        return after_block(words);
    }
    if (strchr("+-?", word[0]))
        call_region(word[0], word + 1);
    else if (!strcmp(word, "stop"))
        status = PAPI_hl_stop();
    else
        work(number(word));
    return words;
}

static void act(char **words)
{
    while (*words && strcmp(*words, "]") != 0) {
        const char *word = *words;
        words = act_once(words);
        int expected = PAPI_OK;
        if (*words && **words == '=') {
            expected = !strcmp(*words, "=any") ? status : (int)number(*words + 1);
            words++;
        }
        check(expected, word);
    }
}

int main(int argc, char **argv)
{
    (void)argc;
    sem_init(&arrived, 0, 0);
    for (size_t i = 0; i < sizeof resumed / sizeof *resumed; i++)
        sem_init(&resumed[i], 0, 0);
    papillon_sim_reset(NULL, "scripted");
    act(argv + 1);
    return 0;
}
