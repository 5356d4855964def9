/* The reports for programs. */
#include "cli/sensors/formats.h"

#include "cli/sensors/manifest.h"
#include "cli/support/base.h"
#include "cli/support/json.h"
#include "cli/support/text.h"
#include "cli/support/units.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* The status alone, as each record also has the origin, which would otherwise hide an estimate. */
static const char *energy_quality(const struct sensor *sensor)
{
    papillon_quality_t quality = sensor->energy.quality;
    return quality.status == PAPILLON_SCALED ? "scaled" : papillon_quality_name(&quality);
}

/* ---- CSV ---- */

void sensors_print_csv(const struct sensor_report *report)
{
    static const char *const headings[] = {"time",    "origin",        "occ",
                                           "sensor",  "value",         "unit",
                                           "quality", "energy_joules", "energy_quality"};
    if (report->is_first)
        cli_csv_row(report->out, headings, CLI_COUNT_OF(headings));
    struct timestamp time = timestamp_of(report->node->read_at);
    EACH_SOCKET(socket, report->node)
    {
        EACH_SHOWN_SENSOR(sensor, socket, report->node)
        {
            struct cli_number occ = cli_plain(socket->occ), value = cli_plain(sensor->now.value);
            struct cli_number energy = cli_plain(sensor->has_energy ? sensor->energy.value : NAN);
            const char *fields[CLI_COUNT_OF(headings)] = {
                time.text,
                manifest_origin_name(report->node->origin),
                occ.text,
                sensor->name,
                value.text,
                sensor->unit,
                papillon_quality_name(&sensor->now.quality),
                energy.text,
                sensor->has_energy ? energy_quality(sensor) : ""};
            cli_csv_row(report->out, fields, CLI_COUNT_OF(fields));
        }
    }
}

/* ---- JSON ---- */

static json_t *sensor_json(const struct sensor_socket *socket, const struct sensor *sensor)
{
    json_t *object = cli_need(
        json_pack("{si so so so ss so}", "occ", socket->occ, "name", cli_json_text(sensor->name),
                  "value", cli_json_number(sensor->now.value), "unit", cli_json_text(sensor->unit),
                  "quality", papillon_quality_name(&sensor->now.quality), "description",
                  cli_json_text(sensor->description)));
    if (sensor->has_energy) {
        json_object_set_new(object, "energy_joules", cli_json_number(sensor->energy.value));
        json_object_set_new(object, "energy_quality", json_string(energy_quality(sensor)));
    }
    return object;
}

void sensors_print_json(const struct sensor_report *report)
{
    json_t *sensors = cli_need(json_array());
    EACH_SOCKET(socket, report->node)
    {
        EACH_SHOWN_SENSOR(sensor, socket, report->node)
        json_array_append_new(sensors, sensor_json(socket, sensor));
    }
    json_t *document = cli_need(
        json_pack("{si ss ss so}", "format", 1, "time", timestamp_of(report->node->read_at).text,
                  "origin", manifest_origin_name(report->node->origin), "sensors", sensors));
    if (!report->is_watching) {
        cli_json_print(report->out, document);
        return;
    }
    json_dumpf(document, report->out, JSON_COMPACT | JSON_REAL_PRECISION(DBL_DIG));
    fputc('\n', report->out);
    json_decref(document);
}

/* ---- Prometheus, which wants base units and all series of a metric together ---- */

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
struct series {
    double value;
    const char *label, *label_value;
};

static struct series series_of(const struct metric *metric, const struct sensor *sensor)
{
    if (metric == &energy_metric)
        return (struct series){.value = sensor->has_energy ? sensor->energy.value : NAN};
    if (metric == &quality_metric)
        return (struct series){1, "quality", papillon_quality_name(&sensor->now.quality)};
    const struct metric *own = metrics;
    while (own->unit && strcmp(own->unit, sensor->unit) != 0)
        own++;
    return (struct series){own == metric ? sensor->now.value * own->factor : NAN,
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

static void print_metric(const struct sensor_report *report, const struct metric *metric)
{
    bool is_introduced = false;
    EACH_SOCKET(socket, report->node)
    {
        EACH_SHOWN_SENSOR(sensor, socket, report->node)
        {
            struct series series = series_of(metric, sensor);
            if (isnan(series.value))
                continue;
            if (!is_introduced)
                fprintf(report->out, "# HELP papillon_occ_%s %s\n# TYPE papillon_occ_%s %s\n",
                        metric->name, metric->help, metric->name, metric->type);
            is_introduced = true;
            fprintf(report->out, "papillon_occ_%s{occ=\"%d\"", metric->name, socket->occ);
            put_label(report->out, "sensor", sensor->name);
            put_label(report->out, "origin", manifest_origin_name(report->node->origin));
            if (series.label)
                put_label(report->out, series.label, series.label_value);
            fprintf(report->out, "} %s\n", cli_plain(series.value).text);
        }
    }
}

void sensors_print_prometheus(const struct sensor_report *report)
{
    for (size_t i = 0; i < CLI_COUNT_OF(metrics); i++)
        print_metric(report, &metrics[i]);
    print_metric(report, &energy_metric);
    print_metric(report, &quality_metric);
}
