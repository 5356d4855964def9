/* The chart, as SVG that stands alone or inside a page. */
#include "cli/roofline/formats.h"
#include "cli/roofline/labels.h"
#include "cli/roofline/wording.h"
#include "cli/support/terminal.h"
#include "cli/support/text.h"

#include <math.h>
#include <stdlib.h>

/* In pixels. The font has one width, so the room for a text is known without a browser. */
enum { WIDTH = 960, LINE_HEIGHT = 17, MARGIN = 16, LEGEND_LEFT = 742, MOST_TICKS = 10 };
static const double letter = 7.3;
static const struct box frame = {70, 46, 726, 486};

enum { LONGEST_LABEL = 30, TITLE_COLUMNS = 100, FOOT_COLUMNS = 126 };

static const char style[] =
    "<style>\n"
    ".roofline{--paper:#fff;--ink:#1d2430;--soft:#5b6675;--grid:#e6e9ef;--L1:#8a5cc7;--L2:#0b8f6b;"
    "--L3:#2b72c9;--memory:#cf5f0e;font:12px 'DejaVu Sans Mono',Menlo,Consolas,monospace}\n"
    "@media (prefers-color-scheme:dark){.roofline{--paper:#171b22;--ink:#e6eaf0;--soft:#9aa6b6;"
    "--grid:#2a323e;--L1:#b796ea;--L2:#3cc79f;--L3:#6aa8f2;--memory:#f59a52}}\n"
    ".roofline text{fill:var(--ink,#000);white-space:pre}\n"
    ".roofline text.soft{fill:var(--soft,#555)}\n"
    ".roofline .title{font-size:14px;font-weight:bold}\n"
    ".roofline .paper{fill:var(--paper,#fff)}\n"
    ".roofline .grid{stroke:var(--grid,#ddd);fill:none}\n"
    ".roofline .L1{color:var(--L1,#8a5cc7)}.roofline .L2{color:var(--L2,#0b8f6b)}\n"
    ".roofline .L3{color:var(--L3,#2b72c9)}.roofline .memory{color:var(--memory,#cf5f0e)}\n"
    ".roofline .double{color:var(--ink,#000)}.roofline .single{color:var(--soft,#555)}\n"
    ".roofline .roof{stroke:currentColor;stroke-width:2}.roofline .scalar{stroke-dasharray:7 4}\n"
    ".roofline .stem{stroke:currentColor;stroke-width:1.5;stroke-dasharray:1.5 2.5}\n"
    ".roofline .cap{stroke:currentColor;stroke-width:2}\n"
    ".roofline .leader{stroke:var(--soft,#555);stroke-width:.7}\n"
    ".roofline circle{fill:currentColor;stroke:var(--paper,#fff);stroke-width:1.5}\n"
    "</style>\n";

/* Of the powers of ten. */
struct range {
    double least, most;
};

struct point {
    const struct roofline_row *row;
    struct verdict verdict;
};

struct chart {
    FILE *out;
    const struct roofline *roofline;
    struct point points[ROOFLINE_MOST_ROWS];
    size_t point_count;
    const struct ceilings *team; /* whose roofs are drawn */
    struct roofs roofs;
    bool shows[CEILINGS_PRECISIONS];
    double peak, widest; /* the highest of the roofs that are drawn */
    struct range x, y;
    struct line lines[LEVELS + CEILINGS_WIDTHS * CEILINGS_PRECISIONS + ROOFLINE_MOST_ROWS];
    size_t line_count;
    double legend_y;
};

/* ---- What is shown ---- */

static void choose_points(struct chart *chart, size_t rows)
{
    const struct roofline *roofline = chart->roofline;
    double threads = rows ? 1 : roofline->teams[roofline->team_count - 1].threads;
    for (const struct roofline_row *row = roofline->rows; row < roofline->rows + rows; row++) {
        struct verdict verdict = verdict_of(roofline, row);
        if (!verdict.bound)
            continue;
        chart->points[chart->point_count++] = (struct point){row, verdict};
        threads = fmax(threads, row->threads);
        for (int i = 0; i < CEILINGS_PRECISIONS; i++)
            chart->shows[i] |=
                row->work.flops[CEILINGS_SCALAR][i] + row->work.flops[CEILINGS_VECTOR][i] >
                work_flops(&row->work) / 10;
    }
    chart->shows[CEILINGS_DOUBLE] |= !chart->point_count;
    chart->team = roofline->teams;
    while (chart->team < &roofline->teams[roofline->team_count - 1] &&
           chart->team->threads < roofline_team_size(threads))
        chart->team++;
    chart->roofs = roofs_for(roofline, chart->team->threads);
}

