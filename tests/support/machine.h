/* A scripted machine and work on it, with or without the library above. */
#ifndef TESTS_SUPPORT_MACHINE_H
#define TESTS_SUPPORT_MACHINE_H

#include "support/test.h"

#include <papillon_sim.h>

#define MICROSECOND 1000LL
#define MILLISECOND 1000000LL
#define SECOND 1000000000LL

/** One stretch of work, such as run(DO(LOADS) = 5, DO(NANOSECONDS) = 100). */
#define run(...) assert_int_equal(papillon_sim_run(&(papillon_sim_work_t){__VA_ARGS__}), 0)
#define DO(activity) .count[PAPILLON_SIM_##activity]

void idle(uint64_t nanoseconds);

/** Replaces the machine with a new one of that name. */
void use_machine(const char *name);

/** A cmocka setup for the machine that its state names, or else "linux". */
int fresh_machine(void **state);
#define machine_test(test) cmocka_unit_test_setup(test, fresh_machine)

void assert_nothing_open(void);

#endif
