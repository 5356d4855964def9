#include "backends/nvml/readings.h"

enum {
    SINGLE = PPL_NVML_MEMORY_ERROR_TYPE_CORRECTED,
    DOUBLE = PPL_NVML_MEMORY_ERROR_TYPE_UNCORRECTED
};

// clang-format off
#define CLOCK(name, which, of) \
    {name "_clock", "MHz", PPL_GPU_CLOCK, which, 0, "The present clock rate of " of}, \
    {name "_max_clock", "MHz", PPL_GPU_MAX_CLOCK, which, 0, "The highest clock rate of " of}
#define SINCE ", since the driver was loaded"
#define ERRORS(name, part, where) \
    {name "_single_ecc_errors", "", PPL_GPU_ERRORS, SINGLE, part, \
     "Corrected errors in " where SINCE}, \
    {name "_double_ecc_errors", "", PPL_GPU_ERRORS, DOUBLE, part, \
     "Uncorrected errors in " where SINCE}

static const struct ppl_gpu_reading readings[] = {
    {"energy", "mJ", PPL_GPU_ENERGY, 0, 0, "The energy that the GPU has used since the start"},
    {"total_energy_consumption", "mJ", PPL_GPU_TOTAL_ENERGY, 0, 0,
     "The energy that the GPU has used" SINCE},
    {"power", "mW", PPL_GPU_POWER, 0, 0,
     "The power of the GPU and its memory; on recent GPUs, the mean of the last second"},
    {"gpu_inst_power", "mW", PPL_GPU_FIELD, PPL_NVML_FI_DEV_POWER_INSTANT, PPL_NVML_POWER_SCOPE_GPU,
     "The power of the GPU at this instant"},
    {"gpu_memory_avg_power", "mW", PPL_GPU_FIELD, PPL_NVML_FI_DEV_POWER_AVERAGE,
     PPL_NVML_POWER_SCOPE_MEMORY, "The mean power of the GPU's memory in the last second"},
    {"power_management_limit", "mW", PPL_GPU_LIMIT, 0, 0,
     "The limit on the GPU's power. PAPI_write() sets it for all users, beyond the end of the "
     "process"},
    {"power_management_limit_constraint_min", "mW", PPL_GPU_LIMIT_RANGE, 0, 0,
     "The lowest power limit that can be set"},
    {"power_management_limit_constraint_max", "mW", PPL_GPU_LIMIT_RANGE, 0, 1,
     "The highest power limit that can be set"},
    {"temperature", "degrees C", PPL_GPU_TEMPERATURE, PPL_NVML_TEMPERATURE_GPU, 0,
     "The temperature of the GPU's die"},
    {"fan_speed", "%", PPL_GPU_FAN, 0, 0, "The speed that the fan is told to have; it may pass 100"},
    {"pstate", "", PPL_GPU_PSTATE, 0, 0, "The performance state, from 0 (fastest) to 15"},
    {"gpu_utilization", "%", PPL_GPU_UTILIZATION, 0, 0,
     "The share of the last second, or less, in which a kernel was running"},
    {"memory_utilization", "%", PPL_GPU_UTILIZATION, 0, 1,
     "The share of the last second, or less, in which the GPU's memory was read or written"},
    {"total_memory", "bytes", PPL_GPU_MEMORY, 0, 0, "The size of the GPU's memory"},
    {"unallocated_memory", "bytes", PPL_GPU_MEMORY, 0, 1, "The GPU's free memory"},
    {"allocated_memory", "bytes", PPL_GPU_MEMORY, 0, 2,
     "The GPU's memory that any process or the driver holds"},
    CLOCK("graphics", PPL_NVML_CLOCK_GRAPHICS, "the graphics units"),
    CLOCK("sm", PPL_NVML_CLOCK_SM, "the multiprocessors"),
    CLOCK("memory", PPL_NVML_CLOCK_MEM, "the GPU's memory"),
    {"total_ecc_errors", "", PPL_GPU_ALL_ERRORS, SINGLE, 0,
     "Corrected errors anywhere in the GPU" SINCE},
    {"total_double_ecc_errors", "", PPL_GPU_ALL_ERRORS, DOUBLE, 0,
     "Uncorrected errors anywhere in the GPU" SINCE},
    ERRORS("l1", 0, "the L1 caches"),
    ERRORS("l2", 1, "the L2 cache"),
    ERRORS("memory", 2, "the GPU's memory"),
    ERRORS("regfile", 3, "the registers"),
};
// clang-format on

const struct ppl_gpu_reading *ppl_gpu_reading_at(size_t index)
{
    return index < PPL_COUNT_OF(readings) ? &readings[index] : NULL;
}

#define ASK(name, ...) PPL_NVML_CALL(&ppl_nvml, Device##name, device, __VA_ARGS__)

