/* Sensors for Prometheus, which wants base units and all series of a metric together. */
#include "cli/results/formats.h"
#include "cli/support/text.h"
#include "cli/support/units.h"

#include <math.h>
#include <stdlib.h>

/* What of a sensor a metric gives. */
enum aspect { VALUE, TOTAL, ENERGY, QUALITY };

struct metric {
    enum aspect aspect;
    const char *unit; /* NULL for all that no earlier row of the aspect has */
    double factor;
    const char *name, *type, *help;
};

// clang-format off
#define QUALITY_METRIC \
    {QUALITY, NULL, 1, "quality_info", "gauge", "How far a sensor's value can be trusted."}
#define OTHER_READINGS \
    {VALUE, NULL, 1, "reading", "gauge", "Any other sensor, in the unit that its label names."}

/* Each ends with the quality. */
static const struct metric of_occs[] = {
    {VALUE, "W", 1, "power_watts", "gauge", "Power at the latest sample."},
    {VALUE, "A", 1, "current_amperes", "gauge", "Current of a rail."},
    {VALUE, "mV", 1e-3, "voltage_volts", "gauge", "Voltage of a rail."},
    {VALUE, "C", 1, "temperature_celsius", "gauge", "Temperature."},
    {VALUE, "MHz", 1e6, "frequency_hertz", "gauge", "Clock frequency."},
    {VALUE, "%", 1e-2, "utilization_ratio", "gauge", "Utilisation or throttle setting."},
    {VALUE, "MIP", 1e6, "instructions_per_second", "gauge", "Instruction rate."},
    {VALUE, "GBs", 1e9, "bandwidth_bytes_per_second", "gauge", "Memory bandwidth."},
    {VALUE, "#", 1, "events_total", "counter", "Events since the OCC started."},
    OTHER_READINGS,
    {ENERGY, NULL, 1, "energy_joules_total", "counter", "Energy since papillon started."},
    QUALITY_METRIC,
}, of_meters[] = {
    {VALUE, "W", 1, "power_watts", "gauge", "Power. A series with part_of is also in a wider one."},
    {VALUE, "W set", 1, "power_setting_watts", "gauge", "A limit or a rating, which nothing draws."},
    {VALUE, "A", 1, "current_amperes", "gauge", "Current."},
    {VALUE, "V", 1, "voltage_volts", "gauge", "Voltage."},
    {VALUE, "C", 1, "temperature_celsius", "gauge", "Temperature."},
    {VALUE, "MHz", 1e6, "frequency_hertz", "gauge", "Clock frequency."},
    {VALUE, "RPM", 1 / 60.0, "fan_speed_hertz", "gauge", "Turns of a fan in each second."},
    {VALUE, "%", 1e-2, "utilization_ratio", "gauge", "Utilisation."},
    {VALUE, "bytes", 1, "size_bytes", "gauge", "An amount of memory or data."},
    {VALUE, "s", 1, "window_seconds", "gauge", "The time over which a limit holds."},
    {VALUE, "J", 1, "energy_range_joules", "gauge", "A level of energy, such as where a counter wraps."},
    OTHER_READINGS,
    {TOTAL, "J", 1, "energy_joules_total", "counter", "Energy. A series with part_of is also in a wider one."},
    {TOTAL, "bytes", 1, "transferred_bytes_total", "counter", "Data over a link or to a file system."},
    {TOTAL, "s", 1, "time_seconds_total", "counter", "Time, such as that stolen from a CPU."},
    {TOTAL, NULL, 1, "events_total", "counter", "Packets, errors and other events."},
    QUALITY_METRIC,
};
// clang-format on

/* What a sensor adds to a metric: NaN for nothing, and perhaps one more label. */
struct line {
    long double value;
    const char *label, *label_value;
};

static struct line line_of(const struct metric *metrics, const struct metric *metric,
                           const struct result *result, const struct quantity *sensor)
{
    const struct value *now = place_value(format_latest(result), sensor);
    if (metric->aspect == ENERGY)
        return (struct line){.value = format_energy(result, sensor)};
    if (metric->aspect == QUALITY)
        return (struct line){1, "quality", quality_word(now, sensor)};
    /* Prometheus works out rates itself. */
    bool is_total = metric->aspect == TOTAL;
    if (is_total ? !sensor->total : sensor->total && !sensor->energy)
        return (struct line){.value = NAN};

    const char *unit = is_total ? sensor->total->unit : sensor->unit;
    if (sensor->is_setting && strcmp(unit, "W") == 0)
        unit = "W set";
    const struct metric *own = metrics;
    while (own->aspect != metric->aspect || (own->unit && strcmp(own->unit, unit) != 0))
        own++;
    long double amount = is_total ? format_total(result, sensor) : now->amount;
    if (own->factor != 1)
        amount = (double)amount * own->factor;
    return (struct line){own == metric ? amount : NAN, own->unit ? NULL : "unit", unit};
}

/* Stray bytes and line ends are spelt out, so that only these two need an escape. */
static void put_label(FILE *out, const char *label, const char *value)
{
    char *text = cli_terminal_text(value);
    fprintf(out, ",%s=\"", label);
    for (value = text; *value; value++)
        fprintf(out, strchr("\\\"", *value) ? "\\%c" : "%c", *value);
    fputc('"', out);
    free(text);
}

static void print_metric(const struct printer *printer, const struct result *result,
                         const struct metric *metrics, const struct metric *metric)
{
    FILE *out = printer->out;
    const char *prefix = metrics == of_occs ? "papillon_occ_" : "papillon_node_";
    bool is_introduced = false;
    EACH_QUANTITY (sensor, result) {
        if (!format_shows_sensor(printer, result, sensor))
            continue;
        struct line line = line_of(metrics, metric, result, sensor);
        if (isnan(line.value))
            continue;
        if (!is_introduced)
            fprintf(out, "# HELP %s%s %s\n# TYPE %s%s %s\n", prefix, metric->name, metric->help,
                    prefix, metric->name, metric->type);
        is_introduced = true;
        if (sensor->component)
            fprintf(out, "%s%s{component=\"%s\"", prefix, metric->name, sensor->component);
        else
            fprintf(out, "%s%s{occ=\"%d\"", prefix, metric->name, sensor->occ);
        put_label(out, "sensor", sensor->name);
        put_label(out, "origin", ppl_origin_names[result->origin]);
        if (sensor->part_of)
            put_label(out, "part_of", sensor->part_of);
        if (line.label && (!sensor->component || *line.label_value))
            put_label(out, line.label, line.label_value);
        if (sensor->component && metric->aspect == QUALITY)
            put_label(out, "description", sensor->description);
        fprintf(out, "} %s\n", cli_plain(line.value).text);
    }
}

static void print(struct printer *printer, const struct result *result)
{
    const struct metric *metrics = format_has_meters(result) ? of_meters : of_occs;
    const struct metric *metric = metrics;
    do
        print_metric(printer, result, metrics, metric);
    while (metric++->aspect != QUALITY);
}

const struct format prometheus_format = {.print[RESULT_OF_SENSORS] = print};
