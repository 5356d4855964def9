#include "cli/ceilings/layout.h"

#include "cli/ceilings/mixes.h"
#include "cli/support/memory.h"

#include <math.h>
#include <stdlib.h>

enum { CACHES = CEILINGS_MAX_LEVELS - 1, USUAL_LINE_SIZE = 64, MIB = 1 << 20 };

/* What a CPU shares with others: its core, its socket, and its caches, nearest first. */
enum { CORE, SOCKET, FIRST_CACHE, PARTS = FIRST_CACHE + CACHES };

struct cpu {
    int number;
    long parts[PARTS]; /* each is known by the lowest CPU that has it */
    int users[PARTS];  /* how many of the chosen CPUs have it */
    size_t cache_sizes[CACHES];
    size_t line_size;
};

/** Scans one value from a file of @p folder, or leaves it as it is. */
static bool scan(const char *folder, const char *name, const char *format, void *value)
{
    char *path = cli_print("%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    free(path);
    if (!file)
        return false;
    bool is_read = fscanf(file, format, value) == 1;
    fclose(file);
    return is_read;
}

static bool read_cache(const char *folder, struct cpu *cpu)
{
    unsigned level = 0;
    if (!scan(folder, "level", "%u", &level))
        return false;
    char type = 0;
    scan(folder, "type", "%c", &type);
    size_t kib = 0;
    if (type == 'I' || level < 1 || level > CACHES || !scan(folder, "size", "%zu", &kib))
        return true;
    cpu->cache_sizes[level - 1] = kib * 1024;
    scan(folder, "shared_cpu_list", "%ld", &cpu->parts[FIRST_CACHE + level - 1]);
    if (level == 1)
        scan(folder, "coherency_line_size", "%zu", &cpu->line_size);
    return true;
}

static struct cpu read_cpu(const char *cpus_folder, int number)
{
    struct cpu cpu = {.number = number};
    for (int part = 0; part < PARTS; part++)
        cpu.parts[part] = number;
    char *folder = cli_print("%s/cpu%d", cpus_folder, number);
    scan(folder, "topology/thread_siblings_list", "%ld", &cpu.parts[CORE]);
    scan(folder, "topology/core_siblings_list", "%ld", &cpu.parts[SOCKET]);
    bool has_more = true;
    for (int index = 0; has_more; index++) {
        char *cache = cli_print("%s/cache/index%d", folder, index);
        has_more = read_cache(cache, &cpu);
        free(cache);
    }
    free(folder);
    return cpu;
}

static bool is_freer(const struct cpu *a, const struct cpu *b)
{
    for (int part = 0; part < PARTS; part++)
        if (a->users[part] != b->users[part])
            return a->users[part] < b->users[part];
    return a->number < b->number;
}

/* Threads go as far apart as they can, which is where they get the most. */
static void choose(struct cpu *cpus, int count, int threads)
{
    for (int next = 0; next < threads; next++) {
        int best = next;
        for (int i = next + 1; i < count; i++)
            best = is_freer(&cpus[i], &cpus[best]) ? i : best;
        struct cpu chosen = cpus[best];
        cpus[best] = cpus[next];
        cpus[next] = chosen;
        for (int i = 0; i < count; i++)
            for (int part = 0; part < PARTS; part++)
                cpus[i].users[part] += cpus[i].parts[part] == chosen.parts[part];
    }
}

static int count_cores(const struct cpu *cpus, int threads)
{
    double cores = 0;
    for (int i = 0; i < threads; i++)
        cores += 1.0 / cpus[i].users[CORE];
    return (int)lround(cores);
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t most(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* How much of one level of cache a thread has to itself. */
struct share {
    size_t least, most;
    bool sizes_differ;
};

static struct share share_of(const struct cpu *cpus, int threads, int cache)
{
    struct share share = {.least = SIZE_MAX};
    for (int i = 0; i < threads; i++) {
        size_t own = cpus[i].cache_sizes[cache] / (size_t)cpus[i].users[FIRST_CACHE + cache];
        share.least = least(share.least, own);
        share.most = most(share.most, own);
        share.sizes_differ |= cpus[i].cache_sizes[cache] != cpus[0].cache_sizes[cache];
    }
    return share;
}

static void add_level(struct ceilings *out, const char *name, size_t size, size_t working_set)
{
    out->levels[out->level_count++] = (struct ceilings_level){
        .name = name, .size = size, .working_set = working_set - working_set % MIXES_GRAIN};
}

/*
 * A working set fills at most half of its level. It is up to 8 times the level above, because a
 * cache keeps some of a set that is too large for it. @return what the caches hold for a thread.
 */
static size_t plan_caches(const struct cpu *cpus, struct ceilings *out)
{
    static const char *const names[CACHES] = {"L1", "L2", "L3", "L4"};
    size_t above = 0, held = 0;
    bool sizes_differ = false;
    for (int cache = 0; cache < CACHES; cache++) {
        struct share share = share_of(cpus, out->threads, cache);
        size_t set = cache == 0 ? share.least / 2 : least(share.least / 2, 8 * above);
        if (set >= most(2 * above, MIXES_GRAIN))
            add_level(out, names[cache], cpus[0].cache_sizes[cache], set);
        above = share.most;
        held += share.most;
        sizes_differ |= share.sizes_differ;
    }
    if (!held)
        out->notes[out->note_count++] = "the system does not give the sizes of its caches";
    if (sizes_differ)
        out->notes[out->note_count++] =
            "the cores are of different kinds, and the ceilings are those of equal work for each";
    return held;
}

static void plan_memory(size_t held, size_t most_memory, struct ceilings *out)
{
    /* The lower bound is for virtual machines, which may make up their caches' sizes. The upper
     * one is for the time that it takes. */
    size_t threads = (size_t)out->threads;
    size_t set = least(most(8 * held, (size_t)256 * MIB / threads), (size_t)1024 * MIB);
    set = least(set, most_memory / threads);
    if (set < 3 * held)
        out->notes[out->note_count++] =
            "the caches hold much of the data that measures memory, so its ceiling may be too high";
    add_level(out, "memory", 0, most(set, most(held, MIXES_GRAIN)));
}

void layout_plan(const struct layout_request *request, struct ceilings *out)
{
    struct cpu *cpus = cli_allocate((size_t)request->cpu_count, sizeof *cpus);
    for (int i = 0; i < request->cpu_count; i++)
        cpus[i] = read_cpu(request->folder, request->cpus[i]);
    choose(cpus, request->cpu_count, request->threads);
    for (int i = 0; i < request->cpu_count; i++)
        request->cpus[i] = cpus[i].number;

    out->threads = request->threads;
    out->cores = count_cores(cpus, request->threads);
    out->line_size = cpus[0].line_size ? cpus[0].line_size : USUAL_LINE_SIZE;
    plan_memory(plan_caches(cpus, out), request->most_memory, out);
    free(cpus);
}