/* A field has a status of its own, and a type that the driver chooses. */
static unsigned ask_field(struct ppl_nvml_device *device, const struct ppl_gpu_reading *reading,
                          unsigned long long *value)
{
    struct ppl_nvml_field field = {.id = reading->argument, .scope = reading->part};
    unsigned status = ASK(GetFieldValues, 1, &field);
    if (status != PPL_NVML_SUCCESS || field.status != PPL_NVML_SUCCESS)
        return status != PPL_NVML_SUCCESS ? status : field.status;
    const double by_type[] = {
        [PPL_NVML_VALUE_TYPE_DOUBLE] = field.value.real,
        [PPL_NVML_VALUE_TYPE_UNSIGNED_INT] = field.value.unsigned_int,
        [PPL_NVML_VALUE_TYPE_UNSIGNED_LONG] = (double)field.value.unsigned_long,
        [PPL_NVML_VALUE_TYPE_UNSIGNED_LONG_LONG] = (double)field.value.unsigned_long_long,
        [PPL_NVML_VALUE_TYPE_SIGNED_LONG_LONG] = (double)field.value.signed_long_long,
        [PPL_NVML_VALUE_TYPE_SIGNED_INT] = field.value.signed_int,
        [PPL_NVML_VALUE_TYPE_UNSIGNED_SHORT] = field.value.unsigned_short};
    /* NVML's mark for "not available" is -1, in whatever type. */
    double milliwatts = field.type < PPL_COUNT_OF(by_type) ? by_type[field.type] : -1;
    if (!(milliwatts >= 0 && milliwatts < UINT32_MAX))
        return PPL_NVML_ERROR_NOT_SUPPORTED;
    *value = (unsigned long long)milliwatts;
    return PPL_NVML_SUCCESS;
}

/** For the queries whose results are of 32 bits. */
static unsigned ask_narrow(struct ppl_nvml_device *device, const struct ppl_gpu_reading *reading,
                           unsigned results[2])
{
    switch (reading->query) {
    case PPL_GPU_CLOCK:
        return ASK(GetClockInfo, reading->argument, results);
    case PPL_GPU_MAX_CLOCK:
        return ASK(GetMaxClockInfo, reading->argument, results);
    case PPL_GPU_POWER:
        return ASK(GetPowerUsage, results);
    case PPL_GPU_TEMPERATURE:
        return ASK(GetTemperature, reading->argument, results);
    case PPL_GPU_FAN:
        return ASK(GetFanSpeed, results);
    case PPL_GPU_PSTATE:
        return ASK(GetPerformanceState, results);
    case PPL_GPU_LIMIT:
        return ASK(GetPowerManagementLimit, results);
    default:
        return ASK(GetPowerManagementLimitConstraints, &results[0], &results[1]);
    }
}

static unsigned ask(struct ppl_nvml_device *device, const struct ppl_gpu_reading *reading,
                    unsigned long long *value)
{
    union {
        unsigned narrow[2];
        struct ppl_nvml_utilization utilization;
        unsigned long long wide[4];
        struct ppl_nvml_memory memory;
        struct ppl_nvml_ecc_counts errors;
    } results = {.wide = {0}};
    unsigned status;
    bool is_wide = reading->query == PPL_GPU_MEMORY || reading->query == PPL_GPU_ERRORS;
    switch (reading->query) {
    case PPL_GPU_FIELD:
        return ask_field(device, reading, value);
    case PPL_GPU_ENERGY:
    case PPL_GPU_TOTAL_ENERGY:
        return ASK(GetTotalEnergyConsumption, value);
    case PPL_GPU_ALL_ERRORS:
        return ASK(GetTotalEccErrors, reading->argument, PPL_NVML_VOLATILE_ECC, value);
    case PPL_GPU_ERRORS:
        status =
            ASK(GetDetailedEccErrors, reading->argument, PPL_NVML_VOLATILE_ECC, &results.errors);
        break;
    case PPL_GPU_MEMORY:
        status = ASK(GetMemoryInfo, &results.memory);
        break;
    case PPL_GPU_UTILIZATION:
        status = ASK(GetUtilizationRates, &results.utilization);
        break;
    default:
        status = ask_narrow(device, reading, results.narrow);
    }
    *value = is_wide ? results.wide[reading->part] : results.narrow[reading->part];
    return status;
}

int ppl_gpu_read(const struct ppl_gpu *gpu, const struct ppl_gpu_reading *reading,
                 struct ppl_sample *sample)
{
    unsigned long long value = 0;
    int result = ppl_gpu_check(ask(gpu->device, reading, &value), gpu, "read", reading->name);
    if (result != PAPI_OK)
        return result;
    bool is_unknown = reading->query == PPL_GPU_PSTATE && value == PPL_NVML_PSTATE_UNKNOWN;
    sample->value = value;
    sample->status = is_unknown ? PAPILLON_ABSENT : PAPILLON_EXACT;
    return PAPI_OK;
}
