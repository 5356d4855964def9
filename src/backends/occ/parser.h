/*
 * The layout of an OCC's sensor block. These functions only turn bytes into values: they keep no
 * state, call nothing, and give the same on hosts of either byte order.
 */
#ifndef PPL_OCC_PARSER_H
#define PPL_OCC_PARSER_H

#include "common/base.h"

enum {
    PPL_OCC_MAX_BLOCKS = 8,
    PPL_OCC_BLOCK_BYTES = 0x25800,
    PPL_OCC_BUFFER_BYTES = 0xA000,
    PPL_OCC_HEADER_BYTES = 24,
    PPL_OCC_ENTRY_BYTES = 48,
    PPL_OCC_FIRST_RECORD = 8, /* in a buffer, after its valid byte and some padding */
    PPL_OCC_FULL_RECORD_BYTES = 48,
    PPL_OCC_COUNTER_RECORD_BYTES = 24,
    PPL_OCC_BUFFERS = 2,  /* ping, then pong */
    PPL_OCC_READINGS = 9, /* the sample, then four pairs of minimum and maximum */
    PPL_OCC_TICKS_PER_SECOND = 512000000,
};

enum { PPL_OCC_SAMPLE, PPL_OCC_MINIMUM, PPL_OCC_MAXIMUM };

/** The timestamp of a sample that was taken while the OCC could not read the clock. */
#define PPL_OCC_UNDATED UINT64_MAX

/** Why bytes were refused, to be read as "FIELD is FOUND but must RULE". */
struct ppl_occ_flaw {
    const char *field, *rule;
    uint64_t found;
};

/** Offsets are from the start of the block. */
struct ppl_occ_header {
    uint32_t sensor_count;
    uint32_t names;
    uint32_t buffers[PPL_OCC_BUFFERS];
};

/** mantissa * 10^exponent */
struct ppl_occ_decimal {
    uint32_t mantissa;
    int exponent;
};

/** The texts are printable ASCII: any other byte, a colon or a backslash is written as \xNN. */
struct ppl_occ_sensor {
    char name[4 * 16 + 1];
    char units[4 * 4 + 1];
    bool is_counter;
    bool is_power;
    bool is_of_node;     /* and not of its OCC's socket */
    uint8_t channel_use; /* what a channel of the board's power meter is wired to */
    uint16_t gsid;
    uint32_t offset;              /* of its record, in either buffer */
    struct ppl_occ_decimal rate;  /* samples a second as advertised, which is often untrue */
    struct ppl_occ_decimal scale; /* units for each raw count */
};

/** Raw values; a counter has no tag and no readings. It has no padding, so memcmp() compares it. */
struct ppl_occ_record {
    uint64_t timestamp; /* 0 if the sensor was never sampled */
    uint64_t accumulator;
    uint32_t tag; /* samples taken, modulo 2^32 */
    uint16_t gsid;
    uint16_t readings[PPL_OCC_READINGS];
};

/** After a success the names and both buffers lie inside the block, and apart from each other. */
bool ppl_occ_parse_header(const uint8_t *bytes, size_t length, struct ppl_occ_header *header,
                          struct ppl_occ_flaw *flaw);

/** Parses one name entry. After a success the sensor's record lies inside a buffer. */
bool ppl_occ_parse_sensor(const uint8_t *bytes, size_t length, struct ppl_occ_sensor *sensor,
                          struct ppl_occ_flaw *flaw);

static inline uint32_t ppl_occ_record_bytes(const struct ppl_occ_sensor *sensor)
{
    return sensor->is_counter ? PPL_OCC_COUNTER_RECORD_BYTES : PPL_OCC_FULL_RECORD_BYTES;
}

/** Reads ppl_occ_record_bytes() bytes. Any content is a record, though perhaps not this sensor's.
 */
struct ppl_occ_record ppl_occ_parse_record(const uint8_t *bytes,
                                           const struct ppl_occ_sensor *sensor);

#endif
