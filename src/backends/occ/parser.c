#include "backends/occ/parser.h"

enum { SYSTEM_LOCATION = 0x1, POWER_TYPE = 0x80, FULL_STRUCTURE = 1, COUNTER_STRUCTURE = 2 };

static uint16_t big16(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

static uint32_t big32(const uint8_t *bytes)
{
    return (uint32_t)big16(bytes) << 16 | big16(bytes + 2);
}

static uint64_t big64(const uint8_t *bytes)
{
    return (uint64_t)big32(bytes) << 32 | big32(bytes + 4);
}

static struct ppl_occ_decimal decimal(const uint8_t *bytes)
{
    return (struct ppl_occ_decimal){big32(bytes) >> 8, (bytes[3] & 0x7F) - (bytes[3] & 0x80)};
}

static bool refuse(struct ppl_occ_flaw *flaw, const char *field, uint64_t found, const char *rule)
{
    *flaw = (struct ppl_occ_flaw){.field = field, .found = found, .rule = rule};
    return false;
}

static bool check_fixed_fields(const uint8_t *bytes, struct ppl_occ_flaw *flaw)
{
    static const struct {
        uint8_t offset, value;
        const char *field, *rule;
    } fixed[] = {
        {0, 1, "the header's valid byte", "be 1, as it is once the OCC has started"},
        {1, 1, "the header version", "be 1"},
        {4, 1, "the readings version", "be 1"},
        {12, 1, "the names version", "be 1"},
        {13, PPL_OCC_ENTRY_BYTES, "the name entry size", "be 48"},
    };
    for (size_t i = 0; i < PPL_COUNT_OF(fixed); i++) {
        if (bytes[fixed[i].offset] != fixed[i].value)
            return refuse(flaw, fixed[i].field, bytes[fixed[i].offset], fixed[i].rule);
    }
    return true;
}

static bool check_regions(const struct ppl_occ_header *header, struct ppl_occ_flaw *flaw)
{
    const struct {
        const char *field;
        uint64_t start, length;
    } regions[] = {
        {"the ping offset", header->buffers[0], PPL_OCC_BUFFER_BYTES},
        {"the pong offset", header->buffers[1], PPL_OCC_BUFFER_BYTES},
        {"the names offset", header->names, PPL_OCC_ENTRY_BYTES},
    };
    uint64_t names_limit = PPL_OCC_BLOCK_BYTES;
    for (size_t i = 0; i < PPL_COUNT_OF(regions); i++) {
        uint64_t start = regions[i].start, end = start + regions[i].length;
        if (start < PPL_OCC_HEADER_BYTES || end > PPL_OCC_BLOCK_BYTES)
            return refuse(flaw, regions[i].field, start, "leave its data inside the block");
        for (size_t k = 0; k < i; k++) {
            if (start < regions[k].start + regions[k].length && regions[k].start < end)
                return refuse(flaw, regions[i].field, start, "not overlap a buffer");
        }
        if (start > header->names && start < names_limit)
            names_limit = start;
    }
    if (header->sensor_count == 0 ||
        header->sensor_count > (names_limit - header->names) / PPL_OCC_ENTRY_BYTES)
        return refuse(flaw, "the sensor count", header->sensor_count,
                      "be at least 1 and fit the room for names");
    return true;
}

bool ppl_occ_parse_header(const uint8_t *bytes, size_t length, struct ppl_occ_header *header,
                          struct ppl_occ_flaw *flaw)
{
    if (length < PPL_OCC_HEADER_BYTES)
        return refuse(flaw, "the header's length", length, "be 24 bytes");
    *header = (struct ppl_occ_header){
        .sensor_count = big16(bytes + 2),
        .names = big32(bytes + 8),
        .buffers = {big32(bytes + 16), big32(bytes + 20)},
    };
    return check_fixed_fields(bytes, flaw) && check_regions(header, flaw);
}

/* The firmware copies fixed widths, so a field need not end in a NUL. */
static void parse_text(const uint8_t *bytes, size_t width, char *text)
{
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < width && bytes[i]; i++) {
        uint8_t byte = bytes[i];
        if (byte >= ' ' && byte <= '~' && byte != ':' && byte != '\\') {
            *text++ = (char)byte;
        } else {
            *text++ = '\\';
            *text++ = 'x';
            *text++ = digits[byte >> 4];
            *text++ = digits[byte & 15];
        }
    }
    *text = '\0';
}

bool ppl_occ_parse_sensor(const uint8_t *bytes, size_t length, struct ppl_occ_sensor *sensor,
                          struct ppl_occ_flaw *flaw)
{
    if (length < PPL_OCC_ENTRY_BYTES)
        return refuse(flaw, "the name entry's length", length, "be 48 bytes");
    uint8_t structure = bytes[34];
    *sensor = (struct ppl_occ_sensor){
        .gsid = big16(bytes + 20),
        .rate = decimal(bytes + 22),
        .scale = decimal(bytes + 26),
        .is_power = big16(bytes + 30) == POWER_TYPE && structure == FULL_STRUCTURE,
        .is_of_node = big16(bytes + 32) == SYSTEM_LOCATION,
        .is_counter = structure == COUNTER_STRUCTURE,
        .offset = big32(bytes + 35),
        .channel_use = bytes[39],
    };
    parse_text(bytes, 16, sensor->name);
    parse_text(bytes + 16, 4, sensor->units);

    if (!sensor->name[0])
        return refuse(flaw, "the name's length", 0, "be at least 1");
    if (structure != FULL_STRUCTURE && structure != COUNTER_STRUCTURE)
        return refuse(flaw, "the structure type", structure, "be 1 or 2");
    if (sensor->offset < PPL_OCC_FIRST_RECORD ||
        sensor->offset > PPL_OCC_BUFFER_BYTES - ppl_occ_record_bytes(sensor))
        return refuse(flaw, "the reading offset", sensor->offset,
                      "leave the record inside a buffer");
    return true;
}

struct ppl_occ_record ppl_occ_parse_record(const uint8_t *bytes,
                                           const struct ppl_occ_sensor *sensor)
{
    struct ppl_occ_record record = {.gsid = big16(bytes), .timestamp = big64(bytes + 2)};
    if (sensor->is_counter) {
        record.accumulator = big64(bytes + 10);
        return record;
    }
    for (size_t i = 0; i < PPL_OCC_READINGS; i++)
        record.readings[i] = big16(bytes + 10 + 2 * i);
    record.accumulator = big64(bytes + 28);
    record.tag = big32(bytes + 36);
    return record;
}
