/* The runs of the command. All failures have been printed. */
#ifndef CLI_ROOFLINE_RUNS_H
#define CLI_ROOFLINE_RUNS_H

#include "cli/profile/profile.h"

struct run_request {
    char *const *words;
    const char *folder;      /* of our own, for the files of the runs */
    const char *sampled;     /* the events of a profile; NULL for none */
    const char *in_regions;  /* the events of regions; NULL to pass them over */
    const char *definitions; /* of metrics, from counters_plan(); or NULL */
    bool stdout_to_stderr;
};

/** What a run gave: a profile, regions summed by name, or both. */
struct run {
    struct profile *profile;
    struct result *regions;
    double cpu_ns;
};

/** Runs it as it is. @return an exit status: the command's, if that failed. */
int run_natively(const struct run_request *request, struct run *run);

/** Whether this build can trace. */
bool run_can_trace(void);

/** Runs it under the tool and without output, for regions if it is asked to and else a profile. */
int run_traced(const struct run_request *request, const struct run *first, struct run *run);

void run_clear(struct run *run);

#endif
