/* The five components of a Blue Gene/Q node, under PAPI's names. */
#include "backends/bgq/bgq.h"

#include <spi/include/kernel/location.h>

static int probe(const struct ppl_backend_ops *self, PAPI_component_info_t *info)
{
    const struct bgq_unit *unit = self->variant;
    info->num_native_events = (int)(unit->last_id - unit->first_id + 1);
    info->num_cntrs = unit->counters;
    info->num_mpx_cntrs = unit->multiplexes ? BGQ_MOST_EVENTS : unit->counters;
    info->kernel_multiplex = info->cntr_umasks = unit->multiplexes;
    info->hardware_intr = unit->interrupts;
    info->hardware_intr_sig = unit->interrupts ? UPCI_DEFAULT_PM_SIGNAL : 0;
    info->fast_counter_read = unit->driver != &ppl_bgq_kernel_driver;
    info->fast_real_timer = info->fast_virtual_timer = 1;
    /* Most counters cannot leave out the kernel. */
    info->default_domain = info->available_domains = BGQ_BOTH_DOMAINS;
    return PAPI_OK;
}

static int own_core(void)
{
    return (int)Kernel_ProcessorCoreID();
}

static int refuse_write(void *group, const long long *values)
{
    (void)group, (void)values;
    return ppl_fail(PAPI_ECMP, "BGPM cannot write a running counter; use PAPI_reset() or add an "
                               "offset to what you read");
}

#define UNIT(...)                                                                                \
    .variant = &(const struct bgq_unit){__VA_ARGS__}, .probe = probe, .shutdown = ppl_bgq_leave, \
    .resolve = ppl_bgq_resolve, .describe = ppl_bgq_describe, .next = ppl_bgq_next,              \
    .configure = ppl_bgq_configure, .close = ppl_bgq_close, .forked = ppl_bgq_forked,            \
    .start = ppl_bgq_start, .read = ppl_bgq_read, .stop = ppl_bgq_stop, .write = refuse_write

const struct ppl_backend_ops ppl_bgq_cpu_backend = {
    .name = "linux-bgq",
    .short_name = "bgq",
    .description = "Blue Gene/Q: a core's counters",
    .scarce_counters = true,
    .preset = ppl_bgq_preset,
    .own_core = own_core,
    UNIT(.driver = &ppl_bgq_punit_driver, .first_id = PEVT_UNDEF + 1,
         .last_id = PEVT_PUNIT_LAST_EVENT, .counters = UPC_P_NUM_COUNTERS, .interrupts = true,
         .multiplexes = true),
};

const struct ppl_backend_ops ppl_bgq_l2_backend = {
    .name = "bgpm/L2Unit",
    .short_name = "L2Unit",
    .description = "Blue Gene/Q: the node's L2 cache",
    UNIT(.driver = &ppl_bgq_node_driver, .first_id = PEVT_PUNIT_LAST_EVENT + 1,
         .last_id = PEVT_L2UNIT_LAST_EVENT, .counters = 16, .interrupts = true),
};

const struct ppl_backend_ops ppl_bgq_io_backend = {
    .name = "bgpm/IOUnit",
    .short_name = "IOUnit",
    .description = "Blue Gene/Q: the node's messaging unit, PCIe and device bus",
    UNIT(.driver = &ppl_bgq_node_driver, .first_id = PEVT_L2UNIT_LAST_EVENT + 1,
         .last_id = PEVT_IOUNIT_LAST_EVENT, .counters = 44, .interrupts = true),
};

const struct ppl_backend_ops ppl_bgq_network_backend = {
    .name = "bgpm/NWUnit",
    .short_name = "NWUnit",
    .description = "Blue Gene/Q: the node's 11 network links together",
    UNIT(.driver = &ppl_bgq_network_driver, .first_id = PEVT_IOUNIT_LAST_EVENT + 1,
         .last_id = PEVT_NWUNIT_LAST_EVENT, .counters = UPC_NW_NUM_CTRS + 1),
};

const struct ppl_backend_ops ppl_bgq_cnk_backend = {
    .name = "bgpm/CNKUnit",
    .short_name = "CNKUnit",
    .description = "Blue Gene/Q: interrupts and system calls, as the kernel counts them",
    UNIT(.driver = &ppl_bgq_kernel_driver, .first_id = PEVT_NWUNIT_LAST_EVENT + 1,
         .last_id = PEVT_CNKUNIT_LAST_EVENT, .counters = 30),
};
