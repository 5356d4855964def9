/* The counters of a target: a set for each thread or CPU, and one for what they all share. */
#ifndef CLI_STAT_OBSERVERS_H
#define CLI_STAT_OBSERVERS_H

#include "cli/stat/counters.h"

struct stat_observers {
    struct stat_observer {
        struct stat_subject subject;
        struct stat_counters *counters;
        struct place *place; /* of a thread that has rows of its own; or NULL */
    } * items;
    size_t count;
};

/**
 * Opens and starts them; those of @p command, which is 0 if there is none, at its exec. Under
 * --per-thread the result gets a place for each thread. False, with a message.
 */
bool stat_observers_start(struct stat_observers *observers, struct stat_events *events,
                          pid_t command);
void stat_observers_free(struct stat_observers *observers);

/** Makes estimates of the events that threads or CPUs count, and takes over the note @p why. */
void stat_observers_miss_some(struct stat_events *events, char *why);

#endif
