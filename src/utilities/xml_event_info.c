#include "cli/support/text.h"
#include "utilities/utility.h"

static const char help[] = "Usage: papi_xml_event_info [OPTION...] [EVENT...]\n"
                           "\n"
                           "Describes as XML the machine and the events that can be counted, "
                           "together with any named ones.\n"
                           "\n"
                           "  -p        only preset events\n"
                           "  -n        only native events\n"
                           "  -c INDEX  only the events of this component\n";

struct request {
    bool presets, natives;
    long component; /* -1 for all */
};

static void print_attribute(const char *name, const char *text)
{
    printf(" %s=\"", name);
    cli_put_markup(stdout, text);
    putchar('"');
}

static void print_text(const char *element, const char *text)
{
    printf("  <%s", element);
    print_attribute("string", text);
    puts("/>");
}

static void print_number(const char *element, int value)
{
    printf("  <%s value=\"%d\"/>\n", element, value);
}

static void print_hardware(const PAPI_hw_info_t *hw)
{
    puts("<hardware>");
    print_text("vendor", hw->vendor_string);
    print_number("vendorCode", hw->vendor);
    print_text("model", hw->model_string);
    print_number("modelCode", hw->model);
    printf("  <cpuRevision value=\"%f\"/>\n", hw->revision);
    printf("  <cpuID>\n    <family value=\"%d\"/>\n    <model value=\"%d\"/>\n"
           "    <stepping value=\"%d\"/>\n  </cpuID>\n",
           hw->cpuid_family, hw->cpuid_model, hw->cpuid_stepping);
    print_number("cpuMaxMegahertz", hw->cpu_max_mhz);
    print_number("cpuMinMegahertz", hw->cpu_min_mhz);
    print_number("threads", hw->threads);
    print_number("cores", hw->cores);
    print_number("sockets", hw->sockets);
    print_number("nodes", hw->nnodes);
    print_number("cpuPerNode", hw->ncpu);
    print_number("totalCPUs", hw->totalcpus);
    puts("</hardware>");
}

static void print_identity(int code)
{
    PAPI_event_info_t info;
    cli_describe_event(code, &info);
    print_attribute("name", papillon_event_name(code));
    print_attribute("desc", info.long_descr);
}

/* From the event itself, the first of its qualified forms that fits; from one of those, the next.
 */
static int next_modifier(int set, int code)
{
    do
        code = cli_next_qualifier(code);
    while (code && !cli_event_fits(set, code));
    return code;
}

static void print_events(int set, const char *type, int first)
{
    printf("  <eventset type=\"%s\">\n", type);
    for (int code = first, index = 0; code; code = cli_next_event(code), index++) {
        /* Some events count only with a unit mask. */
        int modifier = next_modifier(set, code);
        if (!modifier && !cli_event_fits(set, code))
            continue;
        printf("    <event index=\"%d\"", index);
        print_identity(code);
        puts(">");
        for (; modifier; modifier = next_modifier(set, modifier)) {
            fputs("        <modifier", stdout);
            print_identity(modifier);
            puts("> </modifier>");
        }
        puts("    </event>");
    }
    puts("  </eventset>");
}

static void print_component(const struct request *request, int set, int index)
{
    printf("<component index=\"%d\" type=\"%s\"", index, index == 0 ? "CPU" : "Unknown");
    print_attribute("id", PAPI_get_component_info(index)->name);
    puts(">");
    if (request->natives || !request->presets)
        print_events(set, "NATIVE", cli_first_native(index));
    if (request->presets || !request->natives)
        print_events(set, "PRESET", index == 0 ? cli_first_preset() : 0);
    puts("</component>");
}

static int xml_event_info(int argc, char **argv)
{
    struct request request = {.component = -1};
    for (int option; (option = cli_next_option(argc, argv, "pnc:", NULL)) != -1;) {
        if (option == '?' ||
            (option == 'c' &&
             !cli_parse_integer("-c", optarg, 0, PAPI_num_components() - 1, &request.component)))
            return CLI_USAGE;
        request.presets |= option == 'p';
        request.natives |= option == 'n';
    }
    utility_start_library();
    int set = utility_set_of((char *[]){NULL});
    for (char **name = argv + optind; *name; name++) {
        if (PAPI_add_named_event(set, *name) == PAPI_OK)
            continue;
        fputs("Error: unknown event: ", stderr);
        cli_put_text(stderr, *name);
        fputc('\n', stderr);
        return cli_fail("%s", papillon_last_error());
    }
    puts("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<eventinfo>");
    print_hardware(utility_hardware());
    for (int i = 0; i < PAPI_num_components(); i++)
        if (request.component < 0 || request.component == i)
            print_component(&request, set, i);
    puts("</eventinfo>");
    return CLI_OK;
}

const struct cli_command utility_xml_event_info = {
    "papi_xml_event_info", "describe the machine and its events as XML", help, xml_event_info};
