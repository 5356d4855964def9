#include "cli/profile/grouping.h"

#include "cli/profile/source.h"

/* Code without a source file goes by its module. */
static uint32_t file_or_module(const struct profile *profile, struct profile_frame frame)
{
    const struct profile_function *function = &profile->functions[frame.function];
    return frame.file ? frame.file : function->file ? function->file : function->module;
}

/* What the nodes of one group have in common. */
static struct profile_frame key_of(const struct grouping *grouping, struct profile_frame frame)
{
    switch (grouping->by) {
    case BY_LINE:
        frame.is_inlined = false;
        return frame;
    case BY_FILE:
        return (struct profile_frame){.file = file_or_module(grouping->profile, frame)};
    default:
        return (struct profile_frame){.function = frame.function};
    }
}

/* The groups are the nodes of another tree, but for its root. */
static uint32_t find_group(struct grouping *grouping, struct profile *tree, uint32_t node)
{
    const struct profile_node *own = &grouping->profile->nodes[node];
    bool has_caller = node != PROFILE_ROOT && own->parent != PROFILE_ROOT;
    uint32_t outer = has_caller ? grouping->group_of[own->parent] : PPL_VACANT;
    if (grouping->by == BY_SYMBOL && own->frame.is_inlined && has_caller)
        return outer;
    outer = grouping->by == BY_TREE ? outer : PPL_VACANT;
    uint32_t number = profile_node(tree, outer + 1, key_of(grouping, own->frame)) - 1;
    if (number == grouping->count) {
        grouping->groups = cli_grow(grouping->groups, number, sizeof *grouping->groups);
        grouping->groups[grouping->count++] = (struct group){outer, .node = node};
    }
    grouping->groups[number].is_called |= !own->frame.is_inlined;
    return number;
}

/* Depth first, and without recursion, since a tree may be as deep as it is large. */
bool *grouping_outermost(const struct profile *profile, const uint32_t *group_of, size_t count)
{
    bool *is_outermost = cli_allocate(profile->node_count, sizeof *is_outermost);
    uint32_t *child = cli_allocate(profile->node_count, sizeof *child);
    uint32_t *sibling = cli_allocate(profile->node_count, sizeof *sibling);
    uint32_t *open = cli_allocate(count, sizeof *open);
    for (uint32_t node = 1; node < profile->node_count; node++) {
        sibling[node] = child[profile->nodes[node].parent];
        child[profile->nodes[node].parent] = node;
    }
    for (uint32_t node = PROFILE_ROOT; node != PROFILE_ROOT || child[node];) {
        uint32_t next = child[node];
        if (next) {
            child[node] = sibling[next];
            is_outermost[next] = !open[group_of[next]]++;
        } else {
            open[group_of[node]]--;
        }
        node = next ? next : profile->nodes[node].parent;
    }
    free(child);
    free(sibling);
    free(open);
    return is_outermost;
}

struct grouping grouping_begin(const struct profile *profile, enum view_by by)
{
    struct grouping grouping = {profile, by, cli_allocate(1, sizeof *grouping.groups),
                                .group_of =
                                    cli_allocate(profile->node_count, sizeof *grouping.group_of)};
    struct profile *tree = profile_new(result_new(RESULT_OF_CODE));
    for (uint32_t node = 0; node < profile->node_count; node++)
        grouping.group_of[node] = find_group(&grouping, tree, node);
    profile_free(tree);
    grouping.is_outermost = grouping_outermost(profile, grouping.group_of, grouping.count);
    return grouping;
}

void grouping_end(struct grouping *grouping)
{
    free(grouping->groups);
    free(grouping->group_of);
    free(grouping->is_outermost);
}

uint64_t grouping_tally(struct grouping *grouping, size_t event)
{
    const struct profile *profile = grouping->profile;
    uint64_t *below = cli_allocate(profile->node_count, sizeof *below);
    for (size_t i = 0; i < grouping->count; i++)
        grouping->groups[i].self = grouping->groups[i].inclusive = 0;
    for (uint32_t node = (uint32_t)profile->node_count; node-- > 0;) {
        struct group *group = &grouping->groups[grouping->group_of[node]];
        uint64_t own = profile_counts(profile, node)[event];
        group->self += own;
        below[node] += own;
        /* The root's own counts are those of unknown code, which is not above the rest. */
        if (node == PROFILE_ROOT)
            group->inclusive += own;
        else
            below[profile->nodes[node].parent] += below[node];
        group->inclusive += grouping->is_outermost[node] ? below[node] : 0;
    }
    uint64_t total = below[PROFILE_ROOT];
    free(below);
    return total;
}

struct site grouping_site(const struct grouping *grouping, size_t group)
{
    const struct profile *profile = grouping->profile;
    struct profile_frame frame = profile->nodes[grouping->groups[group].node].frame;
    const struct profile_function *function = &profile->functions[frame.function];
    const char *module = profile->texts[function->module];
    if (grouping->by == BY_FILE) {
        bool has_source = frame.file || function->file;
        return (struct site){"", has_source ? "" : module,
                             .file =
                                 has_source ? profile->texts[file_or_module(profile, frame)] : ""};
    }
    bool is_line = grouping->by == BY_LINE && frame.file;
    const char *text = is_line ? source_text(profile, frame.file, frame.line) : NULL;
    return (struct site){profile->texts[function->name],
                         module,
                         profile->texts[is_line ? frame.file : function->file],
                         is_line ? frame.line : 0,
                         .is_inlined = !grouping->groups[group].is_called,
                         .text = text ? text + strspn(text, " \t") : NULL};
}
