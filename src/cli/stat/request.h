/* What the command line asks of stat. */
#ifndef CLI_STAT_REQUEST_H
#define CLI_STAT_REQUEST_H

#include "cli/results/formats.h"
#include "cli/stat/target.h"

struct stat_request {
    char *events; /* NULL for the usual ones */
    char *groups; /* or NULL */
    long runs;
    bool in_passes;
    struct stat_target target;
    const struct format *format;
    const char *path;
    char *const *words; /* of the command; there are none if only the target sets the time */
};

/** False, with a usage error. Either way the request is for stat_request_free(). */
bool stat_read_request(struct stat_request *request, int argc, char **argv);
void stat_request_free(struct stat_request *request);

#endif
