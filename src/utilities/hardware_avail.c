#include "utilities/utility.h"

#include <string.h>

static const char help[] = "Usage: papi_hardware_avail\n"
                           "\n"
                           "Describes the machine's processors, caches and NUMA nodes.\n";

#define LABEL "%-38s: "

static void print_heading(const char *heading)
{
    printf("\n%s ", heading);
    for (size_t column = strlen(heading) + 1; column < UTILITY_WIDTH; column++)
        putchar('-');
    putchar('\n');
}

static void print_summary(void)
{
    print_heading("Device Summary");
    puts("Vendor           DevCount ");
    for (void *type; PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__ALL, &type) == PAPI_OK;) {
        const char *vendor, *status;
        int count;
        utility_check(PAPI_get_dev_type_attr(type, PAPI_DEV_TYPE_ATTR__CHAR_NAME, &vendor));
        utility_check(PAPI_get_dev_type_attr(type, PAPI_DEV_TYPE_ATTR__INT_COUNT, &count));
        utility_check(PAPI_get_dev_type_attr(type, PAPI_DEV_TYPE_ATTR__CHAR_STATUS, &status));
        utility_line("%-18s (%d)", vendor, count);
        utility_line(" \\-> Status: %s", status);
        putchar('\n');
    }
}

static int cpu_figure(int attribute, int id)
{
    void *cpu;
    int value;
    utility_check(PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__FIRST, &cpu));
    utility_check(PAPI_get_dev_attr(cpu, id, (PAPI_dev_attr_e)attribute, &value));
    return value;
}

static void print_caches(void)
{
    /* In the order of each figure's attributes. */
    static const char *const caches[] = {"L1i Cache", "L1d Cache", "L2 Cache", "L3 Cache"};
    for (int i = 0; i < (int)CLI_COUNT_OF(caches); i++) {
        int size = cpu_figure(PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_SIZE + i, 0);
        if (size > 0)
            printf(LABEL "Size/LineSize/Lines/Assoc %dKB/%dB/%d/%d\n", caches[i], size / 1024,
                   cpu_figure(PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_LINE_SIZE + i, 0),
                   cpu_figure(PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_LINE_COUNT + i, 0),
                   cpu_figure(PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_ASSOC + i, 0));
    }
}

static void print_nodes(const PAPI_hw_info_t *hw)
{
    char label[PAPI_MIN_STR_LEN];
    for (int node = 0; node < hw->nnodes; node++) {
        snprintf(label, sizeof label, "Numa Node %d Memory", node);
        printf(LABEL "%dMB\n", label, cpu_figure(PAPI_DEV_ATTR__CPU_UINT_NUMA_MEM_SIZE, node));
        snprintf(label, sizeof label, "Numa Node %d Threads", node);
        printf(LABEL, label);
        for (int thread = 0; thread < hw->totalcpus; thread++)
            if (cpu_figure(PAPI_DEV_ATTR__CPU_UINT_THR_NUMA_AFFINITY, thread) == node)
                printf("%d ", thread);
        putchar('\n');
    }
}

static int hardware_avail(int argc, char **argv)
{
    utility_read_flag(argc, argv, "");
    utility_start_library();
    const PAPI_hw_info_t *hw = utility_hardware();
    print_summary();
    print_heading("Device Information");
    utility_line(LABEL "%s (%d,0x%x)", "Vendor", hw->vendor_string, hw->vendor, hw->vendor);
    printf(LABEL "0\n", "Id");
    utility_line(LABEL "%s", "Name", hw->model_string);
    printf(LABEL "Family/Model/Stepping %d/%d/%d 0x%02x/0x%02x/0x%02x\n", "CPUID", hw->cpuid_family,
           hw->cpuid_model, hw->cpuid_stepping, hw->cpuid_family, hw->cpuid_model,
           hw->cpuid_stepping);
    printf(LABEL "%d\n", "Sockets", hw->sockets);
    printf(LABEL "%d\n", "Numa regions", hw->nnodes);
    printf(LABEL "%d\n", "Cores per socket", hw->cores);
    printf(LABEL "%d\n", "Cores per NUMA region", hw->ncpu);
    printf(LABEL "%d\n", "SMT threads per core", hw->threads);
    print_caches();
    print_nodes(hw);
    putchar('\n');
    utility_rule('-');
    return CLI_OK;
}

const struct cli_command utility_hardware_avail = {"papi_hardware_avail", "describe the devices",
                                                   help, hardware_avail};
