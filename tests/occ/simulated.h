/* Tests on the scripted power9 machine. Each starts with a new one and an initialised library. */
#ifndef TESTS_OCC_SIMULATED_H
#define TESTS_OCC_SIMULATED_H

#include "image.h"
#include "support/scripted.h"

#include <errno.h>
#include <papillon_occ.h>
#include <papillon_sim_occ.h>

#define STEP UINT64_C(8015313)     /* between two of an OCC's copies */
#define SETTLE (100 * MILLISECOND) /* after which a change shows in every valid buffer */

enum { POWER_GROUP = 0x80, CURRENT_GROUP = 0x2 };

#define TEST(test) scripted_test_on("power9", test)

/** Pins a sensor, and waits until that shows. */
void hold(unsigned occ, const char *sensor, double raw);

papillon_sim_occ_record_t published(unsigned occ, const char *sensor);

/** The sensor file as it is now, until the next call. */
const uint8_t *image(void);

uint64_t big_endian(const uint8_t *bytes, unsigned width);
void poke(uint64_t offset, unsigned width, uint64_t value);

/** Where in the file a sensor's name entry is, and where in each buffer its record. */
uint64_t entry_of(unsigned occ, const char *sensor);
uint64_t record_of(unsigned occ, const char *sensor);

/** Lets time pass until OCC 0's buffers have just come to have these valid bytes. */
void await_valid_bytes(int ping, int pong);

int run_block_tests(void);
int run_energy_tests(void);
int run_generator_tests(void);
int run_name_tests(void);
int run_powercap_tests(void);
int run_reading_tests(void);
int run_tearing_tests(void);

#endif
