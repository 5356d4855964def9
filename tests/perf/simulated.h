/* The parts of the program that runs on the simulator; each gives its number of failures. */
#ifndef TESTS_PERF_SIMULATED_H
#define TESTS_PERF_SIMULATED_H

#include "support/scripted.h"

int test_counting(void), test_losses(void), test_names(void), test_presets(void),
    test_refusals(void);

#endif
