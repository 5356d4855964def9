#include "backends/perf/names/measure.h"

#include "backends/perf/names/sysfs.h"
#include "common/error.h"

#include <papi.h>
#include <stdio.h>
#include <stdlib.h>

/* Values are integers, so they come in a unit that is finer than any counter's step. */
static const struct {
    const char *kernels, *ours;
    double factor;
} conversions[] = {{"Joules", "nJ", 1e9}, {"MiB", "bytes", 1 << 20}, {"Bytes", "bytes", 1}};

/* Not by strtod(), whose decimal point is that of the program's locale. */
static double parse_scale(const char *text)
{
    double value = 0;
    long exponent = 0;
    for (bool in_fraction = false; (*text >= '0' && *text <= '9') || *text == '.'; text++) {
        if (*text == '.') {
            in_fraction = true;
            continue;
        }
        value = 10 * value + (*text - '0');
        exponent -= in_fraction;
    }
    if (*text == 'e' || *text == 'E')
        exponent += (signed char)strtol(text + 1, NULL, 10);
    for (; exponent < 0; exponent++)
        value /= 10;
    for (; exponent > 0; exponent--)
        value *= 10;
    return value;
}

/** The whole number that @p scale is, but for the rounding of its digits; or 0. */
static double whole(double scale)
{
    double nearest = scale < 1e15 ? (double)(uint64_t)(scale + 0.5) : 0;
    return __builtin_fabs(scale - nearest) <= 1e-8 * nearest ? nearest : 0;
}

int ppl_perf_read_measure(const char *pmu, const char *alias, struct ppl_perf_measure *measure)
{
    char scale[32], unit[24], snapshot[2];
    *measure = (struct ppl_perf_measure){.scale = 1};
    if (!*alias)
        return PAPI_OK;
    int status = ppl_perf_check_read(ppl_perf_read_text(
        scale, sizeof scale, PPL_PERF_DEVICES "/%s/events/%s.scale", pmu, alias));
    if (status == PAPI_OK)
        status = ppl_perf_check_read(ppl_perf_read_text(
            unit, sizeof unit, PPL_PERF_DEVICES "/%s/events/%s.unit", pmu, alias));
    if (status == PAPI_OK)
        status = ppl_perf_check_read(ppl_perf_read_text(
            snapshot, sizeof snapshot, PPL_PERF_DEVICES "/%s/events/%s.snapshot", pmu, alias));
    if (status != PAPI_OK)
        return status;
    if (*snapshot)
        return ppl_fail(PAPI_EATTR,
                        "%s/%s/ is a reading and no count, so its change during a run would mean "
                        "nothing; read it with 'perf stat'",
                        pmu, alias);

    double step = *scale ? parse_scale(scale) : 1;
    for (size_t i = 0; i < PPL_COUNT_OF(conversions) && step > 0; i++) {
        if (strcmp(unit, conversions[i].kernels) == 0) {
            step *= conversions[i].factor;
            measure->scale = whole(step) > 0 ? whole(step) : step;
            PPL_SET_TEXT(measure->units, conversions[i].ours);
            return PAPI_OK;
        }
    }
    if (whole(step) > 0) {
        measure->scale = whole(step);
        stpcpy(measure->units, unit);
    } else {
        /* The count is given as it is, and its unit says how large a step is. */
        snprintf(measure->units, sizeof measure->units, "%s%s%s", scale, *unit ? " " : "", unit);
    }
    return PAPI_OK;
}
