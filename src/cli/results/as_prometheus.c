/* Sensors for Prometheus, which wants base units and all series of a metric together. */
#include "cli/results/formats.h"
#include "cli/support/units.h"

#include <math.h>

static const struct metric {
    const char *unit; /* NULL for all others */
    double factor;
    const char *name, *type, *help;
} metrics[] = {
    {"W", 1, "power_watts", "gauge", "Power at the latest sample."},
    {"A", 1, "current_amperes", "gauge", "Current of a rail."},
    {"mV", 1e-3, "voltage_volts", "gauge", "Voltage of a rail."},
    {"C", 1, "temperature_celsius", "gauge", "Temperature."},
    {"MHz", 1e6, "frequency_hertz", "gauge", "Clock frequency."},
    {"%", 1e-2, "utilization_ratio", "gauge", "Utilisation or throttle setting."},
    {"MIP", 1e6, "instructions_per_second", "gauge", "Instruction rate."},
    {"GBs", 1e9, "bandwidth_bytes_per_second", "gauge", "Memory bandwidth."},
    {"#", 1, "events_total", "counter", "Events since the OCC started."},
    {NULL, 1, "reading", "gauge", "Any other sensor, in the unit that its label names."},
};

static const struct metric energy_metric = {NULL, 1, "energy_joules_total", "counter",
                                            "Energy since papillon started."};
static const struct metric quality_metric = {NULL, 1, "quality_info", "gauge",
                                             "How far a sensor's value can be trusted."};

/* What a sensor adds to a metric: NaN for nothing, and perhaps one more label. */
struct line {
    long double value;
    const char *label, *label_value;
};

static struct line line_of(const struct metric *metric, const struct result *result,
                           const struct quantity *sensor)
{
    const struct value *now = place_value(format_latest(result), sensor);
    if (metric == &energy_metric)
        return (struct line){.value = format_energy(result, sensor)};
    if (metric == &quality_metric)
        return (struct line){1, "quality", quality_word(now, sensor)};
    const struct metric *own = metrics;
    while (own->unit && strcmp(own->unit, sensor->unit) != 0)
        own++;
    return (struct line){own == metric ? (double)now->amount * own->factor : NAN,
                         own->unit ? NULL : "unit", sensor->unit};
}

/* The library's names and units are printable ASCII, so only these two need an escape. */
static void put_label(FILE *out, const char *label, const char *value)
{
    fprintf(out, ",%s=\"", label);
    for (; *value; value++)
        fprintf(out, strchr("\\\"", *value) ? "\\%c" : "%c", *value);
    fputc('"', out);
}

static void print_metric(const struct printer *printer, const struct result *result,
                         const struct metric *metric)
{
    FILE *out = printer->out;
    bool is_introduced = false;
    EACH_QUANTITY (sensor, result) {
        struct line line = line_of(metric, result, sensor);
        if (!format_shows_sensor(printer, result, sensor) || isnan(line.value))
            continue;
        if (!is_introduced)
            fprintf(out, "# HELP papillon_occ_%s %s\n# TYPE papillon_occ_%s %s\n", metric->name,
                    metric->help, metric->name, metric->type);
        is_introduced = true;
        fprintf(out, "papillon_occ_%s{occ=\"%d\"", metric->name, sensor->occ);
        put_label(out, "sensor", sensor->name);
        put_label(out, "origin", ppl_origin_names[result->origin]);
        if (line.label)
            put_label(out, line.label, line.label_value);
        fprintf(out, "} %s\n", cli_plain(line.value).text);
    }
}

static void print(struct printer *printer, const struct result *result)
{
    for (size_t i = 0; i < CLI_COUNT_OF(metrics); i++)
        print_metric(printer, result, &metrics[i]);
    print_metric(printer, result, &energy_metric);
    print_metric(printer, result, &quality_metric);
}

const struct format prometheus_format = {.print[RESULT_OF_SENSORS] = print};
