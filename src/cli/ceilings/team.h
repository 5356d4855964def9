/* Pinned threads, each with memory of its own, that run a job all at once and time it. */
#ifndef CLI_CEILINGS_TEAM_H
#define CLI_CEILINGS_TEAM_H

#include <stddef.h>

enum { TEAM_MOST_CPUS = 8192 };

struct team;

typedef void team_job(const void *task, double *memory);

struct trial {
    long long span_ns;    /* from the first thread's start to the last one's end */
    long long running_ns; /* the most CPU time that a thread took */
};

/** Starts a thread on each of @p cpus, with @p bytes that are untouched. NULL, with a message. */
struct team *team_start(const int *cpus, int count, size_t bytes);

struct trial team_run(struct team *team, team_job *job, const void *task);

void team_end(struct team *team);

#endif
