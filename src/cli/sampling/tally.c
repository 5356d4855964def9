#include "cli/sampling/tally.h"

enum {
    MOST_NODES = 400000,
    /* What the page, which needs the most, may spend on a profile's paths, and what a node takes.
     */
    PATHS_BYTES = 200000000,
    NODE_BYTES = 100,
    NODE_BYTES_PER_EVENT = 32,
    MOST_FRAMES = 256,
    HAS_BUILD_ID = 1 << 14, /* by number, since headers from before Linux 5.12 lack it */
};

void tally_begin(struct tally *tally, struct profile *profile)
{
    size_t node_bytes = NODE_BYTES + NODE_BYTES_PER_EVENT * profile->event_count;
    *tally = (struct tally){.events = profile->run->quantities,
                            .paths = {.symbols = symbols_new(profile),
                                      .event_count = profile->event_count,
                                      .most_nodes = MOST_NODES,
                                      .most_profile_nodes = PATHS_BYTES / node_bytes},
                            .weights = cli_allocate(profile->event_count, sizeof(uint64_t))};
}

void tally_clear(struct tally *tally)
{
    rule_book_clear(&tally->rule_book);
    free(tally->rules);
    free(tally->weights);
    processes_clear(&tally->processes);
    symbols_free(tally->paths.symbols);
    paths_clear(&tally->paths);
}

/* ---- Samples ---- */

struct stack {
    uint32_t sites[MOST_FRAMES + 1]; /* innermost first */
    size_t count;
};

static void push_remark(struct tally *tally, struct stack *stack, const char *remark)
{
    stack->sites[stack->count++] = symbols_remark(tally->paths.symbols, remark);
}

static uint64_t offset_in(const struct mapping *mapping, uint64_t address)
{
    /* Code that is made at run time would give new sites without end. */
    return module_is_fileless(mapping->module) ? 0 : address - mapping->start + mapping->offset;
}

static uint32_t site_at(struct tally *tally, const struct mapping *mapping, uint64_t address)
{
    return symbols_site(tally->paths.symbols, mapping->module, offset_in(mapping, address));
}

static const struct rules *rules_at(struct tally *tally, uint32_t site,
                                    const struct mapping *mapping, uint64_t address)
{
    while (tally->rule_count <= site) {
        tally->rules = cli_grow(tally->rules, tally->rule_count, sizeof(struct rules *));
        tally->rules[tally->rule_count++] = NULL;
    }
    if (!tally->rules[site]) {
        uint64_t offset = offset_in(mapping, address);
        Dwarf_Frame *frame = module_frame(mapping->module, offset);
        /* That has no unwind table, and no caller. */
        bool is_root = !frame && module_is_loaders_entry(mapping->module, offset);
        tally->rules[site] =
            rules_compile(&tally->rule_book, frame, is_root ? STEP_AT_ROOT : STEP_FAILED);
        free(frame);
    }
    return tally->rules[site];
}

/** Pushes the snapshot's own site and its callers. False if that does not reach the first one. */
static bool unwind(struct tally *tally, const struct process *process, struct snapshot *snapshot,
                   struct stack *stack)
{
    enum step step = STEP_TO_INTERRUPTED;
    while (step < STEP_AT_ROOT && stack->count < MOST_FRAMES) {
        uint64_t address =
            snapshot->registers[sampled_registers.program_counter] - (step == STEP_TO_CALLER);
        const struct mapping *mapping = process_mapping_at(process, address);
        if (!mapping)
            return false;
        uint32_t site = stack->sites[stack->count++] = site_at(tally, mapping, address);
        step = rules_apply(rules_at(tally, site, mapping, address), snapshot);
    }
    return step == STEP_AT_ROOT;
}

/** From the last part of a sample. False if it has no registers of our kind. */
static bool read_snapshot(const uint64_t *words, struct snapshot *snapshot)
{
    if (!sampled_registers.mask || *words++ != PERF_SAMPLE_REGS_ABI_64)
        return false;
    *snapshot = (struct snapshot){.stack_size = 0};
    for (unsigned i = 0; i < sampled_registers.count; i++)
        snapshot->registers[sampled_registers.numbers[i]] = *words++;
    uint64_t room = *words++;
    snapshot->stack_start = snapshot->registers[sampled_registers.stack_pointer];
    snapshot->stack = (const unsigned char *)words;
    snapshot->stack_size = room ? words[room / sizeof *words] : 0;
    return true;
}

struct sample_record {
    struct perf_event_header header;
    uint64_t source, address;
    uint32_t process, thread;
    uint64_t time, rest[];
};

