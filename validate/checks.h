/* The groups of checks. Each prints its own TAP lines, and leaves no event set behind. */
#ifndef VALIDATE_CHECKS_H
#define VALIDATE_CHECKS_H

#include "cli/support/base.h"

extern const struct cli_command validate_command;

/** Events, one at a time, over workloads with known answers. @return how many needed a PMU. */
unsigned check_counts(void);

void check_real_time(void);

/** What a set can do beyond counting: resets, company, overflow and multiplexing. */
void check_sets(void);

void check_software_defined(void);
void check_sensors(void);
void check_power_cap(void);
void check_node_meters(void);

#endif
