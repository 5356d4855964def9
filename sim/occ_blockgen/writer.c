#include "occ_blockgen/writer.h"

enum { NAMES_AT = 0x400, PING_AT = 0xDC00, PONG_AT = 0x18C00 };
enum { COPY_BYTES = 4096, COPY_ALIGNMENT = 128 };

/* Writes the low @p width bytes of @p value, the most significant first, and moves on. */
static void put(uint8_t **at, unsigned width, uint64_t value)
{
    while (width-- > 0)
        *(*at)++ = (uint8_t)(value >> 8 * width);
}

static void put_text(uint8_t **at, unsigned width, const char *text)
{
    for (; width > 0; width--)
        put(at, 1, *text ? (uint8_t)*text++ : 0);
}

static uint32_t end_of(const struct ppl_blockgen_sensor *sensor)
{
    return sensor->offset + (ppl_blockgen_is_counter(sensor) ? 24 : 48);
}

static uint8_t *open_buffer(struct ppl_blockgen_occ *occ)
{
    return occ->block + (occ->buffer == 0 ? PING_AT : PONG_AT);
}

void ppl_blockgen_lay_out(struct ppl_blockgen_occ *occ)
{
    for (unsigned i = 0; i < occ->sensor_count; i++)
        occ->sensors[i].offset = i == 0 ? 8 : end_of(&occ->sensors[i - 1]);
}

void ppl_blockgen_invalidate_header(struct ppl_blockgen_occ *occ)
{
    occ->block[0] = 0;
}

static void put_name_entry(uint8_t **at, const struct ppl_blockgen_sensor *sensor)
{
    enum { WHOLE_SYSTEM = 22 };
    const struct ppl_blockgen_family *family = sensor->family;
    put_text(at, 16, sensor->name);
    put_text(at, 4, family->units);
    put(at, 2, sensor->gsid);
    put(at, 4, family->rate);
    put(at, 4, family->scale);
    put(at, 2, family->type);
    put(at, 2, family->location);
    put(at, 1, ppl_blockgen_is_counter(sensor) ? 2 : 1);
    put(at, 4, sensor->offset);
    put(at, 1, family->unit == PPL_BLOCKGEN_METER && sensor->is_present ? WHOLE_SYSTEM : 0);
    put(at, 8, 0);
}

void ppl_blockgen_write_names(struct ppl_blockgen_occ *occ)
{
    uint8_t *at = occ->block + NAMES_AT;
    for (unsigned i = 0; i < occ->sensor_count; i++)
        put_name_entry(&at, &occ->sensors[i]);

    at = occ->block;
    put(&at, 1, 1); /* valid */
    put(&at, 1, 1); /* the header's version */
    put(&at, 2, occ->sensor_count);
    put(&at, 1, 1); /* the readings' version */
    put(&at, 3, 0);
    put(&at, 4, NAMES_AT);
    put(&at, 1, 1);  /* the names' version */
    put(&at, 1, 48); /* bytes in a name entry */
    put(&at, 2, 0);
    put(&at, 4, PING_AT);
    put(&at, 4, PONG_AT);
}

unsigned ppl_blockgen_copy_end(const struct ppl_blockgen_occ *occ, unsigned first)
{
    uint32_t limit = occ->sensors[first].offset / COPY_ALIGNMENT * COPY_ALIGNMENT + COPY_BYTES;
    unsigned end = first;
    while (end < occ->sensor_count && end_of(&occ->sensors[end]) <= limit)
        end++;
    return end;
}

static void put_record(uint8_t *at, const struct ppl_blockgen_sensor *sensor)
{
    const struct ppl_blockgen_totals *totals = &sensor->copied;
    put(&at, 2, sensor->gsid);
    put(&at, 8, totals->timestamp);
    if (ppl_blockgen_is_counter(sensor)) {
        put(&at, 8, totals->accumulator);
        put(&at, 1, totals->sample);
        return;
    }
    put(&at, 2, totals->sample);
    for (unsigned pair = 0; pair < 4; pair++) {
        put(&at, 2, totals->extremes[pair][0]);
        put(&at, 2, totals->extremes[pair][1]);
    }
    put(&at, 8, totals->accumulator);
    put(&at, 4, totals->tag);
}

void ppl_blockgen_write_copy(struct ppl_blockgen_occ *occ, unsigned first, unsigned end)
{
    /* The padding wipes the start of the next record, until the next copy. */
    uint32_t from = first == 0 ? 0 : occ->sensors[first].offset;
    uint32_t to = (end_of(&occ->sensors[end - 1]) + COPY_ALIGNMENT - 1) & ~(COPY_ALIGNMENT - 1U);
    memset(open_buffer(occ) + from, 0, to - from);
    for (unsigned i = first; i < end; i++) {
        if (!(occ->blank_types & occ->sensors[i].family->type))
            put_record(open_buffer(occ) + occ->sensors[i].offset, &occ->sensors[i]);
    }
}

void ppl_blockgen_validate_buffer(struct ppl_blockgen_occ *occ)
{
    open_buffer(occ)[0] = 1;
}
