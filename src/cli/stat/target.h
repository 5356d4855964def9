/* Whose work stat counts: a command of its own, running processes, or CPUs. */
#ifndef CLI_STAT_TARGET_H
#define CLI_STAT_TARGET_H

#include <stdbool.h>
#include <stddef.h>

struct stat_ids {
    long *items;
    size_t count;
};

/** All zero is the command. */
struct stat_target {
    enum { STAT_OF_COMMAND, STAT_OF_PROCESSES, STAT_OF_CPUS } kind;
    struct stat_ids ids; /* of the processes or CPUs, in order */
    bool is_whole_node;
    bool per_thread;
    long interval_ms; /* or 0 */
    char *online;     /* the CPUs that were at the start */
    int *accounts;    /* a descriptor for each process, which outlasts the reuse of its id */
};

/** Whether it is counted while it runs, and not just from an exec to an exit. */
static inline bool stat_target_is_watched(const struct stat_target *target)
{
    return target->kind != STAT_OF_COMMAND || target->interval_ms;
}

/** These add the value of -p or -C. False, with a usage error. */
bool stat_parse_processes(const char *list, struct stat_ids *ids);
bool stat_parse_cpus(const char *list, struct stat_ids *ids);

bool stat_ids_include(const struct stat_ids *ids, long id);

/** Finds the processes or CPUs. False, with a message. Needs cli_start_library(). */
bool stat_target_find(struct stat_target *target);
void stat_target_free(struct stat_target *target);

/** Such as "process 12 (xz)" or "CPUs 0-3", for free(); NULL for a command. */
char *stat_target_name(const struct stat_target *target);

/** The threads that the processes have now. Free the items. */
struct stat_ids stat_target_threads(const struct stat_target *target);

/** Such as "xz-1234", for free(). */
char *stat_thread_name(long thread);

/** Also if it is only on its way out. */
bool stat_thread_has_ended(long thread);

/** Whether it has ever waited for a child. */
bool stat_process_has_reaped(long process);

/** Whether all of the processes have ended. */
bool stat_target_has_ended(const struct stat_target *target);

/** Whether the whole node has a CPU now that it lacked at the start. */
bool stat_target_has_grown(const struct stat_target *target);

/** How many of the target's CPUs lack the event, or a part of it. */
size_t stat_cpus_lacking(const struct stat_target *target, int code);
bool stat_cpu_lacks(long cpu, int code);

#endif
