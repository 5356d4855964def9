/* The chosen sensors of a node, with one event set for each socket so that each fails alone. */
#ifndef CLI_SENSORS_NODE_H
#define CLI_SENSORS_NODE_H

#include "cli/results/result.h"

enum { MOST_SOCKETS = 8 };

struct sensor_socket {
    int occ, set;
    bool is_started;
    size_t first, count; /* its quantities, in the order of the set */
};

struct sensor_node {
    struct result *result; /* a series of the latest moments */
    struct sensor_socket sockets[MOST_SOCKETS];
    size_t socket_count;
    bool is_partial; /* an OCC is disabled */
};

/**
 * Starts the sensors whose names match one of @p patterns, which end in NULL, or all if there is
 * none. False, with a message. Either way the caller frees node->result.
 */
bool sensor_node_open(struct sensor_node *node, const char *const *patterns, bool with_energy);

/** Adds a moment. False, with a message, if any socket gave no values. */
bool sensor_node_read(struct sensor_node *node);

#endif
