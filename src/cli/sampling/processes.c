#include "cli/sampling/processes.h"

#include "cli/support/memory.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static int by_id(const void *one, const void *two)
{
    return CLI_ORDER(((const struct process *)one)->id, ((const struct process *)two)->id);
}

struct process *processes_find(const struct processes *processes, uint32_t id)
{
    struct process **found = tfind(&(struct process){.id = id}, &processes->tree, by_id);
    return found ? *found : NULL;
}

struct process *processes_get(struct processes *processes, uint32_t id)
{
    struct process *process = processes_find(processes, id);
    if (!process) {
        process = cli_allocate(1, sizeof *process);
        *process = (struct process){.id = id, .threads = 1};
        cli_need(tsearch(process, &processes->tree, by_id));
        processes->count++;
    }
    return process;
}

static void free_process(void *process)
{
    free(((struct process *)process)->mappings);
    free(process);
}

void processes_remove(struct processes *processes, struct process *process)
{
    tdelete(process, &processes->tree, by_id);
    processes->count--;
    free_process(process);
}

void processes_clear(struct processes *processes)
{
    tdestroy(processes->tree, free_process);
    *processes = (struct processes){0};
}

void process_map(struct process *process, struct mapping mapping)
{
    const struct mapping *old = process->mappings;
    struct mapping *list = cli_allocate(process->mapping_count + 2, sizeof *list);
    size_t count = 0;
    for (size_t i = 0; i < process->mapping_count && old[i].start < mapping.start; i++) {
        list[count] = old[i];
        list[count++].end = old[i].end < mapping.start ? old[i].end : mapping.start;
    }
    list[count++] = mapping;
    for (size_t i = 0; i < process->mapping_count; i++) {
        uint64_t start = old[i].start > mapping.end ? old[i].start : mapping.end;
        if (start < old[i].end)
            list[count++] = (struct mapping){start, old[i].end,
                                             old[i].offset + (start - old[i].start), old[i].module};
    }
    free(process->mappings);
    process->mappings = list;
    process->mapping_count = count;
}

void process_inherit(struct process *child, const struct process *parent)
{
    child->mapping_count = parent->mapping_count;
    child->mappings = cli_resize(child->mappings, child->mapping_count, sizeof *child->mappings);
    for (size_t i = 0; i < child->mapping_count; i++)
        child->mappings[i] = parent->mappings[i];
}

static int by_address(const void *key, const void *item)
{
    const struct mapping *mapping = item;
    uint64_t address = *(const uint64_t *)key;
    return address < mapping->start ? -1 : address >= mapping->end;
}

const struct mapping *process_mapping_at(const struct process *process, uint64_t address)
{
    if (!process || !process->mapping_count)
        return NULL;
    return bsearch(&address, process->mappings, process->mapping_count, sizeof *process->mappings,
                   by_address);
}
