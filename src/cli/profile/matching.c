#include "cli/profile/matching.h"

#include "cli/profile/grouping.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* ---- Pieces ---- */

static struct pieces list_pieces(struct grouping *grouping)
{
    size_t events = grouping->profile->event_count;
    struct pieces pieces = {cli_allocate(grouping->count, sizeof *pieces.items), grouping->count,
                            cli_allocate(grouping->count * events, sizeof *pieces.counts)};
    for (size_t i = 0; i < pieces.count; i++)
        pieces.items[i] =
            (struct piece){grouping_site(grouping, i), .counts = &pieces.counts[i * events]};
    for (uint32_t node = 0; node < grouping->profile->node_count; node++)
        for (size_t event = 0; event < events; event++)
            pieces.items[grouping->group_of[node]].counts[event] +=
                profile_counts(grouping->profile, node)[event];
    return pieces;
}

static void list_side(struct matching *matching, struct profile *profile, enum side side)
{
    struct grouping functions = grouping_begin(profile, BY_FUNCTION);
    struct grouping lines = grouping_begin(profile, BY_LINE);
    matching->functions[side] = list_pieces(&functions);
    matching->lines[side] = list_pieces(&lines);
    for (size_t i = 0; i < lines.count; i++) {
        struct piece *line = &matching->lines[side].items[i];
        line->owner = &matching->functions[side].items[functions.group_of[lines.groups[i].node]];
        line->digest = XXH3_64bits(line->counts, profile->event_count * sizeof *line->counts);
    }
    grouping_end(&functions);
    grouping_end(&lines);
    profile_drop_tree(profile);
}

/* ---- A pass pairs those that are left and that it holds to be the same, in the order of lines
 * ---- */

struct pass {
    int (*compare)(const struct piece *one, const struct piece *two);
    bool (*applies)(const struct piece *piece); /* NULL for all */
};

static int in_order(const void *a, const void *b, void *pass)
{
    const struct piece *one = *(struct piece *const *)a, *two = *(struct piece *const *)b;
    int order = ((const struct pass *)pass)->compare(one, two);
    order = order ? order : CLI_ORDER(one->site.line, two->site.line);
    return order ? order : CLI_ORDER(one, two);
}

/* Ends in NULL. */
static struct piece **sorted(const struct pieces *pieces, const struct pass *pass, bool with_paired)
{
    struct piece **list = cli_allocate(pieces->count + 1, sizeof(struct piece *));
    size_t count = 0;
    for (struct piece *piece = pieces->items; piece < pieces->items + pieces->count; piece++)
        if ((with_paired || !piece->partner) && (!pass->applies || pass->applies(piece)))
            list[count++] = piece;
    qsort_r(list, count, sizeof(struct piece *), in_order, (void *)pass);
    return list;
}

static void run_pass(const struct pieces pieces[SIDES], struct pass pass)
{
    struct piece **olds = sorted(&pieces[OLD], &pass, false),
                 **news = sorted(&pieces[NEW], &pass, false);
    for (struct piece **old = olds, **new = news; *old &&*new;) {
        int order = pass.compare(*old, *new);
        if (!order) {
            (*old)->partner = *new;
            (*new)->partner = *old;
        }
        old += order <= 0;
        new += order >= 0;
    }
    free(olds);
    free(news);
}

/* ---- Functions: two builds may be in two folders, and a function may move to another file ---- */

static int by_name(const struct piece *one, const struct piece *two)
{
    return strcmp(one->site.function, two->site.function);
}

static int by_file_name(const struct piece *one, const struct piece *two)
{
    int order = by_name(one, two);
    return order ? order : strcmp(basename(one->site.file), basename(two->site.file));
}

static int by_module_name(const struct piece *one, const struct piece *two)
{
    int order = by_file_name(one, two);
    return order ? order : strcmp(basename(one->site.module), basename(two->site.module));
}

static int by_paths(const struct piece *one, const struct piece *two)
{
    int order = by_name(one, two);
    order = order ? order : strcmp(one->site.file, two->site.file);
    return order ? order : strcmp(one->site.module, two->site.module);
}

/* ---- Lines, within a function ---- */

static int by_owner(const struct piece *one, const struct piece *two)
{
    int order = CLI_ORDER(one->owner, two->owner);
    order = order ? order : CLI_ORDER(!one->site.line, !two->site.line);
    return order ? order : strcmp(basename(one->site.file), basename(two->site.file));
}

static bool has_text(const struct piece *line)
{
    return line->site.text;
}

static int by_text(const struct piece *one, const struct piece *two)
{
    int order = by_owner(one, two);
    return order ? order : strcmp(one->site.text, two->site.text);
}

static int by_counts(const struct piece *one, const struct piece *two)
{
    int order = by_owner(one, two);
    return order ? order : CLI_ORDER(one->digest, two->digest);
}

static int by_text_and_counts(const struct piece *one, const struct piece *two)
{
    int order = by_text(one, two);
    return order ? order : by_counts(one, two);
}

static int by_expected_line(const struct piece *one, const struct piece *two)
{
    int order = by_owner(one, two);
    return order ? order : CLI_ORDER(one->expected_line, two->expected_line);
}

/* An edited line has moved as far as the nearest known one before it or, with @p step -1, after. */
static void match_by_neighbours(const struct pieces lines[SIDES], int step)
{
    struct piece **olds = sorted(&lines[OLD], &(struct pass){.compare = by_owner}, true);
    long long shift = 0;
    for (size_t turn = 0, count = lines[OLD].count; turn < count; turn++) {
        struct piece **line = &olds[step > 0 ? turn : count - 1 - turn];
        if (turn && by_owner(line[-step], *line))
            shift = 0;
        if ((*line)->partner)
            shift = (long long)(*line)->partner->site.line - (*line)->site.line;
        (*line)->expected_line = (*line)->site.line + shift;
    }
    free(olds);
    run_pass(lines, (struct pass){.compare = by_expected_line});
}

static void match_lines(struct matching *matching, bool are_counts_exact)
{
    const struct pieces *lines = matching->lines;
    for (struct piece *line = lines[NEW].items; line < lines[NEW].items + lines[NEW].count;
         line++) {
        line->owner = line->owner->partner ? line->owner->partner : line->owner;
        line->expected_line = line->site.line;
    }
    if (are_counts_exact)
        run_pass(lines, (struct pass){by_text_and_counts, has_text});
    run_pass(lines, (struct pass){by_text, has_text});
    if (are_counts_exact)
        run_pass(lines, (struct pass){.compare = by_counts});
    match_by_neighbours(lines, 1);
    match_by_neighbours(lines, -1);
}

struct matching matching_begin(struct profile *const profiles[SIDES])
{
    static const struct pass passes[] = {{.compare = by_paths},
                                         {.compare = by_module_name},
                                         {.compare = by_file_name},
                                         {.compare = by_name}};
    struct matching matching;
    for (enum side side = OLD; side < SIDES; side++)
        list_side(&matching, profiles[side], side);
    for (size_t i = 0; i < CLI_COUNT_OF(passes); i++)
        run_pass(matching.functions, passes[i]);
    match_lines(&matching, !profiles[OLD]->is_sampled);
    return matching;
}

void matching_end(struct matching *matching)
{
    for (enum side side = OLD; side < SIDES; side++) {
        free(matching->functions[side].items);
        free(matching->functions[side].counts);
        free(matching->lines[side].items);
        free(matching->lines[side].counts);
    }
}