static void take_sample(struct tally *tally, const struct sample_record *record,
                        const struct sample_source *source)
{
    const struct process *process = processes_find(&tally->processes, record->process);
    const struct mapping *mapping = process_mapping_at(process, record->address);
    bool is_in_kernel =
        (record->header.misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_USER;
    struct snapshot snapshot;
    struct stack stack;
    stack.count = 0;
    if (is_in_kernel)
        push_remark(tally, &stack, "[kernel]");
    bool is_whole = read_snapshot(record->rest + !source->period, &snapshot) &&
                    unwind(tally, process, &snapshot, &stack);

    if (is_in_kernel) {
        is_whole |= stack.count == 1; /* as in an exec, or an exit */
    } else {
        /* A precise event knows its instruction better than the registers do. */
        stack.sites[0] = mapping ? site_at(tally, mapping, record->address)
                                 : symbols_remark(tally->paths.symbols, "[unknown]");
        stack.count += !stack.count;
        tally->unplaced += !mapping;
    }
    if (!is_whole)
        push_remark(tally, &stack, "[stack cut short]");

    uint64_t weight = source->period ? source->period : record->rest[0];
    paths_add(&tally->paths, stack.sites, stack.count, source->event, weight);
    if (tally->crowd && !source->event)
        crowd_add(tally->crowd, stack.sites[0], record->thread, record->time, weight);
    tally->weights[source->event] += weight;
    tally->events[source->event]->sampling.samples++;
    tally->cut_short += !is_whole;
}

/* ---- What the processes do ---- */

struct mapping_record {
    struct perf_event_header header;
    uint32_t process, thread;
    uint64_t start, size, offset;
    union {
        struct {
            uint64_t device, inode, generation;
        };
        struct {
            uint8_t build_id_size, unused[3], build_id[20];
        };
    };
    uint32_t protection, flags;
    char path[];
};

static void take_mapping(struct tally *tally, const struct mapping_record *record)
{
    /* That of a 32-bit process is not ours. */
    if (strcmp(record->path, "[vdso]") == 0 && record->start <= UINT32_MAX)
        return;
    struct file_mark mark = {0};
    if (record->header.misc & HAS_BUILD_ID) {
        mark.build_id_size = record->build_id_size;
        memcpy(mark.build_id, record->build_id, sizeof mark.build_id);
    } else {
        mark.inode = record->inode;
    }
    process_map(processes_get(&tally->processes, record->process),
                (struct mapping){record->start, record->start + record->size, record->offset,
                                 symbols_module(tally->paths.symbols, record->path, &mark)});
}

struct name_record {
    struct perf_event_header header;
    uint32_t process, thread;
    char name[];
};

static void take_exec(struct tally *tally, const struct name_record *record)
{
    struct process *process = processes_get(&tally->processes, record->process);
    process->mapping_count = 0;
    process->threads = 1;
    PPL_SET_TEXT(process->program, record->name);
}

struct task_record {
    struct perf_event_header header;
    uint32_t process, parent;
};

static void take_fork(struct tally *tally, const struct task_record *record)
{
    struct process *parent = processes_get(&tally->processes, record->parent);
    if (record->process == record->parent)
        parent->threads++;
    else
        process_inherit(processes_get(&tally->processes, record->process), parent);
}

static void take_exit(struct tally *tally, const struct task_record *record)
{
    struct process *process = processes_find(&tally->processes, record->process);
    if (!process || --process->threads)
        return;
    /* The kernel reports an exit when it takes the events away, in the midst of an exec. */
    if (*process->program && !process->mapping_count)
        PPL_SET_TEXT(tally->privileged, process->program);
    processes_remove(&tally->processes, process);
}

void tally_record(struct tally *tally, const struct perf_event_header *record,
                  const struct sample_source *source)
{
    const void *whole = record;
    const int64_t *words = whole;
    struct sampling *sampling = &tally->events[source->event]->sampling;
    switch (record->type) {
    case PERF_RECORD_SAMPLE:
        take_sample(tally, whole, source);
        break;
    case PERF_RECORD_MMAP2:
        take_mapping(tally, whole);
        break;
    case PERF_RECORD_COMM:
        if (record->misc & PERF_RECORD_MISC_COMM_EXEC)
            take_exec(tally, whole);
        break;
    case PERF_RECORD_FORK:
        take_fork(tally, whole);
        break;
    case PERF_RECORD_EXIT:
        take_exit(tally, whole);
        break;
    case PERF_RECORD_LOST:
        sampling->lost += words[2];
        break;
    case PERF_RECORD_LOST_SAMPLES:
        sampling->lost += words[1];
        break;
    case PERF_RECORD_THROTTLE:
        sampling->throttled++;
        break;
    default:
        break;
    }
}
