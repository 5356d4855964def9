#include "cli/roofline/wording.h"

#include "cli/support/terminal.h"
#include "cli/support/text.h"

#include <math.h>
#include <stdlib.h>

/* In percent. The upper one leaves room for the noise of samples and ceilings. */
static const double far_below = 30, well_above = 110;

struct cli_number wording_figure(double value)
{
    struct cli_number number = cli_grouped(round(value));
    if (value < 99.95)
        snprintf(number.text, sizeof number.text, "%#.3g", value);
    return number;
}

/* Removes each outermost pair of brackets that follows a name, with what it holds. */
static void drop_brackets(char *text, const char *pair)
{
    char *to = text;
    for (const char *from = text; *from;) {
        const char *end = from;
        for (int depth = 0; from > text && *from == pair[0] && *end && (depth || end == from);
             end++)
            depth += (*end == pair[0]) - (*end == pair[1]);
        if (end > from + 2 && end[-1] == pair[1])
            from = end;
        else
            *to++ = *from++;
    }
    *to = '\0';
}

/* "solve() [clone ._omp_fn.2]" becomes "solve()#2". */
static void number_outlined_loop(char *name)
{
    static const char clone[] = " [clone ._omp_fn.";
    char *to = strstr(name, clone);
    if (!to)
        return;
    const char *number = to + strlen(clone);
    size_t length = strspn(number, "0123456789");
    *to++ = '#';
    memmove(to, number, length);
    to[length] = '\0';
}

char *wording_name(const char *name, size_t width)
{
    char *safe = cli_terminal_text(name);
    if (cli_text_width(safe) > width)
        number_outlined_loop(safe);
    if (cli_text_width(safe) > width)
        drop_brackets(safe, "()");
    if (cli_text_width(safe) > width)
        drop_brackets(safe, "<>");
    /* A method's class says more than its own name may. */
    const char *start = safe;
    for (const char *next;
         cli_text_width(start) > width && (next = strstr(start, "::")) && strstr(next + 2, "::");)
        start = next + 2;
    char *cut = cli_cut_text(start, width);
    free(safe);
    return cut;
}

char *wording_title(const struct roofline *roofline)
{
    return roofline->method == METHOD_NONE ? cli_copy("Ceilings")
                                           : cli_print("Roofline of %s", roofline->run->command);
}

char *wording_origins(const struct roofline *roofline)
{
    const char *machine = roofline->run->conditions.machine;
    const char *time = roofline->is_of_regions ? "measured" : "sampled";
    const char *ceilings = roofline->has_saved_teams ? "from a file" : "measured";
    machine = *machine ? machine : "an unknown machine";
    switch (roofline->method) {
    case METHOD_NONE:
        return cli_print("Measured on %s.", machine);
    case METHOD_COUNTERS:
        return cli_print(
            "Time and flops: %s on %s. Bytes: %s from cache misses. Ceilings: %s.", time, machine,
            roofline->has_measured_memory ? "measured for memory, else estimated" : "estimated",
            ceilings);
    case METHOD_TRACED:
        return cli_print("Time: %s on %s. Flops: counted in a second, traced run. Bytes: modelled "
                         "there, not measured. Ceilings: %s.",
                         time, machine, ceilings);
    default:
        return cli_print("Time, flops and bytes: simulated, not measured (%s). Ceilings: from a "
                         "file.",
                         machine);
    }
}

static void note_teams(const struct roofline *roofline, wording_sink *sink, void *context)
{
    for (size_t i = 0; i < roofline->team_count; i++) {
        const struct ceilings *team = &roofline->teams[i];
        for (int k = 0; k < team->note_count; k++)
            sink(context, cli_print("ceilings for %d thread%s: %s", team->threads,
                                    team->threads == 1 ? "" : "s", team->notes[k]));
    }
}

