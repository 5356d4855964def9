/* The node board's power monitor. The board's other 31 nodes work as this one does. */
#include "hal/system.h"
#include "machine/faults.h"
#include "machine/machine.h"
#include "machine/part.h"

#include <errno.h>
#include <spi/include/kernel/envmon.h>

enum { UPDATE_NS = 560000000 };

/* In the monitor's order. The currents are of both supplies, before the voltage is stepped down. */
static const struct {
    unsigned millivolts, idle_ma, busy_ma;
} rails[EMON_DCA_N_DOMAINS] = {
    {800, 25000, 45000}, /* cores */
    {1400, 5000, 10000}, /* memory */
    {2500, 4000, 4000},  /* optics */
    {3300, 2500, 2500},  /* optics and PCI Express */
    {1500, 1000, 1500},  /* network */
    {1000, 1500, 1500},  /* link chip */
    {900, 2000, 2500},   /* SRAM */
};

static struct monitor {
    uint64_t ns, busy_ns; /* at the last update */
    double load;
    bool is_old;
} monitor;

/* One busy thread loads the node fully; its true share would not show. */
static struct monitor update(void)
{
    ppl_hal_need_one_clock();
    uint64_t all_busy_ns = ppl_sim_busy_ns();
    ppl_sim_lock();
    uint64_t now_ns = ppl_sim_now_ns();
    if (now_ns >= monitor.ns + UPDATE_NS) {
        uint64_t ns = now_ns - monitor.ns;
        uint64_t busy_ns = all_busy_ns > monitor.busy_ns ? all_busy_ns - monitor.busy_ns : 0;
        monitor = (struct monitor){now_ns, all_busy_ns,
                                   busy_ns < ns ? (double)busy_ns / (double)ns : 1, monitor.is_old};
    }
    struct monitor now = monitor;
    ppl_sim_unlock();
    return now;
}

int papillon_sim_cnk_power(int mode, uint8_t *version, uint64_t *millivolts, uint64_t *milliamps)
{
    int fault = ppl_sim_fault(PAPILLON_SIM_EMON);
    if (fault || mode != 0)
        return fault ? -fault : EINVAL;
    struct monitor now = update();
    if (version)
        *version = now.is_old ? EMON_DCA_FV_CTRLONRX5 : EMON_DCA_FV_LONG;
    for (size_t row = 0; row < EMON_DCA_N_DOMAINS && millivolts && milliamps; row++) {
        unsigned both =
            rails[row].idle_ma + (unsigned)(now.load * (rails[row].busy_ma - rails[row].idle_ma));
        millivolts[2 * row] = millivolts[2 * row + 1] = rails[row].millivolts;
        milliamps[2 * row] = both / 3;
        milliamps[2 * row + 1] = both - both / 3;
    }
    return 0;
}

void papillon_sim_cnk_use_old_fpga(void)
{
    ppl_sim_lock();
    monitor.is_old = true;
    ppl_sim_unlock();
}

static void reset(void)
{
    monitor = (struct monitor){0};
}

static const struct ppl_sim_part power_part = {.reset = reset};
PPL_SIM_JOIN(power_part);
