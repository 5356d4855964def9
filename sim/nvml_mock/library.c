/* NVML's functions, on the simulated GPUs. */
#include "hal/nvml.h"
#include "hal/system.h"
#include "machine/faults.h"
#include "machine/machine.h"
#include "nvml_mock/gpus.h"

#include <errno.h>

static const char MODEL[] = "NVIDIA GH200 480GB";
#define MIB (1ULL << 20)

/* A handle is a GPU's index, and one more. */
static unsigned index_of(const struct ppl_nvml_device *device)
{
    return (unsigned)(uintptr_t)device - 1;
}

static unsigned planned_status(void)
{
    static const struct {
        int errnum;
        unsigned status;
    } statuses[] = {{0, PPL_NVML_SUCCESS},
                    {ENODEV, PPL_NVML_ERROR_GPU_IS_LOST},
                    {EACCES, PPL_NVML_ERROR_NO_PERMISSION},
                    {EPERM, PPL_NVML_ERROR_NO_PERMISSION},
                    {ETIMEDOUT, PPL_NVML_ERROR_TIMEOUT},
                    {ENOTSUP, PPL_NVML_ERROR_NOT_SUPPORTED},
                    {ENOMEM, PPL_NVML_ERROR_MEMORY}};
    int errnum = -ppl_sim_fault(PAPILLON_SIM_NVML);
    for (size_t i = 0; i < PPL_COUNT_OF(statuses); i++)
        if (statuses[i].errnum == errnum)
            return statuses[i].status;
    return PPL_NVML_ERROR_UNKNOWN;
}

/** Begins a call on a device, and gives a copy of its state. */
static unsigned look_at(const struct ppl_nvml_device *device, struct ppl_sim_gpu *gpu)
{
    unsigned status = planned_status();
    if (status != PPL_NVML_SUCCESS)
        return status;
    if (index_of(device) >= ppl_sim_gpu_count())
        return PPL_NVML_ERROR_INVALID_ARGUMENT;
    *gpu = *ppl_sim_lock_gpu(index_of(device));
    ppl_sim_unlock();
    return gpu->state == PAPILLON_SIM_GPU_LOST        ? PPL_NVML_ERROR_GPU_IS_LOST
           : gpu->state == PAPILLON_SIM_GPU_FORBIDDEN ? PPL_NVML_ERROR_NO_PERMISSION
                                                      : PPL_NVML_SUCCESS;
}

/* The whole of a call on "device": if it @p is_valid, @p effect runs, and may use "gpu". */
#define ANSWER_IF(is_valid, effect)                \
    struct ppl_sim_gpu gpu;                        \
    unsigned status = look_at(device, &gpu);       \
    if (status == PPL_NVML_SUCCESS && !(is_valid)) \
        status = PPL_NVML_ERROR_INVALID_ARGUMENT;  \
    if (status == PPL_NVML_SUCCESS)                \
        (effect);                                  \
    return status
#define ANSWER(effect) ANSWER_IF(true, effect)

static unsigned get_count(unsigned *count)
{
    *count = ppl_sim_gpu_count();
    return planned_status();
}

static unsigned get_handle(unsigned index, struct ppl_nvml_device **handle)
{
    struct ppl_nvml_device *device = (void *)((uintptr_t)index + 1);
    ANSWER(*handle = device);
}

static unsigned get_name(struct ppl_nvml_device *device, char *name, unsigned size)
{
    if (size < sizeof MODEL)
        return PPL_NVML_ERROR_INSUFFICIENT_SIZE;
    ANSWER(memcpy(name, MODEL, sizeof MODEL));
}

static unsigned clock_mhz(unsigned clock, double load)
{
    return clock == PPL_NVML_CLOCK_MEM ? 2619 : 345 + (unsigned)(load * (1980 - 345));
}

static unsigned get_clock(struct ppl_nvml_device *device, unsigned clock, unsigned *mhz)
{
    ANSWER_IF(clock <= PPL_NVML_CLOCK_MEM, *mhz = clock_mhz(clock, gpu.load));
}

static unsigned get_max_clock(struct ppl_nvml_device *device, unsigned clock, unsigned *mhz)
{
    ANSWER_IF(clock <= PPL_NVML_CLOCK_MEM, *mhz = clock_mhz(clock, 1));
}

static unsigned get_memory(struct ppl_nvml_device *device, struct ppl_nvml_memory *memory)
{
    ANSWER(*memory = ((struct ppl_nvml_memory){98304 * MIB, 97792 * MIB, 512 * MIB}));
}

static unsigned get_utilization(struct ppl_nvml_device *device, struct ppl_nvml_utilization *rates)
{
    ANSWER(*rates = ((struct ppl_nvml_utilization){(unsigned)(100 * gpu.load),
                                                   (unsigned)(40 * gpu.load)}));
}

static unsigned get_power(struct ppl_nvml_device *device, unsigned *milliwatts)
{
    ANSWER(*milliwatts = gpu.power_mw);
}

static unsigned get_temperature(struct ppl_nvml_device *device, unsigned sensor, unsigned *degrees)
{
    ANSWER_IF(sensor == PPL_NVML_TEMPERATURE_GPU, *degrees = 25 + gpu.power_mw / 10000);
}

