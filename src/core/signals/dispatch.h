/* From a counter's overflow or a timer's tick to the user's handler or profile. */
#ifndef PPL_CORE_SIGNALS_DISPATCH_H
#define PPL_CORE_SIGNALS_DISPATCH_H

#include "core/sets/planner.h"

extern const struct ppl_signal_hooks ppl_dispatch_hooks;

#endif
