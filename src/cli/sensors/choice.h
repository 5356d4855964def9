/* Which of the library's events are the node's meters, and which of them the user wants. */
#ifndef CLI_SENSORS_CHOICE_H
#define CLI_SENSORS_CHOICE_H

#include "cli/results/result.h"

struct sensor_filter {
    const char *const *patterns;   /* ending in NULL */
    const char *const *components; /* the same */
};

struct choice {
    int code;
    int energy_code;              /* of a meter of power: its counter of energy, or 0 */
    const char *component, *name; /* they last as long as the library */
    char *text;          /* "component:::name description", which the tables' patterns match */
    const char *part_of; /* the wider meter that includes its power, or NULL */
};

struct choices {
    struct choice *each;
    size_t count;
    bool lacks_component; /* one that the user named */
};

/** Whether @p text contains a pattern, or matches it if it has wildcards; true if there is none. */
bool sensor_matches(const char *const *patterns, const char *text);

/** Notes in @p result what this user may not read. With a message if nothing is chosen. */
struct choices choose_meters(const struct sensor_filter *filter, struct result *result);

void choices_free(struct choices *choices);

#endif
