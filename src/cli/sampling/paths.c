#include "cli/sampling/paths.h"

#include <math.h>

static const uint32_t no_parent = PPL_VACANT;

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
            paths->shortened++;
            node = add_node(paths, no_parent, symbols_remark(paths->symbols, "[other paths]"));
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

void paths_to_profile(const struct paths *paths, const double *scales, struct profile *profile)
{
    uint32_t *entered = cli_allocate(paths->nodes.count, sizeof *entered);
    for (size_t node = 0; node < paths->nodes.count; node++) {
        struct pair key = paths->nodes.pairs[node];
        uint32_t parent = key.first == no_parent ? PROFILE_ROOT : entered[key.first];
        entered[node] = symbols_enter(paths->symbols, parent, (uint32_t)key.second);
        for (size_t event = 0; event < paths->event_count; event++)
            profile_counts(profile, entered[node])[event] += (uint64_t)round(
                (double)paths->counts[node * paths->event_count + event] * scales[event]);
    }
    free(entered);
}

void paths_clear(struct paths *paths)
{
    numbering_clear(&paths->nodes);
    free(paths->counts);
}
