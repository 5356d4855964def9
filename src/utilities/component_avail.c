#include "utilities/utility.h"

static const char help[] = "Usage: papi_component_avail [-d]\n"
                           "\n"
                           "Lists the components, and says why any is disabled.\n"
                           "\n"
                           "  -d  show more about each\n";

#define INDENT "                                "

static void print_name(const PAPI_component_info_t *component)
{
    utility_line("Name:   %-23s %s", component->name, component->description);
}

static void print_compiled(const PAPI_component_info_t *component, bool detailed)
{
    print_name(component);
    if (component->disabled)
        utility_line("   \\-> Disabled: %s", component->disabled_reason);
    else if (component->partially_disabled)
        utility_line("   \\-> Partially disabled: %s", component->partially_disabled_reason);
    if (!detailed)
        return;
    printf(INDENT "Version:\t\t\t%s\n", component->version);
    printf(INDENT "Number of native events:\t%d\n", component->num_native_events);
    printf(INDENT "Number of preset events:\t%d\n\n", component->num_preset_events);
}

static void print_active(const PAPI_component_info_t *component, bool detailed)
{
    print_name(component);
    printf(INDENT "Native: %d, Preset: %d, Counters: %d\n", component->num_native_events,
           component->num_preset_events, component->num_cntrs);
    for (int i = 0; i < PAPI_PMU_MAX && component->pmu_names[i]; i++)
        printf("%s%s", i ? ", " : INDENT "PMUs supported: ", component->pmu_names[i]);
    if (component->pmu_names[0])
        putchar('\n');
    if (detailed)
        printf("\n" INDENT "Version:\t\t\t%s\n" INDENT "Fast counter read:\t\t%d\n",
               component->version, component->fast_counter_read);
    putchar('\n');
}

static int component_avail(int argc, char **argv)
{
    bool detailed = utility_read_flag(argc, argv, "d");
    utility_start_library();
    utility_banner("Available components and hardware information.");
    puts("Compiled-in components:");
    for (int i = 0; i < PAPI_num_components(); i++)
        print_compiled(PAPI_get_component_info(i), detailed);
    puts("\nActive components:");
    for (int i = 0; i < PAPI_num_components(); i++)
        if (!PAPI_get_component_info(i)->disabled)
            print_active(PAPI_get_component_info(i), detailed);
    putchar('\n');
    utility_rule('-');
    return CLI_OK;
}

const struct cli_command utility_component_avail = {"papi_component_avail", "list the components",
                                                    help, component_avail};
