/*
 * A libnvidia-ml.so.1 with three GPUs, of which the second is another job's. It shares no
 * declaration with the library. Each value is its own, and 1000 more on each GPU than on the one
 * before. Like an old driver, it lacks nvmlDeviceGetFanSpeed.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned long long wide;

/* For the test to read and to set. */
int fake_starts;
unsigned fake_pstate = 2, fake_field_type = 1, fake_field_status;

#define BASE (1000ULL * *gpu)
#define GIVE(...) return (void)(__VA_ARGS__), 0

static void *count_components(void *unused)
{
    int (*call)(void) = dlsym(RTLD_DEFAULT, "PAPI_num_components");
    return (void *)(intptr_t)call();
}

/* The other thread would wait for ever if the caller had the library's lock. */
int nvmlInit_v2(void)
{
    pthread_t other;
    pthread_create(&other, NULL, count_components, NULL);
    pthread_join(other, NULL);
    __atomic_add_fetch(&fake_starts, 1, __ATOMIC_RELAXED);
    const char *status = getenv("FAKE_NVML_STATUS");
    return status ? (int)strtol(status, NULL, 10) : 0;
}

int nvmlDeviceGetCount_v2(unsigned *count)
{
    GIVE(*count = 3);
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, const unsigned **gpu)
{
    static const unsigned gpus[] = {0, 1, 2};
    *gpu = &gpus[index];
    return index == 1 ? 4 : 0;
}

int nvmlDeviceGetName(const unsigned *gpu, char *name, unsigned size)
{
    GIVE(strncpy(name, *gpu ? "Tesla V100-SXM2-16GB" : "NVIDIA A100 80GB PCIe", size));
}

int nvmlDeviceGetClockInfo(const unsigned *gpu, int clock, unsigned *out)
{
    GIVE(*out = BASE + 10 + clock);
}

int nvmlDeviceGetMaxClockInfo(const unsigned *gpu, int clock, unsigned *out)
{
    GIVE(*out = BASE + 20 + clock);
}

int nvmlDeviceGetMemoryInfo(const unsigned *gpu, wide out[3])
{
    for (int i = 0; i < 3; i++)
        out[i] = (1ULL << 36) + (BASE + 30 + i);
    return 0;
}

int nvmlDeviceGetUtilizationRates(const unsigned *gpu, unsigned out[2])
{
    GIVE(out[0] = BASE + 40, out[1] = BASE + 41);
}

int nvmlDeviceGetPowerUsage(const unsigned *gpu, unsigned *out)
{
    GIVE(*out = BASE + 50);
}

int nvmlDeviceGetTemperature(const unsigned *gpu, int sensor, unsigned *out)
{
    GIVE(*out = BASE + 60 + sensor);
}

int nvmlDeviceGetPerformanceState(const unsigned *gpu, unsigned *out)
{
    GIVE(*out = BASE + fake_pstate);
}

int nvmlDeviceGetPowerManagementLimit(const unsigned *gpu, unsigned *out)
{
    GIVE(*out = BASE + 71);
}

int nvmlDeviceGetPowerManagementLimitConstraints(const unsigned *gpu, unsigned *low, unsigned *high)
{
    GIVE(*low = BASE + 70, *high = BASE + 72);
}

int nvmlDeviceSetPowerManagementLimit(const unsigned *gpu, unsigned limit)
{
    return limit == BASE + 72 ? 0 : 4;
}

int nvmlDeviceGetTotalEccErrors(const unsigned *gpu, int kind, int since, wide *out)
{
    GIVE(*out = BASE + 80 + kind + 500ULL * since);
}

int nvmlDeviceGetDetailedEccErrors(const unsigned *gpu, int kind, int since, wide out[4])
{
    for (int i = 0; i < 4; i++)
        out[i] = BASE + 100 + 10ULL * kind + i + 500ULL * since;
    return 0;
}

int nvmlDeviceGetTotalEnergyConsumption(const unsigned *gpu, wide *out)
{
    GIVE(*out = (1ULL << 40) + BASE);
}

int nvmlDeviceGetFieldValues(const unsigned *gpu, int count, unsigned *record)
{
    unsigned value = BASE + record[0] + 100ULL * record[1];
    record[6] = fake_field_type;
    record[7] = fake_field_status;
    union {
        wide whole;
        double real;
        unsigned narrow;
        uint16_t half;
    } as = {~0ULL};
    if (fake_field_type == 0)
        as.real = value;
    else if (fake_field_type == 1 || fake_field_type == 5)
        as.narrow = value;
    else if (fake_field_type == 6)
        as.half = value;
    else
        as.whole = value;
    memcpy(&record[8], &as, sizeof as);
    return count == 1 ? 0 : 2;
}
