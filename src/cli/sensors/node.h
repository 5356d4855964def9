/* The chosen sensors of a node, with one event set for each socket so that each fails alone. */
#ifndef CLI_SENSORS_NODE_H
#define CLI_SENSORS_NODE_H

#include <papillon.h>
#include <stdbool.h>
#include <stddef.h>
#include <time.h>

enum { SENSOR_HISTORY = 24, MOST_SOCKETS = 8 };

struct sensor_reading {
    double value; /* NaN if it is absent */
    papillon_quality_t quality;
};

struct sensor {
    char *name, *unit, *description;
    bool has_energy;
    struct sensor_reading now;
    struct sensor_reading energy;   /* in joules, since the command began */
    double history[SENSOR_HISTORY]; /* oldest first */
    size_t history_length;
};

struct sensor_socket {
    int occ, set;
    bool is_started;
    bool has_values; /* from the latest read */
    struct sensor *sensors;
    size_t count;
};

struct sensor_node {
    struct sensor_socket sockets[MOST_SOCKETS];
    size_t socket_count;
    papillon_origin_t origin;
    char *notice;     /* what the values are, if they are not the node's own; or NULL */
    bool is_partial;  /* an OCC is disabled */
    bool with_absent; /* whether to show sensors that were never sampled */
    struct timespec read_at;
};

/**
 * Starts the sensors whose names match one of @p patterns, which end in NULL, or all if there is
 * none. False, with a message. Either way the caller calls sensor_node_close().
 */
bool sensor_node_open(struct sensor_node *node, const char *const *patterns, bool with_energy);
void sensor_node_close(struct sensor_node *node);

/** False, with a message, if any socket gave no values. */
bool sensor_node_read(struct sensor_node *node);

/** Whether a report has a row for the sensor. */
bool sensor_is_shown(const struct sensor_node *node, const struct sensor_socket *socket,
                     const struct sensor *sensor);

#define EACH_SOCKET(socket, node)                                \
    for (const struct sensor_socket *(socket) = (node)->sockets; \
         (socket) < (node)->sockets + (node)->socket_count; (socket)++)

#define EACH_SHOWN_SENSOR(sensor, socket, node)                      \
    for (const struct sensor *(sensor) = (socket)->sensors;          \
         (sensor) < (socket)->sensors + (socket)->count; (sensor)++) \
        if (sensor_is_shown(node, socket, sensor))

#endif
