/* The power of a node board, in watts. */
#ifndef BGPM_MOCK_EMON_H
#define BGPM_MOCK_EMON_H

#include <spi/include/kernel/envmon.h>

/** A domain draws k_const times the sum of its supplies' volts times amperes. */
extern struct domain_info {
    unsigned domain_id, k_const;
} domain_info[EMON_DCA_N_DOMAINS];

#ifdef EMON_DEFINE_GLOBALS
struct domain_info domain_info[EMON_DCA_N_DOMAINS] = {{1, 40}, {2, 32}, {3, 16}, {4, 12},
                                                      {6, 32}, {8, 40}, {7, 32}};
#endif

/** 0, or -1. */
static inline int EMON_SetupPowerMeasurement(void)
{
    return Kernel_GetRawEnvmonPowerData(0, &fpga_version, NULL, NULL) == 0 ? 0 : -1;
}

/** The sum of all domains, or -1. Row r of domain_info has the elements 2r and 2r + 1. */
static inline double EMON_GetPower_impl(double volts[14], double amps[14])
{
    uint64_t millivolts[14], milliamps[14];
    if (Kernel_GetRawEnvmonPowerData(0, NULL, millivolts, milliamps) != 0)
        return -1;
    int rows = fpga_version == EMON_DCA_FV_LONG ? EMON_DCA_N_DOMAINS : EMON_DCA_N_DOMAINS_OLD;
    double watts = 0;
    for (int supply = 0; supply < 14; supply++) {
        int row = supply / 2;
        volts[supply] = row < rows ? (double)millivolts[supply] / 1000 : 0;
        amps[supply] = row < rows ? (double)milliamps[supply] / 1000 : 0;
        watts += domain_info[row].k_const * volts[supply] * amps[supply];
    }
    return watts;
}

static inline double EMON_GetPower(void)
{
    double volts[14], amps[14];
    return EMON_GetPower_impl(volts, amps);
}

#endif
