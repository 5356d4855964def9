/* The sources of ppl_hal_hardware_info(). Each fills in what it finds. */
#ifndef PPL_HAL_LINUX_HARDWARE_H
#define PPL_HAL_LINUX_HARDWARE_H

#include <papi.h>

/** Vendor, model and present clock rate, from a file like /proc/cpuinfo. 0 or a negative errno. */
int ppl_describe_from_cpuinfo(const char *path, PAPI_hw_info_t *info);

/** Topology, caches and the range of clock rates, from a folder like /sys/devices/system. */
void ppl_describe_from_sysfs(const char *folder, PAPI_hw_info_t *info);

/** TLBs and the hypervisor, on x86. */
void ppl_describe_from_cpuid(PAPI_hw_info_t *info);

#endif
