#include "cli/stat/formats.h"

#include "cli/support/json.h"
#include "cli/support/machine.h"
#include "cli/support/table.h"
#include "cli/support/text.h"
#include "cli/support/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const origins[] = {
    [PAPILLON_MEASURED] = "measured",
    [PAPILLON_SIMULATED] = "simulated",
    [PAPILLON_TRACED] = "traced",
};

/* The host's clock, whatever machine is simulated. */
static struct stat_row elapsed_row(const struct stat_results *results)
{
    return (struct stat_row){.name = "elapsed_time",
                             .unit = "ns",
                             .label = "elapsed time",
                             .values = results->elapsed_ns,
                             .quality.share = 1};
}

/* ---- Table ---- */

static void add_spread(struct cli_table *table, const struct stat_series *values)
{
    long double deviation = stat_series_deviation(values);
    long double percent =
        deviation > 0 ? 100 * deviation / fabsl(stat_series_mean(values)) : deviation;
    if (isfinite(percent))
        cli_table_cell(table, "+-%.2Lf%%", percent);
    else
        cli_table_cell(table, "%s", "");
}

static void add_quality(struct cli_table *table, const papillon_quality_t *quality)
{
    const char *name = papillon_quality_name(quality);
    if (quality->status == PAPILLON_SCALED)
        cli_table_cell(table, "%s%s from %.1f%% of the time", name,
                       strcmp(name, "scaled") != 0 ? ", scaled" : "", 100 * quality->share);
    else
        cli_table_cell(table, "%s", name);
}

static void add_table_row(struct cli_table *table, const struct stat_row *row)
{
    struct cli_number value = cli_quantity(stat_series_mean(&row->values), row->unit);
    cli_table_cell(table, "%s", row->label ? row->label : row->name);
    cli_table_cell(table, "%s", value.text);
    cli_table_cell(table, "%s", row->error ? "" : value.unit);
    add_spread(table, &row->values);
    add_quality(table, &row->quality);
}

static void print_line(FILE *out, char *text)
{
    cli_put_text(out, text);
    fputc('\n', out);
    free(text);
}

static void print_title(const struct stat_results *results, FILE *out)
{
    char *command = cli_shell_text(results->command);
    if (results->elapsed_ns.count > 1)
        print_line(out, cli_print("Mean of %ld runs of: %s", results->elapsed_ns.count, command));
    else
        print_line(out, cli_print("Counts for: %s", command));
    free(command);
    if (cli_origin_notice())
        fprintf(out, "On the %s\n", cli_origin_notice());
}

static char *error_line(const struct stat_row *row)
{
    char *mention = cli_print(" %s: ", row->name);
    bool names_event = strcasestr(row->error, mention);
    free(mention);
    return names_event ? cli_copy(row->error) : cli_print("%s: %s", row->name, row->error);
}

void stat_print_table(const struct stat_results *results, FILE *out)
{
    struct cli_table *table = cli_table_new();
    cli_table_column(table, "event", CLI_LEFT);
    cli_table_column(table, "value", CLI_RIGHT);
    cli_table_column(table, "unit", CLI_LEFT);
    cli_table_column(table, "spread", CLI_RIGHT);
    cli_table_column(table, "quality", CLI_LEFT);
    for (size_t i = 0; i < results->row_count; i++)
        add_table_row(table, &results->rows[i]);
    struct stat_row elapsed = elapsed_row(results);
    add_table_row(table, &elapsed);

    fputc('\n', out);
    print_title(results, out);
    fputc('\n', out);
    cli_table_print(table, out);
    cli_table_free(table);
    fputc('\n', out);
    for (size_t i = 0; i < results->row_count; i++)
        if (results->rows[i].error)
            print_line(out, error_line(&results->rows[i]));
    for (size_t i = 0; i < results->note_count; i++)
        print_line(out, cli_copy(results->notes[i]));
}

