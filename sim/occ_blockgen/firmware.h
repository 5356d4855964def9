/*
 * One OCC: it samples its sensors on a 500 us tick and copies them to its block in steps. Times
 * are in counts of the chip's 512 MHz clock. Nothing here allocates or calls the system.
 */
#ifndef PPL_BLOCKGEN_FIRMWARE_H
#define PPL_BLOCKGEN_FIRMWARE_H

#include "occ_blockgen/sensor_list.h"

enum { PPL_BLOCKGEN_BLOCK_BYTES = 153600, PPL_BLOCKGEN_MAX_SENSORS = 415 };

struct ppl_blockgen_totals {
    uint64_t timestamp, accumulator;
    uint32_t tag;
    uint16_t sample;
    uint16_t extremes[4][2]; /* lowest and highest: plain, CSM, profiler, job scheduler */
};

struct ppl_blockgen_sensor {
    const struct ppl_blockgen_family *family;
    char name[16];
    unsigned member;
    uint16_t gsid;
    uint32_t offset;
    bool is_present;
    bool is_pinned;
    double level; /* the true raw value now; samples are whole, and average to it */
    double carry;
    uint64_t sampled_at;
    struct ppl_blockgen_totals live, copied, published; /* now, in the open buffer, in the valid */
};

struct ppl_blockgen_chip {
    enum ppl_blockgen_firmware firmware;
    bool is_master;
    uint32_t absent_cores; /* a bit for each */
    const char *only;      /* NULL, or the families to list, each followed by a space */
};

struct ppl_blockgen_occ {
    uint8_t *block;
    struct ppl_blockgen_chip chip;
    bool is_frozen, has_no_clock;
    uint16_t frozen_types, blank_types; /* of the groups that are switched off */
    uint64_t now, next_step;
    unsigned steps_to_names; /* while it starts */
    unsigned buffer, cursor; /* the sensor that the next copy begins with */
    unsigned sensor_count;
    struct ppl_blockgen_sensor sensors[PPL_BLOCKGEN_MAX_SENSORS];
};

/** Starts or restarts the OCC at its `now`. As on a real one, the old buffers stay as they are. */
void ppl_blockgen_occ_start(struct ppl_blockgen_occ *occ);

/** Takes the samples and makes the copies up to @p time. A long stretch costs as much as a short.
 */
void ppl_blockgen_occ_run(struct ppl_blockgen_occ *occ, uint64_t time);

/** NULL if the OCC does not list it. */
struct ppl_blockgen_sensor *ppl_blockgen_occ_find(struct ppl_blockgen_occ *occ, const char *name);

/** Forgets the extremes that can be cleared, until the next sample. */
void ppl_blockgen_occ_clear_extremes(struct ppl_blockgen_occ *occ);

static inline bool ppl_blockgen_is_counter(const struct ppl_blockgen_sensor *sensor)
{
    return sensor->family->units[0] == '#';
}

#endif
