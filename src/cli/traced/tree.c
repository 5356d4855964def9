#include "cli/traced/tree.h"

#include <math.h>
#include <stdlib.h>

#pragma weak papillon_sim_read_profile

#define ROUNDING_ERROR 1e-3 /* at most, in a sum of fractions */

/* It gets its node only with its first count, so paths without any stay out of the profile. */
struct path {
    uint32_t parent, site;
    uint32_t node; /* or PPL_VACANT */
};

struct reading {
    struct profile *profile;
    struct symbols *symbols;
    const struct weighted_event *events;
    bool is_wanted[PAPILLON_SIM_TOTALS];
    bool has_other_paths;

    struct path *paths; /* the first is the start of a thread */
    size_t path_count;
    struct path latest; /* the place of the latest work */
};

/* Until put_counts(), each count's room holds a sum, which is exact as numbers below 2^53 are. */
typedef double sum_in_count __attribute__((may_alias));

static sum_in_count *sums_of(const struct profile *profile, uint32_t node)
{
    return (sum_in_count *)profile_counts(profile, node);
}

static uint32_t on_site(void *argument, const papillon_sim_code_t *code)
{
    struct symbols *symbols = ((struct reading *)argument)->symbols;
    /* Valgrind loads it into each program, where it runs a few instructions. */
    if (code->file && strstr(code->file, "/vgpreload_core-"))
        return symbols_remark(symbols, "[Valgrind's start-up]");
    static const struct file_mark of_no_file = {.inode = UINT64_MAX};
    struct module *module = symbols_module(symbols, code->file ? code->file : "",
                                           code->has_changed ? &of_no_file : NULL);
    return symbols_site(symbols, module, code->offset);
}

static uint32_t on_call(void *argument, uint32_t parent, uint32_t site)
{
    struct reading *reading = argument;
    reading->paths = cli_grow(reading->paths, reading->path_count, sizeof *reading->paths);
    reading->paths[reading->path_count] = (struct path){parent, site, PPL_VACANT};
    return (uint32_t)reading->path_count++;
}

static uint32_t on_root(void *argument, papillon_sim_root_t root)
{
    static const char *const names[] = {[PAPILLON_SIM_SIGNAL_HANDLER] = "[signal handler]",
                                        [PAPILLON_SIM_OTHER_PATHS] = "[other call paths]"};
    struct reading *reading = argument;
    reading->has_other_paths |= root == PAPILLON_SIM_OTHER_PATHS;
    return names[root] ? on_call(reading, 0, symbols_remark(reading->symbols, names[root])) : 0;
}

static uint32_t node_of(struct reading *reading, struct path *path)
{
    if (path->node == PPL_VACANT)
        path->node = symbols_enter(reading->symbols,
                                   node_of(reading, &reading->paths[path->parent]), path->site);
    return path->node;
}

static void on_work(void *argument, uint32_t path, uint32_t site, papillon_sim_activity_t activity,
                    int64_t count)
{
    struct reading *reading = argument;
    if (!reading->is_wanted[activity])
        return;
    if (reading->latest.parent != path || reading->latest.site != site)
        reading->latest = (struct path){path, site, PPL_VACANT};
    sum_in_count *sums = sums_of(reading->profile, node_of(reading, &reading->latest));
    for (size_t i = 0; i < reading->profile->event_count; i++)
        sums[i] += (double)count * reading->events[i].weights[activity];
}

/*
 * What rounding leaves over goes on to the next node, which keeps the total. A difference of events
 * can be negative on a line, as hits are where one wide access misses several times.
 */
static void put_counts(const struct reading *reading, size_t event)
{
    struct profile *profile = reading->profile;
    double left_over = 0, excess = 0;
    for (uint32_t node = 0; node < profile->node_count; node++) {
        double sum = sums_of(profile, node)[event], whole = 0;
        if (sum > 0) {
            whole = floor(sum + left_over + ROUNDING_ERROR);
            left_over += sum - whole;
        } else {
            excess -= sum;
        }
        profile_counts(profile, node)[event] = (uint64_t)whole;
    }
    if (excess >= 1)
        result_note(profile->run,
                    cli_print("%s is too high by %.0f in all: it is a difference, and lines where "
                              "that is negative show 0",
                              profile->run->quantities[event]->name, excess));
}

static void note_gaps(const struct reading *reading, int gaps)
{
    struct result *run = reading->profile->run;
    if (gaps & PAPILLON_SIM_LACKS_PROGRAMS)
        result_lacks(
            run,
            "a program is not counted, since it had no room for the profile; raise 'ulimit -v'");
    if (gaps & PAPILLON_SIM_LACKS_ROOM)
        result_lacks(run, "the profile filled up, so code that first ran after that is not "
                          "counted; profile fewer programs at once");
    if (reading->has_other_paths)
        result_note(run, cli_copy("some call paths were too deep or too many, and are one under "
                                  "[other call paths]; each function's and line's own counts are "
                                  "still exact"));
}

void read_traced_tree(struct profile *profile, struct symbols *symbols,
                      const struct weighted_event *events)
{
    static const papillon_sim_visitor_t visitor = {on_site, on_root, on_call, on_work};
    struct reading reading = {profile, symbols, events, .latest.parent = PPL_VACANT};
    for (size_t event = 0; event < profile->event_count; event++)
        for (int i = 0; i < PAPILLON_SIM_TOTALS; i++)
            reading.is_wanted[i] |= events[event].weights[i] != 0;
    on_call(&reading, 0, 0);
    reading.paths[0].node = PROFILE_ROOT;
    note_gaps(&reading, papillon_sim_read_profile(&visitor, &reading));
    for (size_t event = 0; event < profile->event_count; event++)
        put_counts(&reading, event);
    free(reading.paths);
}
