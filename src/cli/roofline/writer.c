/* The formats for programs. */
#include "cli/results/as_json.h"
#include "cli/roofline/formats.h"
#include "cli/roofline/verdict.h"
#include "cli/support/text.h"
#include "cli/support/units.h"

#include <math.h>

struct origins {
    const char *time, *flops, *bytes, *memory, *ceilings;
};

static struct origins origins_of(const struct roofline *roofline)
{
    const char *native = roofline->is_of_regions ? "measured" : "sampled";
    const char *ceilings = roofline->has_saved_teams ? "file" : "measured";
    if (roofline->method == METHOD_SIMULATED)
        return (struct origins){"simulated", "simulated", "simulated", "simulated", ceilings};
    if (roofline->method == METHOD_TRACED)
        return (struct origins){native, "traced", "modelled", "modelled", ceilings};
    return (struct origins){native, native, "estimated",
                            roofline->has_measured_memory ? "measured" : "estimated", ceilings};
}

static void put_flops(struct cli_json *json, const char *key,
                      const double flops[CEILINGS_WIDTHS][CEILINGS_PRECISIONS])
{
    cli_json_object(json, key);
    for (int width = 0; width < CEILINGS_WIDTHS; width++) {
        cli_json_object(json, width_names[width]);
        for (int precision = 0; precision < CEILINGS_PRECISIONS; precision++)
            cli_json_number(json, precision_names[precision], flops[width][precision]);
        cli_json_close(json);
    }
    cli_json_close(json);
}

static void put_team(struct cli_json *json, const struct ceilings *team)
{
    cli_json_object(json, NULL);
    cli_json_number(json, "threads", team->threads);
    cli_json_text(json, "instructions", team->instructions);
    put_flops(json, "flops_per_second", team->flops_per_second);
    cli_json_object(json, "bytes_per_second");
    for (int i = 0; i < team->level_count; i++)
        cli_json_number(json, team->levels[i].name, team->levels[i].bytes_per_second);
    cli_json_close(json);
    cli_json_list(json, "notes");
    for (int i = 0; i < team->note_count; i++)
        cli_json_text(json, NULL, team->notes[i]);
    cli_json_close(json);
    cli_json_close(json);
}

static void put_verdict(struct cli_json *json, struct verdict verdict)
{
    cli_json_number(json, "flops_per_second", verdict.rate);
    cli_json_number(json, "vector_share", verdict.vector_share);
    cli_json_text(json, "level", level_names[verdict.level]);
    cli_json_number(json, "intensity", verdict.intensity);
    cli_json_text(json, "bound", verdict.bound);
    cli_json_number(json, "roof", verdict.roof);
    cli_json_number(json, "share", verdict.share);
}

static void put_work(struct cli_json *json, const struct work *work)
{
    put_flops(json, "flops", work->flops);
    cli_json_object(json, "bytes");
    for (enum level level = 0; level < LEVELS; level++)
        cli_json_number(json, level_names[level], work->bytes[level]);
    cli_json_close(json);
}

static void put_row(struct cli_json *json, const struct roofline *roofline,
                    const struct roofline_row *row)
{
    struct verdict verdict = verdict_of(roofline, row);
    cli_json_object(json, NULL);
    cli_json_text(json, "name", row->name);
    cli_json_text(json, "module", row->module);
    cli_json_number(json, "cpu_ns", row->cpu_ns);
    cli_json_number(json, "threads", row->threads);
    if (!isnan(work_flops(&row->work)))
        put_work(json, &row->work);
    if (verdict.bound)
        put_verdict(json, verdict);
    else
        cli_json_text(json, "no_verdict", row->doubt ? row->doubt : "no flops");
    cli_json_close(json);
}

static void put_origins(struct cli_json *json, struct origins origins)
{
    cli_json_object(json, "origins");
    cli_json_text(json, "time", origins.time);
    cli_json_text(json, "flops", origins.flops);
    cli_json_text(json, "bytes", origins.bytes);
    cli_json_text(json, "memory_bytes", origins.memory);
    cli_json_text(json, "ceilings", origins.ceilings);
    cli_json_close(json);
}

void roofline_as_json(FILE *out, const struct roofline *roofline, size_t limit)
{
    (void)limit;
    const struct result *run = roofline->run;
    struct cli_json json = cli_json_begin(out, false);
    cli_json_text(&json, "roofline", method_names[roofline->method]);
    cli_json_text(&json, "machine", run->conditions.machine);
    if (roofline->method != METHOD_NONE) {
        cli_json_text(&json, "command", run->command);
        cli_json_text(&json, "by", roofline->is_of_regions ? "region" : "function");
        cli_json_number(&json, "cpu_ns", roofline->cpu_ns);
        cli_json_text(&json, "widths", roofline->lacks_widths ? "unknown" : "known");
        put_origins(&json, origins_of(roofline));
    }
    as_json_texts(&json, "notes", run->notes, run->note_count);
    cli_json_list(&json, "ceilings");
    for (size_t i = 0; i < roofline->team_count; i++)
        put_team(&json, &roofline->teams[i]);
    cli_json_close(&json);
    cli_json_list(&json, "rows");
    for (size_t i = 0; i < roofline->row_count; i++)
        put_row(&json, roofline, &roofline->rows[i]);
    cli_json_end(&json);
}

void roofline_as_csv(FILE *out, const struct roofline *roofline, size_t limit)
{
    (void)limit;
    fputs("name,module,cpu_ns,threads,flops,flops_per_second,vector_share,level,intensity,bound,"
          "roof,share,no_verdict,time_origin,flops_origin,bytes_origin\n",
          out);
    struct origins origins = origins_of(roofline);
    for (const struct roofline_row *row = roofline->rows;
         row < roofline->rows + roofline->row_count; row++) {
        struct verdict verdict = verdict_of(roofline, row);
        const struct cli_number numbers[] = {
            cli_plain(row->cpu_ns),
            cli_plain(row->threads),
            cli_plain(work_flops(&row->work)),
            cli_plain(verdict.rate),
            cli_plain(verdict.vector_share),
            cli_plain(verdict.intensity),
            cli_plain(verdict.roof),
            cli_plain(verdict.share),
        };
        const char *doubt = row->doubt ? row->doubt : verdict.bound ? "" : "no flops";
        const char *fields[] = {
            row->name,       row->module,
            numbers[0].text, numbers[1].text,
            numbers[2].text, numbers[3].text,
            numbers[4].text, verdict.bound ? level_names[verdict.level] : "",
            numbers[5].text, verdict.bound ? verdict.bound : "",
            numbers[6].text, numbers[7].text,
            doubt,           origins.time,
            origins.flops,   verdict.level == LEVEL_MEMORY ? origins.memory : origins.bytes};
        cli_csv_row(out, fields, CLI_COUNT_OF(fields));
    }
    for (size_t i = 0; i < roofline->run->note_count; i++)
        cli_warn("note: %s", roofline->run->notes[i]);
}
