/* The two ways to take a profile. The command starts the program, and saves and prints the rest. */
#ifndef CLI_PROFILE_COLLECTOR_H
#define CLI_PROFILE_COLLECTOR_H

#include "cli/profile/profile.h"
#include "cli/support/child.h"

struct profile_request {
    char *const *words; /* the command */
    const char *events; /* with commas between them; NULL for the usual ones */
    long frequency;     /* of samples, in Hz; 0 for the usual one */
    bool wants_threads; /* profile.threads, for which the first event must be CPU time */
};

struct collector {
    /**
     * With the library up, and before the program is spawned: adds the events to @p run as its
     * quantities. @return the collection; or NULL, with a message.
     */
    void *(*prepare)(const struct profile_request *request, struct result *run);

    /**
     * Releases @p child, which waits before its exec, and fills in @p profile by the time it has
     * ended, however that was. It leaves the child unreaped. False, with a message, if the program
     * did not start.
     */
    bool (*collect)(void *collection, struct cli_child *child, struct profile *profile);

    void (*free)(void *collection);

    /** Why it would not take an event, for free(); or NULL. */
    char *(*refusal)(const char *name, int code);
};

extern const struct collector sampled_collector, traced_collector;

#endif
