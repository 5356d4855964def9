/* Annotated source: the stretches around the hot lines, file by file, the hottest file first. */
#include "cli/profile/pictures.h"
#include "cli/profile/source.h"
#include "cli/profile/tally.h"
#include "cli/support/terminal.h"
#include "cli/support/text.h"

enum { HOT_PERCENT = 1, LONGEST_NAME = 60 };

struct line {
    uint32_t file, number, row;
    uint32_t function; /* of the largest call path through it; templates share their lines */
    uint64_t largest;
    uint64_t weight;      /* its own count, and that of the code without source which it calls */
    uint64_t file_weight; /* of its file's hot lines */
    bool is_hot;
};

struct listing {
    FILE *out;
    const struct profile *profile;
    const struct quantity *event;
    struct tally tally;
    struct line *lines;
    uint64_t whole, shown;
};

static void weigh(struct listing *listing)
{
    const struct profile *profile = listing->profile;
    const struct tally *tally = &listing->tally;
    uint32_t *nearest_shown = cli_allocate(profile->node_count, sizeof *nearest_shown);
    for (uint32_t node = 1; node < profile->node_count; node++) {
        struct profile_frame frame = profile->nodes[node].frame;
        uint32_t row = tally->row_of[node];
        uint64_t own = profile_counts(profile, node)[listing->event->index];
        uint64_t total = tally->node_totals[node * profile->event_count + listing->event->index];
        struct line *line = &listing->lines[row];
        *line = (struct line){frame.file,
                              frame.line,
                              row,
                              total >= line->largest ? frame.function : line->function,
                              total >= line->largest ? total : line->largest,
                              .weight = line->weight + own};
        nearest_shown[node] = source_text(profile, frame.file, frame.line)
                                  ? row
                                  : nearest_shown[profile->nodes[node].parent];
        if (nearest_shown[node] != row)
            listing->lines[nearest_shown[node]].weight += own;
    }
    free(nearest_shown);
}

static int heavier_first(const void *a, const void *b)
{
    const struct line *one = a, *two = b;
    return one->weight != two->weight ? CLI_ORDER(two->weight, one->weight)
                                      : CLI_ORDER(one->row, two->row);
}

static int in_printed_order(const void *a, const void *b)
{
    const struct line *one = a, *two = b;
    if (one->file_weight != two->file_weight)
        return CLI_ORDER(two->file_weight, one->file_weight);
    return one->file != two->file ? CLI_ORDER(one->file, two->file)
                                  : CLI_ORDER(one->number, two->number);
}

static void choose(struct listing *listing, size_t limit)
{
    struct line *lines = listing->lines;
    size_t count = listing->tally.count, chosen = 0;
    uint64_t *file_weights = cli_allocate(listing->profile->text_count, sizeof *file_weights);
    qsort(lines, count, sizeof *lines, heavier_first);
    for (struct line *line = lines; line < lines + count; line++) {
        bool is_wanted =
            limit ? chosen < limit : !chosen || line->weight >= listing->whole / 100 * HOT_PERCENT;
        line->is_hot = is_wanted && line->weight && line->file && line->number;
        chosen += line->is_hot;
        file_weights[line->file] += line->is_hot ? line->weight : 0;
    }
    for (size_t i = 0; i < count; i++)
        lines[i].file_weight = file_weights[lines[i].file];
    qsort(lines, count, sizeof *lines, in_printed_order);
    free(file_weights);
}

static char *share_of(const struct listing *listing, uint64_t count)
{
    return cli_print("%.1f %%", 100 * (double)count / (double)listing->whole);
}

/* @p line is NULL if it has no counts. */
static void add_row(struct listing *listing, struct cli_table *table, const struct line *line,
                    char *number, const char *text)
{
    size_t chosen = listing->event->index;
    const uint64_t *own = line ? tally_own(&listing->tally, line->row) : NULL;
    uint64_t self = own ? own[chosen] : 0;
    uint64_t total = own ? tally_total(&listing->tally, line->row)[chosen] : 0;
    cli_table_take(table, total > self ? share_of(listing, total) : cli_copy(""));
    cli_table_take(table, self ? share_of(listing, self) : cli_copy(""));
    EACH_QUANTITY (event, listing->profile->run)
        if (picture_shows(event))
            cli_table_take(table, own && own[event->index]
                                      ? format_amount("", own[event->index], event->unit, false)
                                      : cli_copy(""));
    cli_table_take(table, number);
    cli_table_cell(table, "%s", text ? text : "");
    listing->shown += self;
}

