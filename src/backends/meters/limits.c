#include "backends/meters/limits.h"

#include "common/error.h"
#include "hal/files.h"

/* Less is watts written as microwatts. More does not fit in RAPL's 15 bits of 1/8 W. */
#define LEAST_UW INT64_C(1000000)
#define MOST_UW INT64_C(4095875000)

/* Leaves *bound alone where the driver states none. */
static int read_bound(const struct ppl_meter *meter, const char *file, int64_t *bound)
{
    struct ppl_source beside = ppl_source_beside(meter->sources, file);
    int64_t stated = 0;
    int result = ppl_source_read(&beside, &stated);
    if (result == 0 && stated >= LEAST_UW)
        *bound = stated;
    bool is_known =
        result == 0 || result == -ENOENT || result == -ENODATA || result == PPL_NO_NUMBER;
    return is_known ? PAPI_OK : ppl_source_fail(beside.path, result, NULL);
}

static bool is_in_force(const struct ppl_meter *meter, long long value)
{
    int64_t present = 0;
    return ppl_source_read(meter->sources, &present) == 0 && present == value;
}

int ppl_limit_check(const struct ppl_meter *meter, long long value)
{
    if (value == meter->first_value || is_in_force(meter, value))
        return PAPI_OK;
    int64_t lowest = LEAST_UW, highest = MOST_UW;
    int status = read_bound(meter, meter->lowest, &lowest);
    if (status == PAPI_OK)
        status = read_bound(meter, meter->highest, &highest);
    /* Firmware often sets a limit above the rated power, which the driver gives as the highest. */
    if (meter->first_value > highest)
        highest = meter->first_value;
    if (status == PAPI_OK && (value < lowest || value > highest))
        return ppl_fail(PAPI_EINVAL, "%lld is out of range for %s; write %lld to %lld microwatts",
                        value, meter->name, (long long)lowest, (long long)highest);
    return status;
}

int ppl_limit_set(const struct ppl_meter *meter, long long value)
{
    if (is_in_force(meter, value))
        return PAPI_OK;
    const char *path = meter->sources->path;
    int result = ppl_hal_file_put_number(path, (uint64_t)value);
    if (result == 0)
        return PAPI_OK;
    if (result == -EACCES || result == -EPERM || result == -EROFS)
        return ppl_fail(
            PAPI_EPERM,
            "this user may not write %s, or the firmware has locked it; ask the administrator",
            path);
    return ppl_fail(
        result == -EINVAL ? PAPI_EINVAL : PAPI_ESYS,
        "the driver did not take %lld for %s (errno %d); read the limit to see what is in force",
        value, path, -result);
}