void wording_notes(const struct roofline *roofline, size_t rows, wording_sink *sink, void *context)
{
    bool has_low = false, has_high = false;
    for (size_t i = 0; i < rows; i++) {
        double share = verdict_of(roofline, &roofline->rows[i]).share;
        has_low |= share < far_below;
        has_high |= share > well_above;
    }
    if (has_low)
        sink(context, cli_print("under %.0f %% of its bound, code mostly waits for something else, "
                                "such as scattered accesses, divisions, or its previous result",
                                far_below));
    if (has_high)
        sink(context, cli_copy("a share well over 100 % is not real: the ceilings are too low, or "
                               "the flops or bytes too high for the time"));
    for (size_t i = 0; i < roofline->run->note_count; i++)
        sink(context, cli_copy(roofline->run->notes[i]));
    note_teams(roofline, sink, context);
}

static void copy_all(char **cells, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        cells[i] = cli_copy(texts[i]);
}

static bool has_threads(const struct roofline *roofline)
{
    for (size_t i = 0; i < roofline->row_count; i++)
        if (roofline->rows[i].threads >= 1.05)
            return true;
    return false;
}

static char *percent_cell(double percent)
{
    return cli_print(percent < 0.95 ? "%.1f%%" : "%.0f%%", percent);
}

static char *time_cell(const struct roofline *roofline, double cpu_ns)
{
    return isnan(roofline->cpu_ns) ? cli_print("%s s", wording_figure(cpu_ns / 1e9).text)
                                   : percent_cell(100 * cpu_ns / roofline->cpu_ns);
}

/* Beside a level as the bound, it goes without saying whose bytes are meant. */
static char *intensity_cell(struct verdict verdict)
{
    return cli_print("%s%s%s", wording_figure(verdict.intensity).text,
                     verdict.is_compute ? " " : "",
                     verdict.is_compute ? level_names[verdict.level] : "");
}

void wording_row(const struct roofline *roofline, const struct roofline_row *row,
                 char *cells[ROW_CELLS])
{
    if (!row) {
        copy_all(cells,
                 (const char *[]){roofline->is_of_regions ? "region" : "function", "time",
                                  "threads", "Gflop/s", "vector", "flop/byte", "bound", "share"},
                 ROW_CELLS);
        return;
    }
    struct verdict verdict = verdict_of(roofline, row);
    *cells++ = cli_copy(row->name);
    *cells++ = time_cell(roofline, row->cpu_ns);
    *cells++ = has_threads(roofline) ? cli_print("%.1f", row->threads) : cli_copy("");
    if (!verdict.bound) {
        copy_all(cells, (const char *[]){"-", "-", "-", row->doubt ? row->doubt : "no flops", "-"},
                 5);
        return;
    }
    *cells++ = cli_copy(wording_figure(verdict.rate / 1e9).text);
    *cells++ = roofline->lacks_widths ? cli_copy("-") : cli_print("%.0f%%", verdict.vector_share);
    *cells++ = intensity_cell(verdict);
    *cells++ = cli_copy(verdict.bound);
    *cells = percent_cell(verdict.share);
}

void wording_team(const struct ceilings *team, char *cells[TEAM_CELLS])
{
    *cells++ = team ? cli_print("%d", team->threads) : cli_copy("threads");
    for (int precision = 0; precision < CEILINGS_PRECISIONS; precision++)
        for (int width = 0; width < CEILINGS_WIDTHS; width++)
            *cells++ =
                team ? cli_copy(wording_figure(team->flops_per_second[width][precision] / 1e9).text)
                     : cli_print("%s %s", width_names[width],
                                 precision == CEILINGS_DOUBLE ? "DP" : "SP");
    for (enum level level = 0; level < LEVELS; level++) {
        const struct ceilings_level *own = team ? team_level(team, level) : NULL;
        *cells++ = cli_copy(!team ? level_names[level]
                            : own ? wording_figure(own->bytes_per_second / 1e9).text
                                  : "");
    }
}

char *wording_teams_title(const struct roofline *roofline)
{
    const char *instructions = roofline->teams->instructions;
    return cli_print("Ceilings in Gflop/s%s%s and GB/s", *instructions ? " with " : "",
                     instructions);
}
