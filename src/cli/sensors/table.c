/* The report for people. */
#include "cli/sensors/formats.h"

#include "cli/support/table.h"
#include "cli/support/text.h"
#include "cli/support/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

static void add_sparkline(struct cli_table *table, const struct sensor *sensor)
{
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const int tallest = CLI_COUNT_OF(bars) - 1;
    double lowest = INFINITY, highest = -INFINITY;
    for (size_t i = 0; i < sensor->history_length; i++) {
        lowest = fmin(lowest, sensor->history[i]);
        highest = fmax(highest, sensor->history[i]);
    }
    /* A change of one count should not look like a swing from idle to full load. */
    double range = fmax(highest - lowest, 0.05 * highest);
    /* Of constant width, so that the columns after it stay put. */
    char line[SENSOR_HISTORY * sizeof "█"], *end = line;
    for (size_t i = 0; i < SENSOR_HISTORY; i++) {
        double value = i < sensor->history_length ? sensor->history[i] : NAN;
        double height = range > 0 ? (value - lowest) / range : 0;
        end = stpcpy(end, isnan(value) ? " " : bars[lround(height * tallest)]);
    }
    cli_table_cell(table, "%s", line);
}

static void add_energy(struct cli_table *table, const struct sensor *sensor)
{
    struct cli_number energy = cli_quantity(sensor->energy.value * 1e6, "uJ");
    if (!sensor->has_energy || isnan(sensor->energy.value))
        cli_table_cell(table, "%s", "");
    else
        cli_table_cell(table, "%s%s %s",
                       sensor->energy.quality.status == PAPILLON_SCALED ? "~" : "", energy.text,
                       energy.unit);
}

static void print_socket(const struct sensor_report *report, const struct sensor_socket *socket,
                         FILE *out)
{
    struct cli_table *table = cli_table_new();
    cli_table_column(table, "Sensor", CLI_LEFT);
    cli_table_column(table, "Value", CLI_RIGHT);
    cli_table_column(table, "Unit", CLI_LEFT);
    cli_table_column(table, "Quality", CLI_LEFT);
    if (report->is_watching) {
        cli_table_column(table, "Trend", CLI_LEFT);
        cli_table_column(table, "Energy", CLI_RIGHT);
    }
    cli_table_column(table, "Description", CLI_LEFT);
    size_t hidden = socket->count;
    EACH_SHOWN_SENSOR(sensor, socket, report->node)
    {
        hidden--;
        cli_table_cell(table, "%s", sensor->name);
        cli_table_cell(table, "%s", cli_grouped(sensor->now.value).text);
        cli_table_cell(table, "%s", sensor->unit);
        cli_table_cell(table, "%s", papillon_quality_name(&sensor->now.quality));
        if (report->is_watching) {
            add_sparkline(table, sensor);
            add_energy(table, sensor);
        }
        cli_table_cell(table, "%s", sensor->description);
    }
    fprintf(out, "Socket %d (occ=%d)\n", socket->occ, socket->occ);
    cli_table_print(table, out);
    if (!socket->has_values)
        fputs("could not be read\n", out);
    else if (hidden > 0)
        fprintf(out, "%zu never sampled, which --all shows\n", hidden);
    cli_table_free(table);
}

static void print_node(const struct sensor_report *report, FILE *out)
{
    if (report->node->notice) {
        cli_put_text(out, report->node->notice);
        fputs("\n\n", out);
    }
    EACH_SOCKET(socket, report->node)
    {
        if (socket != report->node->sockets)
            fputc('\n', out);
        print_socket(report, socket, out);
    }
}

/* Draws over the last report, without wrapping lines or scrolling. */
static void redraw(const struct sensor_report *report, unsigned rows)
{
    char *text;
    size_t size;
    FILE *frame = cli_need(open_memstream(&text, &size));
    print_node(report, frame);
    fclose(frame);

    fputs("\033[H\033[?7l", report->out);
    const char *line = text;
    for (unsigned row = 2; row < rows && *line; row++) {
        int length = (int)strcspn(line, "\n");
        fprintf(report->out, "\033[K%.*s\n", length, line);
        line += length + 1;
    }
    fprintf(report->out, "\033[J%s\033[?7h", *line ? "More than fits; narrow the PATTERN.\n" : "");
    free(text);
}

void sensors_print_table(const struct sensor_report *report)
{
    struct winsize terminal;
    if (report->is_watching && ioctl(fileno(report->out), TIOCGWINSZ, &terminal) == 0 &&
        terminal.ws_row > 0) {
        redraw(report, terminal.ws_row);
        return;
    }
    if (!report->is_first)
        fputc('\n', report->out);
    print_node(report, report->out);
}
