/* Rooflines made up for tests, with round figures. */
#ifndef TESTS_ROOFLINE_MADE_H
#define TESTS_ROOFLINE_MADE_H

#include "support/printed.h"

#define FLOPS(scalar_double, scalar_single, vector_double, vector_single)        \
    "{\"scalar\":{\"double\":" #scalar_double ",\"single\":" #scalar_single "}," \
    "\"vector\":{\"double\":" #vector_double ",\"single\":" #vector_single "}}"
#define BYTES(l1, l2, l3, memory) \
    "{\"L1\":" #l1 ",\"L2\":" #l2 ",\"L3\":" #l3 ",\"memory\":" #memory "}"
#define TEAM(threads, flops, bytes) \
    "{\"threads\":" #threads ",\"flops_per_second\":" flops ",\"bytes_per_second\":" bytes "}"

/* All grows with the threads but the bandwidth of memory, which two of them use up. */
#define TEAMS                                                               \
    TEAM(1, FLOPS(10e9, 10e9, 40e9, 80e9), BYTES(200e9, 100e9, 50e9, 10e9)) \
    "," TEAM(8, FLOPS(80e9, 80e9, 320e9, 640e9), BYTES(1600e9, 800e9, 400e9, 20e9))

#define CEILINGS "{\"format\":1,\"roofline\":\"none\",\"ceilings\":[" TEAMS "]}"

static inline void write_file(const char *name, const char *text)
{
    assert_runs("cat >%s <<'END'\n%s\nEND\n", name, text);
}

/** Of the row that has this name, in the latest output. */
static inline double figure(const char *row, const char *key)
{
    assert_true(json_is_number(json_object_get(named("rows", row), key)));
    return json_number_value(json_object_get(named("rows", row), key));
}

#define assert_bound(row, bound) assert_string_equal(text_of(named("rows", row), "bound"), bound)

#endif
