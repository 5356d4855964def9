#include "cli/stat/ranks.h"

#include "cli/support/output.h"

#include <limits.h>
#include <unistd.h>

#define RANK "%r"

bool stat_names_ranks(const char *path)
{
    return path && strstr(path, RANK);
}

char *stat_join_job(struct result *result, const char *path)
{
    papillon_job_t job = papillon_job();
    if (job.is_parallel) {
        char host[HOST_NAME_MAX + 1] = "";
        gethostname(host, sizeof host - 1);
        result->host = cli_copy(host);
        result->job = job;
        /* The ranks of one job may count several commands, one after another. */
        result->run = stat_names_ranks(path) ? cli_print("%08x %s", job.key, basename(path))
                                             : cli_print("%08x", job.key);
    }
    if (job.is_parallel && job.rank == 0 && !stat_names_ranks(path) &&
        !cli_output_is_stdout(path) && strncmp(path, "/dev/", strlen("/dev/")) != 0)
        cli_warn("each rank that writes %s will overwrite it; with %s in the name, each keeps a "
                 "file of its own for 'papillon report'",
                 path, RANK);
    if (!path)
        return NULL;
    char *own = cli_copy("");
    for (const char *mark; (mark = strstr(path, RANK)); path = mark + strlen(RANK))
        cli_append(&own, "%.*s%ld", (int)(mark - path), path, job.rank > 0 ? job.rank : 0);
    cli_append(&own, "%s", path);
    return own;
}
