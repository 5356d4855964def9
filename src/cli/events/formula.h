#ifndef CLI_EVENTS_FORMULA_H
#define CLI_EVENTS_FORMULA_H

#include "common/formula.h"

/** How a preset or user-defined event with operands is computed, in ordinary notation. Use free().
 */
char *cli_formula_text(const PAPI_event_info_t *info);

#endif
