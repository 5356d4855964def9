/* Results for people. */
#include "cli/results/tables.h"

const struct format table_format = {
    .print = {table_of_command, table_of_paths, table_of_sensors, table_of_code},
    .print_changes = table_of_changes,
    .begin_intervals = table_begin_intervals,
    .print_interval = table_of_interval};