static void include(struct range *range, double value)
{
    const double air = 0.12;
    if (!isfinite(log10(value)))
        return;
    range->least = fmin(range->least, log10(value) - air);
    range->most = fmax(range->most, log10(value) + air);
}

static void choose_ranges(struct chart *chart)
{
    chart->x = chart->y = (struct range){INFINITY, -INFINITY};
    for (int i = 0; i < CEILINGS_WIDTHS * CEILINGS_PRECISIONS; i++) {
        double flops = chart->roofs.flops[i % CEILINGS_WIDTHS][i / CEILINGS_WIDTHS];
        if (!chart->shows[i / CEILINGS_WIDTHS])
            continue;
        chart->peak = fmax(chart->peak, flops);
        include(&chart->y, flops * 1.3);
        include(&chart->y, flops / 10);
    }
    for (enum level level = 0; level < LEVELS; level++) {
        chart->widest = fmax(chart->widest, chart->roofs.bytes[level]);
        include(&chart->x, chart->peak / chart->roofs.bytes[level] * 3);
        include(&chart->x, chart->peak / chart->roofs.bytes[level] / 10);
    }
    for (size_t i = 0; i < chart->point_count; i++) {
        include(&chart->x, chart->points[i].verdict.intensity);
        include(&chart->y, chart->points[i].verdict.rate / 1.3);
        include(&chart->y, fmax(chart->points[i].verdict.rate, chart->points[i].verdict.roof));
    }
}

/* Code that moved no bytes lies at the right edge. */
static struct spot spot_of(const struct chart *chart, double intensity, double rate)
{
    double across = (log10(intensity) - chart->x.least) / (chart->x.most - chart->x.least);
    double up = (log10(rate) - chart->y.least) / (chart->y.most - chart->y.least);
    return (struct spot){frame.left + fmin(across, 1) * (frame.right - frame.left),
                         frame.bottom - up * (frame.bottom - frame.top)};
}

/* ---- Drawing ---- */

/* Takes over @p text, which is safe for a terminal. */
static void put_text(FILE *out, struct spot at, const char *attributes, char *text)
{
    fprintf(out, "<text x=\"%.1f\" y=\"%.1f\" %s>", at.x, at.y, attributes);
    cli_put_markup(out, text);
    fputs("</text>\n", out);
    free(text);
}

static void put_line(FILE *out, const char *kind, const char *colour, struct line line)
{
    fprintf(out, "<path class=\"%s %s\" d=\"M%.1f %.1fL%.1f %.1f\"/>\n", kind, colour, line.from.x,
            line.from.y, line.to.x, line.to.y);
}

/* Labels keep off such a line. */
static void put_obstacle(struct chart *chart, const char *kind, const char *colour,
                         struct line line)
{
    put_line(chart->out, kind, colour, chart->lines[chart->line_count++] = line);
}

static void put_ticks(const struct chart *chart, struct range range, bool is_across)
{
    int step = (int)ceil((range.most - range.least) / MOST_TICKS);
    for (int power = (int)floor(range.least); power <= range.most; power += step) {
        for (int digit = 1; digit <= (range.most - range.least < 4 ? 3 : 1); digit += 2) {
            double value = digit * pow(10, power);
            if (log10(value) < range.least || log10(value) > range.most)
                continue;
            struct spot at = spot_of(chart, value, value);
            struct line line = is_across ? (struct line){{at.x, frame.top}, {at.x, frame.bottom}}
                                         : (struct line){{frame.left, at.y}, {frame.right, at.y}};
            put_line(chart->out, "grid", "", line);
            if (is_across)
                put_text(chart->out, (struct spot){at.x, frame.bottom + LINE_HEIGHT},
                         "class=\"soft\" text-anchor=\"middle\"", cli_print("%g", value));
            else
                put_text(chart->out, (struct spot){frame.left - 6, at.y + 4},
                         "class=\"soft\" text-anchor=\"end\"", cli_print("%g", value / 1e9));
        }
    }
}

