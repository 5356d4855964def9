/* A comparison for people: on a terminal, or as Markdown for a pull request. */
#include "cli/results/tables.h"
#include "cli/support/text.h"

#include <math.h>
#include <stdlib.h>

enum { WIDEST_IN_MARKDOWN = 100, BESIDE_NAMES = 62, NARROWEST_NAME = 24 };

/* Of a total. Less would be printed as 0.00 %. */
static const double least_percent = 0.005;

struct sheet {
    FILE *out;
    const struct comparison *comparison;
    bool is_markdown;
    size_t name_width;
};

/* After a blank line, if it has rows. The first @p names columns hold users' text. */
static void finish(const struct sheet *sheet, struct cli_table *table, size_t names, bool is_first)
{
    if (cli_table_width(table) && (sheet->is_markdown || !is_first))
        fputc('\n', sheet->out);
    if (sheet->is_markdown)
        cli_table_finish_markdown(table, sheet->out, names);
    else
        cli_table_finish(table, sheet->out);
}

static void put_amounts(struct cli_table *table, const struct change *change)
{
    cli_table_cell(table, "%s", comparison_title(change->quantity));
    format_quantity_cell(table, change->amounts[OLD], change->quantity->unit);
    format_quantity_cell(table, change->amounts[NEW], change->quantity->unit);
}

static void put_percent(struct cli_table *table, double percent)
{
    if (isfinite(percent))
        cli_table_cell(table, percent == 0 ? "%.0f %%" : "%+.2f %%", percent);
    else
        cli_table_cell(table, isnan(percent) ? "-" : "from 0");
}

/* Of a profile, its totals. A comment has little room, so Markdown has only the paths that changed.
 */
static void print_values(const struct sheet *sheet)
{
    const struct comparison *comparison = sheet->comparison;
    bool has_paths = comparison->results[OLD]->kind == RESULT_OF_PATHS;
    struct cli_table *table = cli_table_new("<path|<metric|>old|>new|>change|<quality|<verdict");
    const struct place *latest = NULL;
    for (struct change change = {0}; comparison_next(comparison, &change) && !change.place->site;) {
        if (sheet->is_markdown && has_paths && change.percent == 0 && !change.fails)
            continue;
        cli_table_take(table, has_paths && change.place != latest ? place_path(change.place)
                                                                  : cli_copy(""));
        latest = change.place;
        put_amounts(table, &change);
        put_percent(table, change.percent);
        cli_table_cell(table, "%s", change.quality);
        cli_table_cell(table, "%s", change.verdict);
    }
    finish(sheet, table, 2, true);
}

/* ---- The functions and lines of a profile ---- */

static char *site_title(const struct sheet *sheet, const struct place *old)
{
    unsigned before = old->site->line, after = sheet->comparison->partners[old->id]->site->line;
    char *name = cli_cut_text(old->name, sheet->name_width);
    if (before != after)
        cli_append(&name, !after ? " (gone)" : !before ? " (new)" : " (was %u)", before);
    return name;
}

/* A pull request has room for the source. */
static char *site_context(const struct sheet *sheet, const struct site *site, bool is_line)
{
    const char *text = !is_line ? format_site_file(site) : site->text ? site->text : site->function;
    return cli_cut_text(sheet->is_markdown ? text : "", sheet->name_width);
}

static void print_sites(const struct sheet *sheet, bool of_lines)
{
    const struct comparison *comparison = sheet->comparison;
    struct cli_table *table = cli_table_new(of_lines ? "<line|<source|<metric|>old|>new|>of total"
                                                     : "<function|<in|<metric|>old|>new|>of total");
    const struct place *latest = NULL;
    for (struct change change = {0}; comparison_next(comparison, &change);) {
        const struct place *place = change.place;
        if (strcmp(change.view, of_lines ? "line" : "function") != 0 ||
            change.quantity->role != ROLE_EVENT || change.is_noise ||
            (latest && fabs(change.percent_of_total) < least_percent) ||
            !(fabs(change.amounts[NEW] - change.amounts[OLD]) > 0))
            continue;
        cli_table_take(table, place != latest ? site_title(sheet, place) : cli_copy(""));
        cli_table_take(table,
                       place != latest ? site_context(sheet, place->site, of_lines) : cli_copy(""));
        latest = place;
        put_amounts(table, &change);
        put_percent(table, change.percent_of_total);
    }
    finish(sheet, table, 3, false);
}

static void print_code(const struct sheet *sheet)
{
    const struct result *old = sheet->comparison->results[OLD];
    print_sites(sheet, false);
    print_sites(sheet, true);
    char *text = cli_copy(old->place_count > 1
                              ? "A function's or line's own count is compared, and its change is "
                                "given as a share of the old total."
                              : "No function's own count changed.");
    if (old->is_sampled)
        cli_append(&text, " Changes within the noise of sampling are left out.");
    if (old->omitted_places)
        cli_append(&text, " %zu more changed by less; --limit shows more.", old->omitted_places);
    fputc('\n', sheet->out);
    cli_put_paragraph(sheet->out, text,
                      sheet->is_markdown ? SIZE_MAX : cli_screen_of(sheet->out).columns);
}

static void print_tables(const struct sheet *sheet)
{
    print_values(sheet);
    if (sheet->comparison->results[OLD]->kind == RESULT_OF_CODE)
        print_code(sheet);
}

void table_of_changes(FILE *out, const struct comparison *comparison)
{
    size_t columns = cli_screen_of(out).columns;
    print_tables(&(struct sheet){out, comparison, false,
                                 columns > BESIDE_NAMES + NARROWEST_NAME ? columns - BESIDE_NAMES
                                                                         : NARROWEST_NAME});
}

/* ---- Markdown, which must say by itself what the exit status and stderr say ---- */

static void print_verdict(FILE *out, const struct comparison *comparison)
{
    bool is_gate = !isnan(comparison->limit);
    if (comparison->obstacle_count)
        fputs("**The runs are not comparable.**\n\n", out);
    else if (comparison->failures)
        fprintf(out, "**%zu of %zu values rose by more than %g %% or cannot be checked.**\n",
                comparison->failures, comparison->checked, comparison->limit);
    else if (!comparison->compared || (is_gate && !comparison->checked))
        fputs("**The runs have no count in common.**\n", out);
    else if (is_gate && !comparison->excused)
        fprintf(out, "None of the %zu values checked rose by more than %g %%.\n",
                comparison->checked, comparison->limit);
    else
        fprintf(out, "%zu values were compared.\n", comparison->compared);
    for (size_t i = 0; i < comparison->obstacle_count; i++) {
        char *text = cli_terminal_text(comparison->obstacles[i]);
        fputs("- ", out);
        cli_put_code_span(out, text, false);
        fputc('\n', out);
        free(text);
    }
}

static void print_markdown(FILE *out, const struct comparison *comparison)
{
    print_verdict(out, comparison);
    print_tables(&(struct sheet){out, comparison, true, WIDEST_IN_MARKDOWN});
}

const struct format markdown_format = {.print_changes = print_markdown};
