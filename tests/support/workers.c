#include "workers.h"

#include "tasks.h"

#include <papillon_sim.h>
#include <semaphore.h>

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
        snprintf(self->error, sizeof self->error, "%s", last_error());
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
    worker->thread = spawn(serve, worker);
    assert_ok(ON(worker, papillon_sim_bind, cpu));
    return worker;
}

void dismiss(struct worker *worker)
{
    worker->function = NULL;
    sem_post(&worker->asked);
    join(worker->thread);
    worker->is_hired = 0;
}

void dismiss_all(void)
{
    for (size_t i = 0; i < LENGTH(workers); i++)
        if (workers[i].is_hired)
            dismiss(&workers[i]);
}
