/* One report of a node's latest values, in each format. */
#ifndef CLI_SENSORS_FORMATS_H
#define CLI_SENSORS_FORMATS_H

#include "cli/sensors/node.h"

#include <stdio.h>

struct sensor_report {
    const struct sensor_node *node;
    FILE *out;
    bool is_watching;
    bool is_first; /* in its file */
};

void sensors_print_table(const struct sensor_report *report);
void sensors_print_csv(const struct sensor_report *report);
void sensors_print_json(const struct sensor_report *report);
void sensors_print_prometheus(const struct sensor_report *report);

#endif
