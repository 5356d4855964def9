/* The chosen sensors of a POWER9 node, with one event set for each socket so that each fails alone.
 */
#ifndef CLI_SENSORS_OCC_H
#define CLI_SENSORS_OCC_H

#include "cli/results/result.h"

#define OCC_COMPONENT "sensors_ppc"
#define OCC_IMAGE "exports/occ_inband_sensors"

enum { MOST_SOCKETS = 8 };

struct sensor_socket {
    int occ, set;
    bool is_started;
    size_t first, count; /* its quantities, in the order of the set */
};

struct occ_sensors {
    struct result *result; /* a series of the latest moments */
    struct sensor_socket sockets[MOST_SOCKETS];
    size_t socket_count;
    bool is_partial; /* an OCC is disabled */
};

/** Whether this is a POWER9 node, whether or not its sensors can be read. */
bool occ_is_present(void);

/**
 * Starts the sensors whose names match one of @p patterns, which end in NULL, or all if there is
 * none. False, with a message. The caller has started the library and made the result.
 */
bool occ_sensors_open(struct occ_sensors *node, const char *const *patterns, bool with_energy);

/** Adds a moment. False, with a message, if any socket gave no values. */
bool occ_sensors_read(struct occ_sensors *node);

#endif
