/* What the library does not say of its meters: which repeat or include others, and which matter. */
#ifndef CLI_SENSORS_OVERLAPS_H
#define CLI_SENSORS_OVERLAPS_H

#include <stdbool.h>
#include <stddef.h>

/** A meter is known here by its text: "component:::name description". */
struct meter_texts {
    char **each;
    size_t count;
};

/** Whether @p text says nothing that the others do not. */
bool meter_is_repeat(const char *text, struct meter_texts all);

/** A word for the narrowest of the others that includes this meter of power or energy; or NULL. */
const char *meter_part_of(const char *text, struct meter_texts all);

/** A limit or a rating: it may be in watts, but nothing draws them. */
bool meter_is_setting(const char *text);

/** Whether a short view leaves it out. */
bool meter_is_detail(const char *text);

/** The name of the counter of energy that goes with the event @p power, for free(); or NULL. */
char *meter_energy_name(const char *power);

#endif