static void put_axes(const struct chart *chart)
{
    static const char *const bytes[] = {[METHOD_NONE] = "",
                                        [METHOD_COUNTERS] = "estimated ",
                                        [METHOD_TRACED] = "modelled ",
                                        [METHOD_SIMULATED] = "simulated "};
    fprintf(chart->out, "<path class=\"grid\" d=\"M%g %gH%gV%gH%gZ\"/>\n", frame.left, frame.top,
            frame.right, frame.bottom, frame.left);
    put_ticks(chart, chart->x, true);
    put_ticks(chart, chart->y, false);
    put_text(chart->out, (struct spot){(frame.left + frame.right) / 2, frame.bottom + 38},
             "text-anchor=\"middle\"",
             cli_print("flops per %sbyte", bytes[chart->roofline->method]));
    put_text(chart->out, (struct spot){-(frame.top + frame.bottom) / 2, MARGIN + 4},
             "text-anchor=\"middle\" transform=\"rotate(-90)\"", cli_copy("Gflop/s"));
}

/* Takes over @p text. Without a @p kind of line it is a remark. */
static void put_legend(struct chart *chart, const char *kind, const char *colour, char *text)
{
    double y = chart->legend_y += LINE_HEIGHT + 2;
    if (kind)
        put_line(chart->out, kind, colour,
                 (struct line){{LEGEND_LEFT, y - 4}, {LEGEND_LEFT + 18, y - 4}});
    put_text(chart->out, (struct spot){LEGEND_LEFT + (kind ? 25 : 0), y},
             kind ? "" : "class=\"soft\"", text);
}

static void put_flat_roofs(struct chart *chart)
{
    for (int i = CEILINGS_WIDTHS * CEILINGS_PRECISIONS; i-- > 0;) {
        int width = i / CEILINGS_PRECISIONS, precision = i % CEILINGS_PRECISIONS;
        if (!chart->shows[precision])
            continue;
        double flops = chart->roofs.flops[width][precision];
        const char *kind = width == CEILINGS_SCALAR ? "roof scalar" : "roof";
        double from = fmax(flops / chart->widest, pow(10, chart->x.least));
        put_obstacle(chart, kind, precision_names[precision],
                     (struct line){spot_of(chart, from, flops), spot_of(chart, INFINITY, flops)});
        put_legend(chart, kind, precision_names[precision],
                   cli_print("%s %s %5s Gflop/s", width_names[width],
                             precision == CEILINGS_DOUBLE ? "DP" : "SP",
                             wording_figure(flops / 1e9).text));
    }
}

static void put_slopes(struct chart *chart)
{
    for (enum level level = 0; level < LEVELS; level++) {
        double bytes = chart->roofs.bytes[level];
        if (isnan(bytes))
            continue;
        double from = fmax(pow(10, chart->x.least), pow(10, chart->y.least) / bytes);
        put_obstacle(chart, "roof", level_names[level],
                     (struct line){spot_of(chart, from, from * bytes),
                                   spot_of(chart, chart->peak / bytes, chart->peak)});
        put_legend(
            chart, "roof", level_names[level],
            cli_print("%-9s %5s GB/s", level_names[level], wording_figure(bytes / 1e9).text));
    }
}

static void put_roofs(struct chart *chart)
{
    static const char *const key[] = {"",
                                      "A dot has the colour of the",
                                      "level whose bytes count most,",
                                      "and grows with its time.",
                                      "",
                                      "Its dotted line ends at its",
                                      "bound, for its own threads",
                                      "and mix of instructions."};
    chart->legend_y = frame.top - 8;
    put_legend(chart, NULL, NULL,
               cli_print("Ceilings for %d thread%s", chart->team->threads,
                         chart->team->threads == 1 ? "" : "s"));
    put_flat_roofs(chart);
    put_slopes(chart);
    for (size_t i = 0; chart->point_count && i < CLI_COUNT_OF(key); i++)
        put_legend(chart, NULL, NULL, cli_copy(key[i]));
}

static void put_stem(struct chart *chart, struct verdict verdict)
{
    struct spot top = spot_of(chart, verdict.intensity, verdict.roof);
    put_obstacle(chart, "stem", level_names[verdict.level],
                 (struct line){spot_of(chart, verdict.intensity, verdict.rate), top});
    put_line(chart->out, "cap", level_names[verdict.level],
             (struct line){{top.x - 4, top.y}, {top.x + 4, top.y}});
}

