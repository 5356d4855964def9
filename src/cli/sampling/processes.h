/* The processes that are alive, and what code each has mapped. */
#ifndef CLI_SAMPLING_PROCESSES_H
#define CLI_SAMPLING_PROCESSES_H

#include "cli/symbols/module.h"

struct mapping {
    uint64_t start, end;
    uint64_t offset; /* of the start, in the module's file */
    struct module *module;
};

struct process {
    uint32_t id, threads;
    char program[16];         /* as of its last exec */
    struct mapping *mappings; /* in order, and apart */
    size_t mapping_count;
};

/** All zero is an empty one. */
struct processes {
    void *tree;
    size_t count;
};

/** It is added, with one thread and no mappings, if it is new. */
struct process *processes_get(struct processes *processes, uint32_t id);

/** Or NULL. */
struct process *processes_find(const struct processes *processes, uint32_t id);

void processes_remove(struct processes *processes, struct process *process);
void processes_clear(struct processes *processes);

/** It replaces whatever it overlaps. */
void process_map(struct process *process, struct mapping mapping);

/** Gives @p child the mappings of @p parent. */
void process_inherit(struct process *child, const struct process *parent);

/** Or NULL. */
const struct mapping *process_mapping_at(const struct process *process, uint64_t address);

#endif
