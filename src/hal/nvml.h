/*
 * NVIDIA's management library, NVML: the part of its interface that we use, so that the build needs
 * no CUDA. tests/devices/declarations.c holds all of this against NVIDIA's header.
 */
#ifndef PPL_HAL_NVML_H
#define PPL_HAL_NVML_H

/* Constants have NVIDIA's names, with PPL_ in front. Its enumerations are passed as unsigned. */
#define PPL_NVML_CONSTANTS(X)            \
    X(SUCCESS, 0)                        \
    X(ERROR_INVALID_ARGUMENT, 2)         \
    X(ERROR_NOT_SUPPORTED, 3)            \
    X(ERROR_NO_PERMISSION, 4)            \
    X(ERROR_INSUFFICIENT_SIZE, 7)        \
    X(ERROR_DRIVER_NOT_LOADED, 9)        \
    X(ERROR_TIMEOUT, 10)                 \
    X(ERROR_LIBRARY_NOT_FOUND, 12)       \
    X(ERROR_FUNCTION_NOT_FOUND, 13)      \
    X(ERROR_GPU_IS_LOST, 15)             \
    X(ERROR_RESET_REQUIRED, 16)          \
    X(ERROR_OPERATING_SYSTEM, 17)        \
    X(ERROR_LIB_RM_VERSION_MISMATCH, 18) \
    X(ERROR_MEMORY, 20)                  \
    X(ERROR_UNKNOWN, 999)                \
    X(DEVICE_NAME_V2_BUFFER_SIZE, 96)    \
    X(CLOCK_GRAPHICS, 0)                 \
    X(CLOCK_SM, 1)                       \
    X(CLOCK_MEM, 2)                      \
    X(TEMPERATURE_GPU, 0)                \
    X(PSTATE_UNKNOWN, 32)                \
    X(MEMORY_ERROR_TYPE_CORRECTED, 0)    \
    X(MEMORY_ERROR_TYPE_UNCORRECTED, 1)  \
    X(VOLATILE_ECC, 0)                   \
    X(FI_DEV_POWER_AVERAGE, 185)         \
    X(FI_DEV_POWER_INSTANT, 186)         \
    X(POWER_SCOPE_GPU, 0)                \
    X(POWER_SCOPE_MEMORY, 2)             \
    X(VALUE_TYPE_DOUBLE, 0)              \
    X(VALUE_TYPE_UNSIGNED_INT, 1)        \
    X(VALUE_TYPE_UNSIGNED_LONG, 2)       \
    X(VALUE_TYPE_UNSIGNED_LONG_LONG, 3)  \
    X(VALUE_TYPE_SIGNED_LONG_LONG, 4)    \
    X(VALUE_TYPE_SIGNED_INT, 5)          \
    X(VALUE_TYPE_UNSIGNED_SHORT, 6)

#define PPL_NVML_CONSTANT(name, value) PPL_NVML_##name = (value),
enum { PPL_NVML_CONSTANTS(PPL_NVML_CONSTANT) };

struct ppl_nvml_device;

struct ppl_nvml_memory {
    unsigned long long total, free, used;
};

struct ppl_nvml_utilization {
    unsigned gpu, memory;
};

struct ppl_nvml_ecc_counts {
    unsigned long long l1, l2, memory, registers;
};

struct ppl_nvml_field {
    unsigned id, scope;
    long long timestamp, latency;
    unsigned type, status;
    union {
        double real;
        unsigned unsigned_int;
        unsigned long unsigned_long;
        unsigned long long unsigned_long_long;
        long long signed_long_long;
        int signed_int;
        unsigned short unsigned_short;
    } value;
};

/* Each has "nvml" before its name, and gives a status. */
#define PPL_NVML_FUNCTIONS(X)                                                                      \
    X(Init_v2, void)                                                                               \
    X(DeviceGetCount_v2, unsigned *)                                                               \
    X(DeviceGetHandleByIndex_v2, unsigned, struct ppl_nvml_device **)                              \
    X(DeviceGetName, struct ppl_nvml_device *, char *, unsigned)                                   \
    X(DeviceGetClockInfo, struct ppl_nvml_device *, unsigned, unsigned *)                          \
    X(DeviceGetMaxClockInfo, struct ppl_nvml_device *, unsigned, unsigned *)                       \
    X(DeviceGetMemoryInfo, struct ppl_nvml_device *, struct ppl_nvml_memory *)                     \
    X(DeviceGetUtilizationRates, struct ppl_nvml_device *, struct ppl_nvml_utilization *)          \
    X(DeviceGetPowerUsage, struct ppl_nvml_device *, unsigned *)                                   \
    X(DeviceGetTemperature, struct ppl_nvml_device *, unsigned, unsigned *)                        \
    X(DeviceGetFanSpeed, struct ppl_nvml_device *, unsigned *)                                     \
    X(DeviceGetPerformanceState, struct ppl_nvml_device *, unsigned *)                             \
    X(DeviceGetPowerManagementLimit, struct ppl_nvml_device *, unsigned *)                         \
    X(DeviceSetPowerManagementLimit, struct ppl_nvml_device *, unsigned)                           \
    X(DeviceGetPowerManagementLimitConstraints, struct ppl_nvml_device *, unsigned *, unsigned *)  \
    X(DeviceGetTotalEccErrors, struct ppl_nvml_device *, unsigned, unsigned, unsigned long long *) \
    X(DeviceGetDetailedEccErrors, struct ppl_nvml_device *, unsigned, unsigned,                    \
      struct ppl_nvml_ecc_counts *)                                                                \
    X(DeviceGetTotalEnergyConsumption, struct ppl_nvml_device *, unsigned long long *)             \
    X(DeviceGetFieldValues, struct ppl_nvml_device *, int, struct ppl_nvml_field *)

/** A function that the installed library lacks is NULL. */
struct ppl_nvml {
#define PPL_NVML_MEMBER(name, ...) unsigned (*(name))(__VA_ARGS__);
    PPL_NVML_FUNCTIONS(PPL_NVML_MEMBER)
};

/** Calls a function of @p library that may be missing. */
#define PPL_NVML_CALL(library, name, ...) \
    ((library)->name ? (library)->name(__VA_ARGS__) : PPL_NVML_ERROR_FUNCTION_NOT_FOUND)

/**
 * Loads and initialises the library, for the rest of the process. One caller at a time.
 * @return NVML's status; PPL_NVML_ERROR_MEMORY also while it waits for an errand.
 */
unsigned ppl_hal_nvml_open(struct ppl_nvml *library);

#endif
