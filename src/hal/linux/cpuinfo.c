#include "common/arm_models.h"
#include "common/base.h"
#include "hal/linux/hardware.h"
#include "hal/linux/lines.h"

#include <stdlib.h>

static const struct vendor {
    const char *id; /* as the file spells it */
    int code;
    const char *name;
} vendors[] = {
    {"GenuineIntel", PAPI_VENDOR_INTEL, "GenuineIntel"},
    {"AuthenticAMD", PAPI_VENDOR_AMD, "AuthenticAMD"},
    {"IBM", PAPI_VENDOR_IBM, "IBM"},
    {"0x41", PAPI_VENDOR_ARM_ARM, "ARM_ARM"},
    {"0x42", PAPI_VENDOR_ARM_BROADCOM, "ARM_BROADCOM"},
    {"0x43", PAPI_VENDOR_ARM_CAVIUM, "ARM_CAVIUM"},
    {"0x46", PAPI_VENDOR_ARM_FUJITSU, "ARM_FUJITSU"},
    {"0x48", PAPI_VENDOR_ARM_HISILICON, "ARM_HISILICON"},
    {"0x50", PAPI_VENDOR_ARM_APM, "ARM_APM"},
    {"0x51", PAPI_VENDOR_ARM_QUALCOMM, "ARM_QUALCOMM"},
};

static int integer(const char *value)
{
    return (int)strtol(value, NULL, 0);
}

/* strtof() would follow the program's locale. */
static float decimal(const char *value)
{
    double number = (double)ppl_next_number(&value), place = 1;
    if (*value == '.')
        for (value++; *value >= '0' && *value <= '9'; value++)
            number += (place /= 10) * (*value - '0');
    return (float)number;
}

static void set_vendor(PAPI_hw_info_t *info, const char *value)
{
    for (size_t i = 0; i < PPL_COUNT_OF(vendors); i++) {
        if (strcmp(value, vendors[i].id) == 0) {
            info->vendor = vendors[i].code;
            value = vendors[i].name;
            break;
        }
    }
    PPL_SET_TEXT(info->vendor_string, value);
}

static void set_model_name(PAPI_hw_info_t *info, const char *value)
{
    PPL_SET_TEXT(info->model_string, value);
}

static void set_family(PAPI_hw_info_t *info, const char *value)
{
    info->cpuid_family = integer(value);
}

static void set_model(PAPI_hw_info_t *info, const char *value)
{
    info->model = info->cpuid_model = integer(value);
}

static void set_stepping(PAPI_hw_info_t *info, const char *value)
{
    info->cpuid_stepping = integer(value);
    info->revision = (float)info->cpuid_stepping;
}

static void set_revision(PAPI_hw_info_t *info, const char *value)
{
    info->revision = decimal(value);
}

static void set_clock(PAPI_hw_info_t *info, const char *value)
{
    info->cpu_max_mhz = info->cpu_min_mhz = (int)ppl_next_number(&value);
}

/* Such as "POWER9, altivec supported" or "POWER9 (raw), altivec supported". */
static void set_power_model(PAPI_hw_info_t *info, const char *value)
{
    set_model_name(info, value);
    info->model_string[strcspn(info->model_string, " ,")] = '\0';
    if (strncmp(value, "POWER", strlen("POWER")) == 0) {
        set_vendor(info, "IBM");
        info->model = (int)ppl_next_number(&value);
    }
}

/* Arm's kernels give no model name, so the number stands in for a part that the table lacks. */
static void set_arm_part(PAPI_hw_info_t *info, const char *value)
{
    set_model(info, value);
    int implementer = info->vendor ? info->vendor : integer(info->vendor_string);
    for (size_t i = 0; i < PPL_COUNT_OF(ppl_arm_models); i++)
        if (ppl_arm_models[i].implementer == implementer && ppl_arm_models[i].part == info->model)
            value = ppl_arm_models[i].name;
    if (!info->model_string[0])
        set_model_name(info, value);
}

static const struct field {
    const char *key;
    void (*set)(PAPI_hw_info_t *info, const char *value);
} fields[] = {
    /* x86 */
    {"vendor_id", set_vendor},
    {"cpu family", set_family},
    {"model", set_model},
    {"model name", set_model_name},
    {"stepping", set_stepping},
    {"cpu MHz", set_clock},
    /* Arm */
    {"CPU implementer", set_vendor},
    {"CPU architecture", set_family},
    {"CPU variant", set_stepping},
    {"CPU part", set_arm_part},
    {"CPU revision", set_revision},
    /* POWER */
    {"cpu", set_power_model},
    {"clock", set_clock},
    {"revision", set_revision},
};

/* A blank line ends the first processor's entry. The rest is slow to read on a large machine. */
static bool take_field(char *line, void *info)
{
    for (size_t i = 0; i < PPL_COUNT_OF(fields); i++) {
        const char *value = ppl_value_of(line, fields[i].key);
        if (value)
            fields[i].set(info, value);
    }
    return *line != '\0';
}

int ppl_describe_from_cpuinfo(const char *path, PAPI_hw_info_t *info)
{
    return ppl_read_lines(path, take_field, info);
}
