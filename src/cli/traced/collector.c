/* Takes a profile with the Valgrind tool. */
#include "cli/profile/collector.h"

#include "cli/support/tracing.h"
#include "cli/traced/tree.h"

#include <errno.h>
#include <stdlib.h>

#pragma weak papillon_sim_open_profile

static bool open_profile(void)
{
    int result = papillon_sim_open_profile();
    if (result == -ENOTSUP)
        cli_warn("cannot take a traced profile from inside a traced command");
    else if (result)
        cli_warn("cannot share memory with the Valgrind tool: %s", strerror(-result));
    return !result;
}

static bool prepare_tracing(const struct weighted_event *events, struct result *run,
                            const char *command)
{
    unsigned needs = 0;
    for (size_t i = 0; i < run->quantity_count; i++)
        needs |= cli_tracing_needs(events[i].code);
    return cli_tracing_prepare(command, needs, run->conditions.models,
                               sizeof run->conditions.models);
}

static void *prepare(const struct profile_request *request, struct result *run)
{
    struct weighted_event *events = weigh_events(request->events, run);
    if (events && symbols_load() && open_profile() &&
        prepare_tracing(events, run, request->words[0]))
        return events;
    free(events);
    return NULL;
}

static bool collect(void *events, struct cli_child *child, struct profile *profile)
{
    struct symbols *symbols = symbols_new(profile);
    bool started = cli_child_release(child);
    cli_child_wait(child);
    cli_tracing_await_rest(cli_interruption);
    started = started && !cli_tracing_missed(child->pid);
    if (started) {
        read_traced_tree(profile, symbols, events);
        symbols_note(symbols);
        struct cli_gaps gaps = {0};
        cli_tracing_find_gaps(&gaps, false);
        result_lacks(profile->run, gaps.uncounted);
    }
    symbols_free(symbols);
    return started;
}

const struct collector traced_collector = {prepare, collect, free, traced_refusal};
