/* What the firmware's sensors mean, which their blocks do not say. */
#ifndef PPL_OCC_DESCRIPTIONS_H
#define PPL_OCC_DESCRIPTIONS_H

#include "backends/occ/parser.h"

/** Writes a phrase such as "Temperature of core 7", also for a name that is not known. */
void ppl_occ_describe_sensor(const struct ppl_occ_sensor *sensor, char *text, size_t size);

/** Whether a sensor can go unsampled for days while all is well. Safe in a signal handler. */
bool ppl_occ_is_sampled_on_change(const struct ppl_occ_sensor *sensor);

#endif