/* The module has no fan of its own. */
static unsigned get_fan_speed(struct ppl_nvml_device *device, unsigned *percent)
{
    (void)percent;
    struct ppl_sim_gpu gpu;
    unsigned status = look_at(device, &gpu);
    return status == PPL_NVML_SUCCESS ? PPL_NVML_ERROR_NOT_SUPPORTED : status;
}

static unsigned get_pstate(struct ppl_nvml_device *device, unsigned *state)
{
    ANSWER(*state = gpu.load > 0 ? 0 : 8);
}

static unsigned get_limit(struct ppl_nvml_device *device, unsigned *milliwatts)
{
    ANSWER(*milliwatts = gpu.limit_mw);
}

static unsigned set_limit(struct ppl_nvml_device *device, unsigned milliwatts)
{
    struct ppl_sim_gpu gpu;
    unsigned status = look_at(device, &gpu);
    if (status != PPL_NVML_SUCCESS)
        return status;
    if (gpu.state == PAPILLON_SIM_GPU_READ_ONLY)
        return PPL_NVML_ERROR_NO_PERMISSION;
    if (milliwatts < PPL_SIM_LOWEST_LIMIT_MW || milliwatts > PPL_SIM_HIGHEST_LIMIT_MW)
        return PPL_NVML_ERROR_INVALID_ARGUMENT;
    ppl_sim_lock_gpu(index_of(device))->limit_mw = milliwatts;
    ppl_sim_unlock();
    return PPL_NVML_SUCCESS;
}

static unsigned get_limit_range(struct ppl_nvml_device *device, unsigned *lowest, unsigned *highest)
{
    ANSWER((*lowest = PPL_SIM_LOWEST_LIMIT_MW, *highest = PPL_SIM_HIGHEST_LIMIT_MW));
}

static unsigned get_all_errors(struct ppl_nvml_device *device, unsigned kind, unsigned since,
                               unsigned long long *count)
{
    ANSWER_IF(kind <= 1 && since <= 1, *count = 0);
}

static unsigned get_errors(struct ppl_nvml_device *device, unsigned kind, unsigned since,
                           struct ppl_nvml_ecc_counts *counts)
{
    ANSWER_IF(kind <= 1 && since <= 1, *counts = (struct ppl_nvml_ecc_counts){0});
}

static unsigned get_energy(struct ppl_nvml_device *device, unsigned long long *millijoules)
{
    ANSWER(*millijoules = gpu.energy_mj);
}

/* The memory draws a fifth. As in NVML, the call succeeds even if no field does. */
static void fill_fields(const struct ppl_sim_gpu *gpu, int count, struct ppl_nvml_field *fields)
{
    for (struct ppl_nvml_field *field = fields; field < fields + count; field++) {
        bool is_power = field->id == PPL_NVML_FI_DEV_POWER_AVERAGE ||
                        field->id == PPL_NVML_FI_DEV_POWER_INSTANT;
        field->status = is_power ? PPL_NVML_SUCCESS : PPL_NVML_ERROR_NOT_SUPPORTED;
        field->type = PPL_NVML_VALUE_TYPE_UNSIGNED_INT;
        field->value.unsigned_int =
            field->scope == PPL_NVML_POWER_SCOPE_MEMORY ? gpu->power_mw / 5 : gpu->power_mw;
    }
}

static unsigned get_fields(struct ppl_nvml_device *device, int count, struct ppl_nvml_field *fields)
{
    ANSWER_IF(count > 0, fill_fields(&gpu, count, fields));
}

unsigned ppl_hal_nvml_open(struct ppl_nvml *library)
{
    if (ppl_sim_gpu_count() == 0)
        return PPL_NVML_ERROR_LIBRARY_NOT_FOUND;
    ppl_hal_need_one_clock();
    *library = (struct ppl_nvml){.Init_v2 = planned_status,
                                 .DeviceGetCount_v2 = get_count,
                                 .DeviceGetHandleByIndex_v2 = get_handle,
                                 .DeviceGetName = get_name,
                                 .DeviceGetClockInfo = get_clock,
                                 .DeviceGetMaxClockInfo = get_max_clock,
                                 .DeviceGetMemoryInfo = get_memory,
                                 .DeviceGetUtilizationRates = get_utilization,
                                 .DeviceGetPowerUsage = get_power,
                                 .DeviceGetTemperature = get_temperature,
                                 .DeviceGetFanSpeed = get_fan_speed,
                                 .DeviceGetPerformanceState = get_pstate,
                                 .DeviceGetPowerManagementLimit = get_limit,
                                 .DeviceSetPowerManagementLimit = set_limit,
                                 .DeviceGetPowerManagementLimitConstraints = get_limit_range,
                                 .DeviceGetTotalEccErrors = get_all_errors,
                                 .DeviceGetDetailedEccErrors = get_errors,
                                 .DeviceGetTotalEnergyConsumption = get_energy,
                                 .DeviceGetFieldValues = get_fields};
    return library->Init_v2();
}
