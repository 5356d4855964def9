/* The EMON component: the power of the node board, which holds 32 nodes. */
#include "backends/fixed.h"
#include "common/error.h"
#include "hal/memory.h"

#include <stdlib.h>

/* IBM's emon.h needs what these define, and includes neither. */
#include <spi/include/kernel/location.h>
#include <stdio.h>

/* A program that uses EMON itself defines these too. */
#define domain_info ppl_emon_domains
#define fpga_version ppl_emon_fpga_version
#define emon_mode ppl_emon_mode
#define EMON_DEFINE_GLOBALS
#include <spi/include/emon/emon.h>

enum { ALL_DOMAINS = 0, NEWEST_DOMAIN = 7, SUPPLIES = 2 };

#define POWER(name, domain, of)                                                                    \
    {                                                                                              \
        name, domain, "W", "Power of " of,                                                         \
            "The power of " of ", for all 32 nodes of the node board. It is measured about twice " \
            "a second",                                                                            \
            true, PAPILLON_NODE                                                                    \
    }

/* A key is IBM's number for the domain. */
static const struct ppl_fixed_event events[] = {
    POWER("DOMAIN1", 1, "the cores"),
    POWER("DOMAIN2", 2, "the memory"),
    POWER("DOMAIN3", 3, "the optics"),
    POWER("DOMAIN4", 4, "the optics and PCI Express"),
    POWER("DOMAIN6", 6, "the network"),
    POWER("DOMAIN8", 8, "the link chips"),
    POWER("DOMAIN7", NEWEST_DOMAIN, "the SRAM"),
    POWER("EMON_DOMAIN_ALL", ALL_DOMAINS, "all domains"),
};

struct group {
    size_t count;
    unsigned domains[];
};

/* This is all that EMON_SetupPowerMeasurement() does, but that prints when it fails. */
static int probe(const struct ppl_backend_ops *self, PAPI_component_info_t *info)
{
    (void)self;
    uint64_t errnum = Kernel_GetRawEnvmonPowerData(0, &fpga_version, NULL, NULL);
    if (errnum != 0)
        return ppl_fail(PAPI_ESYS,
                        "the node board's power monitor does not answer (errno %d); ask the "
                        "administrator whether its FPGA supports EMON",
                        (int)errnum);
    info->num_native_events = info->num_cntrs = (int)PPL_COUNT_OF(events);
    ppl_covers_whole_system(info);
    return PAPI_OK;
}

static int configure(void **handle, const struct ppl_group_config *config,
                     const struct ppl_counter *counters, size_t count)
{
    (void)config;
    for (size_t i = 0; i < count; i++)
        if (events[counters[i].event->id].key == NEWEST_DOMAIN && fpga_version != EMON_DCA_FV_LONG)
            return ppl_fail(PAPI_ENOEVNT, "this node board's FPGA is too old to measure DOMAIN7; "
                                          "count the other domains");
    struct group *group = ppl_hal_alloc(1, sizeof *group + count * sizeof *group->domains);
    if (!group)
        return ppl_out_of_memory();
    for (; group->count < count; group->count++)
        group->domains[group->count] = events[counters[group->count].event->id].key;
    free(*handle);
    *handle = group;
    return PAPI_OK;
}

static int start(void *handle, struct ppl_sample *samples)
{
    (void)handle, (void)samples;
    return PAPI_OK;
}

static double watts_of(unsigned domain, const double *volts, const double *amps)
{
    double watts = 0;
    for (size_t row = 0; row < EMON_DCA_N_DOMAINS; row++, volts += SUPPLIES, amps += SUPPLIES)
        if (domain == ALL_DOMAINS || domain == domain_info[row].domain_id)
            watts += domain_info[row].k_const * (volts[0] * amps[0] + volts[1] * amps[1]);
    return watts;
}

static int read_group(void *handle, struct ppl_sample *samples, unsigned reasons)
{
    (void)reasons;
    const struct group *group = handle;
    double volts[SUPPLIES * EMON_DCA_N_DOMAINS] = {0}, amps[SUPPLIES * EMON_DCA_N_DOMAINS] = {0};
    if (EMON_GetPower_impl(volts, amps) < 0)
        return ppl_fail(PAPI_ESYS, "reading the node board's power monitor failed; try again");
    for (size_t i = 0; i < group->count; i++) {
        samples[i].value = (uint64_t)ppl_double_to_bits(watts_of(group->domains[i], volts, amps));
        samples[i].is_double = true;
    }
    return PAPI_OK;
}

const struct ppl_backend_ops ppl_bgq_emon_backend = {
    .name = "EMON",
    .short_name = "EMON",
    .description = "Blue Gene/Q: the power of the node board",
    .needs_prefix = true,
    .bare_names = "DOMAIN[0-9] EMON_DOMAIN_ALL",
    .probe = probe,
    PPL_FIXED_EVENTS(events, PPL_COUNT_OF(events), "see 'papillon list EMON'",
                     PAPI_UPDATETYPE_FIXEDFREQ, PAPI_DATATYPE_FP64),
    .configure = configure,
    .close = free,
    .start = start,
    .read = read_group,
    .stop = read_group,
};
