#include "cli/ceilings/team.h"

#include "cli/support/base.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

struct member {
    struct team *team;
    pthread_t thread;
    double *memory;
    long long start, end, running_ns;
};

struct team {
    team_job *job; /* NULL tells the threads to end */
    const void *task;
    int awaited;        /* the threads that have yet to wake for this job */
    unsigned long jobs; /* so far */
    pthread_mutex_t lock;
    pthread_cond_t has_job;
    sem_t done;
    size_t bytes;
    int count;
    struct member members[];
};

static long long cpu_time_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static bool await_job(struct team *team, unsigned long jobs_done)
{
    pthread_mutex_lock(&team->lock);
    while (team->jobs == jobs_done)
        pthread_cond_wait(&team->has_job, &team->lock);
    pthread_mutex_unlock(&team->lock);
    return team->job != NULL;
}

static void *serve(void *argument)
{
    struct member *self = argument;
    struct team *team = self->team;
    for (unsigned long jobs_done = 0; await_job(team, jobs_done); jobs_done++) {
        /* Waking takes too long and varies too much for a short trial. */
        __atomic_sub_fetch(&team->awaited, 1, __ATOMIC_RELAXED);
        while (__atomic_load_n(&team->awaited, __ATOMIC_RELAXED) > 0)
            continue;
        long long before = cpu_time_ns();
        self->start = cli_steady_ns();
        team->job(team->task, self->memory);
        self->end = cli_steady_ns();
        self->running_ns = cpu_time_ns() - before;
        sem_post(&team->done);
    }
    return NULL;
}

static int start_pinned(struct member *member, int cpu)
{
    cpu_set_t only[TEAM_MOST_CPUS / CPU_SETSIZE] = {0};
    CPU_SET_S((size_t)cpu, sizeof only, only);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setaffinity_np(&attributes, sizeof only, only);
    int error = pthread_create(&member->thread, &attributes, serve, member);
    pthread_attr_destroy(&attributes);
    return error;
}

static bool add_member(struct team *team, int cpu)
{
    struct member *member = &team->members[team->count];
    member->team = team;
    member->memory =
        mmap(NULL, team->bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (member->memory == MAP_FAILED) {
        cli_warn("cannot get %zu MiB for a thread that measures the ceilings: %s",
                 team->bytes >> 20, strerror(errno));
        return false;
    }
    /* A program may have huge pages, and is no slower for them. */
    madvise(member->memory, team->bytes, MADV_HUGEPAGE);
    int error = start_pinned(member, cpu);
    if (error) {
        cli_warn("cannot start a thread on CPU %d to measure the ceilings: %s", cpu,
                 strerror(error));
        munmap(member->memory, team->bytes);
        return false;
    }
    team->count++;
    return true;
}

struct team *team_start(const int *cpus, int count, size_t bytes)
{
    struct team *team = cli_allocate(1, sizeof *team + (size_t)count * sizeof *team->members);
    team->bytes = bytes;
    pthread_mutex_init(&team->lock, NULL);
    pthread_cond_init(&team->has_job, NULL);
    sem_init(&team->done, 0, 0);
    for (int i = 0; i < count; i++) {
        if (!add_member(team, cpus[i])) {
            team_end(team);
            return NULL;
        }
    }
    return team;
}

static void wake(struct team *team, team_job *job, const void *task)
{
    team->job = job;
    team->task = task;
    team->awaited = team->count;
    /* All in one call: the first to wake may take this CPU, and spin on it until the rest have. */
    pthread_mutex_lock(&team->lock);
    team->jobs++;
    pthread_mutex_unlock(&team->lock);
    pthread_cond_broadcast(&team->has_job);
}

struct trial team_run(struct team *team, team_job *job, const void *task)
{
    wake(team, job, task);
    for (int finished = 0; finished < team->count;)
        finished += sem_wait(&team->done) == 0;
    long long start = LLONG_MAX, end = 0, running = 1;
    for (const struct member *m = team->members; m < team->members + team->count; m++) {
        start = m->start < start ? m->start : start;
        end = m->end > end ? m->end : end;
        running = m->running_ns > running ? m->running_ns : running;
    }
    return (struct trial){.span_ns = end > start ? end - start : 1, .running_ns = running};
}

void team_end(struct team *team)
{
    wake(team, NULL, NULL);
    for (int i = 0; i < team->count; i++) {
        pthread_join(team->members[i].thread, NULL);
        munmap(team->members[i].memory, team->bytes);
    }
    free(team);
}
