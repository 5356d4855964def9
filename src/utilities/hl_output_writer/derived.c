/* The derived notation. A value is a number or its spelling, or an object of such. */
#include "utilities/hl_output_writer/writer.h"

#include <math.h>
#include <stdlib.h>

#define TIME REGION_TIME_NAME

/* A figure is its event times the factor, over its divisor if it has one. */
static const struct figure {
    const char *label, *event, *divisor;
    double factor;
    const char *in_summary; /* the statistic that it is made of */
} figures[] = {
    {"Real time in s", TIME, NULL, 1e-9, "max"},
    {"CPU time in s", "perf::TASK-CLOCK", NULL, 1e-9, "total"},
    {"IPC", "PAPI_TOT_INS", "PAPI_TOT_CYC", 1, "total"},
    {"MFLIPS/s", "PAPI_FP_INS", TIME, 1e3, "total"},
    {"Single precision vector/SIMD instructions rate in M/s", "PAPI_VEC_SP", TIME, 1e3, "total"},
    {"Double precision vector/SIMD instructions rate in M/s", "PAPI_VEC_DP", TIME, 1e3, "total"},
    {"MFLOPS/s", "PAPI_FP_OPS", TIME, 1e3, "total"},
    {"Single precision MFLOPS/s", "PAPI_SP_OPS", TIME, 1e3, "total"},
    {"Double precision MFLOPS/s", "PAPI_DP_OPS", TIME, 1e3, "total"},
};

/* NAN if the value lacks that part. */
static double number_of(const json_t *value, const char *part)
{
    if (json_is_object(value))
        value = part ? json_object_get(value, part) : NULL;
    if (json_is_string(value))
        return strtod(json_string_value(value), NULL);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* NULL for a division by zero, or a lacking operand. */
static json_t *work_out(const struct figure *figure, const json_t *raw, const char *part)
{
    double value = number_of(json_object_get(raw, figure->event), part) * figure->factor;
    if (figure->divisor)
        value /= number_of(json_object_get(raw, figure->divisor), part);
    return json_real(round(value * 100) / 100);
}

static json_t *figure_of(const struct figure *figure, const json_t *raw)
{
    json_t *event = json_object_get(raw, figure->event), *reading;
    if (!json_object_get(event, "region_value"))
        return work_out(figure, raw, figure->in_summary);
    json_t *readings = json_object();
    const char *part;
    json_object_foreach (event, part, reading)
        json_object_set_new(readings, part, work_out(figure, raw, part));
    return readings;
}

/* A visit's values are spelt as strings. */
static json_t *as_numbers(json_t *value)
{
    if (!json_is_object(value))
        return json_is_string(value) ? json_real(number_of(value, NULL)) : json_incref(value);
    json_t *parts = json_object(), *part;
    const char *key;
    json_object_foreach (value, key, part)
        json_object_set_new(parts, key, as_numbers(part));
    return parts;
}

json_t *writer_derive(json_t *raw)
{
    json_t *derived = json_object(), *rest = json_copy(raw), *value;
    json_object_set(derived, "name", json_object_get(raw, "name"));
    json_object_set(derived, "Region count", json_object_get(raw, "region_count"));
    static const char *const dropped[] = {"name", "region_count", "parent_region_id", "cycles"};
    for (size_t i = 0; i < CLI_COUNT_OF(dropped); i++)
        json_object_del(rest, dropped[i]);

    for (const struct figure *figure = figures; figure < figures + CLI_COUNT_OF(figures);
         figure++) {
        if (json_object_set_new(derived, figure->label, figure_of(figure, raw)) != 0)
            continue;
        json_object_del(rest, figure->event);
        if (figure->divisor)
            json_object_del(rest, figure->divisor);
    }
    const char *key;
    json_object_foreach (rest, key, value)
        json_object_set_new(derived, key, as_numbers(value));
    json_decref(rest);
    json_decref(raw);
    return derived;
}
