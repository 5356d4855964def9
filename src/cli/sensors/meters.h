/* Reads the meters of any node, in units for people. A counter's value is its rate. */
#ifndef CLI_SENSORS_METERS_H
#define CLI_SENSORS_METERS_H

#include "cli/sensors/choice.h"

struct node_meters {
    struct result *result; /* a series of the latest moments */
    struct meter *each;
    size_t count;
    bool is_partial; /* a component that the user named is missing */
};

/** Takes the first readings. If @p is_brief, details are never read. False, with a message. */
bool node_meters_open(struct node_meters *node, const struct sensor_filter *filter, bool is_brief);

/** Adds a moment. False if any meter failed, with a message when it first does. */
bool node_meters_read(struct node_meters *node);

/** Leaves the result to the caller. */
void node_meters_close(struct node_meters *node);

#endif
