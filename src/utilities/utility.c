#include "utilities/utility.h"

#include "cli/support/text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <sys/utsname.h>

void utility_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *line = cli_print_list(format, arguments);
    va_end(arguments);
    cli_put_text(stdout, line);
    putchar('\n');
    free(line);
}

void utility_rule(char stroke)
{
    for (int i = 0; i < UTILITY_WIDTH; i++)
        putchar(stroke);
    putchar('\n');
}

void utility_heading(const char *heading)
{
    utility_rule('=');
    utility_line("%s", heading);
    utility_rule('=');
}

void utility_title(const char *title)
{
    puts(title);
    if (cli_origin_notice())
        printf("On the %s\n", cli_origin_notice());
    utility_rule('-');
}

void utility_print_version(const char *label)
{
    int version = PAPI_get_opt(PAPI_LIB_VERSION, NULL);
    printf("%s%d.%d.%d.%d\n", label, PAPI_VERSION_MAJOR(version), PAPI_VERSION_MINOR(version),
           PAPI_VERSION_REVISION(version), PAPI_VERSION_INCREMENT(version));
}

const PAPI_hw_info_t *utility_hardware(void)
{
    const PAPI_hw_info_t *hardware = PAPI_get_hardware_info();
    if (!hardware)
        exit(cli_fail("%s", papillon_last_error()));
    return hardware;
}

#define FIELD(label, format, ...) utility_line("%-25s: " format, label, __VA_ARGS__)

void utility_banner(const char *title)
{
    const PAPI_hw_info_t *hw = utility_hardware();
    const PAPI_component_info_t *cpu = PAPI_get_component_info(0);
    struct utsname system;
    uname(&system);
    utility_title(title);
    utility_print_version("PAPI version             : ");
    FIELD("Operating system", "%s %s", system.sysname, system.release);
    FIELD("Vendor string and code", "%s (%d, 0x%x)", hw->vendor_string, hw->vendor, hw->vendor);
    FIELD("Model string and code", "%s (%d, 0x%x)", hw->model_string, hw->model, hw->model);
    FIELD("CPU revision", "%f", hw->revision);
    if (hw->cpuid_family > 0)
        FIELD("CPUID", "Family/Model/Stepping %d/%d/%d, 0x%02x/0x%02x/0x%02x", hw->cpuid_family,
              hw->cpuid_model, hw->cpuid_stepping, hw->cpuid_family, hw->cpuid_model,
              hw->cpuid_stepping);
    FIELD("CPU Max MHz", "%d", hw->cpu_max_mhz);
    FIELD("CPU Min MHz", "%d", hw->cpu_min_mhz);
    FIELD("Total cores", "%d", hw->totalcpus);
    FIELD("SMT threads per core", "%d", hw->threads);
    FIELD("Cores per socket", "%d", hw->cores);
    FIELD("Sockets", "%d", hw->sockets);
    FIELD("Cores per NUMA region", "%d", hw->ncpu);
    FIELD("NUMA regions", "%d", hw->nnodes);
    FIELD("Running in a VM", "%s", hw->virtualized ? "yes" : "no");
    if (hw->virtualized)
        FIELD("VM Vendor", "%s", hw->virtual_vendor_string);
    FIELD("Number Hardware Counters", "%d", cpu->num_cntrs);
    FIELD("Max Multiplex Counters", "%d", cpu->num_mpx_cntrs);
    FIELD("Fast counter read (rdpmc)", "%s", cpu->fast_counter_read ? "yes" : "no");
    utility_rule('-');
    putchar('\n');
}

void utility_preset_row(const PAPI_event_info_t *info, const char *available)
{
    bool has_note = *info->note;
    utility_line("%-12s 0x%08x  %-*s%-5s%s%s%s%s", info->symbol, info->event_code,
                 available ? 6 : 0, available ? available : "", cli_is_derived(info) ? "Yes" : "No",
                 info->long_descr, has_note ? " (" : "", info->note, has_note ? ")" : "");
}

void utility_check(int result)
{
    if (result != PAPI_OK)
        exit(cli_fail("%s", papillon_last_error()));
}

int utility_code_of(const char *name)
{
    int code = 0, result = PAPI_event_name_to_code(name, &code);
    if (result != PAPI_OK) {
        utility_line("Sorry, an event by the name '%s' could not be found.", name);
        puts("Is it typed correctly?\n");
    }
    utility_check(result);
    return code;
}

int utility_set_of(char *const *names)
{
    int set = PAPI_NULL;
    utility_check(PAPI_create_eventset(&set));
    for (; *names; names++)
        utility_check(PAPI_add_named_event(set, *names));
    return set;
}

int utility_next_option(int argc, char **argv, const char *letters, const struct option *words)
{
    int option = cli_next_option(argc, argv, letters, words);
    if (option == '?')
        exit(CLI_USAGE);
    if (option == -1 && optind < argc)
        exit(cli_usage_error("unexpected argument '%s'", argv[optind]));
    return option;
}

bool utility_read_flag(int argc, char **argv, const char *letter)
{
    bool given = false;
    while (utility_next_option(argc, argv, letter, NULL) != -1)
        given = true;
    return given;
}

void utility_start_library(void)
{
    if (!cli_start_library())
        exit(CLI_FAILURE);
}
