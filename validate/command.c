#include "checks.h"
#include "cli/support/machine.h"
#include "cli/support/options.h"
#include "tap.h"
#include "work.h"

#include <papi.h>
#include <papillon.h>
#include <stdlib.h>
#include <sys/utsname.h>

static const char help[] =
    "Usage: papillon-validate [--skip PATTERN]... [--sim MACHINE]\n"
    "Checks this node's counters and sensors against workloads with known answers, and prints\n"
    "the results as TAP. It takes a few seconds and changes no setting of the node.\n"
    "\n"
    "  --skip PATTERN  leave out the checks whose names match, as in --skip 'PAPI_BR_*'\n"
    "  --sim MACHINE   check a simulated machine: linux, power9, bgq, skylake-sp,\n"
    "                  sapphire-rapids, alder-lake, zen4 or grace\n"
    "\n"
    "The exit status is 0 if checks ran and all passed; 1 if one failed or none ran; 2 for a\n"
    "usage error.\n";

static void describe_node(void)
{
    tap_comment("machine: %s", cli_machine_model());
    struct utsname system;
    if (papillon_origin() != PAPILLON_MEASURED)
        tap_comment("these values are %s, not measured",
                    work_is_declared() ? "simulated" : "traced");
    else if (uname(&system) == 0)
        tap_comment("system: %s %s %s", system.sysname, system.release, system.machine);
    if (getenv("PAPILLON_SYSROOT") && papillon_origin() == PAPILLON_MEASURED)
        tap_comment("sensors: replayed from %s", getenv("PAPILLON_SYSROOT"));
    tap_comment("library: Papillon %s", papillon_version());
}

static int check_node(const char *const *skipped)
{
    tap_begin(skipped);
    if (!work_prepare() || PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT)
        return tap_bail_out(papillon_last_error());
    describe_node();
    unsigned hardware_counts = check_counts();
    check_real_time();
    check_sets();
    check_software_defined();
    check_sensors();
    check_power_cap();
    check_node_meters();
    PAPI_shutdown();
    if (!hardware_counts)
        tap_comment("no hardware counter was checked");
    return tap_end();
}

static int validate(int argc, char **argv)
{
    static const struct option words[] = {
        {"skip", required_argument, NULL, 's'}, {"sim", required_argument, NULL, 'm'}, {0}};
    const char *skipped[argc], *machine = NULL;
    size_t count = 0;
    for (int option; (option = cli_next_option(argc, argv, "+", words)) != -1;) {
        if (option == '?')
            return CLI_USAGE;
        if (option == 's')
            skipped[count++] = optarg;
        else
            machine = optarg;
    }
    skipped[count] = NULL;
    if (optind < argc)
        return cli_usage_error("unexpected argument '%s'", argv[optind]);
    int status = cli_choose_machine(machine, NULL, "papillon-validate-sim", argv);
    return status == CLI_OK ? check_node(skipped) : status;
}

const struct cli_command validate_command = {"papillon-validate", "check this node", help,
                                             validate};
