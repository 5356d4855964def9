#include "cli/support/tracing.h"

#include "cli/support/base.h"
#include "cli/support/machine.h"
#include "cli/support/options.h"
#include "cli/support/program.h"

#include <errno.h>
#include <papi.h>
#include <papillon.h>
#include <papillon_sim.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Only a simulated library that was built with Valgrind has them. */
#pragma weak papillon_sim_lift_counter_limit
#pragma weak papillon_sim_open_ledger
#pragma weak papillon_sim_set_models
#pragma weak papillon_sim_still_traces
#pragma weak papillon_sim_take_gap
#pragma weak papillon_sim_take_needs
#pragma weak papillon_sim_was_traced

/* By their bits. */
static const char *const model_names[] = {"none", "caches", "branches", "all", NULL};

static char ledger[64]; /* empty unless this process keeps one */
static bool models_are_chosen;

static int choose_models(const char *name)
{
    int models = cli_parse_choice("--models", name, model_names);
    if (models < 0)
        return CLI_USAGE;
    if (papillon_origin() != PAPILLON_TRACED)
        return cli_usage_error("--models needs --source traced");
    if (models != PAPILLON_SIM_ALL_MODELS && !strcmp(cli_simulated_machine(), "bgq"))
        return cli_usage_error("bgq needs all models, since its library cannot refuse an event");
    papillon_sim_set_models((unsigned)models);
    models_are_chosen = true;
    return CLI_OK;
}

int cli_tracing_begin(const char *models)
{
    if (papillon_origin() == PAPILLON_TRACED) {
        /* The library knows what such a build lacks. */
        if (!papillon_sim_open_ledger)
            return cli_start_library() ? CLI_OK : CLI_FAILURE;
        /* Under the tool already, the commands will be too. */
        int result = papillon_sim_open_ledger(ledger, sizeof ledger);
        if (result && result != -EALREADY)
            return cli_fail(
                "cannot share memory with the Valgrind tool: %s; raise 'ulimit -v' or 'ulimit -n'",
                strerror(-result));
        if (!cli_machine_is_named())
            papillon_sim_lift_counter_limit();
    }
    return models ? choose_models(models) : CLI_OK;
}

unsigned cli_tracing_needs(int code)
{
    /* Sensors follow the machine's clock, and a query of one asks nothing of the simulator. */
    const char *component = PAPI_get_component_info(PAPI_get_event_component(code))->name;
    if (!strcmp(component, "sensors_ppc"))
        return PAPILLON_SIM_COST_MODEL;
    /* The first query may open other events, to learn about the machine. */
    PAPI_query_event(code);
    papillon_sim_take_needs();
    PAPI_query_event(code);
    return papillon_sim_take_needs();
}

bool cli_finds_papi_in(const char *command)
{
    return cli_program_names(command, "libpapi.so");
}

bool cli_tracing_prepare(const char *command, unsigned needs, char *models, size_t size)
{
    bool uses_papi = cli_finds_papi_in(command), has_costs = needs & PAPILLON_SIM_COST_MODEL;
    if (!models_are_chosen)
        papillon_sim_set_models(uses_papi || has_costs ? PAPILLON_SIM_ALL_MODELS : needs);
    if (models_are_chosen || has_costs)
        snprintf(models, size, "%s", papillon_models());
    return !uses_papi || cli_preload_library(command);
}

void cli_tracing_exec(char *const *argv)
{
    if (!*ledger) {
        execvp(argv[0], argv);
        return;
    }
    /* Valgrind would report these failures in its own way. */
    char *program = cli_find_program(argv[0]);
    if (!program)
        return;

    char *launcher = cli_install_path("libexec/papillon-trace");
    char *const head[] = {launcher,
                          "--tool=papillon",
                          "--command-line-only=yes",
                          "--quiet",
                          "--sigill-diagnostics=yes",
                          "--vgdb=no",
                          "--fair-sched=yes",
                          "--trace-children=yes",
                          cli_print("--ledger=%s", ledger),
                          "--"};
    size_t count = 0;
    while (argv[count])
        count++;
    char **all = cli_allocate(CLI_COUNT_OF(head) + count + 1, sizeof *all);
    memcpy(all, head, sizeof head);
    memcpy(all + CLI_COUNT_OF(head), argv, count * sizeof *all);
    /* Valgrind has no folders of its own to look in. */
    if (!getenv("PATH"))
        all[CLI_COUNT_OF(head)] = program;
    execv(launcher, all);
    _exit(cli_fail("cannot start the Valgrind tool %s: %s; install Papillon again", launcher,
                   strerror(errno)));
}

void cli_tracing_await_rest(int (*interruption)(void))
{
    enum { PAUSE_US = 10000, PAUSES = 500 };
    for (int i = 0; *ledger && i < PAUSES && !interruption() && papillon_sim_still_traces(); i++)
        usleep(PAUSE_US);
}

void cli_tracing_find_gaps(struct cli_gaps *gaps, bool of_regions)
{
    static unsigned causes_told;
    unsigned relevant = of_regions ? PAPILLON_SIM_GAP_IN_REGIONS : PAPILLON_SIM_GAP_IN_COUNTS;
    for (papillon_sim_gap_t gap; *ledger && papillon_sim_take_gap(&gap);) {
        gaps->lacks_work |= (gap.effects & PAPILLON_SIM_GAP_IN_WORK) != 0;
        if (gap.effects & relevant && !*gaps->uncounted)
            snprintf(gaps->uncounted, sizeof gaps->uncounted, "%s", gap.text);
        else if (of_regions && gap.effects == PAPILLON_SIM_GAP_IN_COUNTS)
            continue;
        else if (!(causes_told >> gap.cause & 1))
            cli_warn("%s", gap.text);
        causes_told |= 1U << gap.cause;
    }
}

bool cli_tracing_missed(pid_t process)
{
    if (!*ledger || papillon_sim_was_traced(process))
        return false;
    struct cli_gaps gaps = {0};
    cli_tracing_find_gaps(&gaps, false);
    if (*gaps.uncounted)
        cli_warn("%s", gaps.uncounted);
    return true;
}
