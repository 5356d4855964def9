/* Event sets of sensors, named without their component, for either library. */
#ifndef TESTS_OCC_EVENTS_H
#define TESTS_OCC_EVENTS_H

#include "support/test.h"

#include <math.h>
#include <papi.h>
#include <papillon.h>

#define IMAGE_NAME "exports/occ_inband_sensors"

enum { BLOCK = 0x25800, NAMES = 0x400, PING = 0xDC00, PONG = 0x18C00, ENTRY = 48 };

#define assert_ok(call)                                                    \
    do {                                                                   \
        int status_ = (call);                                              \
        if (status_ != PAPI_OK)                                            \
            fail_msg("%s: %d, %s", #call, status_, papillon_last_error()); \
    } while (0)

#define assert_near(value, expected, tolerance)                            \
    do {                                                                   \
        double value_ = (value), expected_ = (expected);                   \
        if (!(fabs(value_ - expected_) <= (tolerance)*fabs(expected_)))    \
            fail_msg("%s is %.15g, not %.15g", #value, value_, expected_); \
    } while (0)

/** The latest read's values, as numbers whatever their type, and their qualities. */
struct reading {
    double value[16];
    long long raw[16];
    papillon_quality_t quality[16];
};

/** The status of looking up a name, which gets the sensors' prefix unless it has one. */
int look_up(const char *name, int *code);
PAPI_event_info_t info_of(const char *name);

/** A stopped set of the events, which end in NULL. */
int make_set(const char *const *names);
int start_set(int set);
#define SET(...) make_set((const char *const[]){__VA_ARGS__, NULL})
#define START(...) start_set(SET(__VA_ARGS__))

struct reading read_set(int set);

const PAPI_component_info_t *component(const char *name);

#endif