static void add_heading(struct listing *listing, struct cli_table *table, const struct line *line)
{
    const struct profile *profile = listing->profile;
    const char *name = profile->texts[profile->functions[line->function].name];
    char *cut = cli_cut_text(*name ? name : PROFILE_UNKNOWN, LONGEST_NAME);
    char *heading = cli_print("--- %s", cut);
    add_row(listing, table, NULL, cli_copy(""), heading);
    free(heading);
    free(cut);
}

/* @p first to @p end are the file's lines with counts. */
static void add_stretches(struct listing *listing, struct cli_table *table,
                          const struct line *first, const struct line *end)
{
    const struct line *counted = first;
    uint64_t next = 0; /* the line after the last one that was looked at */
    for (const struct line *hot = first; hot < end; hot++) {
        if (!hot->is_hot)
            continue;
        uint64_t from = hot->number > SOURCE_CONTEXT ? hot->number - SOURCE_CONTEXT : 1;
        if (from > next) {
            add_heading(listing, table, hot);
            next = from;
        }
        for (; next <= (uint64_t)hot->number + SOURCE_CONTEXT && next <= UINT32_MAX; next++) {
            while (counted < end && counted->number < next)
                counted++;
            const struct line *line = counted < end && counted->number == next ? counted : NULL;
            const char *text = source_text(listing->profile, hot->file, (uint32_t)next);
            if (text || (line && line->largest))
                add_row(listing, table, line, cli_print("%u", (uint32_t)next), text);
        }
    }
}

static void print_file(struct listing *listing, const struct line *first, const struct line *end)
{
    const struct profile *profile = listing->profile;
    uint64_t own = 0;
    for (const struct line *line = first; line < end; line++)
        own += tally_own(&listing->tally, line->row)[listing->event->index];
    char *share = share_of(listing, own);
    fputc('\n', listing->out);
    cli_put_line(listing->out, cli_print("%s: %s", profile->texts[first->file], share));
    free(share);
    const char *problem = source_problem(profile, first->file);
    if (problem)
        cli_put_paragraph(listing->out, cli_print("Its text is not shown, as %s.", problem),
                          cli_screen_of(listing->out).columns);

    struct cli_table *table = cli_table_new(">with calls|>self");
    EACH_QUANTITY (event, profile->run)
        if (picture_shows(event))
            cli_table_column(table, format_short_name(event), CLI_RIGHT);
    cli_table_column(table, "line", CLI_RIGHT);
    cli_table_column(table, "source", CLI_LEFT);
    add_stretches(listing, table, first, end);
    cli_table_finish(table, listing->out);
}

static char *summary_of(const struct listing *listing)
{
    const char *event = format_short_name(listing->event);
    if (!listing->whole)
        return cli_print("Nothing was counted of %s.", event);
    uint64_t without_line = 0;
    for (const struct line *line = listing->lines; line < listing->lines + listing->tally.count;
         line++)
        if (!line->file || !line->number)
            without_line += tally_own(&listing->tally, line->row)[listing->event->index];
    char *shown = share_of(listing, listing->shown), *unknown = share_of(listing, without_line);
    char *text = cli_print("Shares are of %s. These lines have %s of it.", event, shown);
    if (without_line)
        cli_append(&text, " %s is in code without line numbers, which -g gives.", unknown);
    free(shown);
    free(unknown);
    return text;
}

void picture_as_source(const struct picture *picture)
{
    FILE *out = picture->out;
    const struct profile *profile = picture->profile;
    size_t event = picture->event;
    const struct result *run = profile->run;
    struct listing listing = {out, profile, run->quantities[event],
                              .tally = tally_of(profile, TALLY_LINE)};
    listing.whole = tally_total(&listing.tally, PROFILE_ROOT)[event];
    listing.lines = cli_allocate(listing.tally.count, sizeof *listing.lines);
    weigh(&listing);
    choose(&listing, picture->limit);

    size_t width = cli_screen_of(out).columns;
    for (const char *line = picture->heading; *line; line = strchr(line, '\n') + 1)
        cli_put_paragraph(out, cli_print("%.*s", (int)strcspn(line, "\n"), line), width);
    const struct line *all_end = listing.lines + listing.tally.count;
    for (const struct line *first = listing.lines, *end; first < all_end && first->file_weight;
         first = end) {
        for (end = first; end < all_end && end->file == first->file;)
            end++;
        print_file(&listing, first, end);
    }
    fputc('\n', out);
    cli_put_paragraph(out, summary_of(&listing), width);
    free(listing.lines);
    tally_free(&listing.tally);
}
