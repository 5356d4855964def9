#include "cli/sampling/paths.h"

#include <math.h>

static const uint32_t no_parent = PPL_VACANT;
static const char other_paths[] = "[other paths]";

static uint32_t add_node(struct paths *paths, uint32_t parent, uint32_t site)
{
    size_t count = paths->nodes.count, row_size = paths->event_count * sizeof *paths->counts;
    uint32_t node = numbering_add(&paths->nodes, (struct pair){parent, site});
    if (node == count) {
        paths->counts = cli_grow(paths->counts, count, row_size);
        memset(&paths->counts[node * paths->event_count], 0, row_size);
    }
    return node;
}

static uint32_t node_of(struct paths *paths, const uint32_t *sites, size_t count)
{
    bool is_full = paths->nodes.count >= paths->most_nodes;
    uint32_t node = no_parent;
    while (count-- > 0) {
        node = is_full ? numbering_find(&paths->nodes, (struct pair){node, sites[count]})
                       : add_node(paths, node, sites[count]);
        if (node == PPL_VACANT) {
            node = add_node(paths, no_parent, symbols_remark(paths->symbols, other_paths));
            return add_node(paths, node, sites[0]);
        }
    }
    return node;
}

void paths_add(struct paths *paths, const uint32_t *sites, size_t count, size_t event,
               uint64_t weight)
{
    uint32_t node = node_of(paths, sites, count);
    paths->counts[node * paths->event_count + event] += weight;
}

static double largest_share(const struct profile *profile, const uint64_t *counts)
{
    double share = 0;
    for (size_t event = 0; event < profile->event_count; event++)
        if (counts[event])
            share = fmax(share, (double)counts[event] / (double)profile_total(profile, event));
    return share;
}

static bool has_counts(const struct paths *paths, size_t node)
{
    for (size_t event = 0; event < paths->event_count; event++)
        if (paths->counts[node * paths->event_count + event])
            return true;
    return false;
}

double paths_to_profile(const struct paths *paths, const double *scales, struct profile *profile)
{
    uint32_t *entered = cli_allocate(paths->nodes.count, sizeof *entered);
    uint64_t *shortened = cli_allocate(paths->event_count, sizeof *shortened);
    uint32_t other = symbols_remark(paths->symbols, other_paths);
    for (size_t node = 0; node < paths->nodes.count; node++) {
        struct pair key = paths->nodes.pairs[node];
        bool is_outermost = key.first == no_parent;
        bool is_shortened = profile->node_count >= paths->most_profile_nodes ||
                            (!is_outermost && paths->nodes.pairs[key.first].second == other);
        if (is_shortened && !has_counts(paths, node))
            continue;
        uint32_t parent = is_shortened   ? symbols_enter(paths->symbols, PROFILE_ROOT, other)
                          : is_outermost ? PROFILE_ROOT
                                         : entered[key.first];
        entered[node] = symbols_enter(paths->symbols, parent, (uint32_t)key.second);
        for (size_t event = 0; event < paths->event_count; event++) {
            uint64_t count = (uint64_t)round(
                (double)paths->counts[node * paths->event_count + event] * scales[event]);
            profile_counts(profile, entered[node])[event] += count;
            shortened[event] += is_shortened ? count : 0;
        }
    }
    double share = largest_share(profile, shortened);
    free(shortened);
    free(entered);
    return share;
}

void paths_clear(struct paths *paths)
{
    numbering_clear(&paths->nodes);
    free(paths->counts);
}
