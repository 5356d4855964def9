/* The node board's power monitor. One file of a program defines EMON_DEFINE_GLOBALS. */
#ifndef BGPM_MOCK_ENVMON_H
#define BGPM_MOCK_ENVMON_H

#include <spi/include/kernel/calls.h>

#define EMON_DCA_N_DOMAINS 7
#define EMON_DCA_N_DOMAINS_OLD 6

/** Versions of the board's FPGA. Only the long format has the seventh domain. */
enum { EMON_DCA_FV_CTRLONRX0, EMON_DCA_FV_CTRLONRX5, EMON_DCA_FV_LONG, EMON_DCA_FV_INVALID };

extern uint8_t fpga_version;
#ifdef EMON_DEFINE_GLOBALS
uint8_t fpga_version = EMON_DCA_FV_INVALID;
#endif

/**
 * Millivolts and milliamperes of the two supplies of each domain. Any pointer may be NULL. The
 * mock has only @p mode 0. @return 0 or an errno.
 */
static inline uint64_t Kernel_GetRawEnvmonPowerData(int mode, uint8_t *version, uint64_t volts[14],
                                                    uint64_t amps[14])
{
    return (uint64_t)papillon_sim_cnk_power(mode, version, volts, amps);
}

#endif
