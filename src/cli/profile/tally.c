#include "cli/profile/tally.h"

#include "cli/profile/grouping.h"

static void add_counts(uint64_t *sums, const uint64_t *counts, size_t event_count)
{
    for (size_t i = 0; i < event_count; i++)
        sums[i] += counts[i];
}

struct profile *tally_table(const struct profile *profile)
{
    struct profile *table = cli_allocate(1, sizeof *table);
    table->event_count = profile->event_count;
    profile_node(table, PPL_VACANT, (struct profile_frame){0});
    return table;
}

uint32_t tally_add(struct profile *table, struct profile_node key, const uint64_t *counts)
{
    uint32_t row = profile_node(table, key.parent, key.frame);
    add_counts(profile_counts(table, row), counts, table->event_count);
    return row;
}

static struct profile_node key_of(const struct tally *tally, uint32_t number, unsigned keys)
{
    const struct profile_node *node = &tally->profile->nodes[number];
    if (number == PROFILE_ROOT)
        return *node;
    struct profile_node key = {.parent = keys & TALLY_CALLERS ? tally->row_of[node->parent]
                                                              : PROFILE_ROOT};
    if (keys & TALLY_FUNCTION)
        key.frame.function = node->frame.function;
    if (keys & TALLY_LINE) {
        key.frame.file = node->frame.file;
        key.frame.line = node->frame.line;
    }
    bool calls_itself = key.parent != PROFILE_ROOT &&
                        tally_frame(tally, key.parent).function == node->frame.function;
    return keys & TALLY_NO_RECURSION && calls_itself ? tally->rows->nodes[key.parent] : key;
}

struct tally tally_of(const struct profile *profile, unsigned keys)
{
    size_t nodes = profile->node_count, events = profile->event_count;
    struct tally tally = {profile, tally_table(profile),
                          .row_of = cli_allocate(nodes, sizeof *tally.row_of),
                          .node_totals = cli_allocate(nodes * events, sizeof *tally.node_totals)};
    for (uint32_t node = 0; node < nodes; node++)
        tally.row_of[node] =
            tally_add(tally.rows, key_of(&tally, node, keys), profile_counts(profile, node));
    tally.count = tally.rows->node_count;
    tally.totals = cli_allocate(tally.count * events, sizeof *tally.totals);
    tally.is_outermost = grouping_outermost(profile, tally.row_of, tally.count);
    tally.is_outermost[PROFILE_ROOT] = true;

    for (uint32_t node = (uint32_t)nodes; node-- > 0;) {
        uint64_t *total = &tally.node_totals[node * events];
        add_counts(total, profile_counts(profile, node), events);
        if (node != PROFILE_ROOT)
            add_counts(&tally.node_totals[profile->nodes[node].parent * events], total, events);
        if (tally.is_outermost[node])
            add_counts(&tally.totals[tally.row_of[node] * events], total, events);
    }
    return tally;
}

void tally_free(struct tally *tally)
{
    profile_free(tally->rows);
    free(tally->totals);
    free(tally->row_of);
    free(tally->node_totals);
    free(tally->is_outermost);
}

struct heat {
    double share;
    uint32_t row;
};

/* Of equals, the earlier row comes first: so a path is never chosen without its callers. */
static int hotter_first(const void *a, const void *b)
{
    const struct heat *one = a, *two = b;
    return one->share != two->share ? CLI_ORDER(two->share, one->share)
                                    : CLI_ORDER(one->row, two->row);
}

bool *tally_hottest(const struct tally *tally, size_t most, bool with_calls)
{
    struct heat *heats = cli_allocate(tally->count, sizeof *heats);
    for (uint32_t row = 0; row < tally->count; row++) {
        const uint64_t *counts = with_calls ? tally_total(tally, row) : tally_own(tally, row);
        heats[row].row = row;
        for (size_t i = 0; i < tally->profile->event_count; i++) {
            double share = (double)counts[i] / (double)tally_total(tally, PROFILE_ROOT)[i];
            if (share > heats[row].share)
                heats[row].share = share;
        }
    }
    qsort(heats, tally->count, sizeof *heats, hotter_first);
    bool *is_hot = cli_allocate(tally->count, sizeof *is_hot);
    for (size_t i = 0; i < tally->count && i < most; i++)
        is_hot[heats[i].row] = heats[i].share > 0;
    free(heats);
    return is_hot;
}