void stat_warn(const struct stat_results *results)
{
    for (size_t i = 0; i < results->row_count; i++) {
        char *line = results->rows[i].error ? error_line(&results->rows[i]) : NULL;
        if (line)
            cli_warn("%s", line);
        free(line);
    }
    for (size_t i = 0; i < results->note_count; i++)
        cli_warn("%s", results->notes[i]);
}

/* ---- CSV ---- */

static void print_csv_row(FILE *out, const struct stat_row *row)
{
    bool has_range = row->values.count > 1;
    struct cli_number value = cli_plain(stat_series_mean(&row->values)),
                      share = cli_plain(row->quality.share),
                      deviation = cli_plain(stat_series_deviation(&row->values)),
                      min = cli_plain(has_range ? row->values.min : NAN),
                      max = cli_plain(has_range ? row->values.max : NAN);
    const char *fields[] = {
        row->name,
        value.text,
        row->unit,
        papillon_quality_name(&row->quality),
        share.text,
        deviation.text,
        min.text,
        max.text,
        row->label ? "metric" : "event",
        origins[row->quality.origin],
        row->error ? row->error : "",
    };
    cli_csv_row(out, fields, CLI_COUNT_OF(fields));
}

void stat_print_csv(const struct stat_results *results, FILE *out)
{
    fputs("name,value,unit,quality,share,stddev,min,max,kind,origin,error\n", out);
    for (size_t i = 0; i < results->row_count; i++)
        print_csv_row(out, &results->rows[i]);
    struct stat_row elapsed = elapsed_row(results);
    print_csv_row(out, &elapsed);
}

/* ---- JSON ---- */

/* A double would round counts past 2^53. */
static json_t *json_value(long double value)
{
    bool is_count = fabsl(value) < 0x1p63L && value == truncl(value);
    return is_count ? json_integer((json_int_t)value) : cli_json_number((double)value);
}

static json_t *json_row(const struct stat_row *row)
{
    json_t *object = json_pack(
        "{so so so ss so}", "name", cli_json_text(row->name), "value",
        json_value(stat_series_mean(&row->values)), "unit", cli_json_text(row->unit), "quality",
        papillon_quality_name(&row->quality), "share", cli_json_number(row->quality.share));
    if (row->values.count > 1) {
        json_object_set_new(object, "stddev", json_value(stat_series_deviation(&row->values)));
        json_object_set_new(object, "min", json_value(row->values.min));
        json_object_set_new(object, "max", json_value(row->values.max));
    }
    if (row->error)
        json_object_set_new(object, "error", cli_json_text(row->error));
    return cli_need(object);
}

void stat_print_json(const struct stat_results *results, FILE *out)
{
    json_t *command = json_array(), *events = json_array(), *metrics = json_array(),
           *notes = json_array();
    for (char **word = results->command; *word; word++)
        json_array_append_new(command, cli_json_text(*word));
    for (size_t i = 0; i < results->row_count; i++)
        json_array_append_new(results->rows[i].label ? metrics : events,
                              json_row(&results->rows[i]));
    for (size_t i = 0; i < results->note_count; i++)
        json_array_append_new(notes, cli_json_text(results->notes[i]));

    json_t *document = json_object();
    json_object_set_new(document, "format", json_integer(1));
    json_object_set_new(document, "command", command);
    json_object_set_new(document, "machine", cli_json_text(cli_machine_model()));
    json_object_set_new(document, "origin", json_string(origins[papillon_origin()]));
    json_object_set_new(document, "runs", json_integer(results->elapsed_ns.count));
    json_object_set_new(document, "exit_status", json_integer(results->exit_status));
    json_object_set_new(document, "elapsed_ns",
                        json_value(roundl(stat_series_mean(&results->elapsed_ns))));
    json_object_set_new(document, "events", events);
    json_object_set_new(document, "metrics", metrics);
    json_object_set_new(document, "notes", notes);
    cli_json_print(out, document);
}