static void put_dot(const struct chart *chart, const struct point *point, struct spot at)
{
    const struct roofline_row *row = point->row;
    double size = fmin(row->cpu_ns / chart->points->row->cpu_ns, 1);
    fprintf(chart->out,
            "<circle class=\"%s\" data-row=\"%td\" cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\"><title>",
            level_names[point->verdict.level], row - chart->roofline->rows, at.x, at.y,
            3.5 + 3.5 * sqrt(size));
    char *name = cli_terminal_text(row->name);
    cli_put_markup(chart->out, name);
    free(name);
    fprintf(chart->out, ": %s Gflop/s, %.0f%% of its bound (%s)</title></circle>\n",
            wording_figure(point->verdict.rate / 1e9).text, point->verdict.share,
            point->verdict.bound);
}

/* Takes over @p name. The length is stated, so that no font can make it outgrow its box. */
static void put_label(FILE *out, const struct label *label, char *name)
{
    struct line leader = label_leader(label);
    if (hypot(leader.to.x - leader.from.x, leader.to.y - leader.from.y) > 12)
        put_line(out, "leader", "", leader);
    fprintf(out,
            "<rect class=\"paper\" opacity=\".8\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" "
            "height=\"%.1f\"/>\n",
            label->box.left, label->box.top, label->width, label->height);
    char *attributes = cli_print("class=\"label\" textLength=\"%.1f\" "
                                 "lengthAdjust=\"spacingAndGlyphs\"",
                                 label->width - 4);
    put_text(out, (struct spot){label->box.left + 2, label->box.bottom - 4}, attributes, name);
    free(attributes);
}

static void put_points(struct chart *chart)
{
    struct label labels[ROOFLINE_MOST_ROWS];
    char *names[ROOFLINE_MOST_ROWS];
    size_t count = chart->point_count;
    for (size_t i = 0; i < count; i++) {
        struct verdict verdict = chart->points[i].verdict;
        put_stem(chart, verdict);
        names[i] = wording_name(chart->points[i].row->name, LONGEST_LABEL);
        labels[i] = (struct label){spot_of(chart, verdict.intensity, verdict.rate),
                                   letter * (double)cli_text_width(names[i]) + 4,
                                   .height = LINE_HEIGHT - 1};
    }
    labels_place(labels, count, chart->lines, chart->line_count, frame);
    for (size_t i = 0; i < count; i++) {
        if (labels[i].has_room)
            put_label(chart->out, &labels[i], names[i]);
        else
            free(names[i]);
    }
    for (size_t i = 0; i < count; i++)
        put_dot(chart, &chart->points[i], labels[i].point);
}

/* The origins and the notes on the roofs, in lines, for free(). */
static char *foot_of(const struct roofline *roofline, const struct ceilings *team)
{
    char *foot;
    size_t size;
    FILE *lines = cli_need(open_memstream(&foot, &size));
    cli_put_paragraph(lines, wording_origins(roofline), FOOT_COLUMNS);
    for (int i = 0; i < team->note_count; i++)
        cli_put_paragraph(lines, cli_print("Note: %s", team->notes[i]), FOOT_COLUMNS);
    fclose(lines);
    return foot;
}

void roofline_as_svg(FILE *out, const struct roofline *roofline, size_t limit)
{
    struct chart chart = {out, roofline, .point_count = 0};
    choose_points(&chart, roofline_rows_shown(roofline, limit));
    choose_ranges(&chart);
    char *foot = foot_of(roofline, chart.team), *title = wording_title(roofline);
    double y = frame.bottom + 50, height = y + MARGIN;
    for (const char *at = foot; *at; at++)
        height += *at == '\n' ? LINE_HEIGHT : 0;
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"roofline\" role=\"img\" "
            "aria-label=\"Roofline chart\" width=\"%d\" height=\"%g\" viewBox=\"0 0 %d %g\">\n%s"
            "<rect class=\"paper\" width=\"100%%\" height=\"100%%\"/>\n",
            WIDTH, height, WIDTH, height, style);
    put_text(out, (struct spot){MARGIN, 28}, "class=\"title\"", cli_cut_text(title, TITLE_COLUMNS));
    put_axes(&chart);
    put_roofs(&chart);
    put_points(&chart);
    for (char *rest, *line = strtok_r(foot, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        put_text(out, (struct spot){MARGIN, y += LINE_HEIGHT}, "class=\"soft foot\"",
                 cli_copy(cli_trim(line)));
    fputs("</svg>\n", out);
    free(title);
    free(foot);
}
