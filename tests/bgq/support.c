#include "support.h"

#include <pthread.h>
#include <semaphore.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static struct worker {
    pthread_t thread;
    sem_t asked, answered;
    int is_hired, result;
    int (*function)(long, long, long);
    long arguments[3];
    char error[512];
} workers[4];

static void wait_for(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0)
        continue;
}

static void *serve(void *argument)
{
    struct worker *self = argument;
    for (wait_for(&self->asked); self->function; wait_for(&self->asked)) {
        self->result = self->function(self->arguments[0], self->arguments[1], self->arguments[2]);
        snprintf(self->error, sizeof self->error, "%s", papillon_last_error());
        sem_post(&self->answered);
    }
    return NULL;
}

int call_on(struct worker *worker, void (*function)(void), long a, long b, long c)
{
    worker->function = (int (*)(long, long, long))function;
    memcpy(worker->arguments, (long[]){a, b, c}, sizeof worker->arguments);
    sem_post(&worker->asked);
    wait_for(&worker->answered);
    return worker->result;
}

const char *error_of(const struct worker *worker)
{
    return worker->error;
}

struct worker *hire(unsigned cpu)
{
    struct worker *worker = workers;
    while (worker->is_hired)
        worker++;
    worker->is_hired = 1;
    sem_init(&worker->asked, 0, 0);
    sem_init(&worker->answered, 0, 0);
    OK(pthread_create(&worker->thread, NULL, serve, worker));
    OK(ON(worker, papillon_sim_bind, cpu));
    return worker;
}

void dismiss(struct worker *worker)
{
    worker->function = NULL;
    sem_post(&worker->asked);
    pthread_join(worker->thread, NULL);
    worker->is_hired = 0;
}

int init_bgpm(void)
{
    Bgpm_PrintOnError(0);
    Bgpm_ExitOnError(0);
    return Bgpm_Init(BGPM_MODE_SWDISTRIB);
}

static int new_node(void)
{
    return papillon_sim_reset("bgq", "scripted") || papillon_sim_bind(0);
}

int set_up_bgpm(void **state)
{
    (void)state;
    return new_node() || init_bgpm();
}

/* BGPM is left as it comes, so that any error that reaches it ends the test program. */
int set_up_papi(void **state)
{
    (void)state;
    overflows = (struct overflows){0};
    return new_node() || PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT;
}

int tear_down(void **state)
{
    (void)state;
    papillon_sim_clear_faults();
    PAPI_shutdown();
    for (size_t i = 0; i < LENGTH(workers); i++)
        if (workers[i].is_hired)
            dismiss(&workers[i]);
    return unsetenv("BG_PROCESSESPERNODE");
}

int bgpm_set_of(const unsigned *ids)
{
    int set = Bgpm_CreateEventSet();
    for (; set >= 0 && *ids; ids++) {
        int refusal = Bgpm_AddEvent(set, *ids);
        if (refusal)
            return refusal;
    }
    return set;
}

uint64_t bgpm_count(int set, unsigned index)
{
    uint64_t value = 0;
    OK(Bgpm_ReadEvent(set, index, &value));
    return value;
}

int run_apart(void (*body)(void), char *output, size_t size)
{
    FILE *log = tmpfile();
    assert_non_null(log);
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        dup2(fileno(log), STDOUT_FILENO);
        dup2(fileno(log), STDERR_FILENO);
        new_node();
        body();
        fflush(NULL);
        _exit(0);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    rewind(log);
    output[fread(output, 1, size - 1, log)] = '\0';
    fclose(log);
    return status;
}

int event_set_of(const char *const *names, int multiplexed)
{
    int set = PAPI_NULL;
    int result = PAPI_create_eventset(&set);
    if (!result && multiplexed)
        result = PAPI_set_multiplex(set);
    for (; !result && *names; names++)
        result = PAPI_add_named_event(set, *names);
    return result ? result : set;
}

int code_of(const char *name)
{
    int code = 0;
    return PAPI_event_name_to_code(name, &code) == PAPI_OK ? code : 0;
}

__thread struct overflows overflows;

void note_overflow(int set, void *address, long long vector, void *context)
{
    (void)context;
    int events[64], count = 64;
    if (PAPI_get_overflow_event_index(set, vector, events, &count) == PAPI_OK)
        for (int i = 0; i < count; i++)
            overflows.of_event[events[i]]++;
    overflows.calls++;
    overflows.vector = vector;
    overflows.address = address;
}

int arm(int set, const char *name, int threshold)
{
    return PAPI_overflow(set, code_of(name), threshold, 0, note_overflow);
}

int work_steadily(unsigned ms)
{
    papillon_sim_work_t work = {.count = {[PAPILLON_SIM_CYCLES] = 1600000ULL * ms}};
    for (unsigned n = 1; n <= 7; n++)
        work.count[PAPILLON_SIM_INTEGER_ADDS + n - 1] = 1000ULL * n * ms;
    return papillon_sim_run(&work);
}
